"""The facts that go into a prompt whatever the message says."""

from collections.abc import Callable, Iterable
from itertools import chain, zip_longest
from operator import attrgetter
from typing import NamedTuple

from memory_manager.agent.prompt.budget import Budget
from memory_manager.domain.conversations import PROFILE
from memory_manager.domain.record import Facet
from memory_manager.domain.types import DEFAULT_CHANNEL
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import listing
from memory_manager.service.retrieval.listing import Brief, Lister

CONSIDERED = 500
EVERY = 2**31

_PROFILE = sorted(name.lower() for name in PROFILE)
_PER_SCOPE = 10
_LATEST = 5


class Standing(NamedTuple):
    loaded: list[Brief]
    """In every prompt, pinned ones first."""
    left_out: list[Brief]
    """These do not fit. A prompt has one only if it matches, or if the person wrote it and there is room."""


def standing(memories: Memories, budget: int, unfiled: Iterable[Brief] = ()) -> Standing:
    """Pinned facts, whatever the budget. Then, up to half of it, the person's profile and account-wide facts.

    What they wrote or imported goes before what an agent learned, and the groups take turns, newest first.
    `memories` is the agent's handle, and `unfiled` are facts of the profile that are under another heading.
    """
    with listing.opened(memories) as listed:
        pinned = newest(listed(lambda facet: facet.pinned, EVERY))
        groups = [listed(_unpinned_under(name), CONSIDERED) for name in _PROFILE]
        groups.append(listed(lambda facet: facet.scope == "account" and not facet.pinned, CONSIDERED))
    in_turn = filter(None, chain.from_iterable(zip_longest(*map(newest, [*groups, unfiled]))))
    # A colleague's preferences are not this person's, even when they are shared.
    own = {fact.no: fact for fact in in_turn if fact.facet.owner == memories.user}
    room = Budget(budget // 2 - sum(fact.length for fact in pinned))
    found = Standing(pinned, [])
    for fact in sorted(own.values(), key=lambda fact: fact.facet.learned_by is not None):
        (found.loaded if room.admits(fact.length) else found.left_out).append(fact)
    return found


def at_hand(memories: Memories, *, first_turn: bool, everything: bool) -> list[Brief]:
    """This conversation's facts and its channel's, and what the agent learned last, or all that it learned.

    A model sees only the present prompt, so what was loaded for "Hi" must be there again for the next turn.
    """
    with listing.opened(memories) as listed:
        found = [*_within(listed, "conversation"), *_within(listed, "channel")]
        learned = _learned(listed, memories.agent, EVERY if everything else CONSIDERED)
    if everything:
        return found + learned
    here = set() if first_turn or not learned else listing.learned_here(memories)
    return found + [fact for fact in learned if fact.no not in here][:_LATEST]


def all_learned(memories: Memories) -> list[Brief]:
    """What this agent learned about the person, newest first."""
    with listing.opened(memories) as listed:
        return _learned(listed, memories.agent, EVERY)


def newest(briefs: Iterable[Brief]) -> list[Brief]:
    """The facts among them."""
    return sorted([one for one in briefs if one.facet.kind == "fact"], key=attrgetter("as_of"), reverse=True)


def _unpinned_under(category: str) -> Callable[[Facet], bool]:
    return lambda facet: not facet.pinned and facet.category.lower() == category


def _within(listed: Lister, scope: str) -> list[Brief]:
    here = newest(listed(lambda facet: facet.scope == scope, CONSIDERED))
    return [fact for fact in here if fact.facet.channel != DEFAULT_CHANNEL][:_PER_SCOPE]


def _learned(listed: Lister, agent: str | None, limit: int) -> list[Brief]:
    return newest(listed(lambda facet: facet.learned_by == agent and facet.audience == "me", limit))
