"""What the integrations' tests share."""

import json
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from tests.agent import provider as stand_in

QUIET = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "NO_PROXY": "127.0.0.1",
}
CARD, WHY = "Her card is 4242", "Card numbers are not kept."

on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def no_cards(write):
    return WHY if "4242" in write.text else None


def texts(memories):
    return sorted(memory.text for memory in memories.browse().items)


def script(provider, *calls):
    """The model makes these tool calls, one a request, and then says "Done."."""
    waiting = list(calls)

    def answer(request):
        if not waiting:
            return stand_in.Answer(text="Done.")
        name, arguments = waiting.pop(0)
        only = {**request, "tools": [{"name": name, "function": {"name": name}}]}
        body = stand_in._WHOLE[provider.requests[-1]["path"]](only, stand_in.Answer(arguments))
        if request.get("stream"):
            request["tools"] = only["tools"]
            return stand_in.Answer(arguments)
        return stand_in.Answer(body=json.dumps(body).replace('_1"', f'_{len(waiting)}"').encode())

    provider.intercept = answer


@contextmanager
def served(app):
    """Its address on loopback."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(10)
