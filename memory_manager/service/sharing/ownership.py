"""Who owns a shared fact: handovers, claims, retractions and leavers."""

from collections.abc import Sequence
from typing import Any

from memory_manager.domain import access
from memory_manager.domain.errors import InvalidInput, NotAllowed
from memory_manager.domain.record import Record
from memory_manager.domain.types import Memory, Request
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.sharing.requests import ask, close_moot_requests
from memory_manager.storage import directory, ledger, news, requests
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction


def transfer(step: Step, memory_id: str, to: str, keep_source: bool) -> Memory:
    record = step.permitted(memory_id, "transfer")
    if not access.in_audience(directory.viewer(step.tx, to, step.viewer.workspace), record):
        raise NotAllowed("A fact can be transferred only to someone who can read it.")
    if to != step.viewer.user:
        # Whoever had asked for it is told that their claim was approved.
        asked = requests.find(step.tx, record.workspace, memory_no=record.no, kind="claim", requester=to)
        record = hand_over(step, record, to, keep_source)
        if not asked:
            news.tell(step.tx, to, "handed_over", record, step.viewer.user, step.now)
    return results.one(step, record)


def claim(step: Step, memory_id: str) -> Request | None:
    record = step.permitted(memory_id, "claim")
    if record.retract_at is None:
        return ask(step, "claim", record)
    hand_over(step, record, step.viewer.user, claimed=True)
    return None


def retract_or_ask(step: Step, memory_id: str) -> Request | None:
    record = step.readable(memory_id)
    if record.owner != step.viewer.user:
        access.require(step.viewer, record, "request_retract", step.now)
        return ask(step, "retract", record)
    retract(step, record)
    return None


def retract(step: Step, record: Record) -> None:
    owners_reason = None if step.viewer.agent is None else "agent_choice"
    reason = owners_reason if record.owner == step.viewer.user else "moderated"
    ledger.change(step.tx, step.actor, "retracted", record, state="retracted", reason=reason)
    news.tell(step.tx, record.owner, "retracted", record, step.viewer.user, step.now)


def without_source(record: Record, keep_source: bool) -> dict[str, Any]:
    if not isinstance(keep_source, bool):
        raise InvalidInput("keep_source must be True or False.")
    if keep_source or not (record.source_label or record.source_url):
        return {}
    return {"source_label": "", "source_url": None}


def hand_over(
    step: Step, record: Record, to: str, keep_source: bool = True, *, claimed: bool = False
) -> Record:
    changes = {"owner": to, "owner_left": False, "retract_at": None, **without_source(record, keep_source)}
    # "Edited by you" and undoing an import belong to the last owner.
    changes.update(edited_at=None, edited_by_agent=None, batch=None)
    after = ledger.change(step.tx, step.actor, "transferred", record, claimed=claimed, **changes)
    news.tell(step.tx, record.owner, "claimed", after, step.viewer.user, step.now)
    close_moot_requests(step.tx, step.actor, record.workspace, memory_no=record.no)
    return after


def orphan(core: Core, tx: Transaction, now: int, record: Record) -> Record:
    """Its owner can no longer read it: a team fact's window opens, and an org fact goes to the moderators."""
    retract_at = now + core.leaver_window if record.audience == "team" else None
    record = ledger.change(tx, Actor(now), "owner_left", record, owner_left=True, retract_at=retract_at)
    if record.audience == "org":
        requests.open_one(tx, Actor(now), "adopt", record)
    return record


def reunite(tx: Transaction, now: int, record: Record) -> Record:
    return ledger.change(tx, Actor(now), "owner_returned", record, owner_left=False, retract_at=None)


def after_restore(step: Step, restored: Sequence[Record]) -> list[Record]:
    # If one ran out and maintenance has not been since, its old requests are still stored.
    by_number = {record.no: record for record in restored}
    for stale in requests.find(step.tx, step.viewer.workspace) if restored else ():
        if stale.memory_no in by_number:
            requests.end(step.tx, Actor(step.now), stale, by_number[stale.memory_no], "lapsed")
    return [_with_an_owner(step, record) for record in restored]


def _with_an_owner(step: Step, record: Record) -> Record:
    """A restored fact needs an owner who can read it: its own, else the moderator, else a new window."""
    if record.audience == "me":
        return record
    own = record.owner == step.viewer.user
    owner = step.viewer if own else directory.viewer(step.tx, record.owner, record.workspace)
    if access.in_audience(owner, record):
        return reunite(step.tx, step.now, record) if record.owner_left else record
    if access.in_audience(step.viewer, record):
        return hand_over(step, record, step.viewer.user)
    return orphan(step.core, step.tx, step.now, record)
