"""Settling a conflict, and `memory_conflicts`, which does only that."""

from collections.abc import Mapping
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import PAGE_SIZE
from memory_manager.state.kit.rows import Row, conflict_row, seconds_until_one_leaves
from memory_manager.state.row.corrections import EditingState, editing_wiring


class SettlingState(EditingState, mixin=True):
    @action
    def keep_this(self, memories: Memories, keep_id: str, drop_id: str) -> None:
        if memories.keep_this(keep_id, drop_id) is None:
            self._offer_undo(drop_id)
        else:
            self.action_error = "requested"

    @action
    def keep_both(self, memories: Memories, first_id: str, second_id: str) -> None:
        memories.keep_both(first_id, second_id)


class ConflictsState(SettlingState, mixin=True):
    conflicts: rx.Field[list[Row]] = rx.field(default_factory=list)
    recently_deleted: rx.Field[list[Row]] = rx.field(default_factory=list)

    def _read(self, memories: Memories) -> dict[str, object]:
        return {
            "conflicts": [conflict_row(pair, memories.user) for pair in memories.conflicts()[:PAGE_SIZE]],
            "recently_deleted": self._undo_rows(memories).get("", []),
        }

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves(side for pair in values["conflicts"] for side in pair.values())


def memory_conflicts(*, memories: Resolver, **props: Any) -> rx.Component:
    """The newest 50 pairs of memories that disagree, live, for the person to settle.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `memory_conflicts`.
    """
    state = state_for(ConflictsState, memories)
    wiring = {
        **editing_wiring(state),
        "conflicts": state.conflicts,
        "on_keep": state.keep_this,
        "on_keep_both": state.keep_both,
    }
    return bind(state, ui.memory_conflicts(**with_host_props(wiring, props)))
