import asyncio
import json
import threading
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import InvalidNamespaceError
from langgraph.store.memory import InMemoryStore

from memory_manager import InvalidInput, NotAllowed, Refused
from memory_manager.integrations.langgraph import LangGraphStore
from memory_manager.transfer import export_memories, import_memories
from tests.integrations.hosts import CARD, WHY, on_sqlite, script, texts

DANA, SAM = ("memories", "dana"), ("memories", "sam")


@pytest.fixture
def items(store):
    return LangGraphStore(store)


def values(found):
    return {item.key: item.value for item in found}


def test_it_answers_as_langgraphs_own_store_does(items, dana):
    theirs = InMemoryStore()
    steps = [
        ("a", {"content": "Likes tea", "rank": 1}),
        ("b", {"content": "Likes tea", "rank": 2, "tags": {"kind": ["drink"]}}),
        ("c.d..e", {"kind": "Memory", "content": {"content": "Has a cat"}, "rank": 3}),
        ("f", {"content": {"name": "Dana", "age": 41}, "rank": 4}),
        ("g", {"home": "Lisbon", "rank": 5}),
        ("a", {"content": "Likes coffee", "rank": 6}),
        ("a", {"content": "Likes coffee", "rank": 7}),
        ("h", {"content": "Likes tea", "rank": 8}),
        ("b", None),
        ("f", {"content": "Is called Dana", "rank": 0}),
        ("missing", None),
        ("h", None),
        ("h", {"content": "Likes tea", "rank": 9}),
    ]
    filters = [None, {"rank": {"$gt": 2, "$lte": 7}}, {"rank": {"$ne": 2}}, {"tags": {"kind": ["drink"]}}]
    for key, value in steps:
        for each in (items, theirs):
            each.delete(DANA, key) if value is None else each.put(DANA, key, value)
        assert getattr(items.get(DANA, key), "value", None) == value
        for wanted in filters:
            expected = values(theirs.search(DANA, filter=wanted))
            assert values(items.search(DANA, filter=wanted)) == expected
            assert values(items.search(DANA, filter=wanted, query="anything")) == expected
    for query in (None, "tea"):
        pages = [items.search(DANA, query=query, limit=2, offset=offset) for offset in (0, 2, 4)]
        assert [item for page in pages for item in page] == items.search(DANA, query=query)
    assert [item.key for item in items.search(DANA, query="tea", filter={"rank": 3}, limit=1)] == ["c.d..e"]
    assert texts(dana) == [
        "Has a cat",
        "Is called Dana",
        "Likes coffee",
        "Likes tea",
        '{"home": "Lisbon", "rank": 5}',
    ]


@on_sqlite
def test_what_the_person_does_in_the_panel_is_what_the_graph_reads_next(items, dana):
    items.put(DANA, "drink", {"content": "Likes tea", "sure": True})
    items.put(DANA, "home", {"city": "Lisbon", "since": 2020})
    tea, home = (dana.browse(word).items[0] for word in ("tea", "Lisbon"))
    assert tea.learned_by == "langgraph"
    dana.edit(tea.id, "Likes coffee")
    dana.edit(home.id, "Lives in Porto")
    assert values(items.search(DANA)) == {
        "drink": {"content": "Likes coffee", "sure": True},
        "home": {"content": "Lives in Porto"},
    }
    dana.delete(tea.id)
    items.put(DANA, "again", {"content": "Likes coffee"})
    assert items.get(DANA, "drink") is items.get(DANA, "again") is None
    dana.restore(tea.id)
    dana.pause()
    items.put(DANA, "pet", {"content": "Has a cat"})
    assert (items.get(DANA, "drink"), items.search(DANA), items.search(DANA, query="coffee")) == (
        None,
        [],
        [],
    )
    items.delete(DANA, "home")
    dana.resume()
    assert list(values(items.search(DANA))) == ["drink"]


@on_sqlite
def test_a_namespace_reaches_one_person_and_a_refused_put_changes_nothing(items, dana, team):
    secret = dana.store.as_user("sam").remember("The door code is 4411")
    items.put(SAM, "k", {"content": "Likes jam"})
    items.put(DANA, "k", {"content": "Likes tea", "n": 1})
    assert "4411" not in str(items.search(DANA, query="door code"))
    assert items.get(DANA, secret.id) is None
    items.delete(DANA, secret.id)
    for namespace in (("memories",), (), ("memories", "dana", "more"), ("prompts", "dana")):
        with pytest.raises(InvalidNamespaceError, match="resolver"):
            items.search(namespace)
    for shared in team:
        with pytest.raises(NotAllowed, match="shared"):
            items.put(DANA, shared.id, {"content": "Changed"})
        with pytest.raises(NotAllowed, match="shared"):
            items.delete(DANA, shared.id)
    for key in ("k", "new"):
        with pytest.raises(Refused, match=WHY):
            items.put(DANA, key, {"content": CARD, "n": 2})
        for value in (
            {"content": None},
            {"content": " "},
            {"content": {1, 2}},
            {"content": "x", "n": "x" * 9_000},
        ):
            with pytest.raises(InvalidInput):
                items.put(DANA, key, value)
    assert items.get(DANA, "k").value == {"content": "Likes tea", "n": 1}
    assert (dana.count(), dana.store.as_user("sam").count()) == (3, 4)
    assert items.list_namespaces() == [DANA, SAM]
    assert items.list_namespaces(prefix=("*", "sam")) == items.list_namespaces(suffix=("sam",)) == [SAM]


