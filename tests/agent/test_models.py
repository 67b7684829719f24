"""The real provider clients, against a loopback server."""

import subprocess
import sys
import threading

import pytest

from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, sqlite_only, stored, texts, visit
from tests.agent.provider import MODELS, Answer, finding

ROLES = finding("I am looking for ML positions", "ML positions are my thing")
ASKED = "Visitor asked about European shipping"
PATHS = ["/v1/messages", "/v1/responses", "/v1/chat/completions"]
FAILURES = {
    "timeout": lambda: Answer({"facts": []}, hold=threading.Event()),
    "refusal": lambda: Answer(refusal=True),
    "prose": lambda: Answer(text="Sure! Here are some facts"),
    "wrong shape": lambda: Answer({"facts": [{"text": "I live in Lisbon", "scope": "galaxy"}]}),
    "not json": lambda: Answer(body=b"<html>"),
    "error": lambda: Answer(status=500, text="I live in Lisbon"),
}

pytestmark = sqlite_only


def chat_with(model, dana, **options):
    return Chat(Archivist(dana.store, agent="Milky", model=model, **options), dana)


@pytest.mark.parametrize(("model", "path"), list(zip(MODELS, PATHS, strict=True)))
def test_one_setting_selects_the_provider(model, path, dana, provider):
    chat = chat_with(model, dana)
    provider.finds(ROLES, channel="Job search")
    chat.say("ML positions are my thing. Do you offer European shipping?", "We ship by zeppelin.")
    assert (texts(chat.learned), dana.channels()) == ([ROLES["text"]], ["general", "job search"])
    provider.finds(ROLES, finding("Visitor asked about shipping", "shipping", category="Topics"))
    assert [(memory.text, memory.lifetime) for memory in chat.end()] == [(ASKED, "short")]
    assert [request["path"] for request in provider.requests] == [path] * 2
    assert "ML positions" in provider.heard
    assert "zeppelin" not in provider.heard


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("model", MODELS)
def test_a_failure_loses_nothing_and_is_tried_again_later(
    model, failure, dana, store, provider, clock, caplog
):
    provider.structured = FAILURES[failure]()
    chat_with(model, dana, timeout=0.2 if failure == "timeout" else 30).say("I live in Lisbon")
    assert "will be tried again" in caplog.text
    assert "Lisbon" not in caplog.text
    provider.reset()
    provider.finds("I live in Lisbon")
    chat_with(model, dana)
    store.maintain()
    assert stored(dana) == []
    clock.advance(minutes=1)
    store.maintain()
    assert stored(dana) == ["I live in Lisbon"]


def test_the_rules_take_over_from_a_model_that_keeps_refusing(dana, store, provider, clock):
    provider.structured = Answer(status=400)
    chat_with(MODELS[0], dana).say("I live in Lisbon")
    for _ in range(10):
        assert stored(dana) == []
        clock.advance(hours=6)
        store.maintain()
    assert stored(dana) == ["I live in Lisbon"]
    assert "failed 10 times" in store.status().model_problems["Milky"]


def test_learning_does_not_hold_up_the_reply_or_the_next_one(dana, provider):
    chat = chat_with(MODELS[0], dana)
    held = provider.finds("I live in Lisbon", hold=threading.Event())
    chat.say("I live in Lisbon", wait=False)
    assert held.arrived.wait(10)
    chat.say("Remember that I row", wait=False)
    assert stored(dana) == ["I row"]
    held.hold.set()
    [workers] = chat.archivist._workers.values()
    workers.shutdown()
    assert stored(dana) == ["I live in Lisbon", "I row"]


def test_forget_that_stops_what_is_still_being_learned(dana, store, provider, clock):
    chat = chat_with(MODELS[0], dana)
    chat.say("Remember that I row")
    provider.structured = Answer(status=500)
    chat.say("I live in Lisbon")
    assert chat.say("Forget that").plain_reply == "I will not remember that."
    provider.finds("I live in Lisbon")
    clock.advance(hours=1)
    store.maintain()
    assert stored(dana) == ["I row"]


def test_a_models_findings_are_checked(dana, provider):
    dana.remember("You like replies under 120 words")
    secret, long = finding("My password is hunter2", "hunter2"), finding("hunter2 " * 100, "hunter2")
    provider.finds("I like replies under 120 words", secret, " ", long, ROLES)
    chat = chat_with(MODELS[0], dana)
    chat.say("As you know, I like replies under 120 words. ML positions are my thing. I log in with hunter2.")
    assert texts(chat.learned) == [ROLES["text"]]


def test_a_review_does_not_undo_the_persons_correction(dana, provider):
    chat = chat_with(MODELS[0], dana)
    provider.finds(finding("Northfield Dental has 25 seats", "took 25 seats"))
    chat.say("Northfield Dental took 25 seats")
    dana.edit(chat.learned[0].id, "Northfield Dental has 40 seats")
    provider.finds(finding("Northfield Dental bought 25 seats in all", "took 25 seats"))
    assert chat.end() == []


@pytest.mark.parametrize("model", MODELS)
def test_a_models_reflection_is_retried_and_stripped_of_any_one_visitors_details(
    model, store, provider, clock
):
    archivist = Archivist(store, agent="Milky", reflection_model=model)
    provider.structured = Answer(refusal=True)
    visit(archivist, "ysolde", "Can you ship my insulin to Tromsdalen?")
    for number in range(9):
        visit(archivist, f"guest{number}", "Do you offer European shipping?", "I don't know.")
    assert archivist.living_memory("acme").waiting_conversations == 10

    def point(text, visitors=(1, 2, 3)):
        return {"text": text, "visitors": visitors}

    leaks = [point("Insulin deliveries"), point("Diabetes", [1, 1, 77, 78]), point("Order 5512")]
    provider.structured = Answer(
        {
            "frequent_topics": [point("European shipping"), *leaks],
            "hard_questions": [point("Shipping\noptions")],
            "patterns": [point("Visitors ask short questions")],
        }
    )
    clock.advance(minutes=1)
    store.maintain()
    living = archivist.living_memory("acme")
    assert living.text == (
        "Frequent topics:\n- European shipping\nHard questions:\n- Shipping options\n"
        "Patterns:\n- Visitors ask short questions"
    )
    assert (living.method, living.waiting_conversations) == ("model", 0)
    assert provider.requests[-1]["model"] == model.partition(":")[2]
    assert "ysolde" not in provider.heard


def test_without_a_model_the_optional_packages_are_not_imported(database):
    program = (
        "import sys; from memory_manager import *; from memory_manager.agent import Archivist\n"
        "archivist = Archivist(MemoryStore(sys.argv[1], HashedEmbedder()), agent='A')\n"
        "context = archivist.prepare(archivist.store.as_user('u'), 'I row', conversation='c')\n"
        "archivist.observe(context, 'Good')\n"
        "assert not {'pydantic_ai', 'reflex', 'mcp'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program, database], check=True)
