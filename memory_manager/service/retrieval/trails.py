"""From an answer to its memories, and from a memory to its answers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from memory_manager.domain import access, validation
from memory_manager.domain.errors import InvalidInput, NotFound
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import Record, chunk_id
from memory_manager.domain.types import Hit, Knowledge, Memory, Source, Usage, Via
from memory_manager.search.matching import matched_span
from memory_manager.service.conflicts.pairs import disputed_among
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, core_of, reading, writing
from memory_manager.storage import directory, records, trail
from memory_manager.storage.trail import Reply as Reply


def reply_of(handle: Handle, response_id: object) -> trail.Reply:
    return trail.Reply(handle.user, handle.workspace, validation.identifier(response_id, "response_id"))


def add(
    step: Step, reply: trail.Reply, label: str | None, via: Via, hits: Sequence[tuple[Record, Hit]]
) -> list[Hit]:
    """Returns those that belong in the answer: none during a pause, and none that the person removed."""
    if step.viewer.paused or not hits:
        return []
    uses = [trail.Use(record, hit.memory.version, hit.score, hit.match) for record, hit in hits]
    removed = trail.record(step.tx, reply, step.now, via, label, uses)
    return [hit for record, hit in hits if record.id not in removed]


def record_hits(
    handle: Handle, response_id: str, label: str | None, via: Via, hits: Iterable[Hit]
) -> list[Hit]:
    """`add`, for hits that were found earlier, and so may have been deleted or made private since."""
    reply = reply_of(handle, response_id)
    offered = {hit.memory.id: hit for hit in hits}
    if not offered:
        return []
    with writing(handle) as step:
        return add_found(step, reply, label, via, offered.values(), records_for(step, reply, list(offered)))


def records_for(step: Step, reply: trail.Reply, ids: Sequence[str]) -> dict[str, Record]:
    """As they are now, for `add_found`. Unchecked."""
    step.tx.ahead(trail.so_far, step.tx, reply)
    return {record.id: record for record in records.by_ids(step.tx, ids)}


def add_found(
    step: Step,
    reply: trail.Reply,
    label: str | None,
    via: Via,
    hits: Iterable[Hit],
    now: Mapping[str, Record],
) -> list[Hit]:
    readable = [
        (record, hit if hit.via == via else hit.model_copy(update={"via": via}))
        for hit in hits
        if (record := now.get(hit.memory.id)) and access.can_read(step.viewer, record, step.now)
    ]
    return add(step, reply, label, via, readable)


def preload(step: Step, reply: trail.Reply, label: str | None, nos: Sequence[int]) -> list[Hit]:
    """`add`, for the rows that were chosen from an index."""
    if nos:
        step.tx.ahead(trail.so_far, step.tx, reply)
    found = results.fetch_readable(step, nos)
    hits = (results.hit(memory, 0.0, "preloaded") for memory in results.present(step, found))
    return add(step, reply, label, "preloaded", list(zip((item.record for item in found), hits, strict=True)))


def attach(step: Step, reply: trail.Reply, chunks: Iterable[Knowledge], via: Via, query: str) -> list[Hit]:
    rows = [_chunk_row(chunk, via, query, step.now) for chunk in chunks]
    removed = set(removed_from(step, reply))
    kept = list({row["id"]: row for row in rows if row["id"] not in removed}.values())
    trail.add_chunks(step.tx, reply, kept)
    step.tell_panels()
    return [_chunk_hit(reply.person, row) for row in kept]


def removed_from(step: Step, reply: trail.Reply) -> list[str]:
    return trail.excluded(step.tx, reply)


def unrecorded(chunks: Iterable[Knowledge], via: Via, now: int) -> list[Hit]:
    """For an anonymous visitor, who has no trail. Nothing is stored, so nothing need be checked."""
    rows = (
        {**dict(chunk), "text": chunk.text.strip(), "via": via, "at": now, "match_start": None}
        for chunk in chunks
    )
    return [
        _chunk_hit("", {**row, "id": chunk_id(row["document"], row["page"], row["text"])}) for row in rows
    ]


def usages(step: Step, memory_id: str, limit: int) -> list[Usage]:
    rows = trail.uses(step.tx, step.viewer, [step.traceable(memory_id).no], limit)
    return [results.usage(row[1:]) for row in rows]


def memories_in(
    step: Step, reply: trail.Reply, via: Via | None = None, wanted: Callable[[str], bool] | None = None
) -> list[Hit]:
    """By score. `wanted` is asked about the text that the answer saw, so that the others are not fetched."""
    rows = [row for row in trail.memories_in(step.tx, reply, via) if wanted is None or wanted(row.text)]
    return sorted(_memory_hits(step, rows), key=lambda hit: -hit.score)


def ever_told(step: Step, response_ids: Sequence[str]) -> list[Memory]:
    """Each version that any of these answers drew on, once, as it read then."""
    versions: dict[int, dict[int, Any]] = defaultdict(dict)
    for row in trail.memories_in_any(step.tx, step.viewer, response_ids):
        versions[row.memory_no][row.version] = row
    layers = zip_longest(*(rows.values() for rows in versions.values()))
    return [hit.memory for layer in layers for hit in _memory_hits(step, list(filter(None, layer)))]


def hits_in(handle: Handle, reply: trail.Reply) -> list[Hit]:
    with reading(handle) as step:
        hits = _memory_hits(step, trail.memories_in(step.tx, reply))
        hits += (_chunk_hit(handle.user, row._mapping) for row in trail.chunks_in(step.tx, reply))
    return hits


def removed_hits(handle: Handle, response_id: str) -> list[Hit]:
    """The memories that the person removed from an answer, as `hits_in` would give them, but unscored."""
    reply = reply_of(handle, response_id)
    with reading(handle) as step:
        return _memory_hits(step, trail.memories_removed_from(step.tx, reply))


def label_of(handle: Handle, reply: trail.Reply) -> Usage | None:
    with core_of(handle.store).database.reading() as tx:
        row = trail.first_use(tx, reply)
    return None if row is None else results.usage(row)


def excluded(handle: Handle, reply: trail.Reply) -> list[str]:
    with core_of(handle.store).database.reading() as tx:
        return trail.excluded(tx, reply)


def was_removed(handle: Handle, item_ids: Collection[str]) -> bool:
    """Whether the person has removed one of these from some answer."""
    if not item_ids:
        return False
    with core_of(handle.store).database.reading() as tx:
        return trail.any_excluded(tx, handle.user, handle.workspace, list(item_ids))


def exclude(handle: Handle, reply: trail.Reply, item_id: str, shown: Iterable[Hit]) -> None:
    if any(hit.memory.id == item_id for hit in shown):
        with writing(handle) as step:
            trail.exclude(step.tx, reply, item_id)
            step.tell_panels()
    elif item_id not in excluded(handle, reply):
        raise NotFound("That answer's context has no such item.")


def discard(handle: Handle, replies: Sequence[trail.Reply]) -> None:
    with writing(handle) as step:
        # A leaver's uses are counted in shared facts' rows, which members write under this lock.
        if not step.viewer.member and directory.names(step.tx, handle.workspace, [handle.user]):
            step.tx.lock("workspace", handle.workspace)
        for reply in replies:
            trail.discard(step.tx, reply)
        step.tell_panels()


def _chunk_hit(owner: str, row: Any) -> Hit:
    at = to_datetime(row["at"])
    memory = Memory(
        id=row["id"],
        version=1,
        text=row["text"],
        category="",
        source=Source(label=row["document"], at=at, url=row["url"]),
        owner=owner,
        created_at=at,
        kind="knowledge",
        page=row["page"],
    )
    return Hit(memory=memory, score=row["score"], via=row["via"], match=_span(row))


def _span(row: Any) -> tuple[int, int] | None:
    return None if row.get("match_start") is None else (row["match_start"], row["match_end"])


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
        for item in results.fetch(step, list(seen), disputes=True)
        if access.can_see_in_trail(step.viewer, item.record, step.now)
        and access.can_read_version(step.viewer, item.record, seen[item.record.no])
    ]
    disputed = disputed_among(step, visible)
    hits = []
    for item, memory in zip(visible, results.present(step, visible), strict=True):
        then = seen[item.record.no]
        live = memory.state == "live"
        as_it_was = {"text": then.text, "version": then.version, "source": results.source(then)}
        use = then._mapping
        hits.append(
            Hit(
                memory=memory.model_copy(update=as_it_was),
                score=use.get("score", 0),
                disputed=item.record.no in disputed,
                match=_span(use),
                via=use.get("via", "match"),
                since="removed" if not live else "unchanged" if then.text == memory.text else "edited",
                current=memory if live else None,
            )
        )
    return hits
