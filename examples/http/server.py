"""Dana's memory, for whoever has the token: MEMORY_TOKEN=... uvicorn server:app"""

import os
import secrets

from fastapi import Request

from memory_manager import Memories, MemoryStore
from memory_manager.agent import Archivist
from memory_manager.integrations.http import memory_api

store = MemoryStore(".data/memory.db")
expected = f"Bearer {os.environ['MEMORY_TOKEN']}".encode()


def caller(request: Request) -> Memories | None:
    given = request.headers.get("Authorization", "").encode()
    return store.as_user("dana", agent="Milky") if secrets.compare_digest(given, expected) else None


app = memory_api(caller, Archivist(store, agent="Milky"))
