"""What the views of one agent's memory share: a title, the choice of agent, and a way to open a fact."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import el, field, heading, notice, user_text
from memory_manager_ui.kit.failure import Fallible
from memory_manager_ui.kit.script import Model, Value, each, when
from memory_manager_ui.kit.states import Loadable
from memory_manager_ui.kit.surface import StringEvent, label, props


def title(text: Value, view: Model) -> rx.Component:
    return when(view.has_title, el(".mm-header", heading(text, view.level, ".mm-title")))


def agent_select(view: Model, *first: Any) -> rx.Component:
    """`first` are options to put before the agents."""
    options = each(view.agents, lambda option: user_text(option.key, "option", value=option.key))
    select = el("select.mm-input.mm-agent-select", *first, options, spread=view.agent_select)
    return when(view.agents, field(label("agent_filter"), select))


def paused_notice() -> rx.Component:
    return when(props().paused, notice("pause", label("paused_notice"), tone="attention"))


class AgentView(Fallible, Loadable):
    # The agents to choose among, and the chosen one.
    agents: rx.Var[Sequence[str]]
    agent: rx.Var[str | None]
    # Say that nothing is being recalled.
    paused: rx.Var[bool]
    # The title's heading level. 2 by default.
    heading_level: rx.Var[int]
    # False leaves the title to the page.
    show_heading: rx.Var[bool]

    # With the agent's name, or "" for all of them.
    on_agent_change: StringEvent
    # With the id of a fact that only one agent may use, and that the person's others now should.
    on_open_to_agents: StringEvent
