import pickle
from copy import deepcopy
from dataclasses import replace
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from memory_manager import InvalidInput, NotFound
from memory_manager.agent import Archivist, Context
from tests.integrations.hosts import on_sqlite, texts

pytestmark = on_sqlite

MESSAGE = "I am allergic to peanuts. Which tea do I like?"


class State(TypedDict, total=False):
    context: Context


def pickled(context):
    return pickle.loads(pickle.dumps(context))


def checkpointed(context):
    graph = StateGraph(State).add_node("prepare", lambda _: {"context": context}).add_edge(START, "prepare")
    graph, config = graph.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({}, config)
    return graph.get_state(config).values["context"]


def by_ticket(archivist, context, reply):
    return archivist.observe(Context.from_ticket(context.ticket, archivist.store.as_user("dana")), reply)


@pytest.mark.parametrize(
    ("saved", "observe"),
    [(pickled, by_ticket), *((saved, Archivist.observe) for saved in (pickled, checkpointed, deepcopy))],
)
def test_a_saved_context_is_whole_and_is_observed_once_after_a_restart(saved, observe, dana, open_store):
    dana.remember("Likes green tea")
    before = Archivist(dana.store, agent="Milky", past_conversations=True)
    context = before.prepare(dana, MESSAGE, conversation="c1")
    copy = saved(context)
    assert (copy, copy.memories, copy.hits[0].memory.text) == (context, None, "Likes green tea")
    assert replace(context, prompt="").memories == context.memories is not None
    assert "peanuts" not in repr(copy)
    assert before.observe(saved(before.prepare(None, MESSAGE)), "Hello.") == []

    after = Archivist(open_store(), agent="Milky", past_conversations=True)
    [learned] = observe(after, copy, "Green tea.")
    assert "peanuts" in learned.text
    assert observe(after, copy, "Green tea.") == []
    assert dana.past_turn(context.response_id).answer.text == "Green tea."
    assert [notice.kind for notice in dana.notices(context.response_id)] == ["saved"]


def test_a_saved_context_is_nobody_elses_and_brings_back_nothing_after_an_erasure(dana):
    archivist = Archivist(dana.store, agent="Milky", past_conversations=True)
    history = [{"role": "user", "content": "Half an emoji: \ud83d"}]
    copy = pickled(archivist.prepare(dana, MESSAGE, conversation="c1", history=history))
    for other in (dana.store.as_user("sam"), dana.store.as_user("dana", "elsewhere")):
        with pytest.raises(NotFound):
            Context.from_ticket(copy.ticket, other)
    with pytest.raises(InvalidInput, match="another Archivist"):
        Archivist(dana.store, agent="Other").observe(copy, "Green tea.")
    dana.store.erase_user("dana")
    assert archivist.observe(copy, "Green tea.") == texts(dana) == dana.past_turns().items == []