@on_sqlite
def test_a_resolver_maps_other_namespaces_and_a_fallback_keeps_the_rest(store):
    def person(namespace):
        return store.as_user(namespace[2], namespace[1]) if namespace[0] == "org" else None

    items, dana = LangGraphStore(store, person, fallback=InMemoryStore()), ("org", "acme", "dana")
    items.put((*dana, "food"), "k", {"content": "Likes tea"})
    items.put((*dana, "pets"), "k", {"content": "Has a cat"})
    items.put(("prompts",), "k", {"content": "Be brief"})
    assert [item.value for item in items.search((*dana, "food"))] == [{"content": "Likes tea"}]
    assert [item.namespace[-1] for item in items.search(dana)] == ["pets", "food"]
    assert items.get(("prompts",), "k").value == {"content": "Be brief"}
    assert items.list_namespaces() == [(*dana, "food"), (*dana, "pets"), ("prompts",)]
    assert items.list_namespaces(max_depth=1, offset=1) == [("prompts",)]
    assert texts(store.as_user("dana", "acme")) == ["Has a cat", "Likes tea"]


@on_sqlite
def test_an_async_graph_puts_at_once_and_leaves_a_trail(items, dana):
    class State(TypedDict):
        found: list[str]

    async def node(state, *, store):
        await asyncio.gather(
            *(store.aput(DANA, "n", {"content": f"Has {n} cats", "pet": 1}) for n in range(8))
        )
        found = await store.asearch(DANA, query="tea", filter={"pet": 1})
        return {"found": [item.key for item in found]}

    dana.remember("Likes tea")
    graph = StateGraph(State).add_node(node).add_edge(START, "node").compile(store=items)
    config = {"configurable": {"response_id": "r1"}}
    assert asyncio.run(graph.ainvoke({"found": []}, config)) == {"found": ["n"]}
    [cats] = dana.recalled_for("r1")
    assert (cats.memory.text[-4:], cats.memory.uses, dana.count()) == ("cats", 1, 2)
    dana.remove_from_reply("r1", cats.memory.id)
    assert asyncio.run(graph.ainvoke({"found": []}, config)) == {"found": []}


@on_sqlite
def test_langmems_tools_and_its_manager_work_on_facts_from_either_side(items, dana, provider):
    from langchain.agents import create_agent
    from langmem import create_manage_memory_tool, create_memory_store_manager, create_search_memory_tool

    namespace, config = ("memories", "{user_id}"), {"configurable": {"user_id": "dana"}}
    cat, bike = dana.remember("Has a cat"), dana.remember("Has a bike")
    [found] = json.loads(
        create_search_memory_tool(namespace, store=items).invoke({"query": "cat", "limit": 1}, config)
    )
    script(
        provider,
        ("manage_memory", {"content": "Likes tea"}),
        ("manage_memory", {"action": "update", "id": found["key"], "content": "Has two cats"}),
        ("manage_memory", {"action": "delete", "id": bike.id}),
        ("search_memory", {"query": "cats"}),
    )
    tools = [create_manage_memory_tool(namespace), create_search_memory_tool(namespace)]
    create_agent("openai:test-model", tools=tools, store=items).invoke({"messages": "Hello"}, config)
    assert (texts(dana), dana.get(cat.id).version) == (["Has two cats", "Likes tea"], 2)
    assert "Has two cats" in provider.requests[-1]["messages"][-1]["content"]

    script(provider, ("Memory", {"content": "Works from Lisbon"}))
    manager = create_memory_store_manager("openai:test-model", namespace=namespace, store=items)
    [put] = manager.invoke({"messages": [{"role": "user", "content": "I work from Lisbon"}]}, config)
    assert texts(dana) == ["Has two cats", "Likes tea", "Works from Lisbon"]
    dana.edit(dana.browse("Lisbon").items[0].id, "Works from Porto")
    assert items.get(DANA, put["key"]).value == {"kind": "Memory", "content": {"content": "Works from Porto"}}


@on_sqlite
def test_on_change_may_put(open_store):
    def copy_to_sam(change):
        if change.owner == "dana":
            items.put(SAM, "latest", {"content": change.action})

    items = LangGraphStore(open_store(on_change=copy_to_sam))
    putting = threading.Thread(target=items.put, args=(DANA, "k", {"content": "Likes tea"}), daemon=True)
    putting.start()
    putting.join(10)
    assert values(items.search(SAM)) == {"latest": {"content": "learned"}}


@on_sqlite
def test_a_graph_reads_what_was_imported_from_another_namespace(store, dana):
    items = LangGraphStore(store, lambda namespace: store.as_user(namespace[1], namespace[0]))
    items.put(("default", "dana"), "k", {"content": "Likes tea"})
    exported = export_memories(dana).encode()
    for workspace, user in (("default", "sam"), ("acme", "dana")):
        person = store.as_user(user, workspace)
        import_memories(person, exported)
        [item] = items.search((workspace, user), query="tea")
        items.put((workspace, user), item.key, {"content": "Likes jam"})
        assert texts(person) == ["Likes jam"]
        items.delete((workspace, user), item.key)
        assert texts(person) == []
    store.erase_user("dana")
    import_memories(dana, exported)
    assert values(items.search(("default", "dana"))) == {"k": {"content": "Likes tea"}}
