"""The app behind `memory-manager serve`: one person's panel, and nothing else."""

import reflex as rx

from memory_manager.demo.shell import frame, new_app
from memory_manager.demo.store import current
from memory_manager.state import memory_panel


def index() -> rx.Component:
    return frame(
        rx.el.main(memory_panel(memories=current, heading_level=1, show_scope=True), class_name="demo-page")
    )


app = new_app()
app.add_page(index, title="Memory")
