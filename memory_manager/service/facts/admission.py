"""Deciding which drafts become memories, and storing those."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Any, Literal, NamedTuple

from memory_manager.domain import access, decay, metadata
from memory_manager.domain.conversations import PROFILE, TOPICS
from memory_manager.domain.errors import NotRemembered, Refused
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record, account_partition, duplicate_key, person_partition
from memory_manager.domain.types import Memory, Offered, Outcome
from memory_manager.service.facts import twins
from memory_manager.service.facts.drafts import Draft, content_of, place, texts_of
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Handle
from memory_manager.storage import directory, ledger, records, requests, turns, vectors
from memory_manager.storage.ledger import Actor


class Admitted(NamedTuple):
    outcome: Outcome
    record: Record | None


def remember(handle: Handle, drafts: Sequence[Draft]) -> list[Memory]:
    def expecting(step: Step) -> None:
        step.tx.ahead(_ever_said, step, drafts)

    with intake(handle, texts_of(drafts), expecting=expecting) as write:
        admitted = admit(write, drafts)
        for (outcome, record), draft in zip(admitted, drafts, strict=True):
            if outcome == "refused":
                raise Refused(refusal(write, draft) or "")
            if record is None:
                raise NotRemembered("paused" if outcome == "paused" else "forgotten")
        return results.several(write, (record for _, record in admitted if record))


def offer(write: Write, drafts: Sequence[Draft], *, limited: bool = True) -> list[Offered]:
    admitted = admit(write, drafts, limited=limited)
    memories = iter(results.several(write, (record for _, record in admitted if record)))
    return [
        Offered(
            outcome=outcome,
            memory=next(memories) if record else None,
            reason=refusal(write, draft) if outcome == "refused" else None,
        )
        for (outcome, record), draft in zip(admitted, drafts, strict=True)
    ]


def refusal(step: Step, draft: Draft) -> str | None:
    """Why the policy will not have it, or one of the earlier versions that come with it."""
    contents = [content_of(draft), *(Content.of(version) for version, _ in draft.earlier)]
    return next(filter(None, map(step.tx.refusal, contents)), None)


def set_paused(step: Step, paused: bool) -> None:
    access.require_person(step.viewer, "pause or resume memory")
    directory.set_paused(step.tx, step.viewer.workspace, step.viewer.user, paused)
    step.tell_panels()


def deleted_twin(step: Step, text: str) -> str | None:
    """The id of the person's deleted memory that keeps agents and imports from storing this text."""
    tombstone = twins.tombstone(step, text, twins.of_text(step, text))
    return tombstone.id if tombstone else None


def expect(step: Step) -> None:
    """What keeping the visitor limit reads, to go with the next round trip."""
    step.tx.ahead(records.restricted_to, step.tx, _own_partitions(step), step.viewer.agent or "")
    step.tx.ahead(turns.requested, step.tx, step.viewer.user)


def live_twin(step: Step, text: str) -> Record | None:
    """The memory that this text would repeat, if the person added it with no other choices."""
    own = person_partition(step.viewer.workspace, step.viewer.user)
    plain = (own, step.viewer.user, "workspace", None, None, None, "fact")
    same = (record for record in twins.of_text(step, text) if duplicate_key(record) == plain)
    return next((record for record in same if access.is_live(record, step.now)), None)


class _Sifted(NamedTuple):
    verdicts: list[tuple[Outcome, str | None]]
    """For each draft, its outcome and the id of the memory that stands for it."""
    latest: dict[str, Record]
    fresh: dict[str, int]
    """The ids still to be stored, each with its draft's position."""


def _ever_said(step: Step, drafts: Sequence[Draft]) -> dict[str, list[Record]]:
    known = defaultdict(list)
    for mark, record in records.that_ever_said(step.tx, list({draft.fingerprint for draft in drafts})):
        if record.owner == step.viewer.user:
            known[mark].append(record)
    return known


