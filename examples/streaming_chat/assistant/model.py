"""The app's own call to its model. It knows nothing of memory."""

import os

from pydantic_ai import Agent, ModelRequest, ModelResponse, TextPart

MODEL = os.environ.get("MODEL", "anthropic:claude-haiku-4-5")
agent = Agent(MODEL, instructions="You are a helpful assistant. Answer briefly, in plain text.")


async def stream(instructions: str, messages: list[dict[str, str]]):
    history = [
        ModelRequest.user_text_prompt(message["content"])
        if message["role"] == "user"
        else ModelResponse([TextPart(message["content"])])
        for message in messages[:-1]
    ]
    latest = messages[-1]["content"]
    async with agent.run_stream(latest, message_history=history, instructions=instructions) as run:
        async for piece in run.stream_text(delta=True):
            yield piece
