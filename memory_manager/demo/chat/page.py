"""The chat, and the memory panel beside it. On a phone they take turns."""

from typing import Any

import reflex as rx
from reflex_base.utils.imports import ImportDict

from memory_manager.demo.chat.state import Chat
from memory_manager.demo.pages.answer import ANSWER_URL
from memory_manager.demo.store import ASSISTANT, current
from memory_manager.state import memory_chips, memory_panel, past_answer, recalled_drawer
from memory_manager.state.transcript import ChatTurn
from memory_manager_ui import assets

# mypy cannot see that `rx.event` leaves a handler callable.
_EVENTS: Any = Chat
_SUGGESTIONS = (
    "How many seats does Northfield Dental have?",
    "Who approves refunds?",
    "Remember that Kite & Co is billed in EUR",
)


class _Layout(rx.el.Div):
    def add_imports(self) -> ImportDict:
        return {"": assets.beside(__file__, "chat.css")}


class _SpokenReply(rx.Component):
    tag = "SpokenReply"

    replying: rx.Var[str]

    def add_imports(self) -> ImportDict:
        return {assets.beside(__file__, "spoken.js"): "SpokenReply"}


def chat_page() -> rx.Component:
    return _Layout.create(
        rx.el.div(
            _pane_button("Conversation", "chat"),
            _pane_button("Side panel", "memory"),
            role="group",
            aria_label="Show",
            class_name="chat-panes",
        ),
        rx.el.main(
            _heading(),
            _conversation(),
            _composer(),
            _SpokenReply.create(replying=Chat.replying),
            class_name="chat",
        ),
        rx.el.aside(
            memory_panel(
                memories=current,
                browser_history=True,
                usage_url=ANSWER_URL,
                on_open_usage=lambda reply: _EVENTS.open_answer(reply, Chat.transcript),
            ),
            aria_label="Settings",
            class_name="chat-side",
        ),
        class_name="chat-layout",
        data_pane=Chat.pane,
    )


def _pane_button(label: str, pane: str) -> rx.Component:
    return rx.el.button(
        label, aria_pressed=Chat.pane == pane, on_click=_EVENTS.show_pane(pane), class_name="demo-button"
    )


def _avatar() -> rx.Component:
    return rx.el.span(ASSISTANT[0], aria_hidden="true", class_name="chat-avatar")


def _heading() -> rx.Component:
    return rx.el.div(
        rx.el.h1(f"Chat with {ASSISTANT}"),
        rx.cond(
            Chat.turns,
            rx.el.button("New chat", on_click=_EVENTS.new_chat(Chat.transcript), class_name="demo-button"),
        ),
        rx.el.p(Chat.model_note, class_name="demo-note"),
        class_name="chat-heading",
        on_mount=Chat.name_the_model,
    )


def _conversation() -> rx.Component:
    return rx.el.div(
        rx.cond(Chat.turns.length() == 0, _welcome()),
        rx.el.div(rx.foreach(Chat.turns, _turn), role="log", aria_label="Conversation", aria_live="off"),
        class_name="chat-scroll",
    )


def _welcome() -> rx.Component:
    return rx.el.div(
        _avatar(),
        rx.el.h2("One of my memories is out of date"),
        rx.el.p(
            "Northfield Dental has grown to 40 seats. Ask me about it, see which memory the answer came "
            "from, correct that memory, and ask again.",
            class_name="demo-note",
        ),
        rx.el.div(
            *(
                rx.el.button(
                    text,
                    on_click=_EVENTS.submit({"message": text}, Chat.transcript),
                    class_name="demo-button",
                )
                for text in _SUGGESTIONS
            )
        ),
        class_name="chat-welcome",
    )


def _turn(turn: ChatTurn) -> rx.Component:
    writing = turn.response_id == Chat.replying
    return rx.fragment(
        rx.cond(turn.message != "", rx.el.p(turn.message, dir="auto", class_name="chat-question")),
        rx.el.article(
            _avatar(),
            rx.el.div(
                rx.cond(turn.message == "", _earlier(turn)),
                rx.cond(writing, _text(Chat.partial), _finished(turn)),
            ),
            id=f"answer-{turn.response_id}",
            aria_label=f"{ASSISTANT}’s answer",
            aria_busy=writing,
            tab_index=-1,
            class_name="chat-answer",
        ),
        key=turn.response_id,
    )


def _earlier(turn: ChatTurn) -> rx.Component:
    return rx.fragment(
        rx.el.p("From an earlier conversation", class_name="demo-note"),
        past_answer(memories=current, response_id=turn.response_id),
    )


def _text(reply: Any) -> rx.Component:
    return rx.el.p(reply, dir="auto", class_name="chat-text")


def _finished(turn: ChatTurn) -> rx.Component:
    again = _EVENTS.regenerate(turn.response_id, Chat.transcript)
    return rx.fragment(
        _text(turn.reply),
        rx.cond(
            (turn.message != "") & (turn.reply == ""),
            rx.el.div(
                rx.el.p("The reply did not come through.", class_name="demo-note"),
                rx.el.button("Try again", on_click=again, class_name="demo-button"),
                class_name="chat-failure",
            ),
        ),
        memory_chips(memories=current, response_id=turn.response_id),
        recalled_drawer(memories=current, response_id=turn.response_id, on_regenerate=again),
    )


def _composer() -> rx.Component:
    return rx.el.form(
        rx.el.input(
            id="demo-message",
            name="message",
            aria_label=f"Message {ASSISTANT}",
            placeholder="Ask, or “Remember that…”",
            auto_complete="off",
            max_length=2000,
            dir="auto",
        ),
        rx.el.button("Send", disabled=Chat.replying != "", class_name="demo-button", data_primary=""),
        on_submit=lambda form: _EVENTS.submit(form, Chat.transcript),
        reset_on_submit=True,
        class_name="chat-composer",
    )
