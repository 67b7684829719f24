"""`recall_explanation`: `Memories.explain`, for a question that the person types."""

from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Candidate, InvalidInput, Memories
from memory_manager.agent.prompt.overview import agents_of, overview
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row, row_of
from memory_manager.state.overview import AgentViewState, agent_wiring


class ExplanationState(AgentViewState, mixin=True):
    query: rx.Field[str] = rx.field("")
    candidates: rx.Field[list[Row]] = rx.field(default_factory=list)
    keyword_only: rx.Field[bool] = rx.field(False)

    def _read(self, memories: Memories) -> dict[str, object]:
        agents = agents_of(memories)
        agent = self._chosen_agent if self._chosen_agent in agents else None
        try:
            candidates = memories.explain(self.query, agent=agent)
        except InvalidInput:
            # No memory can hold what the store refuses to look for, such as a pasted NUL.
            candidates = []
        standing = _standing(memories, agent) if candidates else set()
        return {
            "candidates": [_row(one, memories.user, one.memory.id in standing) for one in candidates],
            "agent": agent or "",
            "agents": sorted(agents),
            "paused": memories.paused,
            "keyword_only": memories.store.status().search == "keyword",
        }

    @action
    def ask(self, memories: Memories, question: str) -> None:
        self.query = question[:MAX_TEXT]

    @action
    def restore(self, memories: Memories, memory_id: str) -> None:
        memories.restore(memory_id)


def _standing(memories: Memories, agent: str | None) -> set[str]:
    """What that agent is told anyway. With none chosen, what each of them is."""
    if agent is not None:
        shown = overview(memories, preferred=agent)
        return {memory.id for memory in shown.loaded if shown.agent == agent}
    first = overview(memories)
    others = (overview(memories, name) for name in first.agents if name != first.agent)
    return set.intersection(*({memory.id for memory in shown.loaded} for shown in (first, *others)))


def _row(candidate: Candidate, viewer: str, standing: bool) -> Row:
    parts = candidate.model_dump(exclude={"memory"})
    return {"memory": row_of(candidate.memory, viewer), "standing": standing, **parts}


def recall_explanation(*, memories: Resolver, name: str = "", **props: Any) -> rx.Component:
    """Lets the signed-in person try a question, and says why each memory would be recalled or not, live.

    Args:
        memories: The same resolver as `memory_panel` takes, which includes this as "Try a question".
        name: Gives it its own question, apart from another with the same resolver.
        **props: Props of the controlled `recall_explanation`, such as `labels`.
    """
    state: Any = state_for(ExplanationState, memories, name=name)
    same_named = ("status", "reset_key", "action_error", "query", "candidates", "keyword_only")
    wiring = {
        **agent_wiring(state),
        **{prop: getattr(state, prop) for prop in same_named},
        "on_ask": state.ask,
        "on_restore": state.restore,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
    return bind(state, ui.recall_explanation(**with_host_props(wiring, props)))
