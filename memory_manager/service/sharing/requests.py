"""Requests about shared facts: making them, who sees them, and when they lapse."""

from collections.abc import Sequence

from memory_manager.domain import access
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import Record
from memory_manager.domain.types import Audience, Request, RequestKind
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.storage import directory, records, requests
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
    memories = results.several(step, (record for _, record in items))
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


def visible_requests(step: Step, **which: object) -> list[tuple[Pending, Record]]:
    waiting = requests.find(step.tx, step.viewer.workspace, **which) if step.viewer.member else []
    facts = records.by_numbers(step.tx, list({pending.memory_no for pending in waiting}))
    return [
        (pending, record)
        for pending in waiting
        if access.can_see_request(
            step.viewer, record := facts[pending.memory_no], pending.kind, pending.requester
        )
        and access.is_live(record, step.now)
    ]


def close_moot_requests(tx: Transaction, actor: Actor, workspace: str, **which: object) -> None:
    """A request lapses when its author could no longer make it, unless they have what they asked for."""
    waiting = requests.find(tx, workspace, **which)
    facts = records.by_numbers(tx, list({pending.memory_no for pending in waiting}))
    for pending in waiting:
        record = facts[pending.memory_no]
        author = directory.viewer(tx, pending.requester, workspace) if pending.requester else None
        if not access.request_stands(author, record, pending.kind, pending.audience, pending.team):
            granted = pending.kind == "claim" and pending.requester == record.owner
            requests.end(tx, actor, pending, record, "approved" if granted else "lapsed")
