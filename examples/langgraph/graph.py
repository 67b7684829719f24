"""A graph that keeps what it is told and answers questions from it: python graph.py "I live in Lisbon" """

import sys
import uuid
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore

from memory_manager import MemoryStore
from memory_manager.integrations.langgraph import LangGraphStore


class State(TypedDict, total=False):
    user_id: str
    message: str
    reply: str


def answer(state: State, *, store: BaseStore) -> State:
    namespace, message = ("memories", state["user_id"]), state["message"]
    if message.endswith("?"):
        found = store.search(namespace, query=message, limit=1)
        return {"reply": found[0].value["content"] if found else "I don't know."}
    store.put(namespace, str(uuid.uuid4()), {"content": message})
    return {"reply": "Noted."}


store = LangGraphStore(MemoryStore(".data/memory.db"))  # in place of InMemoryStore()
graph = StateGraph(State).add_node(answer).add_edge(START, "answer").compile(store=store)

config = {"configurable": {"response_id": uuid.uuid4().hex}}
print(graph.invoke({"user_id": "dana", "message": sys.argv[1]}, config)["reply"])
