"""The views that `memory_panel` adds to the manager's own."""

from typing import Any

import memory_manager_ui as ui
from memory_manager.state.conversations.answer import past_answer
from memory_manager.state.conversations.past import past_conversations
from memory_manager.state.explanation import recall_explanation
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.overview import memory_overview
from memory_manager.state.reply.drawer import recalled_drawer
from memory_manager.state.transfer import transfer_views


def panel_views(
    state: Any, memories: Resolver, name: str, props: dict[str, Any], *, import_export: bool
) -> list[ui.PanelView]:
    """Ours and the host's. One of its own takes the place of ours of that name."""
    views = [*_prompt_views(memories, name, props), *_conversation_views(state, memories, name, props)]
    if import_export:
        views += transfer_views(memories, name, on_done=state.open_view("list", ""))
    own = props.get("views", ())
    return [*(view for view in views if all(view.name != other.name for other in own)), *own]


def _taken_away(props: dict[str, Any], *events: str) -> dict[str, Any]:
    return {event: None for event in events if props.get(event, True) is None}


def _prompt_views(memories: Resolver, name: str, props: dict[str, Any]) -> list[ui.PanelView]:
    shared = {"name": name, "show_heading": False, "heading_level": props.get("heading_level", 2) + 1}
    shared |= _taken_away(props, "on_open_to_agents")
    deleting = {key: props[key] for key in ("confirm_delete", "undo_seconds") if key in props}
    correcting = _taken_away(props, "on_edit", "on_delete", "on_pin_change")
    overview = memory_overview(memories=memories, **shared, **deleting, **correcting)
    why = recall_explanation(memories=memories, **shared, **_taken_away(props, "on_restore"))
    return [
        ui.PanelView("overview", title="overview_title", content=overview),
        ui.PanelView("explanation", title="why_title", content=why),
    ]


def _conversation_views(
    state: Any, memories: Resolver, name: str, props: dict[str, Any]
) -> list[ui.PanelView]:
    past = past_conversations(memories=memories, name=name, heading_level=props.get("heading_level", 2) + 1)
    views = [
        ui.PanelView(
            "conversations", title="past_conversations", content=past, in_menu=state.offers_conversations
        )
    ]
    if "on_open_usage" not in props:
        reply = {"memories": memories, "response_id": state.view_id}
        taken_away = _taken_away(props, "on_edit", "on_delete")
        answer = past_answer(recalled_drawer(**reply, **taken_away), **reply)
        views.append(ui.PanelView("answer", title="past_answer", content=answer, in_menu=False))
    return views
