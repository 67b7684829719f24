"""The host's policy, its `on_change`, and what it can see of the store at work."""

import asyncio
import logging
import shutil
import subprocess
from datetime import timedelta

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from memory_manager import (
    EarlierVersion,
    HashedEmbedder,
    InvalidInput,
    MemoryStore,
    NewMemory,
    NotFound,
    Refused,
    StaleVersion,
)
from memory_manager.agent import Archivist, memory_tools
from memory_manager.transfer import export_memories, import_memories, preview_import, save_export
from tests.durability.contents import all_rows

REASON = "Animals are not kept here."


def no_zebras(write):
    return REASON if "zebra" in f"{write.text} {write.metadata}".lower() else None


def turn(archivist, person, message, reply="Noted", conversation="c"):
    context = archivist.prepare(person, message, conversation=conversation)
    archivist.observe(context, reply, wait=True)
    return context, [(notice.kind, notice.reason) for notice in person.notices(context.response_id)]


def test_no_call_stores_what_the_policy_refuses(open_store):
    store = open_store(policy=no_zebras)
    dana, agent = store.as_user("dana"), store.as_user("dana", agent="milky", conversation="c")
    tea = dana.remember("Likes tea")
    before = all_rows(store)
    for write in (
        lambda: dana.remember("Has a zebra"),
        lambda: agent.remember_many(["Rows", "Has a zebra"]),
        lambda: dana.remember("Likes tea", metadata={"pet": "zebra"}),
        lambda: dana.edit(tea.id, "Likes zebras"),
        lambda: dana.update(tea.id, pinned=True, metadata={"pet": "zebra"}),
        lambda: agent.set_note("step", "Ask about the zebra"),
    ):
        with pytest.raises(Refused) as refusal:
            write()
        assert str(refusal.value) == refusal.value.reason == REASON
    assert all_rows(store) == before

    offered = agent.offer(["Rows", "Has a zebra", "Likes tea"])
    assert [(o.outcome, o.reason) for o in offered] == [
        ("added", None),
        ("refused", REASON),
        ("duplicate", None),
    ]
    items = ["Swims", "Has a zebra", NewMemory(text="Has a horse", earlier=[EarlierVersion(text="Zebra")])]
    assert (
        dana.preview_import(items) == dana.import_memories(items).outcomes == ("added", "refused", "refused")
    )
    assert "zebra" not in str(all_rows(store)).lower()
    assert (dana.count(), store.check()) == (3, [])


def test_older_text_can_be_taken_away_but_not_brought_back_or_spread(store, open_store):
    store.workspace().add_member("dana", teams=["sales"])
    old = store.as_user("dana")
    tea, gone, shared = old.remember_many(
        ["Likes tea", "Has a zebra", NewMemory(text="Zebras run", audience="org")]
    )
    own = store.as_user("dana", agent="milky").remember("Rides a zebra", agent_only=True)
    context, _ = turn(Archivist(store, agent="milky", past_conversations=True), old, "Is a zebra fast?")
    dana = open_store(policy=no_zebras).as_user("dana")
    dana.update(shared.id, pinned=True, category="Animals")
    dana.set_audience(shared.id, "me")
    dana.delete_many([tea.id, gone.id])
    question, answer = dana.delete_turn(context.response_id)
    request = store.as_user("dana", agent="milky").propose_audience(shared.id, "org")
    for write, refused in (
        (lambda: dana.restore_many([tea.id, gone.id]), gone.id),
        (lambda: dana.restore_quotes([question, answer]), question),
        (lambda: dana.set_audience(shared.id, "team"), shared.id),
        (lambda: dana.approve(request.id), shared.id),
        (lambda: dana.update(own.id, agent_only=False), own.id),
    ):
        with pytest.raises(Refused, match=REASON) as refusal:
            write()
        assert refusal.value.ids == (refused,)
    assert (len(dana.recently_deleted()), len(dana.requests())) == (2, 1)
    assert dana.restore(tea.id).state == "live"
    dana.erase(gone.id)


