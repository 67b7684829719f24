"""Who owns a shared fact: handovers, claims, retractions and leavers."""

from typing import Any

from memory_manager.domain import access
from memory_manager.domain.errors import InvalidInput, NotAllowed
from memory_manager.domain.record import Record
from memory_manager.domain.types import Memory, Request
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.sharing.requests import ask, close_moot_requests
from memory_manager.storage import directory, ledger, requests
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction


def transfer(step: Step, memory_id: str, to: str, keep_source: bool) -> Memory:
    record = step.permitted(memory_id, "transfer")
    if not access.in_audience(directory.viewer(step.tx, to, step.viewer.workspace), record):
        raise NotAllowed("A fact can be transferred only to someone who can read it.")
    return results.one(step, record if to == step.viewer.user else hand_over(step, record, to, keep_source))


def claim(step: Step, memory_id: str) -> Request | None:
    record = step.permitted(memory_id, "claim")
    if record.retract_at is None:
        return ask(step, "claim", record)
    hand_over(step, record, step.viewer.user)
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


def after_restore(step: Step, record: Record) -> Record:
    """A restored fact needs an owner who can read it: its own, else the moderator, else a new window."""
    # If it ran out and maintenance has not been since, its old requests are still stored.
    requests.close(step.tx, requests.find(step.tx, record.workspace, memory_no=record.no))
    if record.audience == "me":
        return record
    if access.in_audience(directory.viewer(step.tx, record.owner, record.workspace), record):
        return reunite(step.tx, step.now, record) if record.owner_left else record
    if access.in_audience(step.viewer, record):
        return hand_over(step, record, step.viewer.user)
    return orphan(step.core, step.tx, step.now, record)
