"""`shared_ledger`: shared facts, each with its owner, its audience and its reader count."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import badge, button, el, heading, icon, note, user_text
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.script import Model, Value, call, each, expression, part, use, when
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import Event, StringEvent, emit, label, props, wired
from memory_manager_ui.panel.filters import search_field
from memory_manager_ui.row.row import clamped_text, named_button, show_more
from memory_manager_ui.sharing.actions import ScopeEvent, SurfaceSharing, TransferEvent, fact_actions
from memory_manager_ui.sharing.picker import reach_badge


class SharingList(Fallible, Loadable):
    # The `AudienceChoice`s of this person.
    audiences: rx.Var[Sequence[Any]]
    # The open `SharingRequest`s.
    requests: rx.Var[Sequence[Any]]
    # An audience with more readers than this turns brass. 50 by default.
    wide_threshold: rx.Var[int]
    # The level of its heading. 2 by default.
    heading_level: rx.Var[int]

    on_withdraw: StringEvent


def titled_list(title: Value, count: rx.Component, *content: Any, has_heading: object = True) -> rx.Component:
    """The frame of a `SharingList`: its heading, a refusal, and its rows once they are ready."""
    given = props()
    level = expression("({} ?? 2)", given.heading_level)
    return el(
        ".mm-stack",
        when(has_heading, el(".mm-share-header", heading(title, level, ".mm-share-title"), count)),
        action_notice(),
        when_ready(*content),
    )


@part
def fact_summary(row: Value, text: Value, name: Value) -> rx.Component:
    ownership = use("sharing/ledger.js", "useOwnership", row)
    return rx.fragment(
        clamped_text(text=text, marked="", after="", name=name),
        el(
            ".mm-meta",
            reach_badge(ownership.reach),
            when(ownership.owner, el("span", ownership.owner)),
            when(ownership.removed, badge(ownership.removed, tone="outline")),
        ),
        when(ownership.owner_left, note("warning", ownership.owner_left, tone="attention")),
    )


def _row(entry: Model, *buttons: Any, state: str) -> rx.Component:
    return el(
        ".mm-row.mm-shared-row",
        fact_summary(row=entry.row, text=entry.text, name=entry.name),
        el(".mm-row-buttons", *buttons),
        data_mm_key=entry.key,
        data_state=state,
    )


def _entry(entry: Model, ledger: Model) -> rx.Component:
    undo = el(
        ".mm-undo",
        el(".mm-undo-text", label("share_retracted"), " ", user_text(entry.name, "span.mm-undo-fact")),
        named_button(
            "undo", entry.name, data_mm_focus="", data_mm_stop="", on_click=call(ledger.restore, entry)
        ),
        data_mm_key=entry.key,
        data_state="retracted",
    )
    actions = fact_actions(row=entry.row, shared_only=False, before_retract=ledger.note_retraction)
    return grid_row(when(entry.undoable, undo, otherwise=_row(entry, actions, state="ready")))


def _removed(ledger: Model) -> rx.Component:
    def restorable(entry: Model) -> rx.Component:
        press = call(ledger.restore, entry)
        restore = named_button("restore", entry.name, data_mm_next=entry.result_key, on_click=press)
        result = _row(entry, note("check", entry.result, tone="success"), state="restored")
        return grid_row(when(entry.result, result, otherwise=_row(entry, restore, state="removed")))

    title = label("share_removed", count=ledger.removed_count)
    return el(
        "details.mm-removed",
        el("summary", icon("chevron"), title),
        grid(each(ledger.removed, restorable), name=title),
    )


@part
def _ledger() -> rx.Component:
    ledger = use("sharing/ledger.js", "useLedger")
    rows = each(ledger.entries, lambda entry: _entry(entry, ledger))
    more = show_more(emit("load_more"), ledger.last_key)
    search = Model(ledger.search)
    field = search_field(
        name=label("share_search"), query=search.query, clears=search.clears, report=search.set_query
    )
    nothing = when(
        ledger.searching,
        placeholder(label("share_no_matches"), button(label("clear_filters"), on_click=search.clear)),
        otherwise=placeholder(label("share_empty"), el("p", label("share_empty_description"))),
    )
    return titled_list(
        label("share_title"),
        when(ledger.shared_count, el("span", label("share_count", count=ledger.shared_count))),
        when(ledger.searchable, field),
        when(
            ledger.entries,
            grid(rows, name=label("share_title")),
            otherwise=nothing,
        ),
        when(expression("({} && {})", props().has_more, wired("load_more")), more),
        when(ledger.removed, _removed(ledger)),
    )


class SharedLedger(SharingList):
    """Who owns each shared fact and who reads it, with the actions that this person may take."""

    part_name = "ledger"

    # The `MemoryRow`s to list.
    facts: rx.Var[Sequence[Any]]
    # Retracted or pruned `MemoryRow`s that this person can restore.
    removed: rx.Var[Sequence[Any]]
    # What came of Restore, for facts that are not among `facts`. These rows need no text.
    restored: rx.Var[Sequence[Any]]
    # How many facts there are, when `facts` is only the first of them.
    total: rx.Var[int]
    # How many of those are shared. By default, all but the private ones in `facts`.
    shared_count: rx.Var[int]
    has_more: rx.Var[bool]
    # With `total` and `on_query_change` the parent searches; otherwise the ledger does.
    query: rx.Var[str]

    on_transfer: TransferEvent
    on_change_scope: ScopeEvent
    # In place of `on_change_scope` when the person leaves the category out.
    on_change_scope_without_category: ScopeEvent
    on_retract: StringEvent
    on_claim: StringEvent
    on_request_retract: StringEvent
    on_restore: StringEvent
    on_query_change: StringEvent
    on_load_more: Event

    @classmethod
    def draw(cls) -> rx.Component:
        return SurfaceSharing.create(_ledger())


shared_ledger = SharedLedger.create
