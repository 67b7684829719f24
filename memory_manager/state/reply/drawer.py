"""`recalled_drawer`: what went into one answer. A page's drawers share a state, keyed by response id."""

import inspect
from contextlib import suppress
from typing import Any, ClassVar

import reflex as rx
from reflex_base.event import EventHandler, EventSpec

import memory_manager_ui as ui
from memory_manager import Hit, InvalidInput, Memories, NotFound, Source
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.service.retrieval.trails import removed_hits
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row, is_relied_on, recalled_row, row_of
from memory_manager.state.row.corrections import EditingState

_WORDING = ("text", "changed", "current_text", "edited_at", "edited_by")


class DrawerState(EditingState, mixin=True):
    # A drawer that vanished would say that its answer had relied on nothing.
    _keeps_rows_on_failure: ClassVar[bool] = True

    # For each answer: its counts, `open`, `items` (while closed, the one to quote) and `recently_deleted`.
    trails: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    _opened: frozenset[str] = frozenset()
    # By quote, the memory that it was saved as.
    _saved_as: rx.Field[dict[str, str]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        undo_rows = self._undo_rows(memories)
        trails = {}
        for response_id in self._subjects:
            if trail := self._trail(memories, response_id):
                trails[response_id] = trail | {"recently_deleted": undo_rows.get(response_id, [])}
        return {"trails": trails}

    def _trail(self, memories: Memories, response_id: str) -> Row | None:
        try:
            hits = memories.recalled_for(response_id)
        except InvalidInput:
            # A host's own messages have no response id, and one blank id must not fail every drawer.
            return None
        removed = memories.removed_from_reply(response_id)
        if not hits and not removed:
            return None
        used = sorted(filter(is_relied_on, hits), key=lambda hit: hit.via == "quote")
        is_open = response_id in self._opened
        items = [self._row(memories, hit) for hit in (hits if is_open else used[:1])]
        if is_open and removed:
            items += _removed_rows(memories, response_id, removed)
        return {
            "count": len(hits) + len(removed),
            "preloaded": len(hits) - len(used),
            "removed": len(removed),
            "quotes": sum(hit.via == "quote" for hit in used),
            "open": is_open,
            "items": items,
        }

    def _row(self, memories: Memories, hit: Hit) -> Row:
        row = recalled_row(hit, memories.user)
        if memory_id := self._saved_as.get(hit.memory.id):
            with suppress(NotFound):
                row["saved_as_memory"] = bool(memories.get(memory_id))
        return row

    @action
    def set_open(self, memories: Memories, response_id: str, is_open: bool) -> None:
        self.acted_in = response_id
        opened = self._opened | {response_id} if is_open else self._opened - {response_id}
        self._opened = opened.intersection(self._subjects)

    @action
    def remove(self, memories: Memories, response_id: str, item_id: str) -> None:
        self.acted_in = response_id
        memories.remove_from_reply(response_id, item_id)

    @action
    def save_quote(self, memories: Memories, response_id: str, quote_id: str) -> None:
        self.acted_in = response_id
        quote = memories.get_quote(quote_id)
        if quote.state != "live" or quote.silenced:
            raise NotFound("That quote is no longer recalled.")
        speaker = quote.agent if quote.speaker == "assistant" else "You"
        source = Source(label=f"{speaker} said so", at=quote.source.at)
        self._saved_as[quote_id] = memories.remember(quote.text, source=source).id


def _removed_rows(memories: Memories, response_id: str, item_ids: list[str]) -> list[Row]:
    """A removed chunk is no longer stored, and so has no text."""
    facts = {hit.memory.id: hit for hit in removed_hits(memories, response_id)}
    rows = []
    for item_id in item_ids:
        row: Row = {"id": item_id, "text": ""}
        if item_id in facts:
            seen = recalled_row(facts[item_id], memories.user)
            row |= {key: seen[key] for key in _WORDING if key in seen}
        else:
            with suppress(NotFound):
                row = row_of(memories.get_quote(item_id), memories.user)
        rows.append(row | {"removed": True, "actions": []})
    return rows


def recalled_drawer(
    *children: rx.Component,
    memories: Resolver,
    response_id: rx.Var[str] | str,
    on_remove: Any = None,
    on_regenerate: Any = None,
    **props: Any,
) -> rx.Component:
    """Says that an answer relied on memory, and opens to list and correct it. Works inside `rx.foreach`.

    Args:
        *children: Shown at the end of the open drawer.
        memories: The same resolver as `memory_panel` takes.
        response_id: The id that was given to `recall` for this answer.
        on_remove: Told `(response_id, item_id)` after the person drops an item from this answer's context.
        on_regenerate: Told `(response_id)`. With it, the drawer offers to regenerate an outdated answer.
        **props: Props of the controlled `recalled_drawer`.
    """
    state: Any = state_for(DrawerState, memories)
    reply = rx.Var.create(response_id).to(str)
    trail = state.trails[reply].to(dict)
    editing_here = state.editing_place == reply
    wiring = {
        "items": trail["items"].to(list),
        "count": rx.cond(trail, trail["count"].to(int), 0),
        "preloaded_count": trail["preloaded"].to(int),
        "removed_count": trail["removed"].to(int),
        "quote_count": trail["quotes"].to(int),
        "open": trail["open"].to(bool),
        "recently_deleted": trail["recently_deleted"],
        "editing_id": rx.cond(editing_here, state.editing_id, ""),
        "saving_id": rx.cond(editing_here, state.saving_id, ""),
        "save_error": rx.cond(editing_here, state.save_error, {}),
        "action_error": rx.cond(state.acted_in == reply, state.action_error, ""),
        "status": state.status,
        "reset_key": state.reset_key,
        "max_length": MAX_TEXT,
        "confirm_delete": True,
        "on_open_change": lambda is_open: state.set_open(reply, is_open),
        "on_edit_start": lambda memory_id: state.start_edit(memory_id, reply),
        "on_edit_cancel": state.cancel_edit,
        "on_edit": lambda memory_id, text: state.save(memory_id, text, reply, state.edit_version),
        "on_delete": lambda memory_id: state.delete(memory_id, reply),
        "on_undo_delete": lambda memory_id: state.undo_delete(memory_id, reply),
        "on_undo_expired": state.expire_undo,
        "on_remove": lambda item_id: [state.remove(reply, item_id), *_told(on_remove, reply, item_id)],
        "on_save_quote": lambda quote_id: state.save_quote(reply, quote_id),
        "on_regenerate": None if on_regenerate is None else lambda: _told(on_regenerate, reply),
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
    return bind(state, ui.recalled_drawer(*children, **with_host_props(wiring, props)), subject=reply)


def _told(callback: Any, *arguments: rx.Var[str]) -> list[Any]:
    """The host's events, each given as many of the arguments as it takes."""
    if callback is None:
        return []
    if isinstance(callback, list):
        return [event for one in callback for event in _told(one, *arguments)]
    if isinstance(callback, EventSpec):
        return [callback]
    if isinstance(callback, EventHandler):
        return [callback(*arguments[: len(callback.get_parameters()) - (callback.state is not None)])]
    return _told(callback(*arguments[: len(inspect.signature(callback).parameters)]))
