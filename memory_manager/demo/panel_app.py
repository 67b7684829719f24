"""The app behind `memory-manager serve`: one person's panel, and nothing else."""

import asyncio
from datetime import timedelta

import reflex as rx

from memory_manager.demo.shell import frame, new_app
from memory_manager.demo.store import current, store
from memory_manager.state import memory_panel, run_maintenance


def index() -> rx.Component:
    panel = memory_panel(memories=current, heading_level=1, show_scope=True, browser_history=True)
    return frame(rx.el.main(panel, class_name="demo-page"))


async def maintain() -> None:
    """Often, since an import from the command line leaves its conflicts to be found here."""
    await run_maintenance(store=await asyncio.to_thread(store), every=timedelta(minutes=1))


app = new_app()
app.register_lifespan_task(maintain)
app.add_page(index, title="Memory")
