"""`KeyboardInterrupt` lands on each line of the code that takes and releases locks, in turn."""

import linecache
import sys
from functools import partial
from itertools import count

import pytest

from memory_manager.domain.patience import in_background
from tests.durability.contents import is_postgresql

LOCKING = ("contextlib.py", "database.py", "writer_lock.py", "interrupts.py", "handles.py", "indexes.py")


def interrupted(call, after):
    """The exception, whose traceback a REPL would keep alive with all that it refers to."""
    lines = count()

    def on_line(frame, event, _):
        # CPython runs no signal's handler between the end of a `with` block and a built-in lock's release.
        built_in = "with self._lock" in linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        if event == "line" and not built_in and next(lines) == after:
            raise KeyboardInterrupt
        return on_line

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.endswith(LOCKING) else None)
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
