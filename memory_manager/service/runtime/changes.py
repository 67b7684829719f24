"""Telling the host what a commit changed."""

import logging
from collections.abc import Callable
from datetime import datetime

from memory_manager.domain.moments import to_datetime, to_moment
from memory_manager.domain.types import Change
from memory_manager.storage.transaction import Transaction

OnChange = Callable[[Change], object]

_log = logging.getLogger("memory_manager")


def announce(on_change: OnChange, clock: Callable[[], datetime], tx: Transaction) -> None:
    """One call that fails costs neither the write nor the other calls."""
    failures = []
    for changed in tx.changed or ():
        try:
            at, user, agent = changed.actor or tx.actor or (to_moment(clock()), None, None)
            on_change(
                Change(
                    action=changed.action,
                    memory_id=changed.id,
                    actor=user,
                    agent=agent,
                    at=to_datetime(at),
                    kind=changed.kind,
                    owner=changed.owner,
                    workspace=changed.workspace,
                )
            )
        except Exception as error:
            failures.append(type(error).__name__)
    if failures:
        _log.error("on_change failed with %s for %d of a commit's changes.", failures[0], len(failures))
