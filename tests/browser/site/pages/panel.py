"""The bound components, in the places where hosts put them."""

import asyncio
import functools
import os
from datetime import UTC, datetime
from pathlib import Path

import reflex as rx

from memory_manager import HashedEmbedder, Memories, MemoryStore, StoreUnavailable
from memory_manager.demo.pages.answer import Address
from memory_manager.state import (
    clear_memory_ui,
    current_memories,
    deleted_memories,
    memory_conflicts,
    memory_history,
    memory_item,
    memory_panel,
    memory_saved_chip,
    memory_usages,
    past_answer,
    recalled_drawer,
)
from memory_manager.state.kit.watcher import watcher
from tests.browser.site.identity import Login, current, person_switch, store


def _is_broken(part: str) -> bool:
    return Path(f"{os.environ['MEMORY_MANAGER_APP_DB']}.broken-{part}").exists()


def _fragile_clock() -> datetime:
    if _is_broken("store"):
        raise StoreUnavailable("Broken by the test.")
    return datetime.now(UTC)


def _no_cards(write) -> str | None:
    return "Card numbers are not kept." if "4242" in write.text else None


@functools.cache
def _fragile_store() -> MemoryStore:
    return MemoryStore(
        os.environ["MEMORY_MANAGER_APP_DB"], clock=_fragile_clock, timeout=0.3, policy=_no_cards
    )


async def fragile(state: rx.State) -> Memories | None:
    """Fails while the test keeps a marker file beside the database, and gives up quickly on a lock."""
    if _is_broken("login"):
        raise ConnectionError("Broken by the test.")
    memories = await current(state)
    return memories and _fragile_store().as_user(memories.user, memories.workspace)


@functools.cache
def _factual_store() -> MemoryStore:
    return MemoryStore(f"{os.environ['MEMORY_MANAGER_APP_DB']}.facts-only", embedder=HashedEmbedder())


async def facts_only(state: rx.State) -> Memories | None:
    """A host that keeps no conversations."""
    memories = await current(state)
    return memories and _factual_store().as_user(memories.user, memories.workspace)


def in_workspace(suffix: str):
    async def resolver(state: rx.State) -> Memories | None:
        memories = await current(state)
        return memories and store().as_user(memories.user, memories.workspace + suffix, agent="Milky")

    return resolver


class Host(rx.State):
    heard: str = ""
    replies: list[str] = rx.field(default_factory=lambda: ["r1", "r2", ""])
    saved: list[str] = rx.field(default_factory=list)
    words: int = 0

    @rx.event
    def hear(self, first: str):
        self.heard = first

    @rx.event
    def hear_both(self, first: str, second: str):
        self.heard = f"{first} {second}"

    @rx.event
    def ask_watcher(self):
        self.heard = "watching" if watcher.running else "idle"

    @rx.event
    async def log_out(self):
        await clear_memory_ui(self)
        (await self.get_state(Login)).person = ""

    @rx.event(background=True)
    async def learn_and_stream(self):
        memories = await current_memories(self, memories=current)
        learned = await asyncio.to_thread(memories.remember, f"Learned fact {'AB'[len(self.saved)]}")
        async with self:
            self.saved.append(learned.id)
        for _ in range(60):
            async with self:
                self.words += 1
            await asyncio.sleep(0.05)


def _page(*children: rx.Component) -> rx.Component:
    return rx.el.main(
        person_switch(),
        rx.el.button("Log out", on_click=Host.log_out, height="28px"),
        rx.el.a("Elsewhere", href="/test/elsewhere", padding="8px"),
        rx.el.p(Host.heard, id="heard"),
        *children,
        padding="8px",
        background=rx.color_mode_cond("white", "#111"),
        color=rx.color_mode_cond("black", "white"),
    )


def _in_drawer() -> rx.Component:
    content = rx.drawer.content(
        rx.drawer.title("Settings"),
        memory_panel(memories=current),
        flex_direction="column",
        left="auto",
        width="360px",
        background="white",
    )
    return _page(
        rx.drawer.root(
            rx.drawer.trigger(rx.el.button("Open settings")),
            rx.drawer.overlay(),
            rx.drawer.portal(content),
            direction="right",
        )
    )


def _replies() -> rx.Component:
    def reply(response_id: rx.Var[str]) -> rx.Component:
        drawer = recalled_drawer(
            memories=current, response_id=response_id, on_remove=Host.hear_both, on_regenerate=Host.hear
        )
        return rx.el.div(drawer, id=f"reply-{response_id}")

    return _page(
        rx.foreach(Host.replies, reply),
        rx.el.button("Learn and stream", on_click=Host.learn_and_stream, height="28px"),
        rx.el.p(Host.words, id="words"),
        rx.el.div(
            rx.foreach(Host.saved, lambda id: memory_saved_chip(memories=current, memory_id=id)), id="chips"
        ),
        rx.el.div(rx.foreach(Host.saved, lambda id: memory_item(memories=current, memory_id=id)), id="items"),
        rx.el.div(memory_panel(memories=current), id="panel"),
    )


def _fragile_items() -> rx.Component:
    return _page(
        rx.el.button("Learn and stream", on_click=Host.learn_and_stream, height="28px"),
        rx.foreach(Host.saved, lambda id: memory_item(memories=fragile, memory_id=id)),
    )


def _several() -> rx.Component:
    return _page(
        rx.el.div(memory_panel(memories=current), id="first"),
        rx.el.div(memory_panel(memories=current, name="second", on_clear_all=None), id="second"),
        rx.el.div(memory_panel(memories=in_workspace("-a")), id="a"),
        rx.el.div(memory_panel(memories=in_workspace("-b"), on_delete=Host.hear), id="b"),
    )


def _views() -> rx.Component:
    return _page(
        memory_conflicts(memories=current, id="conflicts"),
        deleted_memories(memories=current, on_show_history=Host.hear, id="deleted"),
        memory_history(memories=current, memory_id=Host.heard, id="history"),
        memory_usages(memories=current, memory_id=Host.heard, id="usages"),
    )


def _short_chat() -> rx.Component:
    """It sticks to its end, as chats do."""
    reply = rx.el.div(
        rx.el.p("Earlier messages", height="400px"), recalled_drawer(memories=current, response_id="r1")
    )
    return _page(
        rx.el.div(
            reply,
            display="flex",
            flex_direction="column-reverse",
            height="180px",
            overflow_y="auto",
            position="relative",
        )
    )


PAGES = {
    "/test/panel-facts-only": lambda: _page(memory_panel(memories=facts_only)),
    "/test/short-chat": _short_chat,
    "/test/panel-linked": lambda: _page(
        memory_panel(memories=current, usage_url="/test/answer?id={response_id}")
    ),
    "/test/answer": lambda: _page(past_answer(memories=current, response_id=Address.response_id)),
    "/test/views": _views,
    "/test/panel": lambda: _page(memory_panel(memories=current, on_open_usage=Host.hear)),
    "/test/panel-confirming": lambda: _page(memory_panel(memories=current, confirm_delete=True)),
    "/test/panel-fragile": lambda: _page(memory_panel(memories=fragile)),
    "/test/items-fragile": _fragile_items,
    "/test/panel-in-drawer": _in_drawer,
    "/test/panels": _several,
    "/test/replies": _replies,
    "/test/elsewhere": lambda: _page(
        rx.el.a("Memory", href="/test/panel"), rx.el.button("Ask the watcher", on_click=Host.ask_watcher)
    ),
}
