"""Session context: a chat that lives in the tab's sessionStorage, and is never saved on the server."""

import asyncio
import builtins
import contextlib
import uuid
from collections.abc import AsyncGenerator, Callable
from datetime import tzinfo
from typing import Any

import reflex as rx
from reflex.istate.proxy import StateProxy
from reflex.state import _override_base_method

from memory_manager import Memories, Memory, StoreUnavailable
from memory_manager.agent import Archivist, Context
from memory_manager.agent.understanding.sentences import storable
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.state.kit.allowance import Allowance
from memory_manager.state.kit.failures import logger, report
from memory_manager.state.kit.identity import Resolver, current_memories
from memory_manager.state.transcript import ChatTurn, Transcript

Writer = Callable[[Context], AsyncGenerator[str, None]]

_UNSAVED = ("transcript", "partial", "replying")
_TURNS_WITH_CHIPS = 200


class ChatSession(rx.State, mixin=True):
    """Mix into a chat's state. Handlers take `transcript` as an argument, since the server keeps no copy."""

    transcript: str = rx.SessionStorage("")
    replying: rx.Field[str] = rx.field("")
    """The response id of the reply that is being written."""
    partial: rx.Field[str] = rx.field("")
    """Its text so far."""
    saved: rx.Field[builtins.dict[str, list[str]]] = rx.field(default_factory=builtins.dict)
    """By response id, the ids of the memories that a turn added."""

    _latest: str = ""

    @rx.var
    def turns(self) -> list[ChatTurn]:
        return Transcript.read(self.transcript).turns

    @_override_base_method
    def __getstate__(self) -> builtins.dict[str, Any]:
        fields: builtins.dict[str, Any] = super().__getstate__()  # type: ignore[no-untyped-call]
        unsaved = {*_UNSAVED, self.computed_vars["turns"]._cache_attr}
        return {name: value for name, value in fields.items() if name not in unsaved}


async def stream_reply(
    state: ChatSession,
    transcript: str,
    message: str = "",
    *,
    archivist: Archivist,
    memories: Resolver,
    write: Writer | None = None,
    regenerate: str | None = None,
    workspace: str = "default",
    timezone: tzinfo | None = None,
) -> None:
    """Answer a message with memory, from a background handler, and then learn from it.

    Args:
        state: The handler's `self`.
        transcript: The state's `transcript`, sent by the browser as an argument of the event.
        message: What the person wrote. A blank one is ignored.
        archivist: The agent's Archivist.
        memories: The resolver that your memory components take.
        write: An async generator that yields the reply's text, given the Context. Without one, the reply is
            the Context's `plain_reply`.
        regenerate: In place of a message, the response id of a reply to write again without what the person
            removed from it. Its message is not obeyed or learned from again.
        workspace: Whose living memory an anonymous visitor gets.
        timezone: The person's, for the date of "tomorrow". The default is UTC.
    """
    if not isinstance(state, StateProxy):
        raise TypeError("stream_reply needs @rx.event(background=True), or the panel would freeze meanwhile.")
    person = await current_memories(state, memories=memories)
    session = Transcript.read(transcript).of(person)
    again = next((turn for turn in session.turns if turn.response_id == regenerate), None)
    message = storable(str(again.message if again else message).strip()[:MAX_TEXT])
    if not message:
        return
    history = session.history(before=again)
    # A message that never arrived still counts, unless they have moved on from it.
    repeated = again is not None and not (again.unheard and again is session.turns[-1])
    turn = ChatTurn(response_id=uuid.uuid4().hex, message=message)
    session.turns.append(turn)
    async with state:
        state.transcript, state.partial = session.written(), ""
        state.replying = state._latest = turn.response_id
    context = None
    try:
        if again and person:
            turn.excluded = again.excluded + await asyncio.to_thread(
                person.removed_from_reply, again.response_id
            )
        context = await archivist.aprepare(
            person,
            message,
            conversation=session.conversation,
            history=history,
            response_id=turn.response_id,
            exclude=turn.excluded,
            workspace=workspace,
            regenerate=repeated,
            timezone=timezone,
        )
        turn.reply = storable(await _written(state, context, write))
    except Exception as error:
        turn.unheard = context is None and not repeated
        # A provider's error can quote the conversation.
        logger.error("A reply failed with %s", type(error).__name__)
    async with state:
        if state._latest == turn.response_id:
            state.transcript, state.partial, state.replying = session.written(), "", ""
            _announce(state, turn.response_id, context.saved if context else [])
        else:
            # Nobody will see it, so it is neither a use of its memories nor something that was said.
            turn.reply = ""
    if context is not None and person is not None:
        await _learn(state, archivist, person, context, turn.reply)


async def _written(state: Any, context: Context, write: Writer | None) -> str:
    """Nothing, if a newer message or the end of the chat has cut it short."""
    if write is None:
        return context.plain_reply
    reply = ""
    async with contextlib.aclosing(write(context)) as pieces:
        async for piece in pieces:
            reply += piece
            async with state:
                if state._latest != context.response_id:
                    return ""
                state.partial, state.replying = reply, context.response_id
    return reply


async def _learn(state: Any, archivist: Archivist, person: Memories, context: Context, reply: str) -> None:
    learned = await archivist.aobserve(context, reply, wait=True)
    if not reply:
        await asyncio.to_thread(person.discard_trail, context.response_id)
    if learned:
        async with state:
            _announce(state, context.response_id, [*context.saved, *learned])


def _announce(state: ChatSession, response_id: str, saved: list[Memory]) -> None:
    if saved:
        recent = {key: list(ids) for key, ids in list(state.saved.items())[-_TURNS_WITH_CHIPS:]}
        state.saved = {**recent, response_id: [memory.id for memory in saved]}


async def end_chat(state: ChatSession, transcript: str, *, archivist: Archivist, memories: Resolver) -> None:
    """Empty the chat and have its conversation reviewed: for "New chat", and before a logout."""
    person = await current_memories(state, memories=memories)
    session = Transcript.read(transcript).of(person)
    async with state if isinstance(state, StateProxy) else contextlib.nullcontext():
        state.transcript = state.partial = state.replying = state._latest = ""
        state.saved = {}
    if session.turns:
        # Maintenance ends a conversation that this could not, and a logout must not wait or fail for it.
        try:
            await Allowance().write(archivist.end, person, conversation=session.conversation)
        except StoreUnavailable as error:
            report(error)
