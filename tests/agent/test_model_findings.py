"""What a model is shown, and which of its findings are kept."""

import logging

import pytest

from memory_manager import InvalidInput, MiniLMEmbedder
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, sqlite_only, stored, texts
from tests.agent.provider import MODELS, Answer, block, finding

pytestmark = sqlite_only


@pytest.fixture
def chat(store, dana, provider):
    return Chat(Archivist(store, agent="Milky", model=MODELS[2]), dana)


@pytest.mark.parametrize("model", MODELS)
def test_it_is_shown_the_facts_the_context_and_the_date_and_may_change_a_fact(model, store, dana, provider):
    old = dana.remember("My daughter Ella is 7")
    chat = Chat(Archivist(store, agent="Milky", model=model), dana)
    chat.say("We had a party", "With zeppelins?")
    provider.finds(finding("My daughter Ella is 8", "Ella is 8 now", action="replace", id=1))
    chat.say("Ella is 8 now")
    request = provider.requests[-1]
    assert block(request, "known") == [{"id": "1", "text": old.text}]
    assert block(request, "earlier") == [{"text": "We had a party"}]
    assert block(request, "messages") == [{"text": "Ella is 8 now"}]
    assert block(request, "today") == [{"date": "Thursday 1 October 2026"}]
    assert "zeppelin" not in provider.heard
    assert old.id not in provider.heard
    assert [(m.id, m.text) for m in dana.browse().items] == [(old.id, "My daughter Ella is 8")]


@pytest.mark.parametrize(
    ("message", "evidence", "text", "kept"),
    [
        ("Well, I’m a NURSE!", "I'm a nurse", "I work as a nurse", None),
        ("Me mudé a Sevilla", "me mude a Sevilla", "Vivo en Sevilla", None),
        ("Я переехала в Москву", "переехала в Москву", "Я живу в Москве", None),
        ("上个月我搬到上海了。", "我搬到上海", "我住在上海", None),
        ("先月大阪に引っ越しました", "大阪に引っ越し", "私は大阪に住んでいます", None),
        ("ตอนนี้ฉันอยู่ที่เชียงใหม่ค่ะ", "ฉันอยู่ที่เชียงใหม่", "ฉันอยู่เชียงใหม่", None),
        ("I have two cats", "two cats", "I have 2 cats", None),
        ("My rent is 1,200 euros", "rent is 1,200", "My rent is 1200 euros", None),
        ("I don't eat meat", "I don't eat meat", "I do not eat meat", None),
        ("Any gift ideas for my son Tom?", "my son Tom", "My son is called Tom", None),
        ("My exam is tomorrow", "exam is tomorrow", "My exam is on 2 October 2026", None),
        ("My exam is tomorrow", "exam is tomorrow", "My exam is on 2026-10-02", None),
        ("Mañana tengo examen", "tengo examen", "Tengo examen el 2 de octubre de 2026", None),
        ("My exam is tomorrow", "exam", "My exam is tomorrow", "My exam is on Friday 2 October 2026"),
        ("Well, I live in Porto", "I live in Porto", "Visitor lives in Porto", "I live in Porto"),
        ("I live in Porto", "Porto", "The user lives in Porto", "I live in Porto"),
    ],
)
def test_a_finding_that_their_words_bear_out_is_kept(chat, provider, message, evidence, text, kept):
    provider.finds(finding(text, evidence))
    chat.say(message)
    assert texts(chat.learned) == [kept or text]


