"""How a request ends: approved, declined or withdrawn."""

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotAllowed, NotFound
from memory_manager.domain.record import Record
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.sharing import audiences, ownership
from memory_manager.service.sharing.requests import visible_requests
from memory_manager.storage import ledger, requests
from memory_manager.storage.requests import Pending


def approve(write: Write, request_id: str, keep_source: bool) -> None:
    pending, record = _decide(write, request_id)
    if pending.kind == "retract":
        ownership.retract(write, record)
    elif pending.kind == "widen":
        audiences.change(write, record, pending.audience or "me", pending.team, keep_source)
    else:
        ownership.hand_over(write, record, pending.requester or write.viewer.user, keep_source)
    write.compare_later(record)


def decline(step: Step, request_id: str) -> None:
    pending, record = _decide(step, request_id)
    if pending.kind == "adopt":
        ownership.retract(step, record)


def withdraw(step: Step, request_id: str) -> None:
    pending, record = _find_request(step, request_id)
    if not access.can_withdraw(step.viewer, pending.requester, pending.agent):
        raise NotAllowed("Only whoever made a request can withdraw it.")
    _close(step, pending, record)


def _find_request(step: Step, request_id: str) -> tuple[Pending, Record]:
    found = visible_requests(step, id=validation.identifier(request_id, "request_id"))
    if not found:
        raise NotFound("There is no such request.")
    return found[0]


def _decide(step: Step, request_id: str) -> tuple[Pending, Record]:
    pending, record = _find_request(step, request_id)
    if not access.can_decide(step.viewer, record, pending.kind):
        raise NotAllowed(
            "Only the owner or a moderator decides a request, and an agent cannot do it for them."
        )
    _close(step, pending, record)
    return pending, record


def _close(step: Step, pending: Pending, record: Record) -> None:
    requests.close(step.tx, [pending])
    ledger.revise(step.tx, record)
