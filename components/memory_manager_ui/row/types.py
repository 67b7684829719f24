"""The data that a row reads. Dataclasses and Pydantic models with these fields serve as well."""

from datetime import datetime
from typing import Final, NotRequired, TypedDict

When = datetime | str

NEW_MEMORY: Final = "__new__"
"""The id of the form that adds a memory, in `editing_id`, `saving_id` and `save_error`."""


class Source(TypedDict, total=False):
    label: str
    at: When | None
    url: str | None
    page: int | str | None


class Usage(TypedDict, total=False):
    label: str | None
    at: When
    response_id: str | None
    used_old_value: bool


class MemoryRow(TypedDict, total=False):
    """One memory. Only `id` and `text` are needed."""

    id: str
    text: str
    category: str
    source: Source | None
    last_used: Usage | None
    expires_at: When | None
    used_old_value: bool
    edited_at: When | None
    edited_by: str | None
    uses: int
    score: float | None
    match: str | None
    superseded_at: When | None
    kind: str
    scope: str
    channel: str | None
    agent: str | None
    learned_by: str | None
    audience: str
    team: str | None
    reader_count: int | None
    wide: bool
    owner: str | None
    owned: bool
    leaves_at: When | None
    owner_left: bool
    fading: bool
    disputed: bool
    actions: list[str] | None
    deleted_at: When | None
    deleted_reason: str | None
    changed: str | None
    current_text: str | None
    removed: bool
    preloaded: bool
    pinned: bool
    speaker: str | None
    saved_as_memory: bool


class DeletedRow(TypedDict):
    id: str
    text: str
    deleted_reason: NotRequired[str | None]


class SaveError(TypedDict, total=False):
    id: str
    kind: str
    message: str | None
