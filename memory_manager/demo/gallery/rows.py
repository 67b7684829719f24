"""Sample rows for the gallery."""

from datetime import UTC, datetime, timedelta
from typing import Any

import reflex as rx

from memory_manager_ui import HistoryEntry, MemoryRow, Usage


def days_ago(days: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)


def ignoring(*events: str) -> dict[str, Any]:
    """Handlers that do nothing, so that the controls for these events appear."""
    return {f"on_{event}": rx.noop() for event in events}


def _row(memory_id: str, text: str, category: str, source: str, age: int) -> MemoryRow:
    return {
        "id": memory_id,
        "text": text,
        "category": category,
        "source": {"label": source, "at": days_ago(age)},
    }


RENEWAL: Usage = {"label": "renewal prep", "at": days_ago(1), "response_id": "renewal"}
SEATS = _row("seats", "Northfield Dental has 25 seats", "Customers", "Call notes", 210)
SEATS["last_used"] = RENEWAL
MORE_SEATS = _row("more-seats", "Northfield Dental has 40 seats", "Customers", "Renewal prep", 0)
EMAIL = _row("email", "Dana Ortiz prefers email over phone", "Customers", "Ticket #4630", 47)
EMAIL["source"] = {"label": "Ticket #4630", "at": days_ago(47), "url": "#tickets"}
CURRENCY = _row("currency", "Kite & Co is billed in GBP", "Customers", "Invoice thread", 25)
LENGTH = _row("length", "You like replies under 120 words", "Preferences", "Learned from your edits", 8)
REFUNDS = _row("refunds", "Refunds go to Sam Okafor for approval", "Preferences", "You said so", 19)
ON_CALL = _row("on-call", "Priya Shah is on call for billing bugs", "Team", "#eng channel", 2)
ON_CALL["expires_at"] = days_ago(-7)
SIX = [SEATS, EMAIL, CURRENCY, LENGTH, REFUNDS, ON_CALL]

PRICING: MemoryRow = {
    "id": "pricing",
    "kind": "knowledge",
    "text": (
        "Seats are billed monthly at the list price unless the order form sets a yearly term, in which case "
        "the price is fixed for that term and added seats are charged for the months that remain."
    ),
    "match": "list price",
    "source": {"label": "Pricing guide", "page": 4, "url": "#pricing"},
    "score": 0.74,
}

HISTORY: list[HistoryEntry] = [
    {"action": "edited", "by_you": True, "at": days_ago(0), "text": "Kite & Co is billed in EUR"},
    {
        "action": "learned",
        "at": days_ago(25),
        "text": "Kite & Co is billed in GBP",
        "source": {"label": "Invoice thread"},
        "superseded_at": days_ago(0),
        "uses": 2,
    },
]
USAGES: list[Usage] = [
    {"label": "quarterly forecast", "at": days_ago(0), "response_id": "forecast"},
    {**RENEWAL, "used_old_value": True},
]
DELETED: list[MemoryRow] = [
    {**LENGTH, "deleted_at": days_ago(0)},
    {**REFUNDS, "deleted_at": days_ago(4), "deleted_reason": "expired"},
    {**CURRENCY, "deleted_at": days_ago(6), "deleted_reason": "agent_deleted"},
]
