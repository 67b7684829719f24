"""The bound import and export on their own, and in a panel that speaks Arabic."""

import reflex as rx

from memory_manager.state import memory_panel
from memory_manager.state.transfer import memory_export, memory_import
from memory_manager_ui import Labels
from tests.browser.site.identity import current, person_switch


def _page(*content: rx.Component) -> rx.Component:
    return rx.el.main(person_switch(), *content, style={"padding": "12px", "display": "grid", "gap": "24px"})


PAGES = {
    "/test/transfer": lambda: _page(memory_import(memories=current), memory_export(memories=current)),
    "/test/transfer-arabic": lambda: _page(memory_panel(memories=current, labels=Labels.for_locale("ar"))),
}
