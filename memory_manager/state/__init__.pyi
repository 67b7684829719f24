# Generated from the components' fields by `python -m tests.ui.signatures`.
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeAlias, TypeVar

from reflex import Component, Var
from reflex_base.event import EventType

from memory_manager.state.chat import ChatSession as ChatSession
from memory_manager.state.chat import end_chat as end_chat
from memory_manager.state.chat import stream_reply as stream_reply
from memory_manager.state.kit.binding import clear_memory_ui as clear_memory_ui
from memory_manager.state.kit.identity import Resolver as Resolver
from memory_manager.state.kit.identity import current_memories as current_memories
from memory_manager.state.maintenance import run_maintenance as run_maintenance
from memory_manager.state.transcript import ChatTurn as ChatTurn
from memory_manager_ui import Labels, PanelView

_T = TypeVar("_T")
_Prop: TypeAlias = _T | Var[Any] | None
# A handler may take fewer arguments than its event sends.
_Event: TypeAlias = EventType[()] | None

def deleted_memories(
    *,
    memories: Resolver,
    action_error: _Prop[str] = ...,
    batches: _Prop[Sequence[Any]] = ...,
    has_more: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    query: _Prop[str] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    total: _Prop[int] = ...,
    on_batch_expired: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_erase: _Event | EventType[str] = ...,
    on_erase_many: _Event | EventType[dict[str, Any]] = ...,
    on_load_more: _Event = ...,
    on_query_change: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_restore_many: _Event | EventType[dict[str, Any]] = ...,
    on_retry: _Event = ...,
    on_show_history: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """What the person can restore or erase, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `deleted_memories`, such as `on_show_history`.
    """

def living_memory(
    *,
    memories: Resolver,
    agent: str,
    action_error: _Prop[str] = ...,
    after_characters: _Prop[int] = ...,
    after_conversations: _Prop[int] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    reflection: Any = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_reset: _Event = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """Shows an agent's living memory to a moderator of the workspace, who can reset it.

    Args:
        memories: The same resolver as `memory_panel` takes. Anyone but a moderator is shown nothing of it.
        agent: The name that the agent's Archivist was given.
        **props: Props of the controlled `living_memory`, such as `labels`.
    """

def memory_chips(
    *,
    memories: Resolver,
    response_id: Var[str] | str,
    action_error: _Prop[str] = ...,
    kind: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    memory_id: _Prop[str] = ...,
    previous: _Prop[str] = ...,
    reason: _Prop[str] = ...,
    reset_key: Any = ...,
    state: _Prop[str] = ...,
    text: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_accept: _Event | EventType[str] = ...,
    on_decline: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_open: _Event | EventType[str] = ...,
    on_undo: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """Shows a chip for each thing that a message did to memory, with its button. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        response_id: The id of the reply. A blank or unknown id shows nothing.
        **props: Props for each controlled `memory_saved_chip`, such as `on_open`.
    """

def memory_conflicts(
    *,
    memories: Resolver,
    action_error: _Prop[str] = ...,
    confirm_delete: _Prop[bool] = ...,
    conflicts: _Prop[Sequence[Any]] = ...,
    editing_id: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    max_length: _Prop[int] = ...,
    recently_deleted: Any = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_badges: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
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
    on_open_to_agents: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_retry: _Event = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """The newest 50 pairs of memories that disagree, live, for the person to settle.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `memory_conflicts`.
    """

def memory_export(
    *,
    memories: Resolver,
    name: str = ...,
    count: _Prop[int] = ...,
    has_conversations: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    step: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_export: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """Downloads the facts that the signed-in person owns. `memory_panel` includes it."""

def memory_history(
    *,
    memories: Resolver,
    memory_id: Var[str] | str,
    action_error: _Prop[str] = ...,
    actions: Any = ...,
    entries: _Prop[Sequence[Any]] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_erase: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """All that happened to one memory, live, with Restore and Erase. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory. One that is not this person's to read has no history.
        **props: Props of the controlled `memory_history`.
    """

def memory_import(
    *,
    memories: Resolver,
    name: str = ...,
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
    theme: _Prop[str] = ...,
    on_cancel: _Event = ...,
    on_done: _Event = ...,
    on_retry: _Event = ...,
    on_send: _Event | EventType[dict[str, Any]] = ...,
    on_undo: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """Upload or paste, preview, import and undo, for the signed-in person. `memory_panel` includes it."""

def memory_item(
    *,
    memories: Resolver,
    memory_id: Var[str] | str,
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
    memory: Any = ...,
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
    row_badges: Callable[[Any], Component] | None = ...,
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
    theme: _Prop[str] = ...,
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
    on_open_to_agents: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_remove: _Event | EventType[str] = ...,
    on_save_quote: _Event | EventType[str] = ...,
    on_show_history: _Event | EventType[str] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """One memory, live. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory. One that is gone, or is not this person's to read, shows nothing.
        **props: Props of the controlled `memory_item`, such as `on_open_usage`.
    """

def memory_overview(
    *,
    memories: Resolver,
    agent: str | None = ...,
    name: str = ...,
    action_error: _Prop[str] = ...,
    agents: _Prop[Sequence[str]] = ...,
    confirm_delete: _Prop[bool] = ...,
    editing_id: _Prop[str] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    left_out: _Prop[int] = ...,
    max_length: _Prop[int] = ...,
    paused: _Prop[bool] = ...,
    recently_deleted: Any = ...,
    reset_key: Any = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    show_heading: _Prop[bool] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    undo_seconds: _Prop[int | float] = ...,
    usage_url: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_agent_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_delete: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_open_to_agents: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_retry: _Event = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """What an agent is told about the signed-in person with every message, live. `memory_panel` includes it.

    Args:
        memories: The same resolver as `memory_panel` takes.
        agent: The name that an Archivist was given. By default the person chooses among those they have met.
        name: Gives this overview its own editor and choice of agent, apart from another with that resolver.
        **props: Props of the controlled `memory_overview`, such as `labels` and `confirm_delete`.
    """

def memory_panel(
    *,
    memories: Resolver,
    name: str = ...,
    import_export: bool = ...,
    action_error: _Prop[str] = ...,
    added_id: _Prop[str] = ...,
    agent: _Prop[str] = ...,
    agents: _Prop[Sequence[str]] = ...,
    batches: _Prop[Sequence[Any]] = ...,
    browser_history: _Prop[bool] = ...,
    categories: _Prop[Sequence[str]] = ...,
    category: _Prop[str] = ...,
    clear_count: _Prop[int] = ...,
    clear_readers: _Prop[int] = ...,
    clears_conversations: _Prop[bool] = ...,
    confirm_delete: _Prop[bool] = ...,
    conflicts: _Prop[Sequence[Any]] = ...,
    counts: Any = ...,
    deleted: _Prop[Sequence[Any]] = ...,
    deleted_query: _Prop[str] = ...,
    deleted_total: _Prop[int] = ...,
    editing_id: _Prop[str] = ...,
    grouped: _Prop[bool] = ...,
    has_more: _Prop[bool] = ...,
    heading_level: _Prop[int] = ...,
    history: _Prop[Sequence[Any]] = ...,
    history_actions: Any = ...,
    keyword_only: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    loading_more: _Prop[bool] = ...,
    matching: Any = ...,
    max_length: _Prop[int] = ...,
    menu: Component | None = ...,
    notice: Component | None = ...,
    page_size: _Prop[int] = ...,
    paused: _Prop[bool] = ...,
    query: _Prop[str] = ...,
    recently_deleted: Any = ...,
    related: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    row_actions: Callable[[Any], Component] | None = ...,
    row_badges: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    scope: _Prop[str] = ...,
    scopes: _Prop[Sequence[str]] = ...,
    show_scope: _Prop[bool] = ...,
    sort: _Prop[str] = ...,
    source: Any = ...,
    sources: _Prop[Sequence[str]] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    total: _Prop[int] = ...,
    undo_seconds: _Prop[int | float] = ...,
    unused: _Prop[bool] = ...,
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
    on_batch_expired: _Event | EventType[str] = ...,
    on_categorize_many: _Event | EventType[dict[str, Any]] | EventType[dict[str, Any], str] = ...,
    on_category_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_clear_all: _Event = ...,
    on_delete: _Event | EventType[str] = ...,
    on_delete_many: _Event | EventType[dict[str, Any]] = ...,
    on_deleted_query_change: _Event | EventType[str] = ...,
    on_details_change: _Event | EventType[str] | EventType[str, str] | EventType[str, str, str] = ...,
    on_details_edit: _Event | EventType[str] | EventType[str, dict[str, Any]] = ...,
    on_dismiss_error: _Event = ...,
    on_edit: _Event | EventType[str] | EventType[str, str] = ...,
    on_edit_cancel: _Event | EventType[str] = ...,
    on_edit_start: _Event | EventType[str] = ...,
    on_erase: _Event | EventType[str] = ...,
    on_erase_many: _Event | EventType[dict[str, Any]] = ...,
    on_export_many: _Event | EventType[dict[str, Any]] | EventType[dict[str, Any], str] = ...,
    on_keep: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_both: _Event | EventType[str] | EventType[str, str] = ...,
    on_keep_fading: _Event | EventType[str] = ...,
    on_load_more: _Event = ...,
    on_open_to_agents: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pause_change: _Event | EventType[bool] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_pin_many: _Event | EventType[dict[str, Any]] | EventType[dict[str, Any], bool] = ...,
    on_query_change: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_restore_many: _Event | EventType[dict[str, Any]] = ...,
    on_retry: _Event = ...,
    on_scope_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_selecting_change: _Event | EventType[bool] = ...,
    on_sort_change: _Event | EventType[str] = ...,
    on_source_change: _Event | EventType[str] = ...,
    on_undo_batch: _Event | EventType[str] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    on_unused_change: _Event | EventType[bool] = ...,
    on_view_change: _Event | EventType[str] | EventType[str, str] = ...,
    **props: Any,
) -> Component:
    """Everything that the assistant remembers about the signed-in person, live.

    Args:
        memories: Runs on the server for every event. Returns the person's `Memories`, or None if signed out.
        name: Gives this panel its own search and editor, apart from another with the same resolver.
        import_export: Whether the menu offers Import and Export.
        **props: Props of `memory_manager`, such as `labels`, `confirm_delete` and `on_open_usage`. A handler
            for an event that the panel handles runs after the panel's; None takes that control away.
    """

def memory_saved_chip(
    *,
    memories: Resolver,
    memory_id: Var[str] | str,
    action_error: _Prop[str] = ...,
    kind: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    previous: _Prop[str] = ...,
    reason: _Prop[str] = ...,
    reset_key: Any = ...,
    state: _Prop[str] = ...,
    text: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_accept: _Event | EventType[str] = ...,
    on_decline: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_open: _Event | EventType[str] = ...,
    on_undo: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """Shows "Memory saved" with the fact and Undo. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: The id of the memory that `remember` returned. A blank or unknown id shows nothing.
        **props: Props of the controlled `memory_saved_chip`, such as `on_open`.
    """

def memory_usages(
    *,
    memories: Resolver,
    memory_id: Var[str] | str,
    action_error: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    usage_url: _Prop[str] = ...,
    usages: _Prop[Sequence[Any]] = ...,
    on_dismiss_error: _Event = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """The person's answers that used one memory, live. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: Which memory.
        **props: Props of the controlled `memory_usages`, such as `on_open_usage`.
    """

def past_answer(
    *children: Component,
    memories: Resolver,
    response_id: Var[str] | str,
    answer_label: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    reason: _Prop[str] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    turn: Any = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """An earlier answer with its question and date, or why they cannot be shown. Works inside `rx.foreach`.

    Args:
        *children: Shown under it.
        memories: The same resolver as `memory_panel` takes.
        response_id: Which answer. One that is not this person's is not found.
        **props: Props of the controlled `past_answer`.
    """

def past_conversations(
    *,
    memories: Resolver,
    name: str = ...,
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
    theme: _Prop[str] = ...,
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
    **props: Any,
) -> Component:
    """What was kept of the signed-in person's chats, live. `memory_panel` includes it.

    Args:
        memories: The same resolver as `memory_panel` takes.
        name: Gives it its own search, apart from another with the same resolver.
        **props: Props of the controlled `past_conversations`.
    """

def recall_explanation(
    *,
    memories: Resolver,
    name: str = ...,
    action_error: _Prop[str] = ...,
    agent: _Prop[str] = ...,
    agents: _Prop[Sequence[str]] = ...,
    candidates: _Prop[Sequence[Any]] = ...,
    heading_level: _Prop[int] = ...,
    keyword_only: _Prop[bool] = ...,
    labels: _Prop[Labels] = ...,
    paused: _Prop[bool] = ...,
    query: _Prop[str] = ...,
    reset_key: Any = ...,
    show_heading: _Prop[bool] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_agent_change: _Event | EventType[str] | EventType[str | None] = ...,
    on_ask: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_open_to_agents: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """Lets the signed-in person try a question, and says why each memory would be recalled or not, live.

    Args:
        memories: The same resolver as `memory_panel` takes, which includes this as "Try a question".
        name: Gives it its own question, apart from another with the same resolver.
        **props: Props of the controlled `recall_explanation`, such as `labels`.
    """

def recalled_drawer(
    *children: Component,
    memories: Resolver,
    response_id: Var[str] | str,
    on_remove: Any = ...,
    on_regenerate: Any = ...,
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
    row_badges: Callable[[Any], Component] | None = ...,
    row_menu: Callable[[Any], Component] | None = ...,
    save_error: Any = ...,
    saved_id: _Prop[str] = ...,
    saving_id: _Prop[str] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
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
    on_open_to_agents: _Event | EventType[str] = ...,
    on_open_usage: _Event | EventType[str] = ...,
    on_pin_change: _Event | EventType[str] | EventType[str, bool] = ...,
    on_retry: _Event = ...,
    on_save_quote: _Event | EventType[str] = ...,
    on_undo_delete: _Event | EventType[str] = ...,
    on_undo_expired: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """Says that an answer relied on memory, and opens to list and correct it. Works inside `rx.foreach`.

    Args:
        *children: Shown at the end of the open drawer.
        memories: The same resolver as `memory_panel` takes.
        response_id: The id that was given to `recall` for this answer.
        on_remove: Told `(response_id, item_id)` after the person drops an item from this answer's context.
        on_regenerate: Told `(response_id)`. With it, the drawer offers to regenerate an outdated answer.
        **props: Props of the controlled `recalled_drawer`.
    """

def request_queue(
    *,
    memories: Resolver,
    action_error: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    requests: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    show_heading: _Prop[bool] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_approve: _Event | EventType[str] | EventType[str, bool] = ...,
    on_approve_without_category: _Event | EventType[str] | EventType[str, bool] = ...,
    on_decline: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_retry: _Event = ...,
    on_withdraw: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """The requests that wait for the signed-in person, and those that they have made, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `request_queue`.
    """

def shared_ledger(
    *,
    memories: Resolver,
    include_private: bool = ...,
    action_error: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    facts: _Prop[Sequence[Any]] = ...,
    has_more: _Prop[bool] = ...,
    heading_level: _Prop[int] = ...,
    labels: _Prop[Labels] = ...,
    query: _Prop[str] = ...,
    removed: _Prop[Sequence[Any]] = ...,
    requests: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    restored: _Prop[Sequence[Any]] = ...,
    shared_count: _Prop[int] = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    total: _Prop[int] = ...,
    wide_threshold: _Prop[int] = ...,
    on_change_scope: _Event
    | EventType[str]
    | EventType[str, str]
    | EventType[str, str, str]
    | EventType[str, str, str, bool] = ...,
    on_change_scope_without_category: _Event
    | EventType[str]
    | EventType[str, str]
    | EventType[str, str, str]
    | EventType[str, str, str, bool] = ...,
    on_claim: _Event | EventType[str] = ...,
    on_dismiss_error: _Event = ...,
    on_load_more: _Event = ...,
    on_query_change: _Event | EventType[str] = ...,
    on_request_retract: _Event | EventType[str] = ...,
    on_restore: _Event | EventType[str] = ...,
    on_retract: _Event | EventType[str] = ...,
    on_retry: _Event = ...,
    on_transfer: _Event | EventType[str] | EventType[str, str] | EventType[str, str, bool] = ...,
    on_withdraw: _Event | EventType[str] = ...,
    **props: Any,
) -> Component:
    """The shared facts that the signed-in person reads, live, with the actions that they may take.

    Args:
        memories: The same resolver as `memory_panel` takes.
        include_private: Also list the person's private facts, which they can then share from here.
        **props: Props of the controlled `shared_ledger`, such as `labels` and `wide_threshold`.
    """

def sharing_news(
    *,
    memories: Resolver,
    action_error: _Prop[str] = ...,
    labels: _Prop[Labels] = ...,
    news: _Prop[Sequence[Any]] = ...,
    reset_key: Any = ...,
    status: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    on_dismiss_error: _Event = ...,
    on_dismiss_news: _Event | EventType[list[str]] = ...,
    on_retry: _Event = ...,
    **props: Any,
) -> Component:
    """How the signed-in person's requests ended, and what others did to their shared facts, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `sharing_news`.
    """

def teach_chip(
    *,
    memories: Resolver,
    proposal_id: Var[str] | str,
    text: Var[str] | str,
    category: Var[str] | str = ...,
    source: Var[str] | str = ...,
    source_url: Var[str] | str = ...,
    audience: _Prop[str] = ...,
    audiences: _Prop[Sequence[Any]] = ...,
    error: _Prop[str] = ...,
    existing: Any = ...,
    labels: _Prop[Labels] = ...,
    reset_key: Any = ...,
    state: _Prop[str] = ...,
    team: _Prop[str] = ...,
    theme: _Prop[str] = ...,
    wide_threshold: _Prop[int] = ...,
    on_dismiss: _Event = ...,
    on_remember: _Event | EventType[str] | EventType[str, str] | EventType[str, str, bool] = ...,
    on_remember_without_category: _Event
    | EventType[str]
    | EventType[str, str]
    | EventType[str, str, bool] = ...,
    on_remembered: _Event = ...,
    **props: Any,
) -> Component:
    """Asks "Remember this?" with an audience picker that starts at Me. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        proposal_id: Tells this proposal from the others on the page, such as its message's id.
        text: The fact on offer. Nothing is stored until the person says so.
        category: The category to store it under.
        source: Where it was learned.
        source_url: A link to that source.
        **props: Props of the controlled `teach_chip`, such as `on_remembered` and `on_dismiss`.
    """
