"""`memory_item`: one stored memory, wherever the host wants it, with Edit and Delete."""

import contextlib
from collections.abc import Mapping
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories, NotFound
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row, row_of, seconds_until_one_leaves
from memory_manager.state.row.corrections import EditingState


class ItemState(EditingState, mixin=True):
    rows: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)
    recently_deleted: rx.Field[dict[str, list[Row]]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        rows = {}
        for memory_id in self._subjects:
            with contextlib.suppress(NotFound, InvalidInput):
                rows[memory_id] = row_of(memories.get(memory_id), memories.user)
        return {"rows": rows, "recently_deleted": self._undo_rows(memories)}

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves(values["rows"].values())


def memory_item(*, memories: Resolver, memory_id: rx.Var[str] | str, **props: Any) -> rx.Component:
    """One memory, live. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory. One that is gone, or is not this person's to read, shows nothing.
        **props: Props of the controlled `memory_item`, such as `on_open_usage`.
    """
    state: Any = state_for(ItemState, memories)
    subject = rx.Var.create(memory_id).to(str)
    row, undo = state.rows[subject], state.recently_deleted[subject]
    editing = state.editing_id == subject
    failure = rx.cond(state.acted_in == subject, state.action_error, "")
    wiring = {
        "memory": row,
        "memory_id": subject,
        "recently_deleted": undo,
        "editing": editing,
        "saving": state.saving_id == subject,
        "save_error": rx.cond(editing, state.save_error, {}),
        "action_error": failure,
        "reset_key": state.reset_key,
        "max_length": MAX_TEXT,
        "on_edit_start": lambda edited_id: state.start_edit(edited_id, subject),
        "on_edit_cancel": state.cancel_edit,
        "on_edit": lambda edited_id, text: state.save(edited_id, text, "", state.edit_version),
        "on_delete": lambda deleted_id: state.delete(deleted_id, subject),
        "on_undo_delete": lambda deleted_id: state.undo_delete(deleted_id, subject),
        "on_undo_expired": state.expire_undo,
        "on_keep_fading": lambda kept_id: state.keep_fading(kept_id, subject),
        "on_pin_change": lambda pinned_id, pinned: state.change_pin(pinned_id, pinned, subject),
        "on_open_to_agents": lambda opened_id: state.open_to_agents(opened_id, subject),
        "on_dismiss_error": state.dismiss_error,
    }
    item = ui.memory_item(**with_host_props(wiring, props))
    return bind(state, rx.cond(row.bool() | undo.bool() | editing | (failure != ""), item), subject=subject)
