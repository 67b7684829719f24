"""`memory_panel`: the memory manager, bound to the store."""

from typing import Any

import reflex as rx

from memory_manager.state.history.deleted import deleted_wiring
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import PAGE_SIZE, all_rows
from memory_manager.state.panel.sharing import manager_with_sharing
from memory_manager.state.panel.state import PanelState
from memory_manager.state.panel.views import panel_views
from memory_manager.state.row.corrections import editing_wiring

_SAME_NAMED_PROPS = (
    "query category categories scope scopes agent agents counts total has_more "
    "related conflicts paused keyword_only clear_count clears_conversations "
    "sources source unused sort matching added_id clear_readers deleted_query deleted_total "
    "view view_id history history_actions usages"
)


def memory_panel(
    *, memories: Resolver, name: str = "", import_export: bool = True, **props: Any
) -> rx.Component:
    """Everything that the assistant remembers about the signed-in person, live.

    Args:
        memories: Runs on the server for every event. Returns the person's `Memories`, or None if signed out.
        name: Gives this panel its own search and editor, apart from another with the same resolver.
        import_export: Whether the menu offers Import and Export.
        **props: Props of `memory_manager`, such as `labels`, `confirm_delete` and `on_open_usage`. A handler
            for an event that the panel handles runs after the panel's; None takes that control away.
    """
    state: Any = state_for(PanelState, memories, name=name)
    wiring = {
        **editing_wiring(state),
        **{prop: getattr(state, prop) for prop in _SAME_NAMED_PROPS.split()},
        "memories": all_rows(state, "rows"),
        "deleted": all_rows(state, "deleted"),
        **deleted_wiring(state),
        "view_status": state.status,
        "page_size": PAGE_SIZE,
        "on_query_change": state.search,
        "on_category_change": state.choose_category,
        "on_scope_change": state.choose_scope,
        "on_agent_change": state.choose_agent,
        "on_source_change": state.choose_source,
        "on_unused_change": state.choose_unused,
        "on_sort_change": state.choose_sort,
        "on_deleted_query_change": state.search_deleted,
        "on_selecting_change": state.change_selecting,
        "on_delete_many": state.delete_many,
        "on_categorize_many": state.categorize_many,
        "on_pin_many": state.pin_many,
        "on_undo_batch": state.undo_batch,
        "on_load_more": state.load_more,
        "on_view_change": state.open_view,
        "on_add": state.add,
        "on_add_pinned": lambda text, category, expires_at: state.add(text, category, expires_at, True),
        "on_details_edit": state.edit_details,
        "on_keep": state.keep_this,
        "on_keep_both": state.keep_both,
        "on_clear_all": state.clear_all,
        "on_pause_change": state.change_pause,
    }
    if import_export:
        wiring["on_export_many"] = state.export_many
    if "on_add" in props:
        props.setdefault("on_add_pinned", props["on_add"])
    props["views"] = panel_views(state, memories, name, props, import_export=import_export)
    props = with_host_props(wiring, props)
    return bind(state, manager_with_sharing(props, memories=memories, name=name, on_retract=state.retract))
