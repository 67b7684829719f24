"""The data that the sharing components read, beside `MemoryRow`."""

from typing import TypedDict

from memory_manager_ui.row.types import MemoryRow, When


class Reader(TypedDict):
    user: str
    name: str


class AudienceChoice(TypedDict, total=False):
    """An audience that the person may choose. The one reader of "me" is the person themselves."""

    audience: str
    team: str | None
    readers: list[Reader]
    reader_count: int
    """Only needed when `readers` does not list everyone."""


class SharingRequest(TypedDict, total=False):
    """`kind` is "claim", "retract", "widen" (an agent's proposal) or "adopt" (a leaver's org fact)."""

    id: str
    kind: str
    memory: MemoryRow
    requester: str | None
    by_you: bool
    can_decide: bool
    at: When
    audience: str | None
    team: str | None


class NewsRow(TypedDict, total=False):
    """`kind` is "approved", "declined" or "lapsed", each with a `request` of "claim" or "retract"; or, for a
    fact that is or was the person's own, "retracted", "claimed" or "handed_over"."""

    id: str
    kind: str
    request: str | None
    text: str | None
    actor: str | None
    owner: str | None
    at: When