def test_what_a_policy_is_told_and_that_new_text_is_asked_about_once_and_outside_the_lock(open_store):
    seen, embedder = [], HashedEmbedder()
    other = open_store(timeout=0).as_user("sam")
    embed = embedder.embed
    embedder.embed = lambda texts: seen.append(list(texts)) or embed(texts)

    def policy(write):
        other.resume()
        seen.append(tuple(write.model_dump().values()))
        return no_zebras(write)

    store = open_store(policy=policy, embedder=embedder)
    store.workspace("acme").add_member("dana")
    store.as_user("dana", "acme").offer([NewMemory(text="Rows", audience="org", metadata={"a": 1}), "Zebra"])
    store.as_user("dana", "acme", agent="milky").remember("Swims", audience="org")
    assert seen == [
        ("Rows", "dana", None, "fact", "org", "acme", {"a": 1}),
        ("Zebra", "dana", None, "fact", "me", "acme", {}),
        ["Rows"],
        ("Swims", "dana", "milky", "fact", "me", "acme", {}),
        ["Swims"],
    ]


def test_a_policy_that_raises_or_gives_no_words_refuses(tmp_path, caplog):
    def broken(write):
        raise RuntimeError(write.text)

    async def awaited(_):
        return None

    for policy, reason in ((broken, "could not be checked"), (lambda _: True, "cannot be saved")):
        with MemoryStore(tmp_path / "m.db", HashedEmbedder(), policy=policy) as store:
            with pytest.raises(Refused, match=reason):
                store.as_user("dana").remember("Has a zebra")
            assert store.as_user("dana").count() == 0
    assert "RuntimeError" in caplog.text
    assert "zebra" not in caplog.text
    for options in ({"policy": "no"}, {"policy": awaited}, {"on_change": awaited}):
        with pytest.raises(InvalidInput):
            MemoryStore(tmp_path / "m.db", **options)


@pytest.mark.parametrize(
    "extractor", [None, lambda message: message.splitlines()], ids=["examples", "extractor"]
)
def test_a_chat_keeps_the_rest_and_says_why(open_store, extractor):
    store = open_store(policy=no_zebras)
    dana = store.as_user("dana")
    archivist = Archivist(store, agent="milky", past_conversations=True, extractor=extractor)
    for message in (
        "I work at Zebra Labs. I live in Leeds.",
        "Remember that I own a zebra",
        "I live in Zebra Falls now",
    ):
        context, notices = turn(archivist, dana, message, reply="A zebra!")
        assert notices.count(("refused", REASON)) == 1
        assert REASON in context.plain_reply
        assert REASON in context.prompt
        assert "kept both" not in context.plain_reply
    dana.pause()
    [notice] = dana.notices(context.response_id)
    dana.act_on(notice.id)
    assert (notice.state, dana.paused) == ("settled", True)
    dana.resume()
    archivist.end(dana, conversation="c", wait=True)
    [leeds] = [
        memory for memory in dana.browse().items if "Leeds" in memory.text and memory.category != "Topics"
    ]
    assert "zebra" not in str(all_rows(store)).lower()
    dana.erase(leeds.id)
    assert REASON not in str(all_rows(store))


def test_on_change_hears_of_every_commit_and_of_nothing_else(open_store, clock, caplog):
    heard = []

    def on_change(change):
        heard.append(change)
        # The change can be read, and no lock is held.
        if change.action == "edited":
            assert other.get(change.memory_id).version == 2
            other.resume()
            heard.append(change)
        raise RuntimeError("zebra")

    def since_last():
        told = [(c.action, c.kind, c.actor, c.agent) for c in heard]
        assert {(c.owner, c.workspace, c.at) for c in heard} <= {("dana", "acme", clock.now)}
        heard.clear()
        return told

    other = open_store(timeout=0).as_user("dana", "acme")
    store = open_store(on_change=on_change, policy=no_zebras)
    dana = store.as_user("dana", "acme")
    tea, rows = dana.remember_many(["Likes tea", NewMemory(text="Rows", expires_at=clock.now + timedelta(1))])
    assert [change.memory_id for change in heard] == [tea.id, rows.id]
    assert "tea" not in str(heard)
    assert since_last() == [("learned", "fact", "dana", None)] * 2
    with pytest.raises(Refused):
        dana.remember_many(["Swims", "Has a zebra"])
    dana.remember("Likes tea")
    dana.recall("tea", response_id="r1")
    assert since_last() == []
    store.as_user("dana", "acme", agent="milky").edit(tea.id, "Likes green tea")
    assert since_last() == [("edited", "fact", "dana", "milky")] * 2
    clock.advance(days=2)
    store.maintain()
    assert since_last() == [("pruned", "fact", None, None)]
    context, _ = turn(Archivist(store, agent="milky", past_conversations=True), dana, "What is an oar?")
    assert since_last() == [("learned", "quote", "dana", "milky")] * 2
    dana.restore_quotes(dana.delete_turn(context.response_id))
    assert [told[0] for told in since_last()] == ["deleted", "deleted", "restored", "restored"]
    store.erase_user("dana")
    assert sorted(since_last()) == [
        ("erased", kind, None, None) for kind in ("fact", "fact", "quote", "quote")
    ]
    assert "on_change failed with RuntimeError" in caplog.text
    assert "zebra" not in caplog.text


