"""The bound components, and the two views that they add to the panel."""

from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.transfer.exports import ExportState
from memory_manager.state.transfer.imports import ImportState
from memory_manager.state.transfer.uploads import MAX_UPLOAD

_IMPORT_PROPS = "status reset_key step receipt problem question report progress removed imports paused"


def memory_import(*, memories: Resolver, name: str = "", **props: Any) -> rx.Component:
    """Upload or paste, preview, import and undo, for the signed-in person. `memory_panel` includes it."""
    state = state_for(ImportState, memories, name=name)
    wiring = {
        **{prop: getattr(state, prop) for prop in _IMPORT_PROPS.split()},
        "max_bytes": MAX_UPLOAD,
        "on_send": state.receive,
        "on_cancel": state.start_again,
        "on_undo": state.undo,
        "on_retry": state.refresh,
    }
    return bind(state, ui.memory_import(**with_host_props(wiring, props)))


def memory_export(*, memories: Resolver, name: str = "", **props: Any) -> rx.Component:
    """Downloads the facts that the signed-in person owns. `memory_panel` includes it."""
    state = state_for(ExportState, memories, name=name)
    wiring = {
        **{
            prop: getattr(state, prop)
            for prop in ("status", "reset_key", "count", "has_conversations", "step")
        },
        "on_export": state.download,
        "on_retry": state.refresh,
    }
    return bind(state, ui.memory_export(**with_host_props(wiring, props)))


def transfer_views(memories: Resolver, name: str, *, on_done: Any) -> list[ui.PanelView]:
    """`on_done` takes the panel back to its list."""
    importer = memory_import(memories=memories, name=name, on_done=on_done)
    return [
        ui.PanelView(name="import", title="import_title", content=importer),
        ui.PanelView(
            name="export", title="export_title", content=memory_export(memories=memories, name=name)
        ),
    ]
