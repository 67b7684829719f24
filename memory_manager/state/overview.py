"""`memory_overview`: the standing facts, worked out by the code that writes the prompts."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import reflex as rx
from pydantic import StringConstraints

import memory_manager_ui as ui
from memory_manager import Memories, Memory
from memory_manager.agent.prompt.overview import overview
from memory_manager.domain import validation
from memory_manager.domain.conversations import PROFILE
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row, row_of, seconds_until_one_leaves
from memory_manager.state.row.corrections import EditingState, editing_wiring

_FIRST = [name.lower() for name in PROFILE]


class AgentViewState(BoundState, mixin=True):
    agent: rx.Field[str] = rx.field("")
    agents: rx.Field[list[str]] = rx.field(default_factory=list)
    paused: rx.Field[bool] = rx.field(False)

    _chosen_agent: str = ""

    @action
    def choose_agent(
        self, memories: Memories, agent: Annotated[str, StringConstraints(max_length=validation.MAX_NAME)]
    ) -> None:
        self._chosen_agent = agent


def agent_wiring(state: Any) -> dict[str, Any]:
    return {
        **{prop: getattr(state, prop) for prop in ("agent", "agents", "paused")},
        "on_agent_change": state.choose_agent,
        "on_open_to_agents": state.open_to_agents,
    }


class OverviewState(EditingState, AgentViewState, mixin=True):
    _whereabouts: ClassVar[tuple[str, ...]] = ("agent",)

    rows: rx.Field[list[Row]] = rx.field(default_factory=list)
    left_out: rx.Field[int] = rx.field(0)
    recently_deleted: rx.Field[list[Row]] = rx.field(default_factory=list)

    def _read(self, memories: Memories) -> dict[str, object]:
        fixed = _FIXED_AGENTS.get(type(self))
        shown = overview(memories, fixed, preferred=self._chosen_agent)
        return {
            "rows": [row_of(memory, memories.user) for memory in sorted(shown.loaded, key=_reading_order)],
            "left_out": len(shown.left_out),
            "agent": shown.agent or "",
            "agents": shown.agents,
            "paused": memories.paused,
            "recently_deleted": self._undo_rows(memories).get("", []),
        }

    def _resume(self, whereabouts: Mapping[str, str]) -> None:
        self._chosen_agent = whereabouts["agent"]

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves(values["rows"])


_FIXED_AGENTS: dict[type[OverviewState], str | None] = {}


def _reading_order(memory: Memory) -> tuple[object, ...]:
    """By nothing that a correction or a pin changes, so that a phrase keeps its place."""
    category = memory.category.lower()
    rank = _FIRST.index(category) if category in _FIRST else len(_FIRST)
    return rank, category, memory.created_at, memory.id


def memory_overview(
    *, memories: Resolver, agent: str | None = None, name: str = "", **props: Any
) -> rx.Component:
    """What an agent is told about the signed-in person with every message, live. `memory_panel` includes it.

    Args:
        memories: The same resolver as `memory_panel` takes.
        agent: The name that an Archivist was given. By default the person chooses among those they have met.
        name: Gives this overview its own editor and choice of agent, apart from another with that resolver.
        **props: Props of the controlled `memory_overview`, such as `labels` and `confirm_delete`.
    """
    agent = validation.optional_identifier(agent, "agent")
    state: Any = state_for(OverviewState, memories, name=name if agent is None else f"{name} for {agent}")
    _FIXED_AGENTS[state] = agent
    wiring = (
        editing_wiring(state) | agent_wiring(state) | {"memories": state.rows, "left_out": state.left_out}
    )
    return bind(state, ui.memory_overview(**with_host_props(wiring, props)))
