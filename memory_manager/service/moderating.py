"""The steps that sharing, conflicts and the directory have in common: requests, handovers and leavers."""

from collections.abc import Sequence
from typing import Any

from memory_manager.domain import access
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import Record
from memory_manager.domain.types import Audience, Request, RequestKind
from memory_manager.service import presenting
from memory_manager.service.core import Core, Step
from memory_manager.storage import directory, ledger, records, requests
from memory_manager.storage.ledger import Actor
from memory_manager.storage.requests import Pending
from memory_manager.storage.transaction import Transaction


def ask(
    step: Step, kind: RequestKind, record: Record, audience: Audience | None = None, team: str | None = None
) -> Request:
    pending = requests.open_one(step.tx, step.actor, kind, record, audience, team)
    return present_requests(step, [(pending, record)])[0]


def present_requests(step: Step, items: Sequence[tuple[Pending, Record]]) -> list[Request]:
    requesters = {pending.requester for pending, _ in items if pending.requester}
    names = directory.names(step.tx, step.viewer.workspace, requesters)
    memories = presenting.several(step, (record for _, record in items))
    return [
        Request(
            id=pending.id,
            kind=pending.kind,
            memory=memory,
            requester=pending.requester,
            requester_name=pending.requester and names.get(pending.requester, pending.requester),
            at=to_datetime(pending.at),
            can_decide=access.can_decide(step.viewer, record, pending.kind),
            agent=pending.agent,
            audience=pending.audience,
            team=pending.team,
        )
        for (pending, record), memory in zip(items, memories, strict=True)
    ]


def close_moot_requests(tx: Transaction, workspace: str, **which: object) -> None:
    """A request lapses when its author could no longer make it."""
    waiting = requests.find(tx, workspace, **which)
    facts = records.by_numbers(tx, list({pending.memory_no for pending in waiting}))
    moot = []
    for pending in waiting:
        author = directory.viewer(tx, pending.requester, workspace) if pending.requester else None
        if not access.request_stands(
            author, facts[pending.memory_no], pending.kind, pending.audience, pending.team
        ):
            moot.append(pending)
    requests.close(tx, moot)


def without_source(record: Record, keep_source: bool) -> dict[str, Any]:
    if not isinstance(keep_source, bool):
        raise InvalidInput("keep_source must be True or False.")
    if keep_source or not (record.source_label or record.source_url):
        return {}
    return {"source_label": "", "source_url": None}


def hand_over(step: Step, record: Record, to: str, keep_source: bool = True) -> Record:
    changes = {"owner": to, "owner_left": False, "retract_at": None, **without_source(record, keep_source)}
    # "Edited by you" and undoing an import belong to the last owner.
    changes.update(edited_at=None, edited_by_agent=None, batch=None)
    record = ledger.change(step.tx, step.actor, "transferred", record, **changes)
    close_moot_requests(step.tx, record.workspace, memory_no=record.no)
    return record


def orphan(core: Core, tx: Transaction, now: int, record: Record) -> Record:
    """Its owner can no longer read it: a team fact's window opens, and an org fact goes to the moderators."""
    retract_at = now + core.leaver_window if record.audience == "team" else None
    record = ledger.change(tx, Actor(now), "owner_left", record, owner_left=True, retract_at=retract_at)
    if record.audience == "org":
        requests.open_one(tx, Actor(now), "adopt", record)
    return record


def reunite(tx: Transaction, now: int, record: Record) -> Record:
    return ledger.change(tx, Actor(now), "owner_returned", record, owner_left=False, retract_at=None)


def ownership_on_restore(core: Core, step: Step, record: Record) -> Record:
    """A restored fact needs an owner who can read it: its own, else the moderator, else a new window."""
    # If it ran out and maintenance has not been since, its old requests are still stored.
    requests.close(step.tx, requests.find(step.tx, record.workspace, memory_no=record.no))
    if record.audience == "me":
        return record
    if access.in_audience(directory.viewer(step.tx, record.owner, record.workspace), record):
        return reunite(step.tx, step.now, record) if record.owner_left else record
    if access.in_audience(step.viewer, record):
        return hand_over(step, record, step.viewer.user)
    return orphan(core, step.tx, step.now, record)
