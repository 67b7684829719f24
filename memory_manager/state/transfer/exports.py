"""The state behind `memory_export`. The file goes over the tab's own socket, so it has no address."""

from collections.abc import AsyncIterator, Iterable
from datetime import UTC, datetime
from typing import Any, cast

import reflex as rx

from memory_manager import Memories
from memory_manager.state.kit.failures import report
from memory_manager.state.transfer.jobs import JobState, in_background, locked, still_wanted
from memory_manager.transfer.exports import Format, export_memories, file_encoding

_FILES = {
    "json": ("json", "application/json"),
    "csv": ("csv", "text/csv"),
    "markdown": ("md", "text/markdown"),
}


class ExportState(JobState, mixin=True):
    count: rx.Field[int] = rx.field(0)
    has_conversations: rx.Field[bool] = rx.field(False)
    step: rx.Field[str] = rx.field("choose")

    def _read(self, memories: Memories) -> dict[str, object]:
        return {"count": memories.count(owned=True), "has_conversations": memories.has_past_turns}

    @rx.event(background=True)
    async def download(self, format: str) -> AsyncIterator[Any]:
        if not isinstance(format, str) or format not in _FILES:
            return
        async with locked(self) as state:
            if (memories := await state._asker()) is None:
                return
            job, state.step = state._begin_job(), "preparing"
        try:
            download = await in_background(lambda: download_of(memories, format))
        except Exception as error:
            report(error)
            download = None
        async with locked(self) as state:
            if not await still_wanted(state, job, memories):
                return
            state.step = "failed" if download is None else "done"
        yield download


def download_of(memories: Memories, name: str, ids: Iterable[str] | None = None) -> Any:
    format, (suffix, mime_type) = cast(Format, name), _FILES[name]
    data = export_memories(memories, format=format, ids=ids).encode(file_encoding(format))
    return rx.download(
        data=data, filename=f"memories-{datetime.now(UTC):%Y-%m-%d}.{suffix}", mime_type=mime_type
    )
