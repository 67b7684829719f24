"""The store: opening it, handing out handles, and what only the host may do."""

import inspect
import os
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Self

from memory_manager.domain import interrupts, validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import to_span
from memory_manager.domain.policy import Policy
from memory_manager.domain.record import account_partition, org_partition, person_partition
from memory_manager.domain.types import MaintenanceReport, StoreStatus, UserSummary
from memory_manager.search.conflicts import contradiction
from memory_manager.search.embedders import Embedder
from memory_manager.search.named_embedders import embedder_for
from memory_manager.service import maintenance
from memory_manager.service.conversations import erasures
from memory_manager.service.conversations.quotes import backlog as quote_backlog
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import backlog
from memory_manager.service.runtime.changes import OnChange, announce
from memory_manager.service.runtime.core import Core, Judge
from memory_manager.service.runtime.embedder import Embedding
from memory_manager.service.runtime.handles import StoreBase
from memory_manager.service.runtime.indexes import Indexes
from memory_manager.service.runtime.tracing import all_traced
from memory_manager.service.workspace import Workspace
from memory_manager.storage import audit, directory, meta, partitions
from memory_manager.storage.database import Database


@all_traced(but=("close", "as_user", "workspace", "status", "revisions"))
class MemoryStore(StoreBase):
    """Everyone's memories, in a SQLite file or a PostgreSQL database. Make one per process and share it."""

    @interrupts.guarded
    def __init__(
        self,
        database: str | os.PathLike[str],
        embedder: Embedder | str | None = None,
        clock: Callable[[], datetime] | None = None,
        *,
        create: bool = True,
        judge: Judge | None = None,
        leaver_window: timedelta = timedelta(days=7),
        visitor_limit: int = 200,
        cache_bytes: int = 160 * 2**20,
        timeout: float = 30.0,
        policy: Policy | None = None,
        on_change: OnChange | None = None,
        trail_retention: timedelta | None = None,
    ) -> None:
        """Open a store, creating or migrating it as needed.

        Args:
            database: A path, whose folder is made, or a SQLAlchemy URL.
            embedder: Turns text into vectors, or the name of a model that does. The default is MiniLM, or
                the Sentence Transformers model that the store was made with, if this machine has it.
            clock: Returns the time as an aware datetime.
            create: If False, a store that does not exist raises `NotFound`, and nothing is written.
            judge: Given an older and a newer text, returns why they conflict, or nothing.
            leaver_window: How long a leaver's team facts can still be claimed.
            visitor_limit: How many facts restricted to itself an agent may learn about one person.
            cache_bytes: The size of the in-process indexes past which the least recently used go.
            timeout: Seconds to wait for another writer.
            policy: Given a `ProposedWrite`, returns the reason to refuse it, or None. Raising refuses too.
            on_change: Given a `Change` for each thing that a commit did. If it raises, nothing is lost.
            trail_retention: The age at which `maintain()` drops an answer's trail. Counts of uses stay.
        """
        if trail_retention is not None and not (
            isinstance(trail_retention, timedelta)
            and timedelta(0) < trail_retention <= timedelta(days=36_500)
        ):
            raise InvalidInput("trail_retention must be a timedelta above zero, at most a hundred years.")
        if not isinstance(leaver_window, timedelta) or not timedelta(0) <= leaver_window <= timedelta(
            days=36_500
        ):
            raise InvalidInput("leaver_window must be a timedelta from zero to a hundred years.")
        if not isinstance(timeout, int | float) or not 0 <= timeout <= 86_400:
            raise InvalidInput("timeout must be a number of seconds, at most a day.")
        if not isinstance(cache_bytes, int) or cache_bytes < 0:
            raise InvalidInput("cache_bytes must be a whole number, 0 or more.")
        hooks = (("policy", policy), ("on_change", on_change))
        for name, function in (("clock", clock), ("judge", judge), *hooks):
            if function is not None and not callable(function):
                raise InvalidInput(f"{name} must be a function.")
        for name, hook in hooks:
            if inspect.iscoroutinefunction(hook):
                raise InvalidInput(f"{name} cannot be async, since the store's calls block.")
        visitor_limit = validation.whole_number(visitor_limit, "visitor_limit")
        opened, embedding = _open(database, embedder, timeout, create)
        self._core = Core(
            visitor_limit=visitor_limit,
            database=opened,
            embedding=embedding,
            indexes=Indexes(embedding, cache_bytes),
            clock=clock or (lambda: datetime.now(UTC)),
            judge=judge or contradiction,
            leaver_window=to_span(leaver_window),
            policy=policy,
            trail_retention=None if trail_retention is None else to_span(trail_retention),
        )
        if on_change is not None:
            self._core.database.after_commit = partial(announce, on_change, self._core.clock)
        with self._core.database.reading() as tx:
            recorded = embedding.read_recorded(tx)
        if recorded is None:
            with self._core.database.writing() as tx:
                meta.put_if_missing(tx, "embedder", embedding.tag)
                embedding.read_recorded(tx)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the connections and the indexes."""
        self._core.database.close()
        self._core.indexes.clear()

    def as_user(
        self,
        user: str,
        workspace: str = "default",
        *,
        agent: str | None = None,
        conversation: str | None = None,
    ) -> Memories:
        """One person's memory. With `agent`, an agent is acting for them."""
        return Memories(
            self,
            validation.identifier(user, "user"),
            validation.identifier(workspace, "workspace"),
            validation.optional_identifier(agent, "agent"),
            validation.optional_identifier(conversation, "conversation"),
        )

    def workspace(self, name: str = "default") -> Workspace:
        """The directory of one workspace."""
        return Workspace(self._core, validation.identifier(name, "workspace"))

    def users(self) -> list[UserSummary]:
        """Everyone of whom the store holds anything."""
        with self._core.database.snapshot() as tx:
            presence = directory.presence(tx, self._core.now())
        return [
            UserSummary(user=user, memories=sum(counts.values()), workspaces=tuple(sorted(counts)))
            for user, counts in sorted(presence.items())
        ]

    def erase_user(self, user: str) -> int:
        """Delete an account, in every workspace and for good. Returns how many memories were erased."""
        return erasures.erase_person(self._core, validation.identifier(user, "user"))

    def status(self) -> StoreStatus:
        """Whether search is by keyword alone, or an agent's model unusable, and why. It loads no model."""
        status, problems = self._core.embedding.status(), dict(self._core.model_problems)
        message = " ".join(filter(None, [status.message, *problems.values()]))
        return status.model_copy(update={"model_problems": problems, "message": message or None})

    def reembed(self, *, progress: Callable[[int, int], object] | None = None) -> int:
        """Move the store to the embedder that it was opened with. Returns how many memories were embedded.

        `progress(done, total)` is called as it goes. Meanwhile a memory that waits is found by keyword.
        """
        if progress is not None and not callable(progress):
            raise InvalidInput("progress must be a function.")
        embedded = backlog.reembed(self._core, progress or (lambda *_: None))
        quote_backlog.embed_all(self._core)
        return embedded

    def maintain(self) -> MaintenanceReport:
        """Merge duplicates, prune what ran out or faded, and finish work that was put off."""
        return maintenance.maintain(self._core)

    def check(self) -> list[str]:
        """Compare the current state with the ledger. Returns a line for each difference."""
        with self._core.database.snapshot() as tx:
            return list(audit.differences(tx))

    def revisions(self, handles: Iterable[Memories]) -> list[str]:
        """For each handle, a token that changes with any write that it could show. One query in all."""
        watched = [
            (person_partition(h.workspace, h.user), account_partition(h.user), org_partition(h.workspace))
            for h in validation.several(handles, "handles")
        ]
        with self._core.database.reading() as tx:
            marks = partitions.marks(tx, list({key for keys in watched for key in keys}))
        return [
            " ".join("{}.{}.{}".format(*marks[key]) if key in marks else "-" for key in keys)
            for keys in watched
        ]


def _open(
    place: str | os.PathLike[str], embedder: Embedder | str | None, timeout: float, create: bool
) -> tuple[Database, Embedding]:
    """A name is looked up after the database, whose record of the `dim` saves loading or calling a model."""
    if not isinstance(embedder, str | None):
        embedding = Embedding(embedder)
        return Database(place, timeout, create=create), embedding
    database = Database(place, timeout, create=create)
    try:
        with database.reading() as tx:
            recorded = meta.get(tx, "embedder")
        return database, Embedding(embedder_for(embedder, recorded))
    except BaseException:
        database.close()
        raise