def sift(step: Step, drafts: Sequence[Draft], *, importing: bool) -> _Sifted:
    """Sort placed drafts into new, repeated and unwanted. For an import this writes nothing."""
    if step.viewer.paused:
        return _Sifted([("paused", None)] * len(drafts), {}, {})
    known = _ever_said(step, drafts)
    verdicts, latest, fresh = sifted = _Sifted([], {}, {})
    for position, draft in enumerate(drafts):
        if step.tx.gate and refusal(step, draft):
            verdicts.append(("refused", None))
            continue
        verdict = _judge(step, draft, known[draft.fingerprint], importing=importing)
        if verdict == "forgotten":
            verdicts.append(("forgotten", None))
        elif verdict is None:
            record = draft.record
            known[draft.fingerprint].append(record)
            latest[record.id], fresh[record.id] = record, position
            verdicts.append(("added", record.id))
        else:
            latest[verdict.id] = _repeat(step, latest.get(verdict.id, verdict), draft, importing=importing)
            verdicts.append(("duplicate", verdict.id))
    return sifted


def admit(
    write: Write, drafts: Sequence[Draft], batch: str | None = None, *, limited: bool = True
) -> list[Admitted]:
    """One result for each draft, in order. `batch` marks an import, and `limited` keeps the visitor limit."""
    importing = batch is not None
    drafts = [place(draft, write.viewer) for draft in drafts]
    verdicts, latest, fresh = sift(write, drafts, importing=importing)
    new = [
        (latest[id_]._replace(batch=batch) if importing else latest[id_], drafts[at])
        for id_, at in fresh.items()
    ]
    limited = limited and write.viewer.agent is not None and any(record.agent for record, _ in new)
    unasked = _unasked(write) if limited else []
    stored = _store(write, new, importing=importing)
    latest.update((record.id, record) for record in stored)
    embedded = [(r.no, write.vectors[r.text].tobytes()) for r in stored if r.text in write.vectors]
    vectors.put(write.tx, write.core.embedding.tag, embedded)
    if limited:
        latest.update((record.id, record) for record in _make_room(write, unasked, stored))
    # An import's records are too many to hold on to.
    write.changed.update((record.no, None if importing else latest[record.id]) for record in stored)

    admitted = []
    for (outcome, memory_id), item in zip(verdicts, drafts, strict=True):
        record = latest[memory_id] if memory_id else None
        if record and record.state == "live" and access.widens(record, item.audience, item.team):
            requests.open_one(write.tx, write.actor, "widen", record, item.audience, item.team)
            outcome = "proposed"
        admitted.append(Admitted(outcome, record))
    return admitted


def _judge(
    step: Step, draft: Draft, ever_said: Sequence[Record], *, importing: bool
) -> Record | Literal["forgotten"] | None:
    """The memory that a draft repeats, if it may be learned at all."""
    if not ever_said:
        return None
    same_text = twins.among(ever_said, draft.record.text)
    if (importing or step.viewer.agent is not None) and twins.tombstone(step, draft.record.text, same_text):
        return "forgotten"
    live = [
        record for record in same_text if record.no == 0 or access.can_read(step.viewer, record, step.now)
    ]
    for record in live:
        if duplicate_key(record) == duplicate_key(draft.record):
            return record
    # An import adds no second copy of a fact that is shared, or kept to one agent or conversation.
    # And the person may have shared a fact since the agent proposed just that.
    for record in live:
        as_proposed = step.viewer.agent and (record.audience, record.team) == (draft.audience, draft.team)
        if (importing and not _kept_apart(record, draft.record)) or (record.audience != "me" and as_proposed):
            return record
    if importing and not live:
        corrected = [r for r in ever_said if r not in same_text and access.is_reader(step.viewer, r)]
        if any(record.reason != "import_undone" for record in corrected):
            return "forgotten"
    return None


