"""The conversation. It lives in the tab's sessionStorage, so it outlasts a reload and a restart."""

import asyncio
import json
import uuid
from typing import Any, Literal

import reflex as rx
from pydantic import BaseModel, TypeAdapter, ValidationError

from memory_manager.demo.chat.replies import reply_to
from memory_manager.demo.samples import SAMPLE_ANSWER, SAMPLE_RESPONSE_ID
from memory_manager.demo.store import ASSISTANT, settings, store

_KEPT_TURNS = 30


class Turn(BaseModel):
    """A question and its answer. An answer opened from an earlier conversation has no question."""

    response_id: str
    question: str = ""
    answer: str = ""
    saved_id: str = ""
    excluded: list[str] = []


_TURNS = TypeAdapter(list[Turn])


class Chat(rx.State):
    transcript: str = rx.SessionStorage("[]", name="demo_transcript")
    pane: rx.Field[str] = rx.field("chat")

    @rx.var
    def turns(self) -> list[Turn]:
        try:
            return _TURNS.validate_json(self.transcript)
        except ValidationError:
            return []

    @rx.event
    def show_pane(self, pane: Literal["chat", "memory"]) -> None:
        self.pane = pane

    @rx.event
    async def submit(self, form: dict[str, Any]) -> Any:
        return await self._ask(str(form.get("message", "")), [])

    @rx.event
    async def suggest(self, question: str) -> Any:
        return [await self._ask(question, []), rx.set_focus("demo-message")]

    @rx.event
    def exclude(self, response_id: str, memory_id: str) -> None:
        turns = list(self.turns)
        for turn in turns:
            if turn.response_id == response_id:
                turn.excluded.append(memory_id)
        self._keep(turns)

    @rx.event
    async def regenerate(self, response_id: str) -> Any:
        turn = next((turn for turn in self.turns if turn.response_id == response_id), None)
        return await self._ask(turn.question, list(turn.excluded)) if turn else None

    @rx.event
    def open_answer(self, response_id: str) -> Any:
        if all(turn.response_id != response_id for turn in self.turns):
            answer = SAMPLE_ANSWER if response_id == SAMPLE_RESPONSE_ID else ""
            self._keep([Turn(response_id=response_id, answer=answer), *self.turns[1 - _KEPT_TURNS :]])
        self.pane = "chat"
        return _once_rendered(response_id, "focus()")

    async def _ask(self, question: str, excluded: list[str]) -> Any:
        if not (question := question.strip()):
            return None
        memories = store().as_user(settings.user, workspace=settings.workspace, agent=ASSISTANT)
        response_id = uuid.uuid4().hex
        reply = await asyncio.to_thread(
            reply_to, question, memories, response_id=response_id, exclude=excluded
        )
        turn = Turn(
            response_id=response_id,
            question=question,
            answer=reply.text,
            saved_id=reply.saved_id,
            excluded=excluded,
        )
        self._keep([*self.turns, turn])
        return _once_rendered(response_id, "scrollIntoView({block: 'start'})")

    def _keep(self, turns: list[Turn]) -> None:
        self.transcript = json.dumps([turn.model_dump() for turn in turns[-_KEPT_TURNS:]])


def _once_rendered(response_id: str, call: str) -> Any:
    """`rx.scroll_to` does nothing when its target arrives in the same update, so wait for it."""
    return rx.call_script(
        f"""(function seek(frames) {{
            const answer = document.getElementById({json.dumps(f"answer-{response_id}")});
            if (answer?.offsetParent) answer.{call};
            else if (frames) requestAnimationFrame(() => seek(frames - 1));
        }})(120)"""
    )