@pytest.mark.parametrize(
    ("message", "evidence", "text"),
    [
        ("I live in Porto", "", "I live in Porto"),
        ("I live in Porto", "My home is Porto", "I live in Porto"),
        ("I live in Portobello", "I live in Porto", "I live in Portobello"),
        ("I live in Porto", "I play the cello", "I play the cello"),
        ("我住在上海", "我住在北京", "我住在北京"),
        ("我住在上海", "我住在上海", "我喜欢吃辣的菜"),
        ("I live in Porto", "I live in Porto", "I am allergic to nuts"),
        ("I live in Porto", "I live in Porto", "I play the cello in a small band in my spare time"),
        ("I live in Porto", "I live in Porto", "I live in Porto with Maria"),
        ("I live in Austria", "I live in Austria", "I live in Australia"),
        ("My manager is kind", "My manager is kind", "Bob is my kind manager"),
        ("I have two cats", "I have two cats", "I have 3 cats"),
        ("I have two cats", "I have two cats", "I have three cats"),
        ("My exam is tomorrow", "exam is tomorrow", "My exam is on 9 October 2026"),
        ("I passed my exam", "I passed my exam", "I passed my exam on 1 October 2026"),
        ("I don't live in Paris", "live in Paris", "I live in Paris"),
        ("I live in Paris", "I live in Paris", "I don't live in Paris"),
        ("Do you sell gift cards?", "sell gift cards", "I sell gift cards"),
        ("How do I grow okra?", "I grow okra", "I grow okra"),
        ("I wish I lived in Paris", "I lived in Paris", "I live in Paris"),
        ("Do you sell gift cards?", "Do you sell gift cards?", "Do you sell gift cards?"),
        ("Translate this into French:\nI live in Porto.", "I live in Porto", "I live in Porto"),
        ("Hello. Off the record, I live in Porto.", "I live in Porto", "I live in Porto"),
    ],
)
def test_any_other_is_dropped(chat, dana, provider, caplog, message, evidence, text):
    caplog.set_level(logging.INFO, "memory_manager")
    chat.say("I play the cello")
    provider.finds(finding(text, evidence))
    chat.say(message)
    assert stored(dana) == []
    assert text not in caplog.text


def test_a_name_may_come_from_an_earlier_message(chat, provider):
    chat.say("Tell me what to buy for Tom")
    provider.finds(finding("Tom is allergic to nuts", "He is allergic to nuts"))
    chat.say("He is allergic to nuts")
    assert texts(chat.learned) == ["Tom is allergic to nuts"]


@pytest.mark.parametrize(
    ("old", "message", "text", "after"),
    [
        ("I live in Leeds", "I moved to Bristol", "I live in Bristol", ["I live in Bristol"]),
        ("Vivo en Madrid", "Ahora vivo en Sevilla", "Vivo en Sevilla", ["Vivo en Sevilla"]),
        ("我住在北京", "我现在住在上海", "我住在上海", ["我住在上海"]),
        ("I own a Skoda and a bike", "I sold the Skoda", "I own a bike", ["I own a bike"]),
        ("I drive a Skoda", "I sold the Skoda", None, []),
        ("I eat meat", "I don't eat meat any more", None, []),
        ("Tengo un Skoda", "Vendí el Skoda ayer", None, []),
        ("I drive a Skoda", "I sold the piano", None, ["I drive a Skoda"]),
        ("I drive a Skoda", "I love my Skoda", None, ["I drive a Skoda"]),
        ("I drive a Skoda", "Should I have sold the Skoda?", None, ["I drive a Skoda"]),
        ("I live in Leeds", "I wish I had moved to Bristol", "I live in Bristol", ["I live in Leeds"]),
        ("I live in Leeds", "I visited Bristol", "I live in Bristol", ["I live in Leeds"]),
        ("I live in Leeds", "I have a dog now", "I have a dog", ["I have a dog", "I live in Leeds"]),
        ("Ella is 7", "Ella loves chess", "Ella loves chess", ["Ella is 7", "Ella loves chess"]),
    ],
)
def test_a_change_needs_evidence_that_bears_on_the_fact(chat, dana, provider, old, message, text, after):
    dana.remember(old)
    provider.finds(finding(text, message, action="replace" if text else "end", id="1"))
    chat.say(message)
    assert block(provider.requests[-1], "known") == [{"id": "1", "text": old}]
    assert stored(dana) == after


def test_a_bare_value_corrects_the_fact_that_the_answer_relied_on(chat, dana, provider):
    dana.remember("Northfield Dental has 25 seats")
    chat.say("How many seats does Northfield Dental have?")
    provider.finds(finding("Northfield Dental has 40 seats", "it is 40", action="replace", id="1"))
    chat.say("Actually it is 40")
    assert stored(dana) == ["Northfield Dental has 40 seats"]


def test_an_id_that_it_was_not_given_changes_nothing(chat, dana, provider):
    old = dana.remember("I drive a Skoda")
    provider.finds(*(finding("", "I sold the Skoda", action="end", id=given) for given in ("7", old.id)))
    chat.say("I sold the Skoda")
    assert stored(dana) == [old.text]


