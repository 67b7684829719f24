"""Every scope of memory, and the conversations that it came from."""

from memory_manager.demo.agents.pages import memory_page
from memory_manager.demo.discovery import DemoPage

PAGE = DemoPage(route="/memory", title="Memory", order=20, content=memory_page)
