"""Models that lack tools, refuse the key, or have little room."""

import json

import pytest

from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, sqlite_only, stored, texts, visit
from tests.agent.provider import MODELS, Answer, block, finding, mode_of

LOCAL = "ollama:gemma2"
NO_TOOLS = Answer(status=400, text="gemma2:latest does not support tools")
TOO_LONG = Answer(status=400, text="the request exceeds the available context size, try increasing it")
FILLER = "The weather on the coast stayed mild for the whole of that long week. "
POINT = {"text": "European shipping", "visitors": [1, 2, 3]}

pytestmark = sqlite_only


def chat_with(model, dana, **options):
    return Chat(Archivist(dana.store, agent="Milky", model=model, **options), dana)


def shown(provider):
    return [" ".join(row["text"] for row in block(request, "messages")) for request in provider.requests]


def output_limit(request):
    [limit] = (value for name, value in request.items() if name.startswith("max_"))
    return limit


def length(request):
    """In tokens, at four bytes to each."""
    return len(json.dumps(request, ensure_ascii=False).encode()) // 4 + output_limit(request)


def ten_visits(archivist, message="Do you offer European shipping?"):
    for number in range(10):
        visit(archivist, f"guest{number}", message)


@pytest.mark.parametrize("model", [*MODELS, LOCAL])
@pytest.mark.parametrize("modes", [["tool", "native"], ["tool", "native", "prompted"]], ids=len)
def test_a_model_without_tools_works_at_once_and_the_way_is_remembered(model, modes, dana, provider):
    provider.intercept = lambda request: None if mode_of(request) == modes[-1] else NO_TOOLS
    chat = chat_with(model, dana)
    for fact in ("I play the cello", "I keep bees"):
        provider.finds(fact)
        chat.say(fact)
        assert texts(chat.learned) == [fact]
    assert list(map(mode_of, provider.requests)) == [*modes, modes[-1]]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(status=404, text="No endpoints found that support tool use"),
        Answer(status=500, text="tools param requires --jinja flag"),
        Answer(text="What a fine instrument!"),
        Answer(text="What a fine instrument, and what a", cut_off=True),
    ],
)
def test_so_does_one_that_refuses_or_ignores_tools_in_another_way(answer, dana, provider):
    provider.intercept = lambda request: answer if request.get("tools") else None
    provider.finds("I play the cello")
    chat_with(MODELS[2], dana).say("I play the cello")
    assert stored(dana) == ["I play the cello"]


@pytest.mark.parametrize(
    "wrapping", ["Sure:\n```json\n{}\n```\nAnything else?", "<think>Maybe {{this}}.</think>{}"]
)
def test_json_is_found_among_prose(wrapping, dana, provider):
    provider.structured = Answer(text=wrapping.format(json.dumps({"facts": [finding("I row", "I row")]})))
    chat_with(LOCAL, dana).say("I row")
    assert stored(dana) == ["I row"]


@pytest.mark.parametrize("status", [401, 403, 404])
@pytest.mark.parametrize("model", MODELS)
def test_a_refused_request_falls_back_at_once_and_shows_until_the_model_works(
    model, status, store, dana, provider, caplog
):
    provider.structured = Answer(status=status, text="Cannot process: I live in Leeds")
    chat = chat_with(model, dana)
    chat.say("I live in Leeds")
    assert stored(dana) == ["I live in Leeds"]
    chat.say("I live in Bristol now")
    [fact] = stored(dana)
    assert fact.startswith("I live in Bristol")
    problem = store.status().model_problems["Milky"]
    assert f"HTTP {status}" in problem
    assert problem in store.status().message
    assert "Leeds" not in problem + caplog.text
    assert (len(provider.requests), caplog.text.count(problem)) == (2, 1)
    provider.finds()
    chat.say("Hello")
    assert (store.status().model_problems, store.status().message) == ({}, None)


