"""Shared memory, as the people of a sample company see it."""

from memory_manager.demo.discovery import DemoPage
from memory_manager.demo.team.page import team_page

PAGE = DemoPage(route="/team", title="Team", order=30, content=team_page)
