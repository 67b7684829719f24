"""For each kind of write and every N, the Nth SQL statement fails."""

from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest

from memory_manager import EarlierVersion, HashedEmbedder, Knowledge, NewMemory, NotFound, StoreUnavailable
from memory_manager.agent import Archivist
from memory_manager.domain.conversations import REFLECT_AFTER_CONVERSATIONS
from memory_manager.service.conversations import notices
from memory_manager.service.conversations.quotes import keeping
from memory_manager.service.facts import admission, corrections
from memory_manager.service.facts.drafts import draft_all
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime.handles import writing
from memory_manager.storage import prepared, wire
from tests.agent.chatting import Chat, visit
from tests.durability.contents import all_rows, is_postgresql, put_back, texts
from tests.quotes import talking

pytestmark = pytest.mark.long


@pytest.fixture
def scene(store, dana, clock):
    acme = store.workspace("acme")
    for user in ("dana", "sam"):
        acme.add_member(user, teams=["sales"])
    sam = store.as_user("sam", "acme")
    seats = dana.remember("Northfield Dental has 25 seats", key="seats").id
    more = dana.remember("Northfield Dental has 40 seats", key="seats").id
    shared = dana.remember("Renewals close on Fridays", audience="team", team="sales").id
    gone = dana.remember("Kite & Co is billed in GBP").id
    dana.delete(gone)
    dana.recall("Northfield Dental seats", response_id="r1")
    batch = dana.import_memories(["Prefers morning calls"]).id
    claim = sam.claim(shared).id
    dana.remember("The trial is running", expires_at=clock() + timedelta(hours=1))
    clock.advance(days=1)
    agent = store.as_user("dana", "acme", agent="helper")
    chat = store.as_user("dana", "acme", agent="helper", conversation="c1")
    chat.set_note("plan", "Ask about the renewal")
    with writing(dana) as step:
        notices.add(step, "r1", "removed", gone)
    [notice] = dana.notices("r1")
    return SimpleNamespace(**locals())


@pytest.fixture
def quoted(scene):
    """Apart from the scene, since every statement that it adds to a write is another run of that write."""
    talk = talking.Chat(scene.dana, "helper", "c1")
    talk.say("They bought 25", "Noted", teaches=[scene.dana.get(scene.seats)], response_id="q1")
    talk.say("Who bought what?", "Northfield did", recalls=True, response_id="q2")
    scene.forgotten = scene.dana.delete_turn(talk.say("Any film tips?"))
    scene.epoch = all_rows(scene.store)["mm_conversation"][0]["epoch"]


def keep_a_turn(s):
    turn = keeping.draft(s.chat, "r1", "How many seats?", "Northfield has 25")
    with writing(s.chat) as step:
        keeping.keep(step, turn, s.epoch)


def several_changes(s):
    drafts = draft_all(s.agent, ["Likes tea"])
    with intake(s.agent, ["Likes tea", "Northfield Dental has 30 seats"]) as write:
        admission.offer(write, drafts)
        corrections.edit(write, s.seats, "Northfield Dental has 30 seats")
        corrections.delete(write, s.shared)


