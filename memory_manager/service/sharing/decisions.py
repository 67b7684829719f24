"""How a request ends: approved, declined or withdrawn."""

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotAllowed, NotFound
from memory_manager.domain.record import Record
from memory_manager.domain.types import NewsKind
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.sharing import audiences, ownership
from memory_manager.service.sharing.requests import visible_requests
from memory_manager.storage import requests
from memory_manager.storage.requests import Pending


def approve(write: Write, request_id: str, keep_source: bool, keep_category: bool = True) -> None:
    pending, record = _decide(write, request_id, "approved")
    if pending.kind == "retract":
        ownership.retract(write, record)
    elif pending.kind == "widen":
        audiences.change(write, record, pending.audience or "me", pending.team, keep_source, keep_category)
    else:
        to = pending.requester or write.viewer.user
        ownership.hand_over(write, record, to, keep_source, claimed=pending.kind == "claim")
    write.compare_later(record)


def decline(step: Step, request_id: str) -> None:
    pending, record = _decide(step, request_id, "declined")
    if pending.kind == "adopt":
        ownership.retract(step, record)


def withdraw(step: Step, request_id: str) -> None:
    pending, record = _find_request(step, request_id)
    if not access.can_withdraw(step.viewer, pending.requester, pending.agent):
        raise NotAllowed("Only whoever made a request can withdraw it.")
    requests.end(step.tx, step.actor, pending, record, "lapsed")


def _find_request(step: Step, request_id: str) -> tuple[Pending, Record]:
    found = visible_requests(step, id=validation.identifier(request_id, "request_id"))
    if not found:
        raise NotFound("There is no such request.")
    return found[0]


def _decide(step: Step, request_id: str, outcome: NewsKind) -> tuple[Pending, Record]:
    pending, record = _find_request(step, request_id)
    if not access.can_decide(step.viewer, record, pending.kind):
        raise NotAllowed(
            "Only the owner or a moderator decides a request, and an agent cannot do it for them."
        )
    requests.end(step.tx, step.actor, pending, record, outcome)
    return pending, record