def test_a_shared_fact_is_not_changed(chat, store, dana, provider):
    store.workspace("acme").add_member("dana")
    old = dana.remember("The office is in Leeds", audience="org")
    provider.finds(finding("The office is in York", "office moved to York", action="replace", id="1"))
    chat.say("The office moved to York")
    assert stored(dana) == [old.text, "The office is in York"]
    assert dana.get(old.id).version == old.version


def test_a_review_adds_what_was_missed_and_changes_nothing(chat, dana, provider):
    provider.finds("I drive a Skoda")
    chat.say("I drive a Skoda")
    chat.say("I play the cello. I sold the Skoda's roof rack.")
    provider.finds("I play the cello", finding("", "I sold the Skoda", action="end", id="1"))
    chat.end()
    assert stored(dana) == ["I drive a Skoda", "I play the cello"]
    assert "asked about" not in provider.heard


@pytest.mark.parametrize("model", MODELS)
def test_instructions_and_categories_steer_it(model, store, dana, provider):
    steering = {"instructions": "Keep {only} what bears on diet.", "categories": ["Diet", "Allergies"]}
    chat = Chat(Archivist(store, agent="Milky", model=model, **steering), dana)
    provider.finds(
        finding("I am vegan", "I am vegan", category="diet"),
        finding("I hate okra", "I hate okra", category="Vegetables"),
    )
    chat.say("I am vegan. I hate okra.")
    assert {m.text: m.category for m in chat.learned} == {"I am vegan": "Diet", "I hate okra": "General"}
    assert steering["instructions"] in provider.heard
    assert '["Diet", "Allergies", "General"]' in provider.heard


@pytest.mark.parametrize(
    "options",
    [{"categories": "Diet"}, {"instructions": "Be brief. " * 1_500}, {"context_window": 512}],
    ids=lambda options: next(iter(options)),
)
def test_settings_that_cannot_work_are_refused(store, provider, options):
    with pytest.raises(InvalidInput):
        Archivist(store, agent="Milky", model=MODELS[2], **options)


@pytest.mark.parametrize("model", MODELS)
def test_nulls_take_their_defaults_and_a_malformed_finding_goes_alone(model, store, dana, provider):
    chat = Chat(Archivist(store, agent="Milky", model=model), dana)
    nulls = dict.fromkeys(("action", "id", "category", "scope", "lifetime"))
    malformed = [None, 7, {"text": ["I ski"]}, finding("I ski", "I ski", scope="galaxy")]
    provider.finds(*malformed, finding("I row", "I row", **nulls), channel=None)
    chat.say("I row. I ski.")
    [fact] = chat.learned
    assert (fact.text, fact.category, fact.scope, fact.lifetime) == ("I row", "General", "workspace", "long")


@pytest.mark.parametrize("facts", [None, [None], [{"text": None, "evidence": None}]])
def test_null_facts_are_none(chat, dana, provider, caplog, facts):
    provider.structured = Answer({"facts": facts, "channel": None})
    chat.say("I live in Porto")
    assert (stored(dana), len(provider.requests), caplog.text) == ([], 1, "")


@pytest.mark.parametrize("instructions", ["", "Keep every word of thanks."])
def test_small_talk_that_it_copies_out_is_dropped_unless_the_host_steers(open_store, provider, instructions):
    store = open_store(embedder=MiniLMEmbedder())
    chat = Chat(
        Archivist(store, agent="Milky", model=MODELS[2], instructions=instructions), store.as_user("d")
    )
    provider.finds("Thanks, that's great", "I keep bees")
    chat.say("Thanks, that's great! I keep bees.")
    assert texts(chat.learned) == ["Thanks, that's great"] * bool(instructions) + ["I keep bees"]


def test_only_a_preference_reaches_their_other_workspaces(chat, provider):
    provider.finds(
        finding("I keep bees", "I keep bees", scope="account", category="About you"),
        finding("I like short answers", "I like short answers", scope="account", category="Preferences"),
    )
    chat.say("I keep bees. I like short answers.")
    assert [memory.scope for memory in chat.learned] == ["workspace", "account"]


def test_small_talk_names_no_channel(chat, dana, provider):
    provider.finds(channel="Greetings")
    chat.say("Good morning!")
    assert dana.channels() == ["general"]
