"""The props and events of every component in which a memory can be corrected or deleted."""

from typing import Any

import reflex as rx

from memory_manager_ui.failure import Fallible
from memory_manager_ui.kit import Event, StringEvent, Surface, TwoStringEvent


class Undoable(Surface):
    # One `DeletedRow` or a list of them; each is offered an Undo.
    recently_deleted: rx.Var[Any]
    # How long Undo is offered. 10 by default.
    undo_seconds: rx.Var[int | float]

    on_undo_delete: StringEvent
    on_undo_expired: StringEvent


class Editable(Undoable):
    per_row_slots = ("row_actions", "row_menu")

    # Why the last save failed, as a `SaveError`. The draft is kept.
    save_error: rx.Var[Any]
    # The most characters that can be saved.
    max_length: rx.Var[int]
    # A shared fact with more readers than this is marked as wide. 50 by default.
    wide_threshold: rx.Var[int]
    # Ask "Forget this fact?" first, and offer Undo in a toast.
    confirm_delete: rx.Var[bool]

    on_edit_start: StringEvent
    on_edit_cancel: StringEvent
    on_edit: TwoStringEvent
    on_delete: StringEvent
    on_open_usage: StringEvent
    on_keep_fading: StringEvent


class EditableList(Editable, Fallible):
    # "ready", "loading", "error" or "signed_out".
    status: rx.Var[str]
    # The row whose editor is open.
    editing_id: rx.Var[str | None]
    # The row whose save is under way.
    saving_id: rx.Var[str | None]
    # The row marked "Saved". Inferred when left out.
    saved_id: rx.Var[str | None]

    on_retry: Event
