"""Who a `Memories` acts for, and how its operations begin."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from memory_manager.service.core import Core, Step
from memory_manager.storage import directory
from memory_manager.storage.transaction import Transaction

if TYPE_CHECKING:
    from memory_manager.service.store import MemoryStore


@dataclass(frozen=True)
class Handle:
    """Holds names only, so it is cheap to make and never out of date."""

    store: "MemoryStore" = field(repr=False)
    user: str
    workspace: str
    agent: str | None
    conversation: str | None

    @property
    def _core(self) -> Core:
        return self.store._core

    def _step(self, tx: Transaction) -> Step:
        viewer = directory.viewer(tx, self.user, self.workspace, self.agent, self.conversation)
        return Step(tx, viewer, self._core.now())

    @contextmanager
    def _reading(self, *, then_writing: bool = False) -> Iterator[Step]:
        with self._core.database.reading(then_writing=then_writing) as tx:
            yield self._step(tx)

    @contextmanager
    def _writing(self, within: Step | None = None) -> Iterator[Step]:
        """One person writes one thing at a time, and so do the members of one workspace.

        Directory changes run alone, so the viewer holds for the whole transaction.
        """
        with self._core.database.writing(within=within.tx if within else None) as tx:
            tx.lock("person", self.user)
            step = self._step(tx)
            if step.viewer.member:
                tx.lock("workspace", self.workspace)
            yield step
