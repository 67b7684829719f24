"""The views that `memory_panel` adds to the manager's own."""

from typing import Any

import memory_manager_ui as ui
from memory_manager.state.conversations.answer import past_answer
from memory_manager.state.conversations.past import past_conversations
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.reply.drawer import recalled_drawer
from memory_manager.state.transfer import transfer_views


def panel_views(
    state: Any, memories: Resolver, name: str, props: dict[str, Any], *, import_export: bool
) -> list[ui.PanelView]:
    """Ours and the host's. One of its own takes the place of ours of that name."""
    views = _conversation_views(state, memories, name, props)
    if import_export:
        views += transfer_views(memories, name, on_done=state.open_view("list", ""))
    own = props.get("views", ())
    return [*(view for view in views if all(view.name != other.name for other in own)), *own]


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
        taken_away = {
            event: props[event] for event in ("on_edit", "on_delete") if props.get(event, True) is None
        }
        answer = past_answer(recalled_drawer(**reply, **taken_away), **reply)
        views.append(ui.PanelView("answer", title="past_answer", content=answer, in_menu=False))
    return views
