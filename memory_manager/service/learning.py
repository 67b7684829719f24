"""Adding memories."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

import numpy as np

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotFound, NotRemembered
from memory_manager.domain.types import (
    DEFAULT_CATEGORY,
    Audience,
    ImportBatch,
    Lifetime,
    Memory,
    NewMemory,
    Offered,
    Outcome,
    Scope,
    Source,
)
from memory_manager.service import comparing, presenting
from memory_manager.service.admission import Admitted, admit, sift
from memory_manager.service.core import Step
from memory_manager.service.drafts import Draft, draft, draft_all, place
from memory_manager.service.embedding import Vector
from memory_manager.service.handle import Handle
from memory_manager.storage import ledger, records
from memory_manager.storage.transaction import batches

Progress = Callable[[int, int], object]

_EMBEDDED_TOGETHER = 256
_ADMITTED_TOGETHER = 2_000


class Learning(Handle):
    def remember(
        self,
        text: str,
        *,
        category: str = DEFAULT_CATEGORY,
        source: Source | str | None = None,
        expires_at: datetime | None = None,
        audience: Audience = "me",
        team: str | None = None,
        scope: Scope = "workspace",
        lifetime: Lifetime = "long",
        agent_only: bool = False,
        key: str | None = None,
    ) -> Memory:
        """Store a fact, or return the one that it repeats. Different facts with one `key` conflict."""
        # Unvalidated here, so that every mistake is an InvalidInput from `draft`.
        item = NewMemory.model_construct(
            text=text,
            category=category,
            source=source,
            expires_at=expires_at,
            audience=audience,
            team=team,
            scope=scope,
            lifetime=lifetime,
            agent_only=agent_only,
            key=key,
        )
        return self._remember([draft(self, item, self._core.now())])[0]

    def remember_many(self, items: Iterable[str | NewMemory]) -> list[Memory]:
        """One memory for each item, in order. If any item is refused, none is stored."""
        return self._remember(draft_all(self, items))

    def offer(self, items: Iterable[str | NewMemory]) -> list[Offered]:
        """Like `remember_many`, with an outcome for each item in place of `NotRemembered`."""
        return self._offer(draft_all(self, items))

    def import_memories(
        self, items: Iterable[str | NewMemory], *, progress: Progress | None = None
    ) -> ImportBatch:
        """Store private facts as one batch. Text that the person deleted or corrected is "forgotten"."""
        drafts = draft_all(self, items, importing=True)
        batch = uuid.uuid4().hex
        embedded = self._embed(drafts, progress)
        outcomes: list[Outcome] = []
        new: list[int] = []
        with self._writing() as step:
            access.require_person(step.viewer, "import memories")
            for start in range(0, len(drafts), _ADMITTED_TOGETHER):
                part = slice(start, start + _ADMITTED_TOGETHER)
                results = admit(
                    self._core, step, drafts[part], None if embedded is None else embedded[part], batch
                )
                outcomes += (result.outcome for result in results)
                new += (result.record.no for result in results if result.new and result.record)
        comparing.after_write(self._core, new)
        return ImportBatch(id=batch, outcomes=tuple(outcomes))

    def preview_import(self, items: Iterable[str | NewMemory]) -> tuple[Outcome, ...]:
        """The outcomes that `import_memories` would give now. Nothing is embedded or stored."""
        drafts = draft_all(self, items, importing=True)
        with self._reading() as step:
            access.require_person(step.viewer, "import memories")
            sifted = sift(step, [place(item, step.viewer) for item in drafts], importing=True)
        return tuple(outcome for outcome, _ in sifted.verdicts)

    def undo_import(self, batch_id: str) -> int:
        """Take back what an import added and the person has not shared since. Returns how many went."""
        with self._writing() as step:
            access.require_person(step.viewer, "undo an import")
            imported = records.imported_in(step.tx, validation.identifier(batch_id, "batch_id"))
            own = [r for r in imported if r.audience == "me" and access.is_reader(step.viewer, r)]
            if not own:
                raise NotFound("There is no such import, or it added nothing.")
            live = [record for record in own if record.state == "live"]
            ledger.remove_all(step.tx, step.actor, "pruned", live, state="pruned", reason="import_undone")
        return len(live)

    def _remember(self, drafts: Sequence[Draft]) -> list[Memory]:
        embedded = self._embed(drafts)
        with self._writing() as step:
            results = admit(self._core, step, drafts, embedded)
            for result in results:
                if result.record is None:
                    raise NotRemembered("paused" if result.outcome == "paused" else "forgotten")
            memories = presenting.several(step, (result.record for result in results if result.record))
        self._compare(results, embedded)
        return memories

    def _offer(self, drafts: Sequence[Draft], claim: Callable[[Step], bool] | None = None) -> list[Offered]:
        """`claim` runs first in the same transaction; if it returns False, nothing is offered."""
        embedded = self._embed(drafts)
        with self._writing() as step:
            if claim is not None and not claim(step):
                return []
            results = admit(self._core, step, drafts, embedded)
            memories = iter(presenting.several(step, (result.record for result in results if result.record)))
        self._compare(results, embedded)
        return [Offered(outcome=r.outcome, memory=next(memories) if r.record else None) for r in results]

    def _compare(self, results: Sequence[Admitted], embedded: Vector | None) -> None:
        written = {
            result.record.no: (result.record, None if embedded is None else embedded[position])
            for position, result in enumerate(results)
            if result.new and result.record
        }
        comparing.after_write(self._core, list(written), written)

    def _embed(self, drafts: Sequence[Draft], progress: Progress | None = None) -> Vector | None:
        """Before the transaction, so that a slow model holds no lock."""
        embedded = np.empty((len(drafts), self._core.embedding.dim), np.float32)
        done = 0
        for some in batches(drafts, _EMBEDDED_TOGETHER):
            vectors = self._core.embedding.vectors([item.record.text for item in some])
            if vectors is None:
                return None
            embedded[done : done + len(some)] = vectors
            done += len(some)
            if progress:
                progress(done, len(drafts))
        return embedded
