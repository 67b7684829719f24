"""The state behind `memory_import`. Between steps the server holds nothing of the file."""

import asyncio
import io
from collections.abc import Callable
from typing import Any

import reflex as rx
from pydantic import ValidationError

from memory_manager import Memories
from memory_manager.service.facts.intake import Progress
from memory_manager.state.maintenance import maintain_soon
from memory_manager.state.transfer import props, uploads
from memory_manager.state.transfer.jobs import JobState, in_background, locked, still_wanted
from memory_manager.state.transfer.props import Shown
from memory_manager.transfer import import_memories, preview_import, recent_imports

_PROGRESS_SECONDS = 0.5
_IMPORTS_SHOWN = 5
_BLANK: Shown = {"step": "choose", "problem": {}, "question": {}, "report": {}, "progress": {}, "removed": 0}


class ImportState(JobState, mixin=True):
    # All are set through `_send`, which keeps them out of saved state.
    step: rx.Field[str] = rx.field("choose")
    receipt: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    problem: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    question: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    report: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    progress: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    removed: rx.Field[int] = rx.field(0)
    imports: rx.Field[list[dict[str, Any]]] = rx.field(default_factory=list)
    paused: rx.Field[bool] = rx.field(False)

    def _read(self, memories: Memories) -> dict[str, object]:
        imports = recent_imports(memories, limit=_IMPORTS_SHOWN)
        return {"imports": [props.past(one) for one in imports], "paused": memories.paused}

    def _start_over(self) -> None:
        uploads.drop(self._sender())
        JobState._start_over(self)

    def _sender(self) -> tuple[str, str]:
        return self.router.session.client_token, self.get_full_name()

    def _take(self, part: uploads.Part) -> bytes | None:
        """The whole file, once it is here. A refusal is receipted in full, so that the browser stops."""
        self._job = ""
        try:
            if part.size > uploads.MAX_UPLOAD:
                raise uploads.Interrupted
            whole = uploads.add(self._sender(), part)
        except uploads.Interrupted:
            problem = {"reason": "too_large" if part.size > uploads.MAX_UPLOAD else "failed"}
            self._send(_BLANK | {"problem": problem, "receipt": {"id": part.id, "received": part.size}})
            return None
        self._send({"receipt": {"id": part.id, "received": part.offset + len(part.data)}})
        return whole

    @rx.event(background=True)
    async def receive(self, sent: dict[str, Any]) -> None:
        try:
            part = uploads.Part.model_validate(sent)
        except ValidationError:
            return
        async with locked(self) as state:
            if (memories := await state._asker()) is None or (whole := state._take(part)) is None:
                return
            job = state._begin_job()
            state._send(_BLANK | {"step": "reading" if part.purpose == "preview" else "saving"})
        await _run(self, job, memories, lambda progress: _read_file(memories, part, whole, progress))
        if part.purpose == "import":
            # A large import's conflicts are found there.
            maintain_soon(memories.store)

    @rx.event(background=True)
    async def undo(self, batch_id: str) -> None:
        async with locked(self) as state:
            if (memories := await state._asker()) is None:
                return
            job = state._begin_job()
            state._send(_BLANK | {"step": "undoing"})
        await _run(
            self, job, memories, lambda _: {"step": "undone", "removed": memories.undo_import(batch_id)}
        )

    @rx.event
    def start_again(self) -> None:
        uploads.drop(self._sender())
        self._job = ""
        self._send(_BLANK)


def _read_file(memories: Memories, part: uploads.Part, whole: bytes, progress: Progress) -> Shown:
    file = io.BytesIO(whole)
    file.name = part.name
    answers = part.answers.model_dump()
    if part.purpose == "preview":
        return {"step": "preview", "report": props.report(preview_import(memories, file, **answers))}
    report = import_memories(memories, file, progress=progress, **answers)
    return {"step": "done", "report": props.report(report) | {"rows": []}}


async def _run(proxy: ImportState, job: str, memories: Memories, work: Callable[[Progress], Shown]) -> None:
    progress: dict[str, int] = {}

    def attempt() -> Shown:
        try:
            return work(lambda done, total: progress.update(done=done, total=total))
        except Exception as error:
            return props.refusal(error)

    running = in_background(attempt)
    while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
        async with locked(proxy) as state:
            if state._job == job:
                state._send({"progress": dict(progress)})
    async with locked(proxy) as state:
        if await still_wanted(state, job, memories):
            state._send(_BLANK | running.result())
