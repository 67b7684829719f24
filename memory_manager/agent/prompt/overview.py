"""What an agent puts in every prompt for one person, for that person to read."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from memory_manager.agent.prompt.budget import DEFAULT_BUDGET
from memory_manager.agent.prompt.standing import all_learned, standing
from memory_manager.agent.prompt.unfiled import Unfiled
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.domain.types import Memory
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import budgets, listing
from memory_manager.service.runtime import handles
from memory_manager.service.store import MemoryStore

# Has learned nothing, so it reaches only the facts that every agent does.
_ANY_AGENT = "(any agent)"


@dataclass(eq=False)
class Loading:
    """One agent's settings. This process finds them among the store's chores, and others once saved."""

    store: MemoryStore
    agent: str
    budget: int
    load_all: bool
    unfiled: Unfiled
    _is_saved: bool = False

    def save(self) -> None:
        if not self._is_saved:
            budgets.save(self.store, self.agent, (self.budget, self.load_all))
            self._is_saved = True

    __call__ = save


class Overview(NamedTuple):
    agent: str | None
    """Whose prompts these are. None if the person has met no agent."""
    agents: list[str]
    """The choices."""
    loaded: list[Memory]
    left_out: list[Memory]
    """These would stand too, if the budget had room."""


def agents_of(memories: Memories) -> list[str]:
    """Those that this person has met, the latest first. Another tenant's are none of their business."""
    talked_to = (conversation.agent for conversation in memories.conversations(include_archived=True))
    return list(dict.fromkeys(filter(None, (*talked_to, *memories.browse(limit=1).agents))))


def overview(memories: Memories, agent: str | None = None, *, preferred: str = "") -> Overview:
    """`memories` is the person's handle. With no `agent`: the `preferred`, if met, or else the latest."""
    store = memories.store
    here = {chore.agent: chore for chore in handles.chores(store) if isinstance(chore, Loading)}
    known = {
        name: Loading(store, name, *saved, _unfiled(store)) for name, saved in budgets.saved(store).items()
    } | here
    # An agent with no Archivist, such as an MCP client, has no standing facts.
    agents = [agent] if agent else [name for name in agents_of(memories) if name in known or not known]
    agent = preferred if preferred in agents else next(iter(agents), None)
    usual = Loading(store, _ANY_AGENT, DEFAULT_BUDGET, False, _unfiled(store))
    if agent is None:
        loading = min((here or known).values(), key=lambda one: one.budget, default=usual)
    else:
        loading = known.get(agent, usual)
    acting = store.as_user(
        memories.user, memories.workspace, agent=agent or _ANY_AGENT, conversation=memories.conversation
    )
    stands = standing(acting, loading.budget, loading.unfiled.personal(acting))
    besides = all_learned(acting) if loading.load_all else []
    loaded = {fact.no: fact for fact in (*stands.loaded, *besides)}
    left_out = [fact for fact in stands.left_out if fact.no not in loaded]
    return Overview(
        agent,
        sorted(agents),
        listing.memories(acting, [*loaded.values()]),
        listing.memories(acting, left_out),
    )


@functools.lru_cache(maxsize=4)
def _unfiled(store: MemoryStore) -> Unfiled:
    """For agents whose Archivist is elsewhere. Kept, so that each fact is judged once."""
    return Unfiled(Classifier(functools.partial(handles.embed, store)))
