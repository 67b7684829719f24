"""A list of the person's conversations, each with its channel, its status and Archive."""

from typing import Any

import reflex as rx

from memory_manager import Memories
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver


class ConversationsState(BoundState, mixin=True):
    rows: rx.Field[list[dict[str, str]]] = rx.field(default_factory=list)
    with_archived: rx.Field[bool] = rx.field(False)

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


def _in_their_time(moment: rx.Var[str]) -> rx.Var[str]:
    """To the second, since two chats with one name can start within a minute."""
    style = '{dateStyle: "medium", timeStyle: "medium"}'
    return rx.Var(f"new Date({moment}).toLocaleString(undefined, {style})").to(str)


def conversations(*, memories: Resolver) -> rx.Component:
    state: Any = state_for(ConversationsState, memories)

    def row(conversation: Any) -> rx.Component:
        archived = conversation["status"] == "archived"
        verb = rx.cond(archived, "Unarchive", "Archive")  # type: ignore[call-overload]
        started = _in_their_time(conversation["started_at"])
        return rx.el.li(
            rx.el.div(
                rx.el.p(conversation["name"], dir="auto"),
                rx.el.p(rx.el.time(started, date_time=conversation["started_at"]), class_name="demo-note"),
                rx.el.p(
                    f"#{conversation['channel']} · {conversation['agent']} · {conversation['status']}",
                    class_name="demo-note",
                ),
            ),
            rx.el.button(
                verb,
                aria_label=f"{verb}: {conversation['name']}, {started}",
                on_click=state.archive(conversation["id"], ~archived),
                class_name="demo-button",
            ),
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
        ),
    )
