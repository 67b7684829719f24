"""The demo's store, and the resolver that its components share."""

import functools
import os

import reflex as rx

from memory_manager import Memories, MemoryStore
from memory_manager.demo.settings import Settings

ASSISTANT = "Milky"
settings = Settings.from_environment()


def store() -> MemoryStore:
    """Opened on first use, since Reflex imports the app and then forks its workers."""
    return _store_of_process(os.getpid())


@functools.cache
def _store_of_process(pid: int) -> MemoryStore:
    return MemoryStore(settings.db)


def current(state: rx.State) -> Memories:
    """The demo has no login: whoever opens it is the person named at launch."""
    return store().as_user(settings.user, workspace=settings.workspace)