def _kept_apart(first: Record, second: Record) -> bool:
    """Two agents, channels or conversations may each hold a copy of one fact."""
    limits = [
        (r.agent, r.channel, r.conversation if r.scope == "conversation" else None) for r in (first, second)
    ]
    return all(map(any, limits)) and limits[0] != limits[1]


def _repeat(step: Step, record: Record, draft: Draft, *, importing: bool) -> Record:
    """The longer life, a pin and newer metadata win, and hearing a fact again restarts its fading."""
    lifetime, expires_at = decay.longer_life(record, draft.record)
    merged = {"lifetime": lifetime, "expires_at": expires_at, "key": record.key or draft.record.key}
    merged["pinned"] = record.pinned or draft.record.pinned
    if importing and record.no:
        # Undoing the import could not take such a change back.
        return record
    joined = metadata.joined(record.metadata_json, draft.record.metadata_json)
    # The policy has passed each, and may yet refuse the two together.
    if joined != record.metadata_json and not step.tx.refusal(
        Content.of(record)._replace(metadata_json=joined)
    ):
        merged["metadata_json"] = joined
    if record.no == 0:
        return record._replace(**merged)  # type: ignore[arg-type]
    if changes := {name: value for name, value in merged.items() if value != getattr(record, name)}:
        if "key" in changes and isinstance(step, Write):
            step.compare_later(record)
        return ledger.change(step.tx, step.actor, "updated", record, touched_at=step.now, **changes)
    return ledger.touch(step.tx, record, step.now) if record.lifetime == "short" else record


def _content(version: Record) -> dict[str, Any]:
    return {name: getattr(version, name) for name in records.VERSION_FIELDS}


def _store(step: Step, fresh: Sequence[tuple[Record, Draft]], *, importing: bool) -> list[Record]:
    first_versions = [
        record._replace(**_content(draft.earlier[0][0])) if draft.earlier else record
        for record, draft in fresh
    ]
    stored = ledger.add(step.tx, step.actor, "imported" if importing else "learned", first_versions)
    for position, (final, draft) in enumerate(fresh):
        later = [*(version for version, _ in draft.earlier[1:]), final]
        for version, (_, replaced_at) in zip(later, draft.earlier, strict=False):
            actor = step.actor._replace(at=replaced_at)
            stored[position] = ledger.change(
                step.tx, actor, "edited", stored[position], edited_at=replaced_at, **_content(version)
            )
    return stored


def _worth(record: Record, new: Container[int]) -> tuple[bool, bool, bool]:
    """Notes of topics give way first, even new ones, and the person's profile last."""
    return record.category != TOPICS, record.category in PROFILE, record.no in new


def _own_partitions(step: Step) -> list[str]:
    return [person_partition(step.viewer.workspace, step.viewer.user), account_partition(step.viewer.user)]


def _unasked(step: Step) -> list[Record]:
    """The live memories that are kept to this agent, less those that the person told it to keep."""
    expect(step)
    requested = turns.requested(step.tx, step.viewer.user)
    kept = records.restricted_to(step.tx, _own_partitions(step), step.viewer.agent or "")
    return [record for record in kept if record.no not in requested]


def _make_room(step: Step, earlier: Sequence[Record], newest: Sequence[Record]) -> list[Record]:
    """Past the visitor limit, the weakest of what this agent learned unasked gives way."""
    agent, own = step.viewer.agent, _own_partitions(step)
    counted = [
        record
        for record in (*earlier, *newest)
        if record.agent == agent and record.partition in own and not record.pinned
        if record.learned_by == agent and record.kind == "fact" and access.is_live(record, step.now)
    ]
    new = {record.no for record in newest}
    counted.sort(key=lambda r: (_worth(r, new), decay.strength(r, step.now), r.uses, r.touched_at, r.no))
    return [
        ledger.change(step.tx, Actor(step.now), "pruned", record, state="pruned", reason="over_limit")
        for record in counted[: max(0, len(counted) - step.core.visitor_limit)]
    ]
