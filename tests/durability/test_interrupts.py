"""`KeyboardInterrupt` lands on each line of the code that takes and releases locks, in turn."""

import linecache
import sys
import threading
from functools import partial
from itertools import count

import psycopg
import pytest
from sqlalchemy.engine.default import DefaultDialect

from memory_manager.domain.patience import in_background
from memory_manager.storage import wire
from tests.durability.contents import is_postgresql

LOCKING = ("contextlib.py", "database.py", "writer_lock.py", "interrupts.py", "handles.py", "indexes.py")
SENDING = ("pipeline.py", "wire.py")


def interrupted(call, after, files=LOCKING):
    """The exception, whose traceback a REPL would keep alive with all that it refers to."""
    lines = count()

    def on_line(frame, event, _):
        # CPython runs no signal's handler between the end of a `with` block and a built-in lock's release.
        built_in = "with self._lock" in linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        if event == "line" and not built_in and next(lines) == after:
            raise KeyboardInterrupt
        return on_line

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.endswith(files) else None)
    try:
        call()
    except KeyboardInterrupt as error:
        return error
    finally:
        sys.settrace(previous)
    return None


@pytest.mark.long
def test_no_lock_stays_held(store, open_store, database):
    # The second is only for PostgreSQL to notice a closed socket.
    dana, other = (open_store(timeout=1).as_user("dana") for _ in range(2))
    dana.remember("Northfield Dental has 25 seats")
    stride = 3 if is_postgresql(database) else 1
    for line in count(0, stride):
        error = interrupted(partial(dana.recall, "seats", response_id=f"r{line}"), line)
        if error is None:
            break
        assert in_background(partial(dana.recall, "seats")).result(30), line
        for writer in (dana, other):
            in_background(partial(writer.discard_trail, f"r{line}")).result(30)
    assert (line > 200, dana.browse().items[0].uses) == (True, 1)


@pytest.mark.long
@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_an_interrupt_in_a_round_trip_leaves_no_lock_and_no_stray_answer(store, open_store):
    dana, other = (open_store(timeout=5).as_user("dana") for _ in range(2))
    memory = dana.remember("Northfield Dental has 25 seats")
    for line in count(0, 13):
        if not interrupted(partial(dana.recall, "seats", response_id=f"r{line}"), line, SENDING):
            break
        assert dana.get(memory.id).text == memory.text, line
        other.discard_trail(f"r{line}")
    assert (line > 200, dana.get(memory.id).uses) == (True, 1)


def test_other_threads_get_connections_after_an_interrupt_inside_the_pool(store, monkeypatch):
    dana, enter = store.as_user("dana"), threading.Condition.__enter__
    dana.remember("Has a cat")

    def just_after_locking(condition):
        taken = enter(condition)
        if (
            sys._getframe(1).f_code.co_qualname == "Queue.get"
            and threading.current_thread().name == "MainThread"
        ):
            raise KeyboardInterrupt
        return taken

    with monkeypatch.context() as patch:
        patch.setattr(threading.Condition, "__enter__", just_after_locking)
        with pytest.raises(KeyboardInterrupt):
            dana.remember("Has a dog")
    assert in_background(dana.count).result(10) == 1


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_an_interrupt_that_breaks_a_pipeline_is_still_an_interrupt(store, open_store, monkeypatch):
    def leave(*_):
        try:
            raise KeyboardInterrupt
        finally:
            raise psycopg.OperationalError("cannot exit pipeline mode while busy")

    with monkeypatch.context() as patch:
        patch.setattr(wire.Wire, "_collect", leave)
        with pytest.raises(KeyboardInterrupt):
            store.as_user("dana").remember("Has a dog")
    open_store(timeout=5).as_user("dana").remember("Has a cat")
    assert [memory.text for memory in store.as_user("dana").browse().items] == ["Has a cat"]


def test_an_interrupt_with_rows_still_unread_leaves_no_lock(store, open_store, monkeypatch):
    store.as_user("dana").remember_many(["Has a cat", "Has a dog"])
    execute = DefaultDialect.do_execute

    def before_fetching(dialect, cursor, statement, *arguments):
        execute(dialect, cursor, statement, *arguments)
        if statement.startswith("UPDATE"):
            cursor.execute("SELECT * FROM mm_memory")
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(DefaultDialect, "do_execute", before_fetching)
        with pytest.raises(KeyboardInterrupt) as kept_by_a_repl:
            store.erase_user("dana")
    assert open_store(timeout=2).erase_user("dana") == 2, kept_by_a_repl
