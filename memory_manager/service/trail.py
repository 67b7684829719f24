"""From an answer to its memories, and from a memory to its answers."""

from collections.abc import Iterable, Sequence
from typing import Any

from memory_manager.domain import access, validation
from memory_manager.domain.errors import InvalidInput, NotFound
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import chunk_id
from memory_manager.domain.types import Hit, Knowledge, Memory, Source, Usage, Via
from memory_manager.search.matching import matched_span
from memory_manager.service import presenting
from memory_manager.service.core import Step
from memory_manager.service.disputing import disputed_among
from memory_manager.service.handle import Handle
from memory_manager.storage import partitions, trail


def reply_of(handle: Handle, response_id: object) -> trail.Reply:
    return trail.Reply(handle.user, handle.workspace, validation.identifier(response_id, "response_id"))


class Trail(Handle):
    def usages(self, id: str, *, limit: int = 100) -> list[Usage]:
        """This person's own answers that relied on a memory, newest first."""
        limit = validation.whole_number(limit, "limit")
        with self._reading() as step:
            rows = trail.uses(step.tx, step.viewer, [step.traceable(id).no], limit)
        return [presenting.usage(row[1:]) for row in rows]

    def recalled_for(self, response_id: str) -> list[Hit]:
        """What went into an answer and this person may still see, by score, with the text as it was."""
        reply = reply_of(self, response_id)
        with self._reading() as step:
            hits = _memory_hits(step, trail.memories_in(step.tx, reply))
            hits += (self._chunk_hit(row._mapping) for row in trail.chunks_in(step.tx, reply))
        return sorted(hits, key=lambda hit: -hit.score)

    def attach_knowledge(
        self, response_id: str, chunks: Iterable[Knowledge], *, query: str = ""
    ) -> list[Hit]:
        """Put the host's own retrieved chunks on an answer's trail. `query` chooses the phrase to mark.

        Returns those that belong in its context, which leaves out any that the person removed from it.
        """
        return self._attach(response_id, chunks, "knowledge", validation.string(query, "query", None))

    def remove_from_reply(self, response_id: str, id: str) -> None:
        """Drop a memory or chunk from one answer's context. Recalling for that answer again leaves it out."""
        reply = reply_of(self, response_id)
        if all(hit.memory.id != id for hit in self.recalled_for(response_id)):
            if id in self.removed_from_reply(response_id):
                return
            raise NotFound("That answer's context has no such item.")
        with self._writing() as step:
            trail.exclude(step.tx, reply, id)
            partitions.tell_panels(step.tx, self.workspace, self.user)

    def removed_from_reply(self, response_id: str) -> list[str]:
        """The ids to pass as `exclude` when an answer is regenerated under a new response id."""
        with self._core.database.reading() as tx:
            return trail.excluded(tx, reply_of(self, response_id))

    def discard_trail(self, *response_ids: str) -> None:
        """Forget what went into a failed reply, or a deleted chat's replies. They no longer count as uses."""
        replies = [reply_of(self, response_id) for response_id in response_ids]
        with self._writing() as step:
            for reply in replies:
                trail.discard(step.tx, reply)
            partitions.tell_panels(step.tx, self.workspace, self.user)

    def _attach(self, response_id: str, chunks: Iterable[Knowledge], via: Via, query: str) -> list[Hit]:
        reply = reply_of(self, response_id)
        now = self._core.now()
        rows = [_chunk_row(chunk, via, query, now) for chunk in validation.several(chunks, "chunks")]
        with self._writing() as step:
            removed = set(trail.excluded(step.tx, reply))
            kept = list({row["id"]: row for row in rows if row["id"] not in removed}.values())
            trail.add_chunks(step.tx, reply, kept)
            partitions.tell_panels(step.tx, self.workspace, self.user)
        return [self._chunk_hit(row) for row in kept]

    def _chunk_hit(self, row: Any) -> Hit:
        at = to_datetime(row["at"])
        memory = Memory(
            id=row["id"],
            version=1,
            text=row["text"],
            category="",
            source=Source(label=row["document"], at=at, url=row["url"]),
            owner=self.user,
            created_at=at,
            kind="knowledge",
            page=row["page"],
        )
        return Hit(memory=memory, score=row["score"], via=row["via"], match=_span(row))


def _span(row: Any) -> tuple[int, int] | None:
    return None if row["match_start"] is None else (row["match_start"], row["match_end"])


def _chunk_row(chunk: Knowledge, via: Via, query: str, now: int) -> dict[str, Any]:
    if not isinstance(chunk, Knowledge):
        raise InvalidInput(f"A chunk must be a Knowledge, not {type(chunk).__name__}.")
    text = validation.text(chunk.text, "A chunk's text")
    document = validation.string(chunk.document, "A chunk's document", validation.MAX_LABEL)
    page = None if chunk.page is None else validation.whole_number(chunk.page, "A chunk's page", least=0)
    start, end = matched_span(text, query) or (None, None)
    return {
        "id": chunk_id(document, page, text),
        "via": via,
        "score": validation.score(chunk.score, "A chunk's score"),
        "at": now,
        "document": document,
        "page": page,
        "url": validation.optional_string(chunk.url, "A chunk's url", validation.MAX_URL),
        "match_start": start,
        "match_end": end,
        "text": text,
    }


def _memory_hits(step: Step, rows: Sequence[Any]) -> list[Hit]:
    seen = {row.memory_no: row for row in rows}
    visible = [
        item
        for item in presenting.fetch(step, list(seen), disputes=True)
        if access.can_see_in_trail(step.viewer, item.record, step.now)
        and access.can_read_version(step.viewer, item.record, seen[item.record.no])
    ]
    disputed = disputed_among(step, visible)
    hits = []
    for item, memory in zip(visible, presenting.present(step, visible), strict=True):
        then = seen[item.record.no]
        live = memory.state == "live"
        as_it_was = {"text": then.text, "version": then.version, "source": presenting.source(then)}
        hits.append(
            Hit(
                memory=memory.model_copy(update=as_it_was),
                score=then.score,
                disputed=item.record.no in disputed,
                match=_span(then._mapping),
                via=then.via,
                since="removed" if not live else "unchanged" if then.text == memory.text else "edited",
                current=memory if live else None,
            )
        )
    return hits