WRITES = {
    "several_changes": several_changes,
    "remember": lambda s: s.dana.remember("Northfield Dental has 60 seats", key="seats"),
    "remember_many": lambda s: s.dana.remember_many(["Likes tea", NewMemory(text="Ships", audience="org")]),
    "offer": lambda s: s.agent.offer([NewMemory(text="Quotes last a month", audience="org")]),
    "import": lambda s: s.dana.import_memories(
        [NewMemory(text="Now", earlier=[EarlierVersion(text="Then")])]
    ),
    "undo_import": lambda s: s.dana.undo_import(s.batch),
    "edit": lambda s: s.dana.edit(s.seats, "Northfield Dental has 30 seats"),
    "update": lambda s: s.dana.update(s.seats, category="Customers"),
    "delete": lambda s: s.dana.delete(s.shared),
    "clear_all": lambda s: s.dana.clear_all(),
    "restore": lambda s: s.dana.restore(s.gone),
    "erase": lambda s: s.dana.erase(s.seats),
    "delete_many": lambda s: s.dana.delete_many([s.seats, s.shared]),
    "update_many": lambda s: s.dana.update_many([s.seats, s.shared], pinned=True),
    "pause": lambda s: s.dana.pause(),
    "recall": lambda s: s.dana.recall("Northfield Dental seats", response_id="r2"),
    "attach_knowledge": lambda s: s.dana.attach_knowledge("r1", [Knowledge(text="The price list")]),
    "remove_from_reply": lambda s: s.dana.remove_from_reply("r1", s.seats),
    "discard_trail": lambda s: s.dana.discard_trail("r1"),
    "act_on": lambda s: s.dana.act_on(s.notice.id),
    "keep_this": lambda s: s.dana.keep_this(s.more, s.seats),
    "keep_both": lambda s: s.dana.keep_both(s.more, s.seats),
    "set_audience": lambda s: s.dana.set_audience(s.shared, "me"),
    "transfer": lambda s: s.dana.transfer(s.shared, "sam"),
    "retract": lambda s: s.dana.retract(s.shared),
    "request": lambda s: s.sam.retract(s.shared),
    "approve": lambda s: s.dana.approve(s.claim),
    "decline": lambda s: s.dana.decline(s.claim),
    "set_note": lambda s: s.chat.set_note("plan", "Ask about the invoice"),
    "delete_note": lambda s: s.chat.delete_note("plan"),
    "add_member": lambda s: s.acme.add_member("dana", teams=["support"]),
    "remove_member": lambda s: s.acme.remove_member("dana"),
    "erase_user": lambda s: s.store.erase_user("dana"),
    "maintain": lambda s: s.store.maintain(),
}
WITH_QUOTES = {
    "keep_a_turn": keep_a_turn,
    "keep_conversations": lambda s: s.dana.keep_conversations(False),
    "delete_conversation": lambda s: s.dana.delete_conversation("c1"),
    "restore_quotes": lambda s: s.dana.restore_quotes(s.forgotten),
    "erase_turn": lambda s: s.dana.erase_turn("q1"),
    **{f"{name}_with_quotes": WRITES[name] for name in ("clear_all", "erase")},
}

_RANDOM = {"id", "no", "batch", "epoch"}
_FINISHED_LATER = {"mm_meta", "mm_unchecked", "mm_conflict"}


def meaning(rows, *, settled=False):
    """The rows without what differs between runs. Conflicts and file cleaning may wait for maintenance."""
    place = {row["no"]: position for position, row in enumerate(rows["mm_memory"])}

    quote_place = {row["no"]: position for position, row in enumerate(rows["mm_quote"])}
    places = dict.fromkeys(("quote_no", "basis_no", "follows"), quote_place)

    def placed(name, value):
        return places.get(name, place).get(value, value) if name.endswith(("_no", "follows")) else value

    def described(row):
        return repr(
            {name: placed(name, value) for name, value in row.items() if name not in (*_RANDOM, "revision")}
        )

    return {
        name: sorted(map(described, table))
        for name, table in rows.items()
        if name != "mm_partition" and (settled or name not in _FINISHED_LATER)
    }


@contextmanager
def failing_at(store, n):
    """Yields a list that holds the failed statement and its route, if the write got that far.

    The failure comes from beneath every route. An engine listener would turn SQLite's direct one off.
    """
    dialect, failed, seen = store._core.database._engine.dialect, [], count(1)

    def failing(route, run, sql_at):
        def attempt(*arguments):
            if next(seen) == n:
                failed.append((route, arguments[sql_at]))
                raise dialect.loaded_dbapi.OperationalError("injected failure")
            return run(*arguments)

        return attempt

    def directly(driver, *statement, send=prepared._directly):
        methods = {name: failing("direct", getattr(driver, name), 0) for name in ("execute", "executemany")}
        return send(SimpleNamespace(**methods), *statement)

    def on_the_wire(own, query, *others, put=wire.Wire._put):
        if "pg_backend_pid" not in query.sql and next(seen) == n:
            failed.append(("direct", query.sql))
            query = wire.Query("DO $$ BEGIN RAISE 'injected failure'; END $$", ())
        put(own, query, *others)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prepared, "_directly", directly)
        patch.setattr(wire.Wire, "_put", on_the_wire)
        for hook in ("do_execute", "do_executemany", "do_execute_no_params"):
            patch.setattr(dialect, hook, failing("sqlalchemy", getattr(dialect, hook), 1))
        yield failed


