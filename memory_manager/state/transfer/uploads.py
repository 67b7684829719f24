"""Files on their way in. They are held in this process's memory, and only until their last part arrives.

A tab's socket stays with one worker, so all the parts of a file reach the same process.
"""

import asyncio
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, Field

from memory_manager.transfer.dates import DateOrder

MAX_UPLOAD = 100 * 2**20
_MAX_HELD = 4 * MAX_UPLOAD
_ABANDONED_AFTER_SECONDS = 120

Short = Annotated[str, Field(max_length=1_000)]


class GivenAnswers(BaseModel):
    person: Short | None = None
    date_order: DateOrder | None = None
    encoding: Short | None = None
    column: Short | None = None
    restore_deleted: bool = False


class Part(BaseModel):
    """One event from the browser."""

    id: Short
    purpose: Literal["preview", "import"]
    name: Short
    answers: GivenAnswers
    size: Annotated[int, Field(ge=0)]
    offset: Annotated[int, Field(ge=0)]
    data: Base64Bytes


class Interrupted(Exception):
    """The parts before this one are not here, or there is no room for it."""


@dataclass
class _Upload:
    id: str
    expiry: asyncio.TimerHandle | None = None
    data: bytearray = field(default_factory=bytearray)


_arriving: dict[object, _Upload] = {}


def add(sender: object, part: Part) -> bytes | None:
    """The whole file if this part completes it. A sender has one upload at a time."""
    upload = drop(sender)
    if part.offset == 0:
        upload = _Upload(part.id)
    if upload is None or (upload.id, len(upload.data)) != (part.id, part.offset):
        raise Interrupted
    upload.data += part.data
    held = len(upload.data) + sum(len(other.data) for other in _arriving.values())
    if len(upload.data) > part.size or held > _MAX_HELD:
        raise Interrupted
    if len(upload.data) == part.size:
        return bytes(upload.data)
    upload.expiry = asyncio.get_running_loop().call_later(_ABANDONED_AFTER_SECONDS, drop, sender)
    _arriving[sender] = upload
    return None


def drop(sender: object) -> _Upload | None:
    upload = _arriving.pop(sender, None)
    if upload and upload.expiry:
        upload.expiry.cancel()
    return upload
