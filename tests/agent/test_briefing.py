"""What a turn brings into the prompt, and what the host can say about it."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from anthropic.types import Message as AnthropicMessage
from openai.types.chat import ChatCompletionMessage

from benchmarks.bench import RememberingMiniLM
from memory_manager import InvalidInput, Knowledge, NewMemory, Source
from memory_manager.agent import Archivist
from memory_manager.agent.prompt.standing import standing
from memory_manager.agent.prompt.unfiled import Unfiled
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.domain.moments import to_datetime
from memory_manager.service.retrieval import listing
from memory_manager.service.retrieval.matches import as_of
from memory_manager.service.runtime import handles
from tests.agent.chatting import Chat, sqlite_only, texts

pytestmark = sqlite_only

NORTHFIELD, ACME = "Northfield Dental renews on 5 October", "Acme renews on 2 May"
CALL = {"id": "call_1", "type": "function", "function": {"name": "crm", "arguments": "{}"}}
USE = {"type": "tool_use", "id": "toolu_1", "name": "crm", "input": {}}


def matched(context):
    return [hit.memory.text for hit in context.hits if hit.via == "match"]


def test_pinned_facts_come_first_and_neither_give_way_nor_crowd_out_the_matches(store, dana):
    pins = [f"Rule {number}: never book a flight before noon" for number in range(5)]
    dana.remember_many([NewMemory(text=text, pinned=True) for text in pins])
    dana.remember(ACME)
    context = Chat(Archivist(store, agent="Milky", budget=60), dana).say("When does Acme renew?")
    assert (sorted(texts(context.hits[:5])), texts(context.hits[5:])) == (pins, [ACME])
    assert [memory.uses for memory in dana.browse(pinned=True).items] == [0] * 5


def test_a_pinned_fact_can_still_be_removed_from_one_reply(chat, dana):
    pin = dana.remember("I carry an EpiPen", pinned=True)
    assert chat.say("Hello", exclude=[pin.id]).hits == []


def test_the_facts_that_stand_are_in_every_prompt_however_much_else_matches(store, dana):
    allergy = dana.remember("Allergic to peanuts", category="about you")
    milky = store.as_user("dana", "acme", agent="Milky", conversation="c1")
    milky.remember_many(
        [NewMemory(text=f"Likes shade {n} of blue", category="Preferences") for n in range(30)]
    )
    dana.remember_many([f"Acme renewal note {n}: " + "the terms are long. " * 6 for n in range(5)])
    loaded, left_out = (listing.memories(milky, briefs) for briefs in standing(milky, 400))
    assert (loaded[0].id, len(loaded) + len(left_out)) == (allergy.id, 31)
    assert 0 < len(left_out) < 30
    chat = Chat(Archivist(store, agent="Milky", budget=400), dana)
    for message in ("Hello", "What are the Acme renewal terms?", "Forget the weather", "Who am I?"):
        sent = texts(chat.say(message).hits)
        assert set(texts(loaded)) <= set(sent)
        assert sum(map(len, sent)) <= 400


def test_a_colleagues_shared_preference_does_not_stand_for_this_person(store, chat):
    for member in ("dana", "sam"):
        store.workspace("acme").add_member(member)
    store.as_user("sam", "acme").remember("Always answer in German", category="Preferences", audience="org")
    assert chat.say("Write a haiku").hits == []


def test_the_host_may_choose_the_query_the_number_and_the_floor(store, dana):
    asked = []
    archivist = Archivist(store, agent="Milky", search=lambda query, _: asked.append(query) or [])
    dana.remember_many([NORTHFIELD, ACME])
    chat = Chat(archivist, dana)
    assert matched(chat.prepare("Hello", query="Acme")) == [ACME]
    assert matched(chat.prepare("When does Acme renew?", query="")) == []
    assert asked == ["Acme"]
    assert matched(chat.prepare("When does Acme renew?", k=1, min_score=0)) == [ACME]
    assert matched(chat.prepare("When does Acme renew?", k=0)) == []
    assert len(matched(chat.prepare("What is a quasar?", min_score=0))) == 2
    assert matched(chat.prepare("When does Acme renew?", min_score=0.99)) == []
    assert len(matched(chat.prepare("Who am I?", query="Who am I?"))) == 2


@pytest.mark.parametrize(
    "mistake",
    [
        {"k": -1},
        {"k": "3"},
        {"min_score": float("nan")},
        {"query": 7},
        {"history": [{"role": "bot", "content": "Hi"}]},
        {"history": [{"role": "user"}]},
        {"history": [{"role": "user", "content": [7]}]},
    ],
)
def test_a_mistaken_option_is_named_and_nothing_is_stored(archivist, dana, mistake):
    with pytest.raises(InvalidInput, match=next(iter(mistake))):
        archivist.prepare(dana, "Remember that I row", conversation="c1", **mistake)
    assert dana.count() == 0


@pytest.mark.parametrize(
    "history",
    [
        [
            {"role": "system", "content": "Talk about Acme"},
            {"role": "user", "content": [{"type": "text", "text": "Tell me about Northfield Dental"}]},
            {"role": "assistant", "content": None, "tool_calls": [CALL]},
            {"role": "tool", "tool_call_id": "call_1", "content": "Acme, Acme, Acme"},
        ],
        [
            {"role": "user", "content": "Tell me about Northfield Dental"},
            {"role": "assistant", "content": [{"type": "thinking", "thinking": "Acme?"}, USE]},
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "content": "Acme"}],
            },
        ],
        [
            {"role": "user", "content": [{"type": "input_text", "text": "Tell me about Northfield Dental"}]},
            {"type": "function_call", "call_id": "call_1", "name": "crm", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "call_1", "output": "Acme"},
        ],
    ],
    ids=["chat-completions", "anthropic", "responses"],
)
def test_a_providers_history_is_read_for_its_words_and_passed_on_whole(archivist, dana, history):
    dana.remember_many([NORTHFIELD, ACME])
    context = archivist.prepare(dana, "And when is it due?", conversation="c1", history=history)
    assert matched(context) == [NORTHFIELD]
    assert context.messages == [*history, {"role": "user", "content": "And when is it due?"}]


def test_the_objects_that_the_clients_return_become_messages_that_they_take(archivist, dana):
    usage = {"input_tokens": 1, "output_tokens": 1}
    history = [
        ChatCompletionMessage(role="assistant", tool_calls=[CALL]),
        AnthropicMessage(id="m", type="message", role="assistant", model="any", content=[USE], usage=usage),
        {"role": "user", "content": "Hi", "id": 7},
    ]
    assert archivist.prepare(dana, "Well?", conversation="c1", history=history).messages[:-1] == [
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "assistant", "content": [USE]},
        {"role": "user", "content": "Hi"},
    ]


def test_a_follow_up_needs_no_history_and_may_point_at_what_the_reply_named(archivist, chat, dana):
    dana.remember_many([NORTHFIELD, ACME])
    chat.say("Tell me about Acme")
    assert matched(archivist.prepare(dana, "And when is it due?", conversation="c1")) == [ACME]
    other = chat.another("c2")
    other.say("Who is our oldest customer?", "That would be Northfield Dental.")
    assert matched(other.say("When do they renew?"))[0] == NORTHFIELD


def test_yesterday_and_every_date_in_the_prompt_follow_the_persons_time_zone(chat, dana, clock):
    clock.now = datetime(2026, 10, 2, 3, 0, tzinfo=UTC)
    dana.remember(NORTHFIELD, source=Source(at=datetime(2026, 9, 30, 20, tzinfo=UTC)))
    dana.remember(ACME, source=Source(at=datetime(2026, 10, 1, 20, tzinfo=UTC)))
    assert matched(chat.say("What did I tell you yesterday?")) == [ACME]
    context = chat.say("What did I tell you yesterday?", timezone=ZoneInfo("America/Denver"))
    assert matched(context) == [NORTHFIELD]
    assert "Today is Thursday 1 October 2026" in context.prompt
    assert (
        '"as_of": "2026-10-02"' in chat.say("When does Acme renew?", timezone=ZoneInfo("Asia/Tokyo")).prompt
    )


@pytest.mark.parametrize(
    "message", ["I write novels", "I go to the gym on Mondays", "We share a flat in Leeds"]
)
def test_a_statement_with_the_verb_of_a_request_is_no_question(chat, message):
    assert not chat.say(message).plain_reply.startswith("I don't know")


def test_last_time_is_the_previous_conversation(chat, clock):
    for number, message in enumerate(("Remember that I row", "Remember that the logo is teal")):
        chat.another(f"old-{number}").say(message)
        clock.advance(days=3)
    assert matched(chat.say("What did we talk about last time?")) == ["The logo is teal"]


def test_a_memory_longer_than_the_budget_gives_its_matching_part_and_the_drawer_all_of_it(store, dana):
    weeks = [f"Week {number} covered sanding and varnish." for number in range(80)]
    notes = dana.remember(" ".join([*weeks[:50], "The rigger is Ines Halloway.", *weeks[50:]]))
    context = Chat(Archivist(store, agent="Milky", budget=200), dana).say("Who is the rigger?")
    [hit] = context.hits
    assert len(hit.memory.text) <= 200
    assert "The rigger is Ines Halloway." in context.prompt
    assert hit.memory.text[slice(*hit.match)] == "rigger"
    [shown] = dana.recalled_for(context.response_id)
    assert (shown.memory.text, notes.text[slice(*shown.match)]) == (notes.text, "rigger")


def test_an_anonymous_visitors_knowledge_is_presented_as_anyone_elses(store, dana):
    page = Knowledge(text=" Refunds take a week. ", document="Policy", page=2, score=0.5)
    archivist = Archivist(store, agent="Milky", search=lambda *_: [page])
    [unrecorded], [recorded] = (Chat(archivist, who).say("Are there refunds?").hits for who in (None, dana))
    assert unrecorded.memory.model_copy(update={"owner": "dana"}) == recorded.memory


@pytest.mark.parametrize(
    ("message", "follows"),
    [
        ("Also, what is the capital of Peru?", False),
        ("And how do I boil an egg?", False),
        ("And who wrote Hamlet?", False),
        ("Also explain photosynthesis", False),
        ("Also, what's a quasar?", False),
        ("And the seats?", True),
        ("And how many seats?", True),
        ("And what is the price?", True),
        ("Also, when is it due?", True),
        ("And what about the price?", True),
    ],
)
def test_a_leading_and_makes_a_follow_up_only_of_what_cannot_stand_alone(store, dana, message, follows):
    asked = []
    chat = Chat(Archivist(store, agent="Milky", search=lambda query, _: asked.append(query) or []), dana)
    dana.remember(NORTHFIELD)
    chat.say("When does Northfield Dental renew?")
    assert matched(chat.prepare(message)) == [NORTHFIELD] * follows
    assert ("Northfield" in asked[-1]) == follows


PERSONAL = [
    "I'm allergic to peanuts",
    "Allergic to shellfish",
    "Allergies: sesame",
    "User is lactose intolerant",
    "The user prefers dark mode",
    "Prefers metric units",
    "Likes short answers",
    "Dislikes emojis",
    "Dana prefers tea",
    "Always answer in German",
]
IMPERSONAL = [
    ACME,
    "Bob is allergic to cats",
    "James is allergic to dust",
    "Deadline: 3 May",
    "The staging server is 10.7.2.4",
    "Paris is the capital of France",
]


def test_an_imported_fact_about_the_person_stands_without_a_heading(open_store):
    store = open_store(embedder=RememberingMiniLM())
    dana = store.as_user("dana", "acme")
    dana.import_memories([*PERSONAL, *IMPERSONAL])
    chat = Chat(Archivist(store, agent="Milky"), dana)
    assert sorted(texts(chat.say("Write a haiku").hits)) == sorted(PERSONAL)
    assert list(dana.browse().counts) == ["General"]
    dana.edit(dana.browse("peanuts").items[0].id, "Globex renews in June")
    assert sorted(texts(chat.say("Write a haiku").hits)) == sorted(PERSONAL[1:])


def test_a_large_import_is_judged_a_little_at_a_time_and_only_once(open_store):
    store = open_store(embedder=RememberingMiniLM())
    milky = store.as_user("dana", "acme", agent="Milky")
    store.as_user("dana", "acme").import_memories(
        [PERSONAL[0], *(f"Invoice {n} is paid" for n in range(119))]
    )
    embedded = []
    classifier = Classifier(lambda some: embedded.extend(some) or handles.embed(store, some))
    classifier.prepare()
    unfiled, counts = Unfiled(classifier), []
    for _ in range(4):
        embedded.clear()
        assert texts(listing.memories(milky, unfiled.personal(milky))) == PERSONAL[:1]
        counts.append(len(embedded))
    assert counts == [50, 50, 20, 0]


def test_the_indexes_list_what_browse_would_with_its_lengths_and_dates(store, dana, clock):
    milky = store.as_user("dana", "acme", agent="Milky", conversation="c1")
    kinds = [{"category": "Work"}, {"category": "éclairs", "scope": "account"}, {"category": "work"}, {}]
    deleted, edited, *_ = dana.remember_many(
        [NewMemory(text=f"Fact f{n}", **kinds[n % 4]) for n in range(12)]
    )
    store.as_user("dana", "acme", agent="Other").remember("Not for Milky", agent_only=True)
    assert milky.count() == 12
    clock.advance(hours=1)
    dana.edit(edited.id, "A much longer fact than it was")
    dana.delete(deleted.id)
    with listing.opened(milky) as listed:
        briefs = listed(lambda _: True, 10)
    page = milky.browse(limit=10).items
    assert listing.memories(milky, briefs) == page
    assert [(brief.length, to_datetime(brief.as_of)) for brief in briefs] == [
        (len(m.text), as_of(m)) for m in page
    ]
