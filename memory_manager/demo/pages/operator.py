"""Living memory, as an agent's operator sees it."""

from memory_manager.demo.agents.pages import operator_page
from memory_manager.demo.discovery import DemoPage

PAGE = DemoPage(route="/operator", title="Operator", order=40, content=operator_page)
