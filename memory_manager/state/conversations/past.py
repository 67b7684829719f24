"""`past_conversations`: the person's kept turns, to search, read, delete, restore and erase."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import reflex as rx
from pydantic import StringConstraints

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories, Memory, NotFound, PastTurns
from memory_manager.domain.validation import MAX_NAME
from memory_manager.state.conversations.turns import quotes_of, turn_row
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import PAGE_SIZE, all_rows
from memory_manager.state.kit.rows import Row
from memory_manager.state.kit.searching import SearchingState

_SAME_NAMED_PROPS = (
    "status reset_key action_error query conversation deleted has_deleted total has_more keeping "
    "recently_deleted"
)


class PastState(SearchingState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("turns",)

    conversation: rx.Field[str] = rx.field("")
    deleted: rx.Field[bool] = rx.field(False)

    turns: rx.Field[list[Row]] = rx.field(default_factory=list)
    total: rx.Field[int] = rx.field(0)
    has_more: rx.Field[bool] = rx.field(False)
    has_deleted: rx.Field[bool] = rx.field(False)
    keeping: rx.Field[bool] = rx.field(True)
    recently_deleted: rx.Field[list[Row]] = rx.field(default_factory=list)

    # For each Undo on show, the quotes that it brings back.
    _undoable: rx.Field[dict[str, tuple[str, ...]]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        page, preview = self._page(memories), not (self.conversation or self.query.strip())
        return {
            "turns": [turn_row(turn, preview=preview) for turn in page.items],
            "total": page.total,
            "has_more": page.next_cursor is not None,
            "has_deleted": memories.past_turns(deleted=True, limit=1).total > 0,
            "keeping": memories.keeps_conversations,
            "recently_deleted": [
                {"id": key} for key, ids in self._undoable.items() if _is_deleted(memories, ids[0])
            ],
        }

    def _page(self, memories: Memories) -> PastTurns:
        try:
            return memories.past_turns(
                self.query,
                conversation=self.conversation or None,
                deleted=self.deleted,
                limit=self._list_pages * PAGE_SIZE,
            )
        except InvalidInput:
            # No turn can hold what the store refuses to look for, such as a pasted NUL.
            return PastTurns(items=[], total=0)

    @action
    def open_conversation(
        self, memories: Memories, conversation: Annotated[str, StringConstraints(max_length=MAX_NAME)]
    ) -> None:
        self.conversation, self.query, self._list_pages = conversation, "", 1

    @action
    def show_deleted(self, memories: Memories, deleted: bool) -> None:
        self.deleted, self._list_pages = deleted, 1

    @action
    def load_more(self, memories: Memories) -> None:
        self._list_pages += 1

    @action
    def change_keeping(self, memories: Memories, keeping: bool) -> None:
        memories.keep_conversations(keeping)

    @action
    def delete_turn(self, memories: Memories, response_id: str) -> None:
        self._offer_undo(response_id, memories.delete_turn(response_id))

    @action
    def delete_conversation(self, memories: Memories, conversation: str) -> None:
        self._offer_undo(f"conversation:{conversation}", memories.delete_conversation(conversation))
        self.conversation = ""

    def _offer_undo(self, key: str, quote_ids: Sequence[str]) -> None:
        if quote_ids:
            self._undoable[key] = tuple(quote_ids)

    @action
    def undo(self, memories: Memories, key: str) -> None:
        if key in self._undoable:
            memories.restore_quotes(self._undoable[key])
            del self._undoable[key]

    @rx.event
    async def expire_undo(self, key: str) -> None:
        """Not an `@action`, which would dismiss an error that the person may not have read."""
        self._undoable = {other: ids for other, ids in self._undoable.items() if other != key}
        await self._identify_and_show()

    @action
    def restore_turn(self, memories: Memories, response_id: str) -> None:
        memories.restore_quotes(_allowing("restore", self._deleted_turn(memories, response_id)))

    @action
    def erase_turn(self, memories: Memories, response_id: str) -> None:
        memories.erase_quotes(_allowing("erase", self._deleted_turn(memories, response_id)))

    @action
    def restore_conversation(self, memories: Memories, conversation: str) -> None:
        memories.restore_quotes(_allowing("restore", _deleted_quotes(memories, conversation)))
        self.conversation = ""

    @action
    def erase_conversation(self, memories: Memories, conversation: str) -> None:
        memories.erase_quotes(_allowing("erase", _deleted_quotes(memories, conversation)))
        self.conversation = ""

    def _deleted_turn(self, memories: Memories, response_id: str) -> list[Memory]:
        shown = self._page(memories).items if self.deleted else []
        return [quote for turn in shown if turn.response_id == response_id for quote in quotes_of(turn)]


def _deleted_quotes(memories: Memories, conversation: str) -> list[Memory]:
    quotes: list[Memory] = []
    cursor = None
    while True:
        page = memories.past_turns(conversation=conversation, deleted=True, limit=1_000, cursor=cursor)
        quotes += (quote for turn in page.items for quote in quotes_of(turn))
        if (cursor := page.next_cursor) is None:
            return quotes


def _allowing(verb: str, quotes: Sequence[Memory]) -> list[str]:
    if not quotes:
        raise NotFound("Those turns are no longer among the deleted.")
    return [quote.id for quote in quotes if verb in quote.actions]


def _is_deleted(memories: Memories, quote_id: str) -> bool:
    try:
        return memories.get_quote(quote_id).state != "live"
    except NotFound:
        return False


def past_conversations(*, memories: Resolver, name: str = "", **props: Any) -> rx.Component:
    """What was kept of the signed-in person's chats, live. `memory_panel` includes it.

    Args:
        memories: The same resolver as `memory_panel` takes.
        name: Gives it its own search, apart from another with the same resolver.
        **props: Props of the controlled `past_conversations`.
    """
    state = state_for(PastState, memories, name=name)
    wiring = {
        **{prop: getattr(state, prop) for prop in _SAME_NAMED_PROPS.split()},
        "turns": all_rows(state, "turns"),
        "on_query_change": state.search,
        "on_conversation_change": state.open_conversation,
        "on_deleted_change": state.show_deleted,
        "on_load_more": state.load_more,
        "on_keeping_change": state.change_keeping,
        "on_delete": state.delete_turn,
        "on_delete_conversation": state.delete_conversation,
        "on_undo_delete": state.undo,
        "on_undo_expired": state.expire_undo,
        "on_restore": state.restore_turn,
        "on_restore_conversation": state.restore_conversation,
        "on_erase": state.erase_turn,
        "on_erase_conversation": state.erase_conversation,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
    return bind(state, ui.past_conversations(**with_host_props(wiring, props)))
