"""The demo's assistant. MEMORY_MANAGER_MODEL names its model; with none, it quotes what it recalled."""

import asyncio
import functools
import os
from collections.abc import AsyncGenerator
from typing import NamedTuple

from memory_manager import InvalidInput, MemoryStore
from memory_manager.agent import Archivist, Context
from memory_manager.demo.store import ASSISTANT, store
from memory_manager.state.chat import Writer
from memory_manager.state.maintenance import run_maintenance

_PERSONA = f"You are {ASSISTANT}, a colleague on a small support team. Answer briefly, in plain text."
_QUOTES = "so answers quote what was recalled."


class Assistant(NamedTuple):
    archivist: Archivist
    write: Writer | None
    note: str


def assistant() -> Assistant:
    return _assistant_of(store())


@functools.cache
def _assistant_of(opened: MemoryStore) -> Assistant:
    model = os.environ.get("MEMORY_MANAGER_MODEL", "").strip()
    note = f"No model is configured, {_QUOTES}"
    if model:
        try:
            archivist = Archivist(opened, agent=ASSISTANT, model=model, past_conversations=True)
            return Assistant(archivist, _writer(model), f"Answers come from {model}.")
        except InvalidInput as error:
            note = f"MEMORY_MANAGER_MODEL did not work, {_QUOTES} {error}"
    return Assistant(Archivist(opened, agent=ASSISTANT, past_conversations=True), None, note)


def _writer(model: str) -> Writer:
    from pydantic_ai import Agent, ModelRequest, ModelResponse, TextPart

    agent = Agent(model, instructions=_PERSONA, name=ASSISTANT)

    async def write(context: Context) -> AsyncGenerator[str, None]:
        *earlier, latest = context.messages
        history = [
            ModelRequest.user_text_prompt(said["content"])
            if said["role"] == "user"
            else ModelResponse([TextPart(said["content"])])
            for said in earlier
        ]
        async with agent.run_stream(
            latest["content"], message_history=history, instructions=context.prompt
        ) as run:
            async for piece in run.stream_text(delta=True):
                yield piece

    return write


async def maintain() -> None:
    """A lifespan task. The Archivist comes first, so that maintenance also reviews its conversations."""
    ready = await asyncio.to_thread(assistant)
    await run_maintenance(store=ready.archivist.store)
