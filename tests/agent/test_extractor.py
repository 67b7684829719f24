"""The host's own extractor."""

import asyncio
import re
from pathlib import Path

import pytest

from memory_manager import InvalidInput
from memory_manager.agent import Archivist, Finding
from tests.agent.chatting import Chat, sqlite_only, stored
from tests.agent.provider import MODELS

FACT = "My shoe size is 42"

pytestmark = sqlite_only


def chat_with(extractor, dana, **options):
    return Chat(Archivist(dana.store, agent="Milky", extractor=extractor, **options), dana)


async def awaited(message):
    await asyncio.sleep(0)
    return [FACT]


async def streamed(message, known):
    yield FACT


def generated(message):
    yield FACT


@pytest.mark.parametrize(
    "extractor",
    [
        lambda message: FACT,
        lambda message: [FACT, None],
        lambda message, known: {"text": FACT, "scope": None},
        lambda message, known: [{"text": FACT, "evidence": "42 in shoes"}],
        lambda message, known: Finding(text=FACT),
        awaited,
        streamed,
        generated,
    ],
)
def test_whatever_a_host_tries_first_works(extractor, dana, caplog):
    chat_with(extractor, dana).say("I live in Leeds and take a size 42 in shoes")
    assert (stored(dana), caplog.text) == ([FACT], "")


def test_it_replaces_the_model_and_sees_each_message_once(dana, provider):
    seen = []
    chat = chat_with(seen.append, dana, model=MODELS[0])
    chat.say("I live in Leeds")
    chat.end()
    assert (seen, provider.requests, stored(dana)) == (["I live in Leeds"], [], [])


def test_it_may_change_a_known_fact(dana):
    dana.remember("My shoe size is 41")
    chat_with(lambda _, known: Finding(text=FACT, action="replace", id=known[0].id), dana).say("Shoe size 42")
    assert stored(dana) == [FACT]


def test_what_is_skipped_or_dropped_is_logged_without_their_words(dana, caplog):
    chat_with(lambda _: [FACT, {"fact": FACT}, "I live in Paris"], dana).say(FACT)
    assert stored(dana) == [FACT]
    assert "Skipped 1 of the extractor's 3 results" in caplog.text
    assert "Dropped 1 of 2 findings: text has little to do with its evidence" in caplog.text
    assert "shoe" not in caplog.text


@pytest.mark.parametrize("result", [True, {"fact": "I live in Leeds"}, [("I live in Leeds", "Home")]])
def test_a_result_of_the_wrong_shape_shows_in_the_status_and_loses_nothing(result, store, dana, caplog):
    chat = chat_with(lambda _: result, dana)
    chat.say("I live in Leeds")
    chat.end()
    assert stored(dana) == ["I live in Leeds"]
    assert "must return strings" in store.status().model_problems["Milky"]
    assert "Leeds" not in caplog.text


def test_one_that_raises_is_tried_again(store, dana, clock, caplog):
    results = {}
    chat_with(lambda message: results[message], dana).say(FACT)
    assert re.search(r"extractor raised KeyError at test_extractor.py:\d+", caplog.text)
    assert "shoe" not in caplog.text
    results[FACT] = FACT
    clock.advance(minutes=1)
    store.maintain()
    assert stored(dana) == [FACT]


def test_an_async_one_is_not_awaited_for_ever(dana, caplog):
    chat_with(lambda _: asyncio.sleep(60), dana, timeout=0.05).say(FACT)
    assert "tried again, failed with TimeoutError" in caplog.text


@pytest.mark.parametrize("extractor", ["name", lambda: None, lambda message, known, more: []])
def test_one_that_cannot_be_called_is_refused(extractor, dana):
    with pytest.raises(InvalidInput, match="extractor must"):
        chat_with(extractor, dana)


def test_the_snippets_on_the_models_page_run(store, dana, provider):
    page = (Path(__file__).parents[2] / "docs/models.md").read_text()
    names = {"store": store}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    chat = Chat(names["archivist"], dana)
    chat.say("I take size 41")
    chat.say("Make that size 42")
    assert stored(dana) == [FACT]
