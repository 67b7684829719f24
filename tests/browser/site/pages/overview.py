"""The bound overview on its own, for one agent."""

import reflex as rx

from memory_manager.state import memory_overview
from tests.browser.site.identity import current, person_switch

PAGES = {
    "/test/overview": lambda: rx.el.main(
        person_switch(), memory_overview(memories=current, agent="Editor"), style={"padding": "12px"}
    ),
}
