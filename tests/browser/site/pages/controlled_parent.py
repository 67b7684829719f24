"""A state that plays the parent of the controlled components, and logs what they tell it."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

import reflex as rx

PAGES = {}


def row(memory_id: str, text: str, category: str = "Customers", source: str = "Call notes", **more) -> dict:
    when = datetime(datetime.now(UTC).year - 1, 3, 2, 23, 30, tzinfo=UTC)
    return {
        "id": memory_id,
        "text": text,
        "category": category,
        "source": {"label": source, "at": when.isoformat()},
        **more,
    }


def six_rows() -> list[dict]:
    yesterday = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    used = {"label": "renewal prep", "at": yesterday, "response_id": "reply-1"}
    return [
        row("seats", "Northfield Dental has 25 seats", last_used=used),
        row("email", "Dana Ortiz prefers email over phone", source="Ticket #4630"),
        row("currency", "Kite & Co is billed in GBP", source="Invoice thread"),
        row("length", "You like replies under 120 words", "Preferences", "Learned from your edits"),
        row("refunds", "Refunds go to Sam Okafor for approval", "Preferences", "You said so"),
        row(
            "on-call",
            "Priya Shah is on call for billing bugs",
            "Team",
            "#eng channel",
            expires_at="2099-10-05T12:00:00Z",
        ),
    ]


class ControlledParent(rx.State):
    memories: rx.Field[list[dict[str, Any]]] = rx.field(default_factory=six_rows)
    recently_deleted: rx.Field[list[dict[str, Any]]] = rx.field(default_factory=list)
    # Every other prop, by name.
    props: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    # Events that are logged and otherwise ignored.
    ignored: rx.Field[list[str]] = rx.field(default_factory=list)
    log: str = "[]"
    updates: int = 0
    _trash: rx.Field[dict[str, tuple[int, dict]]] = rx.field(default_factory=dict)

    @rx.event
    def update(self, changes: dict[str, Any]):
        for name in {"memories", "recently_deleted", "ignored"} & changes.keys():
            setattr(self, name, changes.pop(name))
        self.props |= changes
        self.updates += 1

    @rx.event
    def hear(self, event: str, arguments: list[Any]):
        self.log = json.dumps([*json.loads(self.log), [event, *arguments]])
        if event in self.ignored:
            return
        if event in ("query_change", "category_change", "scope_change", "agent_change"):
            self.props[event.removesuffix("_change")] = arguments[0]
        elif hasattr(self, f"_on_{event}"):
            getattr(self, f"_on_{event}")(*arguments)

    def _index(self, memory_id: str) -> int:
        return [memory["id"] for memory in self.memories].index(memory_id)

    def _on_edit_start(self, memory_id):
        self.props["editing_id"] = memory_id

    def _on_edit_cancel(self, _memory_id=None):
        self.props |= {"editing_id": None, "saving_id": None, "save_error": None}

    def _on_edit(self, memory_id, text):
        self.memories[self._index(memory_id)]["text"] = text
        self._on_edit_cancel()

    def _on_add(self, text, category, expires_at):
        self.memories.insert(0, row("added", text, category, expires_at=expires_at))
        self._on_edit_cancel()

    def _on_delete(self, memory_id):
        index = self._index(memory_id)
        memory = dict(self.memories.pop(index))
        self._trash[memory_id] = (index, memory)
        self.recently_deleted.append({"id": memory_id, "text": memory["text"]})

    def _on_undo_expired(self, memory_id):
        self.recently_deleted = [gone for gone in self.recently_deleted if gone["id"] != memory_id]

    def _on_undo_delete(self, memory_id):
        self.memories.insert(*self._trash.pop(memory_id))
        self._on_undo_expired(memory_id)

    def _on_keep(self, _keep_id, drop_id):
        self._on_delete(drop_id)

    def _on_keep_both(self, _first_id, _second_id):
        self.props["conflicts"] = []

    def _on_remove(self, memory_id):
        self.memories[self._index(memory_id)]["removed"] = True

    def _on_clear_all(self):
        self.memories = []

    def _on_pause_change(self, paused):
        self.props["paused"] = paused

    def _on_view_change(self, view, memory_id):
        self.props |= {"view": view, "view_id": memory_id}


def _logger(event: str, arity: int):
    hear = ControlledParent.hear
    return [
        lambda: hear(event, []),
        lambda first: hear(event, [first]),
        lambda first, second: hear(event, [first, second]),
        lambda first, second, third: hear(event, [first, second, third]),
    ][arity]


def logging(**arities: int) -> dict[str, Any]:
    """Handlers for these events, each given with its number of arguments."""
    return {f"on_{event}": _logger(event, arity) for event, arity in arities.items()}


def given(*names: str) -> dict[str, rx.Var]:
    return {name: ControlledParent.props[name] for name in names}


def parent_page(*children: rx.Component) -> rx.Component:
    return rx.el.main(
        rx.el.input(aria_label="Elsewhere", border="1px solid"),
        *children,
        rx.el.output(ControlledParent.log, id="log", hidden=True, data_updates=ControlledParent.updates),
        on_mount=ControlledParent.update({}),
        max_width="360px",
    )
