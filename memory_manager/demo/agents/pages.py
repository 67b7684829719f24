"""The Memory page, and the operator's page."""

import asyncio
from typing import Any

import reflex as rx
from reflex_base.utils.imports import ImportDict

from memory_manager import Memories
from memory_manager.demo.agents import samples
from memory_manager.demo.agents.conversations import conversations
from memory_manager.demo.pages.answer import ANSWER_URL, NOVELISTS_ANSWER_URL
from memory_manager.demo.store import ASSISTANT, current, store
from memory_manager.state import living_memory, memory_panel
from memory_manager_ui import assets


class AgentPages(rx.State):
    novelist: rx.Field[bool] = rx.field(False)

    @rx.event
    async def show_novelist(self, shown: bool) -> None:
        if shown:
            await asyncio.to_thread(samples.seed_novelist)
        self.novelist = bool(shown)

    @rx.event(background=True)
    async def hold_conversations(self) -> None:
        await asyncio.to_thread(samples.hold_ten_conversations)


# mypy cannot see that `rx.event` leaves a handler callable.
_EVENTS: Any = AgentPages


async def _shown(state: rx.State) -> Memories:
    return (
        store().as_user(*samples.NOVELIST) if (await state.get_state(AgentPages)).novelist else current(state)
    )


async def _operator(state: rx.State) -> Memories:
    return await asyncio.to_thread(samples.operator)


class _Page(rx.el.Main):
    def add_imports(self) -> ImportDict:
        return {"": assets.beside(__file__, "agents.css")}


def _page(title: str, introduction: str, *content: rx.Component) -> rx.Component:
    return _Page.create(
        rx.el.h1(title),
        rx.el.p(introduction, class_name="demo-note"),
        *content,
        class_name="demo-page agents",
    )


def memory_page() -> rx.Component:
    choices = (
        rx.el.button(
            name,
            aria_pressed=AgentPages.novelist == novelist,
            on_click=_EVENTS.show_novelist(novelist),
            class_name="demo-button",
        )
        for name, novelist in (("Yours", False), ("A sample novelist’s", True))
    )
    answer_url = rx.cond(AgentPages.novelist, NOVELISTS_ANSWER_URL, ANSWER_URL)  # type: ignore[call-overload]
    return _page(
        "What the agents remember",
        "Every scope in one place: a conversation’s, a channel’s, the workspace’s and the account’s. "
        "The novelist has all four, from two agents.",
        rx.el.div(*choices, role="group", aria_label="Whose memory", class_name="agents-buttons"),
        memory_panel(
            memories=_shown,
            show_scope=True,
            browser_history=True,
            usage_url=answer_url,
        ),
        conversations(memories=_shown),
    )


def operator_page() -> rx.Component:
    return _page(
        "Operator",
        f"{ASSISTANT} also answers a sample shop’s visitors, and reflects after every ten conversations.",
        rx.el.div(
            rx.el.button(
                "Hold ten sample conversations", on_click=_EVENTS.hold_conversations, class_name="demo-button"
            ),
            class_name="agents-buttons",
        ),
        living_memory(memories=_operator, agent=ASSISTANT),
    )
