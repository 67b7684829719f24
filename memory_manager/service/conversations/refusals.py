"""The notice that tells a person why the host's policy refused something in a chat turn."""

from memory_manager.domain.record import notice_id_of
from memory_manager.service.runtime.core import Step
from memory_manager.storage import notices


def tell(step: Step, response_id: str, reason: str) -> None:
    """A reply has one for each reason."""
    user, workspace = step.viewer.user, step.viewer.workspace
    row = {
        "id": notice_id_of(user, workspace, response_id, "refused", reason),
        "person": user,
        "workspace": workspace,
        "response_id": response_id,
        "kind": "refused",
        "reason": reason,
    }
    notices.add(step.tx, row)
    step.tell_panels()
