"""The states of the ledger, the teach-time chip, the request queue and the news."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import days_ago, ignoring
from memory_manager_ui import (
    AudienceChoice,
    MemoryRow,
    SharingRequest,
    request_queue,
    shared_ledger,
    teach_chip,
)
from memory_manager_ui.sharing.news import sharing_news
from memory_manager_ui.sharing.types import NewsRow

TITLE = "Shared memory"
ORDER = 40


def _audience(audience: str, team: str | None, names: str, count: int) -> AudienceChoice:
    return {
        "audience": audience,
        "team": team,
        "readers": [{"user": name.lower(), "name": name} for name in names.split()],
        "reader_count": count,
    }


_AUDIENCES = [
    _audience("me", None, "Yuki", 1),
    _audience("team", "Launch", "Aiko Dev Elif Kofi Noor Yuki", 6),
    _audience("org", None, "Aiko Amir Bea Dev Elif Kofi Lena Mo Noor Yuki", 214),
]
_OWN: MemoryRow = {
    "id": "kickoff",
    "text": "The Q3 kickoff is the second week of July, not the first.",
    "category": "Planning",
    "source": {"label": "Sprint planning", "url": "https://chat.example/planning/412"},
    "audience": "team",
    "team": "Launch",
    "reader_count": 6,
    "owned": True,
}
_DEVS: MemoryRow = {
    **_OWN,
    "id": "revenue",
    "text": "My revenue docs live under /rev in the shared drive.",
    "owned": False,
    "owner": "Dev",
}
_LENAS: MemoryRow = {
    "id": "nam",
    "text": "The company abbreviation for the North America region is NAM, not NA.",
    "audience": "org",
    "reader_count": 214,
    "owner": "Lena",
}
_PRIVATE: MemoryRow = {
    "id": "standups",
    "text": "I prefer responses under 80 words in standups.",
    "category": "Habits",
    "expires_at": days_ago(-30),
    "pinned": True,
    "uses": 3,
}
_ASKED: SharingRequest = {
    "id": "asked",
    "kind": "claim",
    "memory": _DEVS,
    "by_you": True,
    "can_decide": False,
}
_REQUESTS: list[SharingRequest] = [
    {"id": "claim", "kind": "claim", "memory": _OWN, "requester": "Elif", "at": days_ago(2)},
    {"id": "retract", "kind": "retract", "memory": _DEVS, "requester": "Noor", "at": days_ago(1)},
    {"id": "adopt", "kind": "adopt", "memory": {**_LENAS, "owner_left": True}, "at": days_ago(1)},
    {"id": "widen", "kind": "widen", "memory": _PRIVATE, "requester": "Milky", "audience": "org"},
    _ASKED,
]
_OUTCOMES: list[NewsRow] = [
    {"kind": "declined", "request": "retract", "actor": "Dev", "text": _DEVS["text"]},
    {"kind": "claimed", "actor": "Mo", "owner": "Elif", "text": _OWN["text"]},
    {"kind": "lapsed", "request": "claim", "actor": "Lena"},
    {"kind": "approved", "request": "claim", "actor": "Lena", "text": _LENAS["text"]},
    {"kind": "retracted", "actor": "Mo", "text": _OWN["text"]},
    {"kind": "handed_over", "actor": "Dev", "text": _DEVS["text"]},
]
_NEWS: list[NewsRow] = [
    {**_OUTCOMES[day % len(_OUTCOMES)], "id": str(day), "at": days_ago(day)} for day in range(50)
]


def _ledger(**props: Any) -> rx.Component:
    verbs = ("transfer", "change_scope", "retract", "claim", "request_retract", "withdraw", "restore")
    return shared_ledger(
        audiences=_AUDIENCES,
        heading_level=4,
        **ignoring(*verbs, "change_scope_without_category", "retry", "dismiss_error"),
        **props,
    )


def _queue(**props: Any) -> rx.Component:
    events = ignoring("approve", "approve_without_category", "decline", "withdraw")
    return request_queue(audiences=_AUDIENCES, heading_level=4, **events, **props)


def _chip(**props: Any) -> rx.Component:
    fact: dict[str, Any] = {"text": "Revenue docs live under /rev", "source": _OWN["source"]}
    events = ignoring("remember", "remember_without_category", "dismiss")
    return teach_chip(audiences=_AUDIENCES, category="Finance", **fact, **events, **props)


def states() -> dict[str, rx.Component]:
    return {
        "Ledger": _ledger(facts=[_OWN, _LENAS, _DEVS, _PRIVATE], requests=[_ASKED]),
        "Ledger, after two people left": _ledger(
            facts=[{**_DEVS, "leaves_at": days_ago(-7)}, {**_LENAS, "owner_left": True}],
            removed=[{**_DEVS, "id": "old", "deleted_at": days_ago(3), "deleted_reason": "pruned"}],
            action_error="gone",
        ),
        "Requests": _queue(requests=_REQUESTS),
        "News": sharing_news(news=_NEWS, **ignoring("dismiss_news")),
        "News, about a fact that is out of reach": sharing_news(news=[_NEWS[2]], **ignoring("dismiss_news")),
        "Teach-time chip": _chip(),
        "Teach-time chip, refused": _chip(error="paused"),
        "Teach-time chip, remembered": _chip(state="remembered", audience="org"),
        "Teach-time chip, already shared": _chip(state="already_shared", existing=_DEVS),
        "Ledger, no matches": _ledger(facts=[_OWN], query="holidays"),
        "Ledger, empty": _ledger(),
        "Ledger, loading": _ledger(status="loading"),
        "Ledger, error": _ledger(status="error"),
        "Requests, empty": _queue(),
        "News, empty": sharing_news(),
    }
