"""The demo's store, and the resolver that its components share."""

import functools

import reflex as rx

from memory_manager import Memories, MemoryStore
from memory_manager.demo.settings import Settings

ASSISTANT = "Milky"
settings = Settings.from_environment()


@functools.cache
def store() -> MemoryStore:
    """Opened on first use, so that building the interface makes no database."""
    return MemoryStore(settings.db, settings.embedder)


def current(state: rx.State) -> Memories:
    """The demo has no login: whoever opens it is the person named at launch."""
    return store().as_user(settings.user, workspace=settings.workspace)
