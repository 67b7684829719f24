"""The panel's three views, each bound alone: a history, a memory's answers, the recently deleted."""

import contextlib
from typing import Any, ClassVar

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories
from memory_manager.state.history.deleted import DeletedListState, deleted_wiring
from memory_manager.state.history.views import read_view
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import all_rows
from memory_manager.state.kit.rows import Row


class HistoryState(BoundState, mixin=True):
    views: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        return {"views": _views_of(memories, "history", self._subjects)}

    @action
    def restore(self, memories: Memories, memory_id: str) -> None:
        self.acted_in = memory_id
        memories.restore(memory_id)

    @action
    def erase(self, memories: Memories, memory_id: str) -> None:
        self.acted_in = memory_id
        memories.erase(memory_id)


class UsagesState(BoundState, mixin=True):
    views: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        return {"views": _views_of(memories, "usages", self._subjects)}


class DeletedState(DeletedListState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("deleted",)

    has_more: rx.Field[bool] = rx.field(False)

    def _read(self, memories: Memories) -> dict[str, object]:
        return self._read_deleted(memories)

    @action
    def load_more(self, memories: Memories) -> None:
        self._deleted_pages += 1


def _views_of(memories: Memories, view: str, memory_ids: tuple[str, ...]) -> dict[str, Row]:
    views: dict[str, Row] = {memory_id: {} for memory_id in memory_ids}
    for memory_id in memory_ids:
        # One blank id must not fail every view on the page.
        with contextlib.suppress(InvalidInput):
            views[memory_id] = read_view(memories, view, memory_id)
    return views


def _wiring(state: Any, subject: rx.Var[str] | None = None) -> dict[str, Any]:
    status, failure = state.status, state.action_error
    if subject is not None:
        # The state is ready before it has read a memory that was mounted later.
        status = rx.cond((status == "ready") & ~state.views.contains(subject), "loading", status)
        failure = rx.cond(state.acted_in == subject, failure, "")
    return {
        "status": status,
        "action_error": failure,
        "reset_key": state.reset_key,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }


def memory_history(*, memories: Resolver, memory_id: rx.Var[str] | str, **props: Any) -> rx.Component:
    """All that happened to one memory, live, with Restore and Erase. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory. One that is not this person's to read has no history.
        **props: Props of the controlled `memory_history`.
    """
    state: Any = state_for(HistoryState, memories)
    subject = rx.Var.create(memory_id).to(str)
    view = state.views[subject].to(dict)
    wiring = _wiring(state, subject) | {
        "memory_id": subject,
        "entries": view["history"].to(list),
        "actions": view["history_actions"],
        "on_restore": state.restore,
        "on_erase": state.erase,
    }
    return bind(state, ui.memory_history(**with_host_props(wiring, props)), subject=subject)


def memory_usages(*, memories: Resolver, memory_id: rx.Var[str] | str, **props: Any) -> rx.Component:
    """The person's answers that used one memory, live. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory.
        **props: Props of the controlled `memory_usages`, such as `on_open_usage`.
    """
    state: Any = state_for(UsagesState, memories)
    subject = rx.Var.create(memory_id).to(str)
    wiring = _wiring(state, subject) | {"usages": state.views[subject].to(dict)["usages"].to(list)}
    return bind(state, ui.memory_usages(**with_host_props(wiring, props)), subject=subject)


def deleted_memories(*, memories: Resolver, **props: Any) -> rx.Component:
    """What the person can restore or erase, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `deleted_memories`, such as `on_show_history`.
    """
    state = state_for(DeletedState, memories)
    wiring = _wiring(state) | {
        "memories": all_rows(state, "deleted"),
        **deleted_wiring(state),
        "query": state.deleted_query,
        "total": state.deleted_total,
        "has_more": state.has_more,
        "on_query_change": state.search_deleted,
        "on_load_more": state.load_more,
    }
    return bind(state, ui.deleted_memories(**with_host_props(wiring, props)))
