"""From stored records to memories as one person sees them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from memory_manager.domain import access, decay, metadata, trusted
from memory_manager.domain.moments import DAY, to_datetime, to_optional_datetime
from memory_manager.domain.record import Record, visible_until
from memory_manager.domain.types import Hit, Memory, Source, Usage, Via
from memory_manager.service.runtime.core import Step
from memory_manager.storage import directory, trail
from memory_manager.storage.trail import Annotated

_RECENT = 30 * DAY
_build_memory, _build_source, _build_usage = (
    trusted.builder(Memory),
    trusted.builder(Source),
    trusted.builder(Usage),
)
_build_hit, _PLAIN_MEMORY = trusted.builder(Hit), trusted.defaults(Memory)


def fetch(step: Step, nos: Sequence[int], *, disputes: bool = False) -> list[Annotated]:
    """In the order asked for. Unchecked."""
    found = trail.annotated(step.tx, step.viewer, nos, step.now - _RECENT, disputes=disputes)
    return [found[no] for no in nos if no in found]


def fetch_readable(step: Step, nos: Sequence[int], *, disputes: bool = False) -> list[Annotated]:
    """An index can be a moment behind, so whatever it found is checked again."""
    viewer, now = step.viewer, step.now
    return [item for item in fetch(step, nos, disputes=disputes) if access.can_read(viewer, item.record, now)]


def by_number(step: Step, nos: Sequence[int]) -> dict[int, Memory]:
    """Those that this person can read."""
    found = fetch_readable(step, nos)
    return dict(zip([item.record.no for item in found], present(step, found), strict=True))


def one(step: Step, record: Record) -> Memory:
    """The record that the caller checked is the one shown: a second read might find it private by now."""
    return present(step, [fetch(step, [record.no])[0]._replace(record=record)])[0]


def several(step: Step, records: Iterable[Record]) -> list[Memory]:
    """Only a memory that was ever used has a trail to look up."""
    records = list(records)
    nos = [record.no for record in records if record.uses]
    trails = {item.record.no: item[1:] for item in fetch(step, nos)} if nos else {}
    return present(
        step, [Annotated(record, *trails.get(record.no, (None, False, False))) for record in records]
    )


def present(step: Step, items: Sequence[Annotated]) -> list[Memory]:
    owners = {item.record.owner for item in items if item.record.audience != "me"}
    if owners:
        step.tx.ahead(directory.reader_counts, step.tx, step.viewer.workspace)
    names = directory.names(step.tx, step.viewer.workspace, owners) if owners else {}
    readers = directory.reader_counts(step.tx, step.viewer.workspace) if owners else {}
    return [_memory(step, item, names, readers) for item in items]


def hit(
    memory: Memory, score: float, via: Via, match: tuple[int, int] | None = None, *, disputed: bool = False
) -> Hit:
    """Of a memory as it is now."""
    return _build_hit(
        {
            "memory": memory,
            "score": score,
            "disputed": disputed,
            "match": match,
            "via": via,
            "since": "unchanged",
            "current": None,
        }
    )


def made_of(source_label: str, at: datetime, **fields: Any) -> Memory:
    """A memory that has no record, such as a quote. What is not given has its default."""
    source = _build_source({"label": source_label, "at": at, "url": None})
    return _build_memory({**_PLAIN_MEMORY, "source": source, "created_at": at, "metadata": {}, **fields})


def usage(row: Sequence[Any]) -> Usage:
    response_id, label, at, version, score = row
    return _build_usage(
        {
            "response_id": response_id,
            "label": label,
            "at": to_datetime(at),
            "version": version,
            "score": score,
        }
    )


def source(row: Any) -> Source:
    return _build_source({"label": row.source_label, "at": to_datetime(row.source_at), "url": row.source_url})


def _memory(
    step: Step, item: Annotated, names: Mapping[str, str], readers: Mapping[str | None, int]
) -> Memory:
    viewer, now = step.viewer, step.now
    record, last_use, used_before_edit, _ = item
    own = record.owner == viewer.user
    shared = record.audience != "me"
    state, reason = access.standing(record, now)
    strength = decay.strength(record, now)
    removed_at = None
    if state != "live":
        ran_out = record.state == "live"
        removed_at = visible_until(record.expires_at, record.retract_at) if ran_out else record.changed_at
    return _build_memory(
        {
            "id": record.id,
            "version": record.version,
            "text": record.text,
            "category": record.category,
            "source": source(record),
            "owner": record.owner,
            "created_at": to_datetime(record.created_at),
            "owner_name": names.get(record.owner, record.owner) if shared else record.owner,
            "audience": record.audience,
            "team": record.team,
            "reader_count": readers.get(record.team, 0) if shared else 1,
            "scope": record.scope,
            "conversation": record.conversation if own else None,
            "channel": record.channel,
            "lifetime": record.lifetime,
            "kind": record.kind,
            "key": record.key if own else None,
            "agent": record.agent,
            "learned_by": record.learned_by,
            "edited_at": to_optional_datetime(record.edited_at),
            "edited_by_agent": record.edited_by_agent,
            "expires_at": to_optional_datetime(record.expires_at),
            "uses": record.uses,
            "last_used": usage(last_use) if last_use else None,
            "used_before_edit": used_before_edit,
            "strength": strength,
            "fading": strength < decay.FADING_BELOW,
            "owner_left": bool(record.owner_left),
            "retract_at": to_optional_datetime(record.retract_at),
            "state": state,
            "removed_at": to_optional_datetime(removed_at),
            "removed_reason": reason,
            "page": None,
            "actions": access.verbs(viewer, record, now),
            "pinned": bool(record.pinned),
            "speaker": None,
            "silenced": False,
            "metadata": metadata.read(record.metadata_json) if own and record.metadata_json else {},
        }
    )
