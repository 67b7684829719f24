"""The chat, and the memory panel beside it. On a phone they take turns."""

from typing import Any

import reflex as rx
from reflex_base.utils.imports import ImportDict

from memory_manager.demo.chat.state import Chat, Turn
from memory_manager.demo.store import ASSISTANT, current
from memory_manager.state import memory_panel, memory_saved_chip, recalled_drawer

# mypy cannot see that `rx.event` leaves a handler callable.
_EVENTS: Any = Chat
_SUGGESTIONS = (
    "How many seats does Northfield Dental have?",
    "Who approves refunds?",
    "Remember that Kite & Co is billed in EUR",
)


class _Layout(rx.el.Div):
    def add_imports(self) -> ImportDict:
        return {"": rx.asset("chat.css", shared=True).importable_path}


def chat_page() -> rx.Component:
    return _Layout.create(
        rx.el.div(
            _pane_button("Chat", "chat"),
            _pane_button("Memory", "memory"),
            role="group",
            aria_label="Show",
            class_name="chat-panes",
        ),
        rx.el.main(_heading(), _conversation(), _composer(), class_name="chat"),
        rx.el.aside(
            memory_panel(memories=current, on_open_usage=Chat.open_answer),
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
        rx.el.p("No model is configured, so answers quote what was recalled.", class_name="demo-note"),
        class_name="chat-heading",
    )


def _conversation() -> rx.Component:
    return rx.el.div(
        rx.cond(Chat.turns.length() == 0, _welcome()),
        rx.el.div(rx.foreach(Chat.turns, _turn), role="log", aria_label="Conversation"),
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
                rx.el.button(text, on_click=_EVENTS.suggest(text), class_name="demo-button")
                for text in _SUGGESTIONS
            )
        ),
        class_name="chat-welcome",
    )


def _turn(turn: Turn) -> rx.Component:
    return rx.fragment(
        rx.cond(turn.question != "", rx.el.p(turn.question, dir="auto", class_name="chat-question")),
        rx.el.article(
            _avatar(),
            rx.el.div(
                rx.cond(turn.question == "", rx.el.p("From an earlier conversation", class_name="demo-note")),
                rx.el.p(turn.answer, dir="auto", class_name="chat-text"),
                rx.cond(turn.saved_id != "", memory_saved_chip(memories=current, memory_id=turn.saved_id)),
                recalled_drawer(
                    memories=current,
                    response_id=turn.response_id,
                    on_remove=Chat.exclude,
                    on_regenerate=Chat.regenerate,
                ),
            ),
            id=f"answer-{turn.response_id}",
            aria_label=f"{ASSISTANT}’s answer",
            tab_index=-1,
            class_name="chat-answer",
        ),
        key=turn.response_id,
    )


def _composer() -> rx.Component:
    return rx.el.form(
        rx.el.input(
            id="demo-message",
            name="message",
            aria_label=f"Message {ASSISTANT}",
            placeholder="Ask, or say “Remember that…”",
            auto_complete="off",
            max_length=2000,
            dir="auto",
        ),
        rx.el.button("Send", class_name="demo-button", data_primary=""),
        on_submit=Chat.submit,
        reset_on_submit=True,
        class_name="chat-composer",
    )
