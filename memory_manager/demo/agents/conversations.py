"""A list of the person's conversations, each with its channel, its status, Archive and Add note."""

from typing import Any

import reflex as rx

from memory_manager import InvalidInput, Memories, NotRemembered
from memory_manager.domain.validation import MAX_NAME, MAX_TEXT
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver

# The second half of a double click, or a held Enter, would act on the row that slides into place.
_ONE_PRESS: dict[str, Any] = {
    "onClickCapture": rx.Var("(e) => { if (e.detail > 1) { e.preventDefault(); e.stopPropagation(); } }"),
    "onKeyDownCapture": rx.Var('(e) => { if (e.repeat && e.key === "Enter") e.preventDefault(); }'),
}


class ConversationsState(BoundState, mixin=True):
    rows: rx.Field[list[dict[str, str]]] = rx.field(default_factory=list)
    with_archived: rx.Field[bool] = rx.field(False)
    # The conversation whose note form is open, and the one that has just got a note.
    noting: rx.Field[str] = rx.field("")
    noted: rx.Field[str] = rx.field("")
    note_problem: rx.Field[str] = rx.field("")

    def _read(self, memories: Memories) -> dict[str, object]:
        found = memories.conversations(include_archived=self.with_archived, limit=30)
        shown = {"id", "name", "channel", "status", "agent", "started_at"}
        return {"rows": [conversation.model_dump(mode="json", include=shown) for conversation in found]}

    @action
    def show_archived(self, memories: Memories, shown: bool) -> None:
        self.with_archived = shown

    @action
    def archive(self, memories: Memories, conversation: str, archived: bool) -> Any:
        memories.update_conversation(conversation, archived=archived)
        return None if self.with_archived else rx.set_focus("show-archived")

    @action
    def toggle_note(self, memories: Memories, conversation: str) -> None:
        self.noting = "" if self.noting == conversation else conversation
        self.noted = self.note_problem = ""

    @action
    def add_note(self, memories: Memories, form: dict[str, Any]) -> Any:
        if not self.noting:
            # A second submit, sent before the form had closed.
            return None
        there = memories.store.as_user(memories.user, memories.workspace, conversation=self.noting)
        title = str(form.get("title", "")).strip()
        if title in there.notes():
            self.note_problem = (
                "This conversation has a note with that title. Choose another, or edit that one."
            )
            return None
        try:
            there.set_note(title, form.get("text", ""))
        except InvalidInput:
            self.note_problem = "A note needs a title and some text."
        except NotRemembered:
            self.note_problem = "Memory is paused. Resume it to save this."
        else:
            self.noted, self.noting, self.note_problem = self.noting, "", ""
            return rx.set_focus(f"note-{self.noted}")
        return None


def _note_form(state: Any) -> rx.Component:
    return rx.el.form(
        rx.el.label("Title", rx.el.input(name="title", required=True, max_length=MAX_NAME, auto_focus=True)),
        rx.el.label("Working note", rx.el.input(name="text", required=True, max_length=MAX_TEXT)),
        rx.cond(state.note_problem, rx.el.p(state.note_problem, role="alert")),
        rx.el.button("Save note", type="submit", class_name="demo-button", data_primary=""),
        on_submit=state.add_note,
    )


def _in_their_time(moment: rx.Var[str]) -> rx.Var[str]:
    """To the second, since two chats with one name can start within a minute."""
    style = '{dateStyle: "medium", timeStyle: "medium"}'
    return rx.Var(f"new Date({moment}).toLocaleString(undefined, {style})").to(str)


def conversations(*, memories: Resolver) -> rx.Component:
    state: Any = state_for(ConversationsState, memories)

    def row(conversation: Any) -> rx.Component:
        archived = conversation["status"] == "archived"
        verb = rx.cond(archived, "Unarchive", "Archive")  # type: ignore[call-overload]
        noted = rx.cond(state.noted == conversation["id"], "Note added.", "")  # type: ignore[call-overload]
        started = _in_their_time(conversation["started_at"])
        add_note = rx.el.button(
            "Add note",
            id=f"note-{conversation['id']}",
            aria_label=f"Add note: {conversation['name']}, {started}",
            aria_expanded=state.noting == conversation["id"],
            on_click=state.toggle_note(conversation["id"]),
            class_name="demo-button",
        )
        return rx.el.li(
            rx.el.div(
                rx.el.p(conversation["name"], dir="auto"),
                rx.el.p(rx.el.time(started, date_time=conversation["started_at"]), class_name="demo-note"),
                rx.el.p(
                    f"#{conversation['channel']} · {conversation['agent']} · {conversation['status']}",
                    class_name="demo-note",
                ),
                rx.el.p(noted, role="status"),
            ),
            rx.cond(~archived, add_note),
            rx.el.button(
                verb,
                aria_label=f"{verb}: {conversation['name']}, {started}",
                on_click=state.archive(conversation["id"], ~archived),
                class_name="demo-button",
            ),
            rx.cond(state.noting == conversation["id"], _note_form(state)),
            key=conversation["id"],
        )

    toggle = rx.el.button(
        "Show archived",
        id="show-archived",
        aria_pressed=state.with_archived,
        on_click=state.show_archived(~state.with_archived),
        class_name="demo-button",
    )
    nothing = rx.cond(state.status == "ready", rx.el.p("None to show.", class_name="demo-note"))
    return bind(
        state,
        rx.el.section(
            rx.el.div(rx.el.h2("Conversations"), toggle),
            rx.cond(state.action_error, rx.el.p("That did not work. Try again.", role="alert")),
            rx.cond(state.rows, rx.el.ul(rx.foreach(state.rows, row)), nothing),
            aria_label="Conversations",
            class_name="agents-conversations",
            custom_attrs=_ONE_PRESS,
        ),
    )