def test_a_text_and_its_details_are_judged_and_changed_together(store, open_store):
    fact = store.as_user("dana").remember("Has a zebra", metadata={"pet": "zebra"})
    changes = []
    dana = open_store(policy=no_zebras, on_change=changes.append).as_user("dana")
    with pytest.raises(Refused):
        dana.update(fact.id, text="Has a cat", category="Pets", metadata={"was": "zebra"})
    with pytest.raises(StaleVersion):
        dana.update(fact.id, category="Pets", version=2)
    assert (dana.get(fact.id), changes) == (fact, [])
    after = dana.update(fact.id, text="Has a cat", version=1, pinned=True, metadata={"pet": "cat"})
    assert (after.text, after.version, after.pinned, after.metadata) == ("Has a cat", 2, True, {"pet": "cat"})
    assert [hit.memory for hit in dana.recall("cat", where={"pet": "cat"})] == [after]
    assert ([change.action for change in changes], store.check()) == (["edited", "updated"], [])


def test_spans_and_debug_logs_hold_no_words(tmp_path, monkeypatch, caplog):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # `set_tracer_provider` works once in a process.
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    caplog.set_level(logging.DEBUG, "memory_manager")
    with MemoryStore(
        tmp_path / "m.db", HashedEmbedder(), policy=lambda w: "secret" in w.text and w.text
    ) as store:
        dana = store.as_user("zebra@example.com", "acme")
        with provider.get_tracer("host").start_as_current_span("request") as request:
            fact = dana.remember("Has a zebra", category="Zebra", source="Zebra", metadata={"zebra": 1})
        dana.recall("zebra", where={"zebra": 1}, response_id="r1", label="zebra")
        with pytest.raises(Refused):
            dana.edit(fact.id, "A secret zebra")
        with pytest.raises(NotFound):
            dana.get("zebra")
        archivist = Archivist(store, agent="milky")
        context = asyncio.run(archivist.aprepare(dana, "I work at Zebra Labs", conversation="c"))
        archivist.observe(context, "Zebra!")
        add, find, show, correct, forget = tools = memory_tools(dana, "r2")
        add("Rides a zebra"), find("zebra"), show("Zebra"), correct(fact.id, "Had a zebra"), forget("zebra")
        save_export(dana, tmp_path / "zebra.json")
        preview_import(dana, export_memories(dana).encode())
        import_memories(dana, tmp_path / "zebra.json")
    remember, _, recall, edit, *_ = spans = exporter.get_finished_spans()
    assert (remember.name, remember.parent.span_id) == ("memory_manager.remember", request.context.span_id)
    assert dict(remember.attributes) == {
        "memory_manager.workspace": "acme",
        "memory_manager.memory_id": fact.id,
    }
    assert recall.attributes["memory_manager.results"] == 1
    assert (edit.status.is_ok, edit.attributes["error.type"]) == (False, "Refused")
    of_turn = [s for s in spans if s.attributes.get("memory_manager.response_id") == context.response_id]
    assert [span.name for span in of_turn] == ["memory_manager.prepare", "memory_manager.observe"]
    assert of_turn[0].context.span_id in {span.parent.span_id for span in spans if span.parent}
    of_tools = [s for s in spans if s.attributes.get("memory_manager.response_id") == "r2"]
    assert [s.name for s in of_tools] == [f"memory_manager.tools.{tool.__name__}" for tool in tools]
    assert of_tools[-1].attributes["error.type"] == "NotFound"
    for call in (save_export, export_memories, preview_import, import_memories):
        assert f"memory_manager.{call.__name__}" in {span.name for span in spans}
    assert "edit failed with Refused" in caplog.text
    assert "zebra" not in (caplog.text + "".join(span.to_json() for span in spans)).lower()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_new_folder_ignores_itself_and_the_hosts_is_left_alone(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    with MemoryStore(tmp_path / "var" / "memory" / "m.db", HashedEmbedder()) as store:
        store.as_user("dana").remember("Likes tea")
        assert subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path) == b""
    MemoryStore(tmp_path / "m.db").close()
    assert not (tmp_path / ".gitignore").exists()
