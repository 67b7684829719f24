"""A host's chat with sign-in, and the operator's card."""

import reflex as rx

from memory_manager.demo.chat.assistant import assistant
from memory_manager.state.chat import ChatSession, stream_reply
from memory_manager.state.living import living_memory
from tests.browser.site.identity import current


class VisitorChat(ChatSession, rx.State):
    @rx.event(background=True)
    async def send(self, form: dict, transcript: str):
        archivist, write, _ = assistant()
        await stream_reply(
            self, transcript, form["message"], archivist=archivist, memories=current, write=write
        )


def _chat() -> rx.Component:
    return rx.el.main(
        rx.foreach(VisitorChat.turns, lambda turn: rx.el.article(turn.message, " → ", turn.reply)),
        rx.el.form(
            rx.el.input(name="message", aria_label="Message"),
            on_submit=lambda form: VisitorChat.send(form, VisitorChat.transcript),
        ),
    )


PAGES = {
    "/test/visitor-chat": _chat,
    "/test/living": lambda: rx.el.main(living_memory(memories=current, agent="Milky")),
}
