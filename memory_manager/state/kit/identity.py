"""Who is asking. The host's resolver answers, on the server, for every event."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

import reflex as rx
from reflex.istate.proxy import StateProxy

from memory_manager import Memories

Resolver: TypeAlias = Callable[[Any], Awaitable[Memories | None] | Memories | None]
"""Given a Reflex state, returns the signed-in person's `Memories`, or None if nobody is signed in."""


async def current_memories(state: rx.State, *, memories: Resolver) -> Memories | None:
    """Run the resolver from one of the host's own handlers, foreground or background."""
    if isinstance(state, StateProxy) and not state._is_mutable():
        async with state:
            return await current_memories(state, memories=memories)
    answer = memories(state)
    found = await answer if inspect.isawaitable(answer) else answer
    if found is not None and not isinstance(found, Memories):
        raise TypeError(
            f"The memories= resolver must return store.as_user(...) or None, not a {type(found).__name__}."
        )
    return found


def person_of(memories: Memories | None) -> tuple[str, ...]:
    """What must stay the same for one event to carry on from the last. Empty when signed out."""
    return (memories.user, memories.workspace) if memories else ()


def without_agent(memories: Memories) -> Memories:
    """What is done in the interface is done by the person, even if the resolver's handle names an agent."""
    if memories.agent is None:
        return memories
    return memories.store.as_user(memories.user, memories.workspace, conversation=memories.conversation)
