"""Opening the store that `--db` names."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memory_manager.cli import terminal

if TYPE_CHECKING:
    from memory_manager import Memories, MemoryStore


def open_store(db: str, embedder: str | None, *, create: bool = False) -> "MemoryStore":
    from memory_manager import MemoryStore

    return MemoryStore(db, embedder, create=create)


@contextmanager
def open_memories(
    db: str, user: str, workspace: str, embedder: str | None, *, create: bool = False
) -> Iterator["Memories"]:
    from memory_manager.domain import validation

    validation.identifier(user, "--user")
    validation.identifier(workspace, "--workspace")
    with open_store(db, embedder, create=create) as store:
        yield store.as_user(user, workspace)


def reembed(store: "MemoryStore") -> int:
    with terminal.progress_bar("Embedding", "Finishing") as progress:
        return store.reembed(progress=progress)


def command_line(db: str, user: str, workspace: str, *command: str) -> str:
    """Another command on the same memory, to be copied. A URL is left out, since it may hold a password."""
    same = ["--db", "URL" if "://" in db else db, "--user", user, "--workspace", workspace]
    return shlex.join(["memory-manager", *command, *same])


def where_else(memories: "Memories") -> str:
    """For an empty result: whether `--user` or `--workspace` looks mistyped."""
    known = next((summary for summary in memories.store.users() if summary.user == memories.user), None)
    if known is None:
        return f" The store holds nothing of {memories.user!r}."
    if memories.workspace in known.workspaces or not known.workspaces:
        return ""
    return f" Try --workspace with: {', '.join(known.workspaces)}."
