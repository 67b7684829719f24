"""Which of PostgreSQL's advisory locks guard what. SQLite has one writer, and needs none.

A person's lock guards all that is private to them, and a workspace's its directory and shared facts. People
are always locked before workspaces, each in order, so writers cannot deadlock on them.
"""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlalchemy.exc import DBAPIError

from memory_manager.domain.record import Record
from memory_manager.storage import failures
from memory_manager.storage.transaction import Transaction

_SHARE_THE_STORE = "SELECT pg_advisory_xact_lock_shared(hashtextextended('mm', 0))"
_TAKE = "SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest($1::text[]) AS name"
_TAKE_IF_MEMBER = (
    "SELECT pg_advisory_xact_lock(hashtextextended('mm/workspace/' || workspace, 0)) "
    "FROM mm_member WHERE workspace = $1 AND person = $2"
)
_MOST = 1_000
"""A server with the default settings has room for 6,400 locks in all."""
_LONGEST_TRY_SECONDS = 0.8
"""Under the default `deadlock_timeout`, so that it is the gatherer who gives way."""

Attempt = Callable[[Transaction], bool]
"""Takes locks, starting with `whole_store` or `beside_others`. False if they turned out not to be enough."""


class Locks(NamedTuple):
    people: frozenset[str] = frozenset()
    workspaces: frozenset[str] = frozenset()

    def cover(self, other: "Locks") -> bool:
        return self.people >= other.people and self.workspaces >= other.workspaces


def person(user: str) -> Locks:
    return Locks(frozenset([user]))


def member(user: str, workspace: str) -> Locks:
    return Locks(frozenset([user]), frozenset([workspace]))


def of(*records: Record) -> Locks:
    """These guard them for as long as each stays in its partition."""
    return Locks(
        frozenset(record.owner for record in records if record.audience == "me"),
        frozenset(record.workspace for record in records if record.audience != "me"),
    )


def take(tx: Transaction, locks: Locks) -> None:
    if tx.dialect == "postgresql":
        people = (f"mm/person/{user}" for user in sorted(locks.people))
        _take(tx, [*people, *(f"mm/workspace/{name}" for name in sorted(locks.workspaces))])


def take_if_member(tx: Transaction, user: str, workspace: str) -> None:
    """The workspace's, without a round trip to ask whether it is needed. Lock the person first."""
    if tx.dialect == "postgresql":
        tx.command(_TAKE_IF_MEMBER, workspace, user)


def _take(tx: Transaction, names: Iterable[str]) -> None:
    tx.command(_TAKE, list(names))


def whole_store(tx: Transaction) -> bool:
    _take(tx, ["mm"])
    return True


def beside_others(tx: Transaction) -> None:
    tx.command(_SHARE_THE_STORE)


def found_by(find: Callable[[Transaction], Locks]) -> Attempt:
    """For a write whose reach is in the data, and so can grow until it is locked."""

    def attempt(tx: Transaction) -> bool:
        locks = find(tx)
        if len(locks.people) + len(locks.workspaces) > _MOST:
            return whole_store(tx)
        beside_others(tx)
        take(tx, locks)
        return locks.cover(find(tx))

    return attempt


def wait_at_most(tx: Transaction, seconds: float) -> None:
    tx.command("SELECT set_config('lock_timeout', $1, true)", str(max(1, round(seconds * 1000))))


def gather(tx: Transaction, attempt: Attempt, seconds: float) -> None:
    """Take many locks in short tries, letting go in between.

    Others queue for a lock that is held or waited for, so one long wait would pass itself on to them all.
    """
    deadline, longest = time.monotonic() + seconds, min(seconds / 15, _LONGEST_TRY_SECONDS)
    pause = longest / 8
    tx.command("SAVEPOINT gathering")
    while True:
        try:
            wait_at_most(tx, pause)
            if attempt(tx):
                tx.flush()
                break
        except DBAPIError as error:
            if not failures.is_locked(error.orig):
                raise
        tx.command("ROLLBACK TO gathering")
        tx.flush()
        tx.revisions.clear()
        tx.told.clear()
        if time.monotonic() + pause >= deadline:
            raise failures.Locked
        time.sleep(pause)
        pause = min(2 * pause, longest)
    tx.command("RELEASE gathering")
    wait_at_most(tx, seconds)
