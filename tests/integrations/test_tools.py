import asyncio
import json

import pytest
from pydantic import TypeAdapter

from memory_manager import InvalidInput
from memory_manager.agent import memory_tools
from tests.integrations.hosts import CARD, WHY, on_sqlite, script, texts


def caller(memories, response_id="r1"):
    tools = {tool.__name__: tool for tool in memory_tools(memories, response_id)}
    assert list(tools) == ["remember", "recall", "list_memories", "correct", "forget"]
    return lambda name, *arguments, **named: json.loads(tools[name](*arguments, **named))


def test_what_a_model_reads_is_in_the_drawer_and_what_it_writes_can_be_undone(dana):
    cat, tea = dana.remember("Has a cat", category="Home"), dana.remember("Likes tea")
    call = caller(dana)
    assert [fact["id"] for fact in call("recall", "tea", purpose="a gift")["memories"]] == [tea.id]
    first = call("list_memories", limit=1)
    second = call("list_memories", cursor=first["next_cursor"])
    assert (first["total"], [fact["id"] for fact in second["memories"]]) == (2, [cat.id])
    assert call("list_memories", "home")["total"] == 1
    assert {hit.memory.id: hit.via for hit in dana.recalled_for("r1")} == {
        tea.id: "match",
        cat.id: "preloaded",
    }
    assert (dana.get(tea.id).last_used.label, dana.get(cat.id).uses) == ("assistant: a gift", 0)
    dana.remove_from_reply("r1", tea.id)
    assert call("recall", "tea")["memories"] == call("list_memories", "General")["memories"] == []

    assert dana.get(call("remember", "Cycles to work")["id"]).learned_by == "assistant"
    call("remember", "Has a cat")
    call("correct", tea.id, "Likes coffee")
    call("forget", cat.id)
    assert texts(dana) == ["Cycles to work", "Likes coffee"]
    assert [notice.kind for notice in dana.notices("r1")] == ["saved", "updated", "removed"]
    for notice in dana.notices("r1"):
        dana.act_on(notice.id)
    assert texts(dana) == ["Has a cat", "Likes tea"]


@on_sqlite
def test_a_shared_fact_changes_only_when_its_owner_says_so(dana, team):
    hers, his = team
    for response_id in (None, "r1"):
        call = caller(dana, response_id)
        assert "shared" in call("correct", hers.id, "Northfield has 40 seats")["error"]
        assert "shared" in call("forget", hers.id)["error"]
        assert "owner" in call("correct", his.id, "Kite is billed in EUR")["error"]
        assert "owner" in call("forget", his.id)["error"]
        assert texts(dana.store.as_user("sam")) == [his.text, hers.text]
        assert [pair.second.text for pair in dana.conflicts()] == ["Northfield has 40 seats"]
    change, removal = dana.notices("r1")
    assert (change.kind, removal.kind) == ("offered", "offered_removal")
    dana.act_on(change.id)
    assert texts(dana.store.as_user("sam")) == texts(dana) == [his.text, "Northfield has 40 seats"]


@on_sqlite
def test_no_tool_reaches_another_person_and_a_refusal_is_a_result(dana):
    secret, tea = dana.store.as_user("sam").remember("The door code is 4411"), dana.remember("Likes tea")
    call = caller(dana)
    assert call("recall", "door code")["memories"] == []
    assert call("list_memories")["total"] == 1
    assert call("forget", secret.id) == call("correct", secret.id, "Changed") == call("forget", "0" * 32)
    assert "user" in call("remember", "Likes jam", user="sam")["error"]
    assert dana.store.as_user("sam").browse().items == [secret]

    assert call("remember", CARD) == call("correct", tea.id, CARD) == {"error": WHY}
    assert [(notice.kind, notice.reason) for notice in dana.notices("r1")] == [("refused", WHY)]
    assert "has changed" in call("correct", tea.id, "Likes jam", 7)["error"]
    assert "50" in call("recall", "tea", k=51)["error"]
    assert "cursor" in call("list_memories", cursor="next")["error"]
    assert "surrogate" in call("remember", "\ud800")["error"]
    dana.pause()
    assert call("list_memories") == {"memories": [], "total": 0, "next_cursor": None, "paused": True}
    assert "paused" in call("remember", "Likes jam")["error"]
    assert texts(dana) == ["Likes tea"]
    with pytest.raises(InvalidInput, match="as_user"):
        memory_tools(None)


