"""The facts that go into a prompt whatever the message says."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import NamedTuple

from memory_manager.agent.prompt.budget import Budget
from memory_manager.domain.conversations import PROFILE
from memory_manager.domain.types import DEFAULT_CHANNEL, Memory, Scope
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval.matches import as_of

CONSIDERED = 500
EVERY = 2**31

_PROFILE = {name.casefold() for name in PROFILE}
_PER_SCOPE = 10
_LATEST = 5


class Standing(NamedTuple):
    loaded: list[Memory]
    """In every prompt, pinned ones first."""
    left_out: list[Memory]
    """These do not fit. A prompt has one only if it matches, or if the person wrote it and there is room."""


def standing(memories: Memories, budget: int, unfiled: Iterable[Memory] = ()) -> Standing:
    """Pinned facts, whatever the budget. Then, up to half of it, the person's profile and account-wide facts.

    What they wrote or imported goes before what an agent learned, and the groups take turns, newest first.
    `memories` is the agent's handle, and `unfiled` are facts of the profile that are under another heading.
    """
    page = memories.browse(limit=1)
    pinned = newest(memories.browse(pinned=True, limit=EVERY).items)
    groups = [
        memories.browse(category=name, pinned=False, limit=CONSIDERED).items
        for name in page.counts
        if name.casefold() in _PROFILE
    ]
    if "account" in page.scopes:
        groups.append(memories.browse(scope="account", pinned=False, limit=CONSIDERED).items)
    in_turn = filter(None, chain.from_iterable(zip_longest(*map(newest, [*groups, unfiled]))))
    # A colleague's preferences are not this person's, even when they are shared.
    own = {memory.id: memory for memory in in_turn if memory.owner == memories.user}
    room = Budget(budget // 2 - sum(len(memory.text) for memory in pinned))
    found = Standing(pinned, [])
    for memory in sorted(own.values(), key=lambda memory: memory.learned_by is not None):
        (found.loaded if room.admits(memory.text) else found.left_out).append(memory)
    return found


def at_hand(memories: Memories, *, first_turn: bool, everything: bool) -> list[Memory]:
    """This conversation's facts and its channel's, and what the agent learned last, or all that it learned.

    A model sees only the present prompt, so what was loaded for "Hi" must be there again for the next turn.
    """
    present = memories.browse(limit=1).scopes
    found: list[Memory] = []
    scope: Scope
    for scope in ("conversation", "channel"):
        if scope in present:
            here = newest(memories.browse(scope=scope, limit=CONSIDERED).items)
            found += [memory for memory in here if memory.channel != DEFAULT_CHANNEL][:_PER_SCOPE]
    if not present:
        return found
    if everything:
        return found + all_learned(memories)
    learned = all_learned(memories, CONSIDERED)
    earlier = [memory for memory in learned if first_turn or memory.conversation != memories.conversation]
    return found + earlier[:_LATEST]


def all_learned(memories: Memories, limit: int = EVERY) -> list[Memory]:
    """What this agent learned about the person, newest first."""
    return newest(memories.browse(learned_by=memories.agent, audience="me", limit=limit).items)


def newest(memories: Iterable[Memory]) -> list[Memory]:
    """The facts among them."""
    return sorted((memory for memory in memories if memory.kind == "fact"), key=as_of, reverse=True)
