"""The app that `panel` measures: `memory_panel` for the person whom the address names."""

import os

import reflex as rx

from memory_manager import HashedEmbedder, Memories, MemoryStore
from memory_manager.state import memory_panel

_DATABASE = os.environ.get("BENCHMARK_DB")
_EMBEDDER = HashedEmbedder() if os.environ.get("BENCHMARK_EMBEDDER") == "hashed" else None
# A build imports this module too, and needs no store.
store = MemoryStore(_DATABASE, _EMBEDDER) if _DATABASE else None


def current(state: rx.State) -> Memories | None:
    return store and store.as_user(state.router.url.query_parameters["person"])


app = rx.App()
app.add_page(lambda: memory_panel(memories=current), route="/")
