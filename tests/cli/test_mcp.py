from datetime import UTC, datetime

import pytest

from memory_manager import MemoryStore
from memory_manager.agent.mcp import memory_server
from memory_manager.cli import servers
from tests.cli.mcp_client import command, connected


@pytest.fixture
def agent(dana):
    with connected(memory_server(dana)) as client:
        yield client


@pytest.mark.parametrize(
    ("mode", "options", "name"), [("auto", [], "editor"), ("legacy", ["--agent", "Milky"], "Milky")]
)
def test_an_agent_remembers_recalls_corrects_and_forgets_over_stdio_in_its_own_name(
    db, dana, mode, options, name
):
    with connected(command("--db", db, "--user", "dana", *options), mode=mode) as agent:
        fact = agent.call("remember", text="Northfield has 25 seats", category="Sales", source="a call")
        [hit] = agent.call("recall", query="How many seats?", purpose="renewal prep")["memories"]
        stored = dana.get(fact["id"])
        assert (hit["id"], stored.category, stored.audience) == (fact["id"], "Sales", "me")
        assert (stored.learned_by, stored.source.label) == (name, f"{name}: a call")
        assert stored.last_used.label == f"{name}: renewal prep"
        agent.call("correct", id=fact["id"], text="Northfield has 40 seats")
        assert agent.recalled("How many seats?") == ["Northfield has 40 seats"]
        agent.call("forget", id=fact["id"])
        assert agent.recalled("How many seats?") == []
        assert "only they can bring it back" in agent.refusal("remember", text="Northfield has 40 seats.")
    history = [(entry.action, entry.agent) for entry in dana.history(fact["id"])]
    assert history == [("learned", name), ("edited", name), ("deleted", name)]


def test_no_argument_reaches_another_person(agent, dana):
    sam = dana.store.as_user("sam")
    secret = sam.remember("Sam's door code is 4411")
    assert {tool.name: set(tool.input_schema["properties"]) for tool in agent.tools()} == {
        "remember": {"text", "category", "source", "expires_at"},
        "recall": {"query", "k", "purpose"},
        "list_memories": {"category", "limit", "cursor"},
        "correct": {"id", "text", "version"},
        "forget": {"id"},
    }
    assert agent.call("recall", query="door code", user="sam")["memories"] == []
    assert agent.call("list_memories", user="sam")["memories"] == []
    assert agent.refusal("forget", id=secret.id) == agent.refusal("forget", id="0" * 32)
    assert "4411" not in agent.refusal("correct", id=secret.id, text="Changed")
    agent.call("remember", text="Likes tea", user="sam")
    assert sam.browse().items == [secret]


def test_the_person_has_the_last_word(agent, dana):
    fact = agent.call("remember", text="Likes tea")
    dana.edit(fact["id"], "Likes green tea")
    assert "has changed" in agent.refusal(
        "correct", id=fact["id"], text="Likes coffee", version=fact["version"]
    )
    dana.delete(fact["id"])
    assert "only they can bring it back" in agent.refusal("remember", text="Likes green tea")
    dana.remember("Has a cat")
    dana.pause()
    assert agent.call("recall", query="cat") == {"memories": [], "paused": True}
    assert "paused" in agent.refusal("remember", text="Has a dog")


def test_bad_arguments_are_explained_and_odd_text_is_kept(agent, dana):
    assert "blank" in agent.refusal("remember", text=" ")
    assert "expires_at" in agent.refusal("remember", text="On call", expires_at="soon")
    fact = agent.call("remember", text='["a list"]', expires_at="2099-01-02T03:04:00")
    stored = dana.get(fact["id"])
    assert (stored.text, stored.expires_at) == ('["a list"]', datetime(2099, 1, 2, 3, 4, tzinfo=UTC))


def test_a_client_without_a_name_is_still_an_agent(dana):
    with connected(memory_server(dana), name=" \x1b") as agent:
        assert dana.get(agent.call("remember", text="Likes tea")["id"]).learned_by == "mcp"


def test_without_the_extra_the_command_says_how_to_install_it(as_dana, monkeypatch):
    monkeypatch.setattr(servers, "find_spec", lambda _: None)
    assert "reflex-memory-manager[mcp]" in as_dana("mcp").err


@pytest.mark.parametrize("nothing", [None, ""])
def test_an_empty_optional_argument_counts_as_left_out(agent, nothing):
    fact = agent.call("remember", text="Likes tea", category=nothing, source=nothing, expires_at=nothing)
    assert (fact["category"], fact["source"], fact["expires_at"]) == ("General", "editor", None)
    assert agent.call("recall", query="tea", purpose=nothing)["memories"]


def test_an_expiry_date_includes_its_day_and_one_that_has_passed_is_refused(agent, dana):
    assert "has passed: it is now" in agent.refusal("remember", text="On call", expires_at="2020-01-01")
    agent.call("remember", text="On call", expires_at="2999-01-01")
    assert [m.expires_at for m in dana.browse().items] == [datetime(2999, 1, 1, 23, 59, 59, 999999, UTC)]


def test_a_models_words_for_no_value_are_understood(agent):
    assert agent.call("remember", text="Likes tea", expires_at="never")["expires_at"] is None
    assert [hit["text"] for hit in agent.call("recall", query="tea", k=None)["memories"]] == ["Likes tea"]
    assert "50" in agent.refusal("recall", query="tea", k=51)


def test_only_the_list_claims_to_be_read_only_and_it_is(agent, dana):
    hints = {tool.name: tool.annotations for tool in agent.tools()}
    assert [name for name in hints if hints[name].read_only_hint] == ["list_memories"]
    assert [name for name in hints if hints[name].destructive_hint] == ["correct", "forget"]
    assert [name for name in hints if not hints[name].idempotent_hint] == ["recall"]
    dana.remember_many(f"Invoice {n} is late. " * 1_000 for n in range(5))
    before = dana.store.revisions([dana])
    listed = agent.call("list_memories")
    assert dana.store.revisions([dana]) == before
    for result in (listed, agent.call("recall", query="late invoice")):
        assert len(result["memories"]) == 5
        assert len(str(result)) < 12_000


def test_its_owners_agent_changes_a_shared_fact_at_once_unless_the_policy_refuses(db):
    with MemoryStore(db, policy=lambda write: "No cards." if "4242" in write.text else None) as store:
        store.workspace().add_member("dana")
        dana = store.as_user("dana")
        shared = dana.remember("Has 25 seats", audience="org")
        with connected(memory_server(dana)) as agent:
            assert "No cards." in agent.refusal("remember", text="Her card is 4242")
            assert "No cards." in agent.refusal("correct", id=shared.id, text="Her card is 4242")
            agent.call("correct", id=shared.id, text="Has 40 seats")
            assert [(m.text, m.audience) for m in dana.browse().items] == [("Has 40 seats", "org")]
            assert agent.call("forget", id=shared.id) == {"id": shared.id, "state": "deleted"}
        assert dana.count() == 0
