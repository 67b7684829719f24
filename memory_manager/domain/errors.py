"""Every error the store raises. A message names the cause and never quotes a memory."""

from collections.abc import Iterable
from typing import Literal


class MemoryManagerError(Exception):
    """The base of every error in this package."""


class InvalidInput(MemoryManagerError, ValueError):
    """An argument cannot be used. Nothing was changed."""


class NotFound(MemoryManagerError, LookupError):
    """There is no such thing, or the caller may not see it. The two look the same on purpose."""


class NotAllowed(MemoryManagerError):
    """The caller can see the thing but may not do this to it."""


class NotRemembered(MemoryManagerError):
    """A fact was not stored, because memory is paused or the person had deleted it."""

    def __init__(self, reason: Literal["paused", "forgotten"]) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        if self.reason == "paused":
            return "Memory is paused, so nothing is learned."
        return "The person deleted this fact, and only they can bring it back."


class Refused(MemoryManagerError):
    """The host's policy refused a write. Nothing was changed.

    Attributes:
        reason: The policy's words, for the person to read.
        ids: Of stored memories or quotes, those that it refused. The call can be made again without them.
    """

    def __init__(self, reason: str, ids: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.ids = tuple(ids)


class StaleVersion(MemoryManagerError):
    """The memory changed after the caller read it."""


class StoreUnavailable(MemoryManagerError):
    """The database or the embedder cannot be used just now. The same store works again once it can."""


class IncompatibleStore(MemoryManagerError):
    """The database belongs to a newer release or to another program. It was left as it is."""
