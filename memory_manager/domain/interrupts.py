"""Letting go of locks after a `KeyboardInterrupt`, or whatever else a signal raises.

It can land between any two instructions, such as just after a lock is taken or at the start of a `finally`.
So a release is noted before its lock is taken, and the outermost call runs those that are left over.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Release = Callable[[], object]


class _Pending(threading.local):
    def __init__(self) -> None:
        self.releases: dict[Release, None] = {}


_pending = _Pending()


def expect(release: Release) -> None:
    """`release` must do no harm if the lock was never taken, or is let go already."""
    _pending.releases[release] = None


def done(release: Release) -> None:
    _pending.releases.pop(release, None)


def beneath(error: BaseException, earlier: BaseException | None) -> BaseException | None:
    """The interrupt that was on its way out when cleaning up failed. `earlier` is the caller's own."""
    cause = error.__context__
    while cause is not None and cause is not earlier:
        if isinstance(cause, KeyboardInterrupt | SystemExit):
            return cause
        cause = cause.__context__
    return None


def guarded(function: Function) -> Function:
    """For whatever a program calls that may take a lock."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        releases = _pending.releases
        of_callers = len(releases)
        try:
            return function(*args, **kwargs)
        except BaseException:
            while len(releases) > of_callers:
                releases.popitem()[0]()
            raise

    return cast(Function, call)
