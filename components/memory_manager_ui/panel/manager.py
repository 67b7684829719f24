"""`memory_manager`: the searchable list of what an assistant remembers."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import reflex as rx

from memory_manager_ui.kit.surface import (
    DictEvent,
    DictFlagEvent,
    DictStringEvent,
    Event,
    FlagEvent,
    StringDictEvent,
    StringEvent,
    ThreeStringEvent,
    TwoStringEvent,
)
from memory_manager_ui.panel.panel import manager_panel
from memory_manager_ui.row.editable import EditableList
from memory_manager_ui.selection.selection import Restoring


@dataclass(frozen=True)
class PanelView:
    """A further view of `memory_manager`. `title` is a key of `Labels`, or the words themselves.

    A "Used…" link opens the view named "answer", on its response id, unless the host handles it.
    """

    name: str
    _: KW_ONLY
    title: str
    content: rx.Component
    in_menu: bool | rx.Var[bool] = True


class MemoryManager(EditableList, Restoring):
    """Props in, events out. A control appears only if its event is wired."""

    part_name = "manager"
    component_slots = ("menu", "notice")
    draw = staticmethod(manager_panel)

    # The `MemoryRow`s to show.
    memories: rx.Var[Sequence[Any]]
    # The chips, in order. By default the keys of `counts`, else the categories in `memories`.
    categories: rx.Var[Sequence[str]]
    # The chosen chip. None is All.
    category: rx.Var[str | None]
    query: rx.Var[str]
    # The choices of the scope filter, and the chosen one.
    scopes: rx.Var[Sequence[str]]
    scope: rx.Var[str | None]
    # The choices of the agent filter, and the chosen one.
    agents: rx.Var[Sequence[str]]
    agent: rx.Var[str | None]
    # The choices of the source filter, and the chosen one. With `sources`, a row's source chooses it too.
    sources: rx.Var[Sequence[str]]
    source: rx.Var[str | None]
    # Whether only what was never used is shown.
    unused: rx.Var[bool]
    # "newest", "last_used" or "most_used". "" is by category.
    sort: rx.Var[str | None]
    # With `counts`, while selecting: the `count` of matches that can be selected, and their other `readers`.
    matching: rx.Var[Any]
    # The memory that was just added, which is kept in sight.
    added_id: rx.Var[str | None]
    # Matches per category. With it the parent filters and pages; without it the panel does.
    counts: rx.Var[Any]
    # With `counts`: the matches in the chosen category.
    total: rx.Var[int]
    # With `counts`: whether there is another page (of `deleted`, in that view), and whether it is on its way.
    has_more: rx.Var[bool]
    loading_more: rx.Var[bool]
    # Rows per page. 50 by default.
    page_size: rx.Var[int]
    # Whether All has category headings. By default, once there is more than a page.
    grouped: rx.Var[bool | None]
    # Uncounted matches by meaning.
    related: rx.Var[Sequence[Any]]
    # `Conflict` pairs, shown first.
    conflicts: rx.Var[Sequence[Any]]
    # Say that nothing is being learned or recalled.
    paused: rx.Var[bool]
    # Say that search by meaning is unavailable.
    keyword_only: rx.Var[bool]
    # How many memories Clear all would delete. By default, as many as `memories` holds.
    clear_count: rx.Var[int]
    # How many other people would lose a shared fact by it.
    clear_readers: rx.Var[int]
    # Whether Clear all would delete past conversations too, which it then says.
    clears_conversations: rx.Var[bool]
    # Also show the User badge and use counts.
    show_scope: rx.Var[bool]
    # The title's heading level. 2 by default.
    heading_level: rx.Var[int]
    # "list", "history", "usages", "deleted" or the name of a `PanelView`; its memory; and its status.
    view: rx.Var[str]
    view_id: rx.Var[str | None]
    view_status: rx.Var[str]
    # The contents of the views. Giving one adds its menu entry.
    history: rx.Var[Sequence[Any]]
    usages: rx.Var[Sequence[Any]]
    deleted: rx.Var[Sequence[Any]]
    # The search of `deleted`, and how many match it. With `deleted_total` the parent searches.
    deleted_query: rx.Var[str]
    deleted_total: rx.Var[int]
    # Give an open view an entry in the browser's history, so that Back returns to the list.
    browser_history: rx.Var[bool]
    # Which of "restore" and "erase" the history view offers; both by default.
    history_actions: rx.Var[Any]
    extra_views: rx.Var[Any]

    on_query_change: StringEvent
    # These five send None for "all". Declared as strings, they accept a handler annotated either way.
    on_category_change: StringEvent
    on_scope_change: StringEvent
    on_agent_change: StringEvent
    on_source_change: StringEvent
    on_sort_change: StringEvent
    on_unused_change: FlagEvent
    on_deleted_query_change: StringEvent
    on_add: ThreeStringEvent
    # In place of `on_add` when Pin is ticked in the form.
    on_add_pinned: ThreeStringEvent
    on_details_change: ThreeStringEvent
    # The same, with only what the person changed: `category`, `expires_at`, or both.
    on_details_edit: StringDictEvent
    on_selecting_change: FlagEvent
    # These send a `Selection`.
    on_delete_many: DictEvent
    on_categorize_many: DictStringEvent
    on_pin_many: DictFlagEvent
    on_export_many: DictStringEvent
    on_undo_batch: StringEvent
    on_keep: TwoStringEvent
    on_keep_both: TwoStringEvent
    on_load_more: Event
    on_clear_all: Event
    on_pause_change: FlagEvent
    on_view_change: TwoStringEvent
    on_restore: StringEvent
    on_erase: StringEvent

    @classmethod
    def create(cls, *children: Any, views: Sequence[PanelView] = (), **props: Any) -> Any:
        if children:
            raise ValueError("memory_manager takes keywords only, starting with memories=.")
        return super().create(
            slots={f"view:{view.name}": view.content for view in views},
            extra_views=[{"name": view.name, "title": view.title, "in_menu": view.in_menu} for view in views],
            **props,
        )


memory_manager = MemoryManager.create
