"""Memory for a chat agent: the Archivist, the values that go in and out of it, and tools for a model."""

from memory_manager.agent.archivist import Archivist
from memory_manager.agent.context import Context, Message
from memory_manager.agent.tools import memory_tools
from memory_manager.agent.understanding.findings import Finding

__all__ = ["Archivist", "Context", "Finding", "Message", "memory_tools"]
