"""Where the samples' source links lead: what was said, and under it each memory learned from it."""

import asyncio
from typing import Any

import reflex as rx

from memory_manager.demo.discovery import DemoPage
from memory_manager.demo.samples import SOURCES, SOURCES_ROUTE
from memory_manager.demo.store import ASSISTANT, current
from memory_manager.state import memory_item


class Sources(rx.State):
    memory_ids: rx.Field[dict[str, list[str]]] = rx.field(default_factory=dict)

    @rx.event
    async def find(self) -> None:
        memories = current(self)
        for label in SOURCES:
            found = await asyncio.to_thread(memories.browse, label)
            self.memory_ids[label] = [memory.id for memory in found.items if memory.source.label == label]


def _source(label: str, anchor: str, passage: str) -> rx.Component:
    memory_ids: Any = Sources.memory_ids
    return rx.el.section(
        rx.el.h2(label),
        rx.el.blockquote(passage),
        rx.foreach(memory_ids[label], lambda memory_id: memory_item(memories=current, memory_id=memory_id)),
        id=anchor,
        class_name="demo-source",
    )


def _page() -> rx.Component:
    return rx.el.main(
        rx.el.h1("Sources"),
        rx.el.p(f"Sample records, each with what {ASSISTANT} learned from it.", class_name="demo-note"),
        *(_source(label, *source) for label, source in SOURCES.items()),
        class_name="demo-page",
        on_mount=Sources.find,
    )


PAGE = DemoPage(route=SOURCES_ROUTE, title="Sources", content=_page, listed=False)
