"""Living memory: when a reflection is due, who gets to write it, and the copy that prompts read."""

import secrets
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memory_manager.domain import access
from memory_manager.domain.conversations import (
    REFLECT_AFTER_CHARACTERS,
    REFLECT_AFTER_CONVERSATIONS,
    LivingMemory,
    Turn,
    retry_at,
)
from memory_manager.domain.moments import to_optional_datetime
from memory_manager.domain.record import org_partition
from memory_manager.service.runtime import scrub
from memory_manager.service.runtime.handles import Handle, StoreBase, core_of, reading
from memory_manager.storage import living_memory, locks, partitions, turns
from memory_manager.storage.database import Database
from memory_manager.storage.transaction import Transaction

_CACHED_FOR = 300_000_000
_caches: WeakKeyDictionary[Database, dict[tuple[str, str], tuple[int, str]]] = WeakKeyDictionary()


class Log(NamedTuple):
    """The turns that one worker is to reflect on."""

    lease: str
    attempts: int
    turns: list[Turn]


class Reflections:
    """The living memory of one agent in one workspace."""

    def __init__(self, store: StoreBase, workspace: str, agent: str) -> None:
        self._core, self.workspace, self.agent = core_of(store), workspace, agent

    def read(self) -> LivingMemory:
        with self._core.database.snapshot() as tx:
            row = living_memory.get(tx, self.workspace, self.agent)
            conversations, characters = turns.log_size(tx, self.workspace, self.agent)
        latest = living_memory.BLANK if row is None else row._mapping
        return LivingMemory(
            agent=self.agent,
            text=latest["text"],
            reflected_at=to_optional_datetime(latest["reflected_at"]),
            conversations=latest["conversations"],
            method=latest["method"],
            waiting_conversations=conversations,
            waiting_characters=characters,
        )

    def cached_text(self) -> str:
        """Up to five minutes behind another process, and never behind this one."""
        now = self._core.now()
        read_at, text = self._cache.get((self.workspace, self.agent), (None, ""))
        if read_at is None or not 0 <= now - read_at < _CACHED_FOR:
            with self._core.database.reading() as tx:
                row = living_memory.get(tx, self.workspace, self.agent)
            text = row.text if row else ""
            self._remember(text)
        return text

    def reset(self) -> None:
        """A reflection that is under way is abandoned. Its log waits for the next."""
        with self._core.database.writing() as tx:
            self._lock(tx)
            self._write(tx)
            living_memory.erase_from_trails(tx, self.workspace, self.agent)
        self._remember("")
        scrub.finish(self._core)

    def seems_due(self) -> bool:
        """Without a lock, so `take` may yet find that it is not."""
        with self._core.database.reading() as tx:
            return self.is_due(tx)

    def take(self, lease_for: int) -> Log | None:
        """The log, if a reflection is due and no other worker has begun it."""
        with self._core.database.writing() as tx:
            self._lock(tx)
            self._expect(tx)
            if not self.is_due(tx):
                return None
            row = living_memory.get(tx, self.workspace, self.agent)
            lease, attempts = secrets.token_hex(8), 1 + (row.attempts if row else 0)
            until, logged = self._core.now() + lease_for, turns.unreflected(tx, self.workspace, self.agent)
            living_memory.put(tx, self.workspace, self.agent, lease=lease, attempts=attempts, due_at=until)
            return Log(lease, attempts, logged)

    def put_back(self, log: Log) -> None:
        with self._core.database.writing() as tx:
            self._lock(tx)
            if self._holds(tx, log):
                again = retry_at(self._core.now(), log.attempts)
                living_memory.put(tx, self.workspace, self.agent, lease=None, due_at=again)

    def settle(self, log: Log, text: str, method: str) -> bool:
        """Replace the last reflection and drop the log, unless an erasure has changed the log meanwhile.

        A log that gave no text leaves the last one standing, or one person's long chat would wipe it.
        """
        with self._core.database.writing(gather=partial(self._lock_with, log)) as tx:
            self._expect(tx)
            if not self._holds(tx, log):
                return False
            now = {turn.no: turn.reply for turn in turns.unreflected(tx, self.workspace, self.agent)}
            if any(now.get(turn.no) != turn.reply for turn in log.turns):
                living_memory.put(tx, self.workspace, self.agent, lease=None, due_at=0)
                return False
            turns.change(tx, [turn.no for turn in log.turns], reflected=True, reply="")
            conversations = len({(turn.person, turn.conversation) for turn in log.turns})
            latest = {"text": text, "method": method, "conversations": conversations}
            latest["reflected_at"] = self._core.now()
            last = living_memory.get(tx, self.workspace, self.agent)
            if last.text and not text:
                latest = {name: getattr(last, name) for name in latest}
            self._write(tx, **latest)
            if text:
                living_memory.keep_for_trails(tx, self.workspace, self.agent, text, self._core.now())
        self._remember(text or last.text)
        return True

    def _lock(self, tx: Transaction) -> None:
        tx.lock("living", self.workspace, self.agent)

    def _expect(self, tx: Transaction) -> None:
        tx.ahead(living_memory.get, tx, self.workspace, self.agent)
        tx.ahead(turns.unreflected, tx, self.workspace, self.agent)

    def _lock_with(self, log: Log, tx: Transaction) -> bool:
        """The log's rows, and not their people, so that an erasure is waited for and an import is not."""
        locks.beside_others(tx)
        self._lock(tx)
        turns.hold(tx, [turn.no for turn in log.turns])
        partitions.bump(tx, org_partition(self.workspace))
        return True

    @property
    def _cache(self) -> dict[tuple[str, str], tuple[int, str]]:
        return _caches.setdefault(self._core.database, {})

    def _remember(self, text: str) -> None:
        self._cache[self.workspace, self.agent] = (self._core.now(), text)

    def _write(self, tx: Transaction, **values: object) -> None:
        living_memory.put(tx, self.workspace, self.agent, **{**living_memory.BLANK, **values})
        partitions.bump(tx, org_partition(self.workspace))

    def _holds(self, tx: Transaction, log: Log) -> bool:
        return bool(living_memory.get(tx, self.workspace, self.agent).lease == log.lease)

    def is_due(self, tx: Transaction) -> bool:
        conversations, characters = turns.log_size(tx, self.workspace, self.agent)
        if conversations < REFLECT_AFTER_CONVERSATIONS and characters < REFLECT_AFTER_CHARACTERS:
            return False
        row = living_memory.get(tx, self.workspace, self.agent)
        return row is None or bool(row.due_at <= self._core.now())


def moderated_by(handle: Handle, agent: str) -> Reflections:
    """An agent's living memory in this person's workspace. Raises `NotAllowed` unless they moderate it."""
    with reading(handle) as step:
        access.require_moderator(step.viewer, "read or reset living memory")
    return Reflections(handle.store, handle.workspace, agent)


def workspaces_with_log(store: StoreBase, agent: str) -> list[str]:
    with core_of(store).database.reading() as tx:
        return turns.workspaces_with_log(tx, agent)
