"""The conversation. It lives in the tab's sessionStorage, so it outlasts a reload and a restart."""

import asyncio
import json
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, Literal

import reflex as rx

from memory_manager.demo.chat.assistant import assistant
from memory_manager.demo.store import current
from memory_manager.state.chat import ChatSession, end_chat, stream_reply
from memory_manager.state.transcript import ChatTurn, Transcript

_TO_THE_LATEST = "document.querySelector('.chat-scroll')?.scrollTo({top: 0})"


class Chat(ChatSession, rx.State):
    pane: rx.Field[str] = rx.field("chat")
    model_note: rx.Field[str] = rx.field("")

    @rx.event
    async def name_the_model(self) -> None:
        """One build serves every setting, so the page cannot know it."""
        self.model_note = (await asyncio.to_thread(assistant)).note

    @rx.event
    def show_pane(self, pane: Literal["chat", "memory"]) -> None:
        self.pane = pane

    @rx.event(background=True)
    async def submit(self, form: dict[str, Any], transcript: str) -> AsyncIterator[Any]:
        yield [rx.call_script(_TO_THE_LATEST), rx.set_focus("demo-message")]
        await _reply(self, transcript, message=str(form.get("message", "")))

    @rx.event(background=True)
    async def regenerate(self, response_id: str, transcript: str) -> AsyncIterator[Any]:
        yield rx.call_script(_TO_THE_LATEST)
        await _reply(self, transcript, regenerate=response_id)

    @rx.event(background=True)
    async def new_chat(self, transcript: str) -> AsyncIterator[Any]:
        yield rx.set_focus("demo-message")
        await end_chat(self, transcript, archivist=assistant().archivist, memories=current)

    @rx.event
    def open_answer(self, response_id: str, transcript: str) -> Any:
        """An answer from another conversation enters by its id alone, and its words stay in the store."""
        session = Transcript.read(transcript).of(current(self))
        if all(turn.response_id != response_id for turn in session.turns):
            session.turns.insert(0, ChatTurn(response_id=response_id))
            self.transcript = session.written()
        self.pane = "chat"
        return _focus_once_rendered(response_id)


async def _reply(chat: Chat, transcript: str, *, message: str = "", regenerate: str | None = None) -> None:
    archivist, write, _ = assistant()
    await stream_reply(
        chat,
        transcript,
        message,
        archivist=archivist,
        memories=current,
        write=write,
        regenerate=regenerate,
        # The demo runs on the machine of the person who uses it.
        timezone=datetime.now().astimezone().tzinfo,
    )


def _focus_once_rendered(response_id: str) -> Any:
    """`rx.set_focus` does nothing when its target arrives in the same update, so wait for it."""
    return rx.call_script(
        f"""(function seek(frames) {{
            const answer = document.getElementById({json.dumps(f"answer-{response_id}")});
            if (answer?.offsetParent) answer.focus();
            else if (frames) requestAnimationFrame(() => seek(frames - 1));
        }})(120)"""
    )
