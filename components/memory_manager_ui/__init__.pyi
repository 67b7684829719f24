# Generated from the components' fields by `python -m tests.ui.signatures`.
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeAlias, TypeVar

from reflex import Component, Var
from reflex_base.event import EventType

from memory_manager_ui.conflicts.pairs import Conflict as Conflict
from memory_manager_ui.conversations.turn import TurnRow as TurnRow
from memory_manager_ui.history.views import HistoryEntry as HistoryEntry
from memory_manager_ui.kit.overlays import menu_item as menu_item
from memory_manager_ui.kit.surface import labels_provider as labels_provider
from memory_manager_ui.labels import Labels as Labels
from memory_manager_ui.living.card import Reflection as Reflection
from memory_manager_ui.panel.manager import PanelView as PanelView
from memory_manager_ui.row.types import NEW_MEMORY as NEW_MEMORY
from memory_manager_ui.row.types import DeletedRow as DeletedRow
from memory_manager_ui.row.types import MemoryRow as MemoryRow
from memory_manager_ui.row.types import SaveError as SaveError
from memory_manager_ui.row.types import Source as Source
from memory_manager_ui.row.types import Usage as Usage
from memory_manager_ui.sharing.types import AudienceChoice as AudienceChoice
from memory_manager_ui.sharing.types import SharingRequest as SharingRequest

_T = TypeVar("_T")
_Prop: TypeAlias = _T | Var[Any] | None
# A handler may take fewer arguments than its event sends.
_Event: TypeAlias = EventType[()] | None

