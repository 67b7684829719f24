"""`living_memory`: the operator's view of what an agent has distilled from everyone's conversations."""

from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories, NotAllowed
from memory_manager.domain import validation
from memory_manager.domain.conversations import REFLECT_AFTER_CHARACTERS, REFLECT_AFTER_CONVERSATIONS
from memory_manager.service.conversations.reflections import moderated_by
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver


class LivingState(BoundState, mixin=True):
    """The agent is fixed for each class, so that a browser cannot ask for another agent's."""

    reflection: rx.Field[dict[str, Any]] = rx.field(default_factory=dict)
    forbidden: rx.Field[bool] = rx.field(False)

    def _read(self, memories: Memories) -> dict[str, object]:
        try:
            reflection = moderated_by(memories, _AGENTS[type(self)]).read()
        except NotAllowed:
            return {"reflection": {}, "forbidden": True}
        return {"reflection": reflection.model_dump(mode="json"), "forbidden": False}

    @action
    def reset_reflection(self, memories: Memories) -> None:
        moderated_by(memories, _AGENTS[type(self)]).reset()


_AGENTS: dict[type[LivingState], str] = {}


def living_memory(*, memories: Resolver, agent: str, **props: Any) -> rx.Component:
    """Shows an agent's living memory to a moderator of the workspace, who can reset it.

    Args:
        memories: The same resolver as `memory_panel` takes. Anyone but a moderator is shown nothing of it.
        agent: The name that the agent's Archivist was given.
        **props: Props of the controlled `living_memory`, such as `labels`.
    """
    state: Any = state_for(LivingState, memories, name=validation.identifier(agent, "agent"))
    _AGENTS[state] = agent
    wiring = {
        "reflection": state.reflection,
        "after_conversations": REFLECT_AFTER_CONVERSATIONS,
        "after_characters": REFLECT_AFTER_CHARACTERS,
        "status": rx.cond(state.forbidden, "forbidden", state.status),
        "action_error": state.action_error,
        "reset_key": state.reset_key,
        "on_reset": state.reset_reflection,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
    return bind(state, ui.living_memory(**with_host_props(wiring, props)))