@on_sqlite
@pytest.mark.parametrize("count", [5, 50])
def test_long_facts_share_a_budget_and_a_shortened_one_cannot_replace_its_original(dana, count):
    filler = "Nothing of note was said. " * (3_700 // count)
    dana.remember_many([f"{filler}Invoice {n} is late." for n in range(count - 1)] + ["The invoice is paid"])
    call = caller(dana)
    found = call("recall", "invoice", k=50)["memories"]
    assert len(found) == len(dana.recalled_for("r1")) == count
    assert "The invoice is paid" in [fact["text"] for fact in found]
    assert all("nvoice" in fact["text"] for fact in found)
    for facts in (found, call("list_memories", limit=50)["memories"]):
        assert 5_000 < sum(len(fact["text"] + fact["category"] + fact["source"]) for fact in facts) <= 10_000
    cut = next(fact for fact in found if fact["text"].endswith("[shortened]"))
    assert "lose the rest" in call("correct", cut["id"], cut["text"].replace("late", "paid"))["error"]


def with_pydantic_ai(tools):
    from pydantic_ai import Agent

    return Agent("anthropic:claude-haiku-4-5", tools=tools).run_sync("Hello").output


def with_langchain(tools):
    from langchain.agents import create_agent

    return create_agent("openai:test-model", tools=tools).invoke({"messages": "Hello"})["messages"][-1].text


def with_openai_agents(tools):
    from agents import Agent, RunConfig, Runner, function_tool

    agent = Agent(name="Milky", model="test-model", tools=[function_tool(tool) for tool in tools])
    return Runner.run_sync(agent, "Hello", run_config=RunConfig(tracing_disabled=True)).final_output


def with_anthropic(tools):
    from anthropic import Anthropic, beta_tool

    runner = Anthropic().beta.messages.tool_runner(
        model="claude-haiku-4-5",
        max_tokens=100,
        tools=[beta_tool(tool) for tool in tools],
        messages=[{"role": "user", "content": "Hello"}],
    )
    return runner.until_done().content[0].text


def with_async_anthropic(tools):
    from anthropic import AsyncAnthropic, beta_async_tool

    async def run():
        async with AsyncAnthropic() as client:
            return await client.beta.messages.tool_runner(
                model="claude-haiku-4-5",
                max_tokens=100,
                tools=[beta_async_tool(tool) for tool in tools],
                messages=[{"role": "user", "content": "Hello"}],
            ).until_done()

    return asyncio.run(run()).content[0].text


def with_openai(tools):
    from openai import OpenAI

    client, by_name = OpenAI(), {tool.__name__: tool for tool in tools}
    described = [
        {
            "type": "function",
            "name": name,
            "description": tool.__doc__,
            "parameters": TypeAdapter(tool).json_schema(),
            "strict": False,
        }
        for name, tool in by_name.items()
    ]
    items = [{"role": "user", "content": "Hello"}]
    while True:
        response = client.responses.create(model="test-model", input=items, tools=described)
        if not (calls := [item for item in response.output if item.type == "function_call"]):
            return response.output_text
        for call in calls:
            output = by_name[call.name](**json.loads(call.arguments))
            items += [call, {"type": "function_call_output", "call_id": call.call_id, "output": output}]


@on_sqlite
@pytest.mark.parametrize(
    "run",
    [with_pydantic_ai, with_langchain, with_openai_agents, with_openai, with_anthropic, with_async_anthropic],
)
def test_a_framework_calls_every_tool(dana, provider, run):
    tea, cat = dana.remember("Likes tea"), dana.remember("Has a cat")
    script(
        provider,
        ("remember", {"text": "Is on call", "category": None, "expires_at": "2999-01-01"}),
        ("remember", {"text": CARD}),
        ("recall", {"query": "tea"}),
        ("correct", {"id": tea.id, "text": "Likes coffee"}),
        ("forget", {"id": cat.id}),
        ("list_memories", {}),
    )
    assert run(memory_tools(dana, "r1", asynchronous=run is with_async_anthropic)) == "Done."
    described = json.dumps(provider.requests[0]["tools"])
    assert "Save a lasting fact" in described
    assert "One fact, in a sentence" in described
    assert WHY in provider.heard
    assert "Likes tea" in provider.heard
    assert texts(dana) == ["Is on call", "Likes coffee"]
    assert dana.browse("call").items[0].expires_at.hour == 23
    assert "Likes tea" in [hit.memory.text for hit in dana.recalled_for("r1")]