def deleted_memories(
    *,
    action_error: _Prop[str] = ...,
    has_more: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    memories: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_erase: _Event | EventType[str] = ...,
    on_load_more: _Event = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_show_history: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """Recently deleted memories, with Restore and Erase."""

def living_memory(
    *,
    action_error: _Prop[str] = ...,
    after_characters: _Prop[int] = ...,
    after_conversations: _Prop[int] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    reflection: Any = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_reset: _Event = ...,
    on_retry: _Event = ...,
    **style: Any,
) -> Component:
    """What an agent has distilled from recent conversations, for its operator.

    Its `status` may also be "forbidden".
    """

def memory_conflicts(
    *,
    action_error: _Prop[str] = ...,
    confirm_delete: _Prop[bool] = ...,
    conflicts: _Prop[Sequence[Any]] = ...,
    editing_id: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    max_length: _Prop[int] = ...,
    recently_deleted: Any = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    status: _Prop[str] = ...,
    undo_seconds: _Prop[int | float] = ...,
    usage_url: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_delete: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_keep: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_both: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_retry: _Event = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """The memories that disagree, for the person to keep one or both."""

def memory_export(
    *,
    count: _Prop[int] = ...,
    has_conversations: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    step: _Prop[str] = ...,
    on_export: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **style: Any,
) -> Component:
    """Lets a person download the facts that they own. You make and send the file in `on_export`."""

def memory_history(
    *,
    action_error: _Prop[str] = ...,
    actions: Any = ...,
    entries: _Prop[Sequence[Any]] = ...,
    labels: _Prop[Labels] = ...,
    memory_id: _Prop[str] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_erase: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **style: Any,
) -> Component:
    """Everything that happened to one memory, with Restore and Erase."""

def memory_import(
    *,
    imports: _Prop[Sequence[Any]] = ...,
    labels: _Prop[Labels] = ...,
    max_bytes: _Prop[int] = ...,
    paused: _Prop[bool] = ...,
    problem: Any = ...,
    progress: Any = ...,
    question: Any = ...,
    receipt: Any = ...,
    removed: _Prop[int] = ...,
    report: Any = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    step: _Prop[str] = ...,
    on_cancel: _Event = ...,
    on_done: _Event = ...,
    on_retry: _Event = ...,
    on_send: _Event | EventType[dict[str, Any]] = ...,
    on_undo: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """Takes a person through an import. The browser holds the file, and sends it for each step."""

def memory_item(
    memory: Any = ...,
    *,
    action_error: _Prop[str] = ...,
    actions: _Prop[list[str]] = ...,
    agent: _Prop[str] = ...,
    audience: _Prop[str] = ...,
    category: _Prop[str] = ...,
    changed: _Prop[str] = ...,
    channel: _Prop[str] = ...,
    confirm_delete: _Prop[bool] = ...,
    current_text: _Prop[str] = ...,
    deleted_at: _Prop[datetime | str] = ...,
    deleted_reason: _Prop[str] = ...,
    disputed: _Prop[bool] = ...,
    edited_at: _Prop[datetime | str] = ...,
    edited_by: _Prop[str] = ...,
    editing: _Prop[bool] = ...,
    expires_at: _Prop[datetime | str] = ...,
    fading: _Prop[bool] = ...,
    kind: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    last_used: Any = ...,
    learned_by: _Prop[str] = ...,
    leaves_at: _Prop[datetime | str] = ...,
    match: _Prop[str] = ...,
    max_length: _Prop[int] = ...,
    memory_id: _Prop[str] = ...,
    owned: _Prop[bool] = ...,
    owner: _Prop[str] = ...,
    owner_left: _Prop[bool] = ...,
    pinned: _Prop[bool] = ...,
    preloaded: _Prop[bool] = ...,
    reader_count: _Prop[int] = ...,
    recently_deleted: Any = ...,
    removed: _Prop[bool] = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_as_memory: _Prop[bool] = ...,
    saving: _Prop[bool] = ...,
    scope: _Prop[str] = ...,
    score: _Prop[float] = ...,
    source: Any = ...,
    speaker: _Prop[str] = ...,
    superseded_at: _Prop[datetime | str] = ...,
    team: _Prop[str] = ...,
    text: _Prop[str] = ...,
    undo_seconds: _Prop[int | float] = ...,
    usage_url: _Prop[str] = ...,
    used_old_value: _Prop[bool] = ...,
    uses: _Prop[int] = ...,
    wide: _Prop[bool] = ...,
    wide_threshold: _Prop[int] = ...,
    on_delete: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_remove: _Event | EventType[str] = ...,
    on_save_quote: _Event | EventType[str] = ...,
    on_show_history: _Event | EventType[str] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """What the assistant knows, where it learned it, whom it applies to, and how to correct it."""

def memory_list(
    *children: Any,
    label: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    recently_deleted: Any = ...,
    reset_key: Any = ...,
    undo_seconds: _Prop[int | float] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """The bordered list around `memory_item`s. It holds their Undo toasts, which outlive a deleted item."""

def memory_manager(
    *,
    action_error: _Prop[str] = ...,
    agent: _Prop[str] = ...,
    agents: _Prop[Sequence[str]] = ...,
    categories: _Prop[Sequence[str]] = ...,
    category: _Prop[str] = ...,
    clear_count: _Prop[int] = ...,
    clears_conversations: _Prop[bool] = ...,
    confirm_delete: _Prop[bool] = ...,
    conflicts: _Prop[Sequence[Any]] = ...,
    counts: Any = ...,
    deleted: _Prop[Sequence[Any]] = ...,
    editing_id: _Prop[str] = ...,
    grouped: _Prop[bool] = ...,
    has_more: _Prop[bool] = ...,
    heading_level: _Prop[int] = ...,
    history: _Prop[Sequence[Any]] = ...,
    history_actions: Any = ...,
    keyword_only: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    loading_more: _Prop[bool] = ...,
    max_length: _Prop[int] = ...,
    memories: _Prop[Sequence[Any]] = ...,
    menu: Component | None = ...,
    notice: Component | None = ...,
    page_size: _Prop[int] = ...,
    paused: _Prop[bool] = ...,
    query: _Prop[str] = ...,
    recently_deleted: Any = ...,
    related: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    scope: _Prop[str] = ...,
    scopes: _Prop[Sequence[str]] = ...,
    show_scope: _Prop[bool] = ...,
    status: _Prop[str] = ...,
    total: _Prop[int] = ...,
    undo_seconds: _Prop[int | float] = ...,
    usage_url: _Prop[str] = ...,
    usages: _Prop[Sequence[Any]] = ...,
    view: _Prop[str] = ...,
    view_id: _Prop[str] = ...,
    view_status: _Prop[str] = ...,
    views: Sequence[PanelView] = ...,
    wide_threshold: _Prop[int] = ...,
    on_add: _Event | EventType[str] | EventType[str, str] | EventType[str, str, str] = ...,
    on_add_pinned: _Event | EventType[str] | EventType[str, str] | EventType[str, str, str] = ...,
    on_agent_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_category_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_clear_all: _Event = ...,
    on_delete: _Event | EventType[str] = ...,
    on_details_change: _Event | EventType[str] | EventType[str, str] | EventType[str, str, str] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_erase: _Event | EventType[str] = ...,
    on_keep: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_both: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_load_more: _Event = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pause_change: _Event | EventType[bool] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_query_change: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_scope_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    on_view_change: _Event | EventType[str] | EventType[str, str] = ...,
    **style: Any,
) -> Component:
    """Props in, events out. A control appears only if its event is wired."""

def memory_saved_chip(
    *,
    action_error: _Prop[str] = ...,
    kind: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    memory_id: _Prop[str] = ...,
    previous: _Prop[str] = ...,
    reset_key: Any = ...,
    state: _Prop[str] = ...,
    text: _Prop[str] = ...,
    on_accept: _Event | EventType[str] = ...,
    on_decline: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_open: _Event | EventType[str] = ...,
    on_undo: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """Tells the person what their message did to memory, or why it did nothing, and offers one way on."""

def memory_usages(
    *,
    action_error: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    usage_url: _Prop[str] = ...,
    usages: _Prop[Sequence[Any]] = ...,
    on_dismiss_error: _Event = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **style: Any,
) -> Component:
    """The answers that used one memory."""

def past_answer(
    *children: Any,
    answer_label: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    reason: _Prop[str] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    turn: Any = ...,
    on_retry: _Event = ...,
    **style: Any,
) -> Component:
    """An earlier answer with its question and date, or its label and date and why there is no more."""

def past_conversations(
    *,
    action_error: _Prop[str] = ...,
    conversation: _Prop[str] = ...,
    deleted: _Prop[bool] = ...,
    has_deleted: _Prop[bool] = ...,
    has_more: _Prop[bool] = ...,
    heading_level: _Prop[int] = ...,
    keeping: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    loading_more: _Prop[bool] = ...,
    query: _Prop[str] = ...,
    recently_deleted: Any = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    total: _Prop[int] = ...,
    turns: _Prop[Sequence[Any]] = ...,
    undo_seconds: _Prop[int | float] = ...,
    on_conversation_change: _Event | EventType[str] = ...,
    on_delete: _Event | EventType[str] = ...,
    on_delete_conversation: _Event | EventType[str] = ...,
    on_deleted_change: _Event | EventType[bool] = ...,
    on_dismiss_error: _Event = ...,
    on_erase: _Event | EventType[str] = ...,
    on_erase_conversation: _Event | EventType[str] = ...,
    on_keeping_change: _Event | EventType[bool] = ...,
    on_load_more: _Event = ...,
    on_query_change: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_restore_conversation: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """What was kept of earlier chats, to search, read and delete, with the switch that turns keeping off."""

def recalled_drawer(
    *children: Any,
    action_error: _Prop[str] = ...,
    confirm_delete: _Prop[bool] = ...,
    count: _Prop[int] = ...,
    editing_id: _Prop[str] = ...,
    items: _Prop[Sequence[Any]] = ...,
    labels: _Prop[Labels] = ...,
    max_length: _Prop[int] = ...,
    open: _Prop[bool] = ...,
    preloaded_count: _Prop[int] = ...,
    quote_count: _Prop[int] = ...,
    recently_deleted: Any = ...,
    removed_count: _Prop[int] = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    status: _Prop[str] = ...,
    undo_seconds: _Prop[int | float] = ...,
    usage_url: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_delete: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_open_change: _Event | EventType[bool] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_regenerate: _Event = ...,
    on_remove: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_save_quote: _Event | EventType[str] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """Says that a reply relied on memory, and opens to list everything that went into it."""

def request_queue(
    *,
    action_error: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    requests: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    show_heading: _Prop[bool] = ...,
    status: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_approve: _Event | EventType[str] | EventType[str, bool] = ...,
    on_decline: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_retry: _Event = ...,
    on_withdraw: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """What this person is asked to decide, and what they have asked of others."""

def shared_ledger(
    *,
    action_error: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    facts: _Prop[Sequence[Any]] = ...,
    has_more: _Prop[bool] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    removed: _Prop[Sequence[Any]] = ...,
    requests: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    total: _Prop[int] = ...,
    wide_threshold: _Prop[int] = ...,
    on_change_scope: _Event
    | EventType[str]
    | EventType[str, str]
    | EventType[str, str, str]
    | EventType[str, str, str, bool] = ...,
    on_claim: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_load_more: _Event = ...,
    on_request_retract: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retract: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_transfer: _Event | EventType[str] | EventType[str, str] | EventType[str, str, bool] = ...,
    on_withdraw: _Event | EventType[str] = ...,
    **style: Any,
) -> Component:
    """Who owns each shared fact and who reads it, with the actions that this person may take."""

def teach_chip(
    *,
    audience: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    error: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    source: Any = ...,
    state: _Prop[str] = ...,
    team: _Prop[str] = ...,
    text: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_dismiss: _Event = ...,
    on_remember: _Event | EventType[str] | EventType[str, str] | EventType[str, str, bool] = ...,
    on_remembered: _Event = ...,
    **style: Any,
) -> Component:
    """The picker starts at Me, and Org takes a second step."""
