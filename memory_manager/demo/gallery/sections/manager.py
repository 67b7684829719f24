"""The states of `memory_manager`."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import (
    CURRENCY,
    DELETED,
    EMAIL,
    HISTORY,
    LENGTH,
    MORE_SEATS,
    ON_CALL,
    REFUNDS,
    SEATS,
    SIX,
    USAGES,
    days_ago,
    ignoring,
)
from memory_manager_ui import NEW_MEMORY, MemoryRow, memory_manager

TITLE = "Memory manager"
ORDER = 10

_SHARED: list[MemoryRow] = [
    {
        "id": "kickoff",
        "text": "The Q3 kickoff is the second week of July",
        "audience": "team",
        "reader_count": 6,
        "owned": True,
    },
    {
        "id": "nam",
        "text": "North America is NAM, not NA",
        "audience": "org",
        "reader_count": 214,
        "wide": True,
        "owner": "Lena",
        "actions": [],
    },
    {
        "id": "rev",
        "text": "Revenue docs live under /rev",
        "audience": "team",
        "leaves_at": days_ago(-5),
        "actions": [],
    },
]
_SCOPED: list[MemoryRow] = [
    {**LENGTH, "scope": "account", "audience": "me", "uses": 14},
    {**EMAIL, "agent": "Milky"},
    {**REFUNDS, "scope": "channel", "channel": "billing", "fading": True},
    {"id": "note", "text": "Draft totals: 11,400", "kind": "working_note", "scope": "conversation"},
]
_AWKWARD: list[MemoryRow] = [
    {
        "id": "url",
        "text": "https://example.com/" + "a1b2c3" * 30,
        "category": "Unbroken" * 8,
        "source": {"label": "x" * 90},
    },
    {"id": "markup", "text": "<b>Bold</b> & <script>alert(1)</script> stay text", "category": "All"},
    {"id": "arabic", "text": "تفضّل دانا البريد الإلكتروني على الهاتف.", "category": "客户"},
]
_CATEGORIES = ("Billing", "Customers", "Health", "Hiring", "Home", "Legal", "Pricing", "Team", "Travel")
_FOR_MANY = ("delete_many", "categorize_many", "pin_many", "export_many", "undo_batch")


def _manager(*more_events: str, **props: Any) -> rx.Component:
    events = ("edit", "delete", "undo_delete", "undo_expired", "open_usage", "add", "clear_all", "retry")
    return memory_manager(**ignoring(*events, *more_events), **props)


def _editing(**props: Any) -> rx.Component:
    return _manager(memories=[LENGTH], editing_id="length", **props)


def _view(name: str, **props: Any) -> rx.Component:
    return _manager("view_change", "restore", "erase", view=name, view_id="currency", **props)


def states() -> dict[str, rx.Component]:
    corrected = {**SEATS, "text": MORE_SEATS["text"], "edited_at": days_ago(0), "used_old_value": True}
    many = [{**row, "id": f"{row['id']}-{copy}"} for copy in range(50) for row in (CURRENCY, LENGTH, ON_CALL)]
    return {
        "Ready": _manager("details_change", "pause_change", memories=SIX),
        "Two that disagree": _manager(
            "keep",
            "keep_both",
            memories=[SEATS, MORE_SEATS, EMAIL],
            conflicts=[{"first": "seats", "second": "more-seats"}],
        ),
        "Hundreds": _manager(
            "load_more",
            memories=[CURRENCY, EMAIL, LENGTH, ON_CALL],
            counts={"Customers": 1204, "Preferences": 96, "Team": 31},
            has_more=True,
        ),
        "Paged in the browser": _manager(memories=many, page_size=2),
        "Searched, with related": _manager(memories=SIX, query="billed", related=[REFUNDS]),
        "One category": _manager(memories=SIX, category="Preferences"),
        "Editing": _editing(),
        "Saving": _editing(saving_id="length"),
        "Saved, after an answer used it": _manager(memories=[corrected], saved_id="seats"),
        "Save failed": _editing(save_error={"id": "length", "kind": "failed"}),
        "Changed meanwhile": _editing(save_error={"id": "length", "kind": "stale"}),
        "Adding": _manager("add_pinned", memories=[CURRENCY], editing_id=NEW_MEMORY),
        "Pinned": _manager(
            "pin_change", memories=[{**LENGTH, "pinned": True}, REFUNDS], clears_conversations=True
        ),
        "Deleted": _manager(memories=[EMAIL, CURRENCY, ON_CALL], recently_deleted=CURRENCY),
        "Deleted after asking": _manager(
            memories=[EMAIL, ON_CALL], recently_deleted=CURRENCY, confirm_delete=True
        ),
        "Paused, keywords only, an action failed": _manager(
            "pause_change",
            "dismiss_error",
            memories=[CURRENCY],
            paused=True,
            keyword_only=True,
            action_error="failed",
        ),
        "No matches": _manager(memories=SIX, query="zebra"),
        "Empty": _manager(memories=[]),
        "Loading": _manager(status="loading"),
        "Error": _manager(status="error"),
        "Signed out": _manager(status="signed_out"),
        "History": _view("history", history=HISTORY),
        "Answers that used it": _view("usages", usages=USAGES),
        "Recently deleted": _view(
            "deleted", deleted=DELETED, history=[], **ignoring("restore_many", "erase_many")
        ),
        "Many categories, filtered and sorted": _manager(
            *_FOR_MANY,
            memories=[{**SEATS, "id": name, "category": name} for name in _CATEGORIES],
            sources=[SEATS["source"]["label"]] if SEATS["source"] else [],
            sort="newest",
            unused=False,
        ),
        "Many deleted": _manager(
            *_FOR_MANY,
            memories=[EMAIL, ON_CALL],
            batches=[{"key": "1", "action": "deleted", "count": 40, "undoable": True}],
            undo_seconds=86_400,
        ),
        "Empty, after Clear all": _manager("view_change", memories=[], deleted=DELETED),
        "Shared facts": _manager(memories=_SHARED),
        "Scopes and agents": _manager(
            "keep_fading",
            memories=_SCOPED,
            show_scope=True,
            scopes=["conversation", "channel", "workspace", "account"],
            agents=["Milky"],
        ),
        "Awkward text": _manager(memories=_AWKWARD),
    }
