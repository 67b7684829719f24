"""The SDK's real client, talking to a real `memory-manager mcp`, for tests that are not async."""

import os
import sys
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def call(self, tool, /, **arguments):
        result = self._portal.call(partial(self._client.call_tool, tool, arguments))
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, /, **arguments) -> str:
        result = self._portal.call(partial(self._client.call_tool, tool, arguments))
        assert result.is_error
        return result.content[0].text

    def recalled(self, query) -> list[str]:
        return [memory["text"] for memory in self.call("recall", query=query)["memories"]]


def command(*options) -> StdioServerParameters:
    arguments = ["-m", "memory_manager.cli", "mcp", *map(str, options)]
    return StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))


@contextmanager
def connected(server, *, name="editor", mode="auto"):
    client = Client(server, client_info=Implementation(name=name, version="1"), mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
