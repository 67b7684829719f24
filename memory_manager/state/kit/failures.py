"""Turns an exception into the word that the interface has a label for, and logs it without anyone's text."""

import logging
import traceback

from memory_manager import InvalidInput, NotAllowed, NotFound, NotRemembered, Refused, StaleVersion

logger = logging.getLogger("memory_manager.state")


class ListChanged(Exception):
    """The rows that a person agreed to act on are no longer just those."""


_REFUSALS: dict[type[Exception], str] = {
    ListChanged: "changed",
    StaleVersion: "stale",
    NotFound: "gone",
    NotAllowed: "not_allowed",
    NotRemembered: "paused",
    InvalidInput: "invalid",
}


def report(error: Exception) -> str:
    """Name a refusal by the store, or give a policy's reason. Anything else is "failed", and is logged."""
    if isinstance(error, Refused):
        return error.reason
    for refusal, word in _REFUSALS.items():
        if isinstance(error, refusal):
            return word
    # An arbitrary exception's message may quote a memory, so only its type and its frames are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("A call to the memory store failed with %s\n%s", type(error).__name__, frames)
    return "failed"