@pytest.mark.parametrize("name", WRITES | WITH_QUOTES)
def test_a_write_happens_whole_or_not_at_all_and_the_same_store_carries_on(
    database, store, scene, name, request
):
    if name in WITH_QUOTES:
        request.getfixturevalue("quoted")
    write, before, sent_directly = (WRITES | WITH_QUOTES)[name], all_rows(store), set()
    write(scene)
    after, shown_after = meaning(all_rows(store)), texts(scene.dana)
    store.maintain()
    settled = meaning(all_rows(store), settled=True)
    assert after != meaning(before)
    put_back(store, before)
    shown_before = texts(scene.dana)

    for n in range(1, 500):
        with failing_at(store, n) as failed:
            try:
                write(scene)
                acknowledged = True
            except StoreUnavailable as error:
                acknowledged, message = False, str(error)
        sent_directly.update(sql.split()[0] for route, sql in failed if route == "direct")
        rows = all_rows(store)
        if rows == before:
            assert not acknowledged, failed
            assert "injected failure" in message
            assert texts(scene.dana) == shown_before, failed
            continue
        # Only work that is safe to repeat may raise after its commit.
        assert acknowledged or name.startswith(("erase", "maintain")), failed
        assert meaning(rows) == after, failed
        assert texts(scene.dana) == shown_after, failed
        store.maintain()
        assert meaning(all_rows(store), settled=True) == settled, failed
        if not failed:
            break
        put_back(store, before)
        texts(scene.dana)

    assert 4 < n < 499
    assert {"SELECT", "COMMIT"} <= sent_directly
    assert is_postgresql(database) or "BEGIN" in sent_directly


def _say(message):
    return lambda archivist, dana: Chat(archivist, dana).say(message, "Noted.", response_id="r9")


# Each with the facts that it leaves.
TURNS = {
    "learn": (_say("I have a cat called Miso."), ["I have a cat called Miso", "I live in Oslo"]),
    "recall": (_say("Do I live in Oslo?"), ["I live in Oslo"]),
    "remember": (_say("Remember that I like tea"), ["I like tea", "I live in Oslo"]),
    "forget": (_say("Forget that I live in Oslo"), []),
    "end_and_reflect": (lambda archivist, dana: Chat(archivist, dana).end(), ["I live in Oslo"]),
    "reset": (lambda archivist, _: archivist.reset_living_memory("acme"), ["I live in Oslo"]),
}


@pytest.mark.parametrize("name", TURNS)
def test_an_archivists_turn_that_fails_at_any_statement_can_be_taken_again(store, dana, clock, name):
    """A turn is several transactions, so it may stop between two, but never inside one."""
    archivist, (turn, facts) = Archivist(store, agent="Milky"), TURNS[name]
    for number in range(REFLECT_AFTER_CONVERSATIONS - 1):
        visit(archivist, f"visitor{number}", "How do refunds work?")
    Chat(archivist, dana).say("I live in Oslo.", "Noted.")
    before, started = all_rows(store), clock.now

    for n in range(1, 500):
        with failing_at(store, n) as failed, suppress(StoreUnavailable):
            turn(archivist, dana)
        rows = all_rows(store)
        assert store.check() == [], failed
        # An erasure finds a fact's turns through its origin.
        learned = {row["no"] for row in rows["mm_memory"]}
        assert {row["memory_no"] for row in rows["mm_origin"]} == learned, failed
        assert len(rows["mm_vector"]) == len(learned), failed

        clock.advance(minutes=5)  # Past any lease that the failure left behind.
        turn(archivist, dana)
        store.maintain()
        assert [text.rstrip(".") for text in texts(dana)] == facts, failed
        assert all(row["stage"] and not row["lease"] for row in all_rows(store)["mm_turn"]), failed
        if name == "end_and_reflect":
            assert "refunds" in archivist.living_memory("acme").text, failed
        if not failed:
            break
        put_back(store, before)
        clock.now = started

    assert 4 < n < 499


def test_a_reembed_that_fails_at_any_statement_mixes_no_vectors_and_can_be_run_again(store, dana, open_store):
    dana.remember_many(["Northfield Dental has 25 seats", "Kite & Co is billed in GBP"])
    before = all_rows(store)
    for n in range(1, 100):
        put_back(store, before)
        moved = open_store(embedder=HashedEmbedder(64))
        with failing_at(moved, n) as failed, suppress(StoreUnavailable):
            moved.reembed()
        assert len({row["embedder"] for row in all_rows(store)["mm_vector"]}) <= 1, failed
        assert moved.as_user("dana", "acme").recall("seats")[0].memory.text.endswith("25 seats"), failed
        moved.reembed()
        assert [len(row["data"]) for row in all_rows(store)["mm_vector"]] == [4 * 64] * 2, failed
        moved.close()
        if not failed:
            break
    assert 4 < n < 99


def test_a_rollback_that_fails_leaves_no_transaction_open(store, dana):
    for n in range(1, 8):
        with failing_at(store, n), pytest.raises((NotFound, StoreUnavailable)):
            dana.delete("no such memory")
        dana.remember(f"Written after failure f{n}")

    assert dana.count() == 7
