"""`past_conversations`: search, read and delete what was kept of earlier chats."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.conversations.turn import exchange
from memory_manager_ui.kit.elements import button, el, heading, icon, icon_button, note, user_text
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.overlays import confirmation, menu, menu_item
from memory_manager_ui.kit.script import Model, Value, call, each, equals, expression, part, use, when
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import Event, FlagEvent, StringEvent, emit, label, wired
from memory_manager_ui.panel.filters import search_field
from memory_manager_ui.row.editable import Undoable
from memory_manager_ui.row.row import named_button, show_more
from memory_manager_ui.row.undo import toasts

_BACK = "all-conversations"


def _delete(action: str, subject: Model, press: Value) -> rx.Component:
    name = label("about", action=label(action), text=subject.name)
    return icon_button("delete", name, hint=label(action), on_click=press)


@part
def _turn(turn: Value, removal: Value) -> rx.Component:
    row, remove = Model(turn), Model(removal)
    delete = _delete("delete_turn", row, call(remove.delete_turn, row))
    restore = named_button("restore", row.name, on_click=call(remove.restore, "restore", row))
    erase = named_button("erase", row.name, variant="danger", on_click=call(remove.ask, "erase_turn", row))
    return el(
        ".mm-row.mm-turn",
        el(
            ".mm-row-head",
            el("p.mm-statement.mm-hint", row.moment),
            el(".mm-row-actions", when(row.can_delete, delete)),
        ),
        exchange(row.sides),
        when(row.remark, note("info", row.remark, tone="neutral")),
        el(".mm-row-buttons", when(row.can_restore, restore), when(row.can_erase, erase)),
        data_mm_key=row.key,
    )


def _conversation_actions(group: Model, remove: Model) -> rx.Component:
    restore = menu_item(
        label("restore_conversation"), on_click=call(remove.restore, "restoreConversation", group)
    )
    erase = menu_item(
        label("erase_conversation"), danger=True, on_click=call(remove.ask, "erase_conversation", group)
    )
    options = menu(
        when(group.can_restore, restore),
        when(group.can_erase, erase),
        name=label("about", action=label("row_menu"), text=group.name),
    )
    delete = _delete("delete_conversation", group, call(remove.ask, "delete_conversation", group))
    has_options = expression("({} || {})", group.can_restore, group.can_erase)
    return when(group.can_delete, delete, otherwise=when(has_options, options))


def _conversation(group: Model, past: Model) -> rx.Component:
    opener = button(
        user_text(group.name),
        variant="link",
        aria_label=label("about", action=label("conversation_read"), text=group.name),
        data_mm_focus="",
        data_mm_stop="",
        data_mm_next=_BACK,
        on_click=call(past.open, group.id),
    )
    title = when(expression("({} && !{})", group.id, past.open_key), opener, otherwise=user_text(group.name))
    turns = each(group.turns, lambda turn: grid_row(_turn(turn=turn, removal=past.removal)))
    head = el(
        ".mm-conversation-head",
        heading(title, past.level, ".mm-conversation-name", data_mm_name=""),
        _conversation_actions(group, Model(past.removal)),
        data_mm_key=group.key,
    )
    return grid(grid_row(head, header=True), turns, name=group.title)


def _tabs(past: Model) -> rx.Component:
    chips = (
        el(
            "button.mm-chip",
            label(name),
            type="button",
            aria_pressed=equals(past.deleted, deleted),
            on_click=emit("deleted_change", deleted),
        )
        for name, deleted in (("turns_kept", False), ("turns_deleted", True))
    )
    return el(".mm-chips", *chips, role="group", aria_label=label("turns_shown"))


def _switch(past: Model) -> rx.Component:
    switch = el(
        "button.mm-switch",
        el("span", label("keeping")),
        el("span.mm-switch-track"),
        type="button",
        role="switch",
        aria_checked=past.keeping,
        aria_describedby=past.hint_id,
        on_click=call(past.toggle_keeping),
    )
    return el(".mm-card.mm-keeping", switch, el("p.mm-hint", past.hint, id=past.hint_id))


def _results(past: Model) -> rx.Component:
    shown = el("span.mm-count", label("showing", shown=past.shown_count, count=past.total))
    pager = when(past.has_more, el(".mm-pager", shown, show_more(past.load_more, expression("undefined"))))
    conversations = each(past.groups, lambda group: _conversation(group, past))
    nothing = when(
        past.is_searching,
        placeholder(label("turns_no_matches"), button(label("clear_search"), on_click=past.clear_search)),
        otherwise=placeholder(
            when(past.deleted, label("turns_none_deleted"), otherwise=label("turns_empty"))
        ),
    )
    return rx.fragment(
        when(past.open_key, pager),
        when(past.groups, el(".mm-stack", conversations, data_mm_lists=""), otherwise=nothing),
        when(expression("!{}", past.open_key), pager),
    )


def _question(past: Model) -> rx.Component:
    asked, remove = Model(past.asked), Model(past.removal)

    def wording(suffix: str) -> Value:
        return label(expression("({} + {})", asked.kind, suffix))

    return confirmation(
        label(expression('{}.split("_")[0]', asked.kind)),
        title=wording("_title"),
        description=wording("_description"),
        quote=asked.name,
        on_confirm=remove.confirm,
        on_close=remove.dismiss,
    )


@part
def _past_conversations() -> rx.Component:
    past = use("conversations/past.js", "usePastConversations")
    search = search_field(
        name=label("turns_search"), query=past.query, clears=past.clears, report=past.set_query
    )
    back = button(
        icon("back"),
        label("conversations_all"),
        variant="link",
        aria_description=past.open_title,
        data_mm_home=_BACK,
        data_mm_next=past.open_key,
        on_click=call(past.open, ""),
    )
    return el(
        ".mm-stack.mm-past",
        action_notice(),
        when_ready(
            when(past.open_key, back, otherwise=when(wired("keeping_change"), _switch(past))),
            when(past.can_search, search),
            when(past.has_tabs, _tabs(past)),
            _results(past),
            toasts(past),
        ),
        when(past.asked, _question(past)),
    )


class PastConversations(Undoable, Fallible, Loadable):
    """What was kept of earlier chats, to search, read and delete, with the switch that turns keeping off."""

    part_name = "past-conversations"
    draw = staticmethod(_past_conversations)

    # `TurnRow`s, newest first.
    turns: rx.Var[Sequence[Any]]
    query: rx.Var[str]
    # The conversation that is being read, or "" for all.
    conversation: rx.Var[str | None]
    # How many turns match. With it the parent filters and pages; without it the component filters.
    total: rx.Var[int]
    has_more: rx.Var[bool]
    loading_more: rx.Var[bool]
    # Whether `turns` are the deleted ones, which offer Restore and Erase; and whether there are any such.
    deleted: rx.Var[bool]
    has_deleted: rx.Var[bool]
    # The switch. On by default.
    keeping: rx.Var[bool]
    # The heading level of a conversation's name. 3 by default.
    heading_level: rx.Var[int]

    on_query_change: StringEvent
    on_conversation_change: StringEvent
    on_load_more: Event
    on_delete: StringEvent
    on_delete_conversation: StringEvent
    on_deleted_change: FlagEvent
    on_restore: StringEvent
    on_restore_conversation: StringEvent
    on_erase: StringEvent
    on_erase_conversation: StringEvent
    on_keeping_change: FlagEvent


past_conversations = PastConversations.create