def test_a_reflection_models_problem_shows_until_that_model_works(store, provider):
    archivist = Archivist(store, agent="Milky", model=MODELS[2], reflection_model=MODELS[0])
    provider.intercept = lambda request: Answer(status=401) if "claude" in request["model"] else None
    ten_visits(archivist)
    assert archivist.living_memory("acme").method == "extractive"
    visit(archivist, "late", "Hello")
    assert "HTTP 401" in store.status().model_problems["Milky"]
    sparse = Answer({"frequent_topics": [None, {"text": None}, POINT], "hard_questions": None})
    provider.intercept = lambda request: sparse if "claude" in request["model"] else None
    ten_visits(archivist)
    assert archivist.living_memory("acme").text == "Frequent topics:\n- European shipping"
    assert store.status().model_problems == {}


@pytest.mark.parametrize("model", [*MODELS, LOCAL])
def test_the_output_is_bounded(model, dana, provider):
    chat_with(model, dana).say("I row")
    assert output_limit(provider.requests[0]) == 1_024
    assert model != LOCAL or "max_tokens" in provider.requests[0]


@pytest.mark.parametrize("filler", [FILLER, "海边的天气整个星期都很温和。"], ids=["English", "Chinese"])
def test_a_long_message_is_read_whole_in_parts_that_fit(filler, dana, provider):
    for number in range(12):
        dana.remember(f"Harbour {number}: {filler * 4}")
    provider.finds("I keep bees", "I play the cello")
    message, whole = f"I keep bees. {filler * 100} I play the cello.", []
    visit(Archivist(dana.store, agent="Other", extractor=whole.append), "sam", message)
    chat_with(LOCAL, dana, context_window=2_048).say(message)
    assert len(provider.requests) > 2
    assert max(map(length, provider.requests)) <= 2_048
    assert ["".join(shown(provider))] == whole
    assert shown(provider)[-1].endswith("I play the cello.")
    assert {"I keep bees", "I play the cello"} < set(stored(dana))


@pytest.mark.parametrize("model", MODELS)
def test_a_context_length_error_shrinks_the_window_for_good(model, dana, provider):
    provider.intercept = lambda request: TOO_LONG if length(request) > 2_048 else None
    chat = chat_with(model, dana, context_window=100_000)
    provider.finds("I keep bees")
    chat.say(f"{FILLER * 100} I keep bees.")
    assert stored(dana) == ["I keep bees"]
    provider.requests.clear()
    chat.say("I row")
    assert len(provider.requests) == 1


@pytest.mark.parametrize("answer", [TOO_LONG, Answer(text="<think>Let me see", cut_off=True)])
def test_a_model_with_no_room_at_all_leaves_it_to_the_examples(answer, store, dana, provider):
    provider.structured = answer
    chat_with(LOCAL, dana).say("I live in Leeds")
    assert stored(dana) == ["I live in Leeds"]
    assert "context" in store.status().model_problems["Milky"]


def test_an_answer_that_was_cut_off_keeps_its_whole_findings(dana, provider):
    whole = json.dumps({"facts": [finding("I row", "I row"), finding("I ski badly", "I ski badly")]})
    provider.structured = Answer(text=whole[: whole.index(" badly")], cut_off=True)
    chat_with(LOCAL, dana).say("I row. I ski badly.")
    assert stored(dana) == ["I row"]


def test_a_long_message_whose_answer_was_cut_off_is_read_in_halves(dana, provider):
    cut = Answer({"facts": []}, cut_off=True)
    provider.intercept = lambda request: cut if len(str(block(request, "messages"))) > 1_000 else None
    provider.finds("I keep bees")
    chat_with(LOCAL, dana).say(f"{FILLER * 20} I keep bees.")
    assert stored(dana) == ["I keep bees"]


@pytest.mark.parametrize("window", [2_048, 100_000])
def test_a_reflection_fits_and_hears_every_visitor(window, store, provider):
    archivist = Archivist(store, agent="Milky", reflection_model=LOCAL, context_window=window)
    provider.structured = Answer({"frequent_topics": [POINT]})
    provider.intercept = lambda request: TOO_LONG if length(request) > 2_048 else None
    ten_visits(archivist, f"Do you offer European shipping? {FILLER * 13}")
    assert archivist.living_memory("acme").method == "model"
    assert {row["visitor"] for row in block(provider.requests[-1], "log")} == set(range(1, 11))
    assert (len(provider.requests) == 1) == (window == 2_048)
