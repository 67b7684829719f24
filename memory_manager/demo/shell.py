"""The frame around every page of the demo: its stylesheet, its header and its navigation."""

from collections.abc import Sequence

import reflex as rx
from reflex_base.utils.imports import ImportDict
from reflex_components_core.core.banner import has_connection_errors

from memory_manager.demo.discovery import DemoPage
from memory_manager.demo.language import Language, language_switch
from memory_manager_ui import assets, labels_provider


class _Styled(rx.el.Div):
    def add_imports(self) -> ImportDict:
        return {"": assets.beside(__file__, "shell.css")}


def new_app() -> rx.App:
    app = rx.App(html_lang="en", head_components=[rx.el.link(rel="icon", href="/favicon.svg")])
    # In place of Reflex's own, which shows the socket's address and its error.
    app.app_wraps[5, "Overlay"] = lambda _: rx.fragment(_connection())
    return app


@rx.memo
def _connection() -> rx.Component:
    lost = rx.el.p("The connection was lost. What you typed is still here, and we are trying again.")
    return rx.el.div(rx.cond(has_connection_errors, lost), role="status", class_name="demo-connection")


def frame(*children: rx.Component) -> rx.Component:
    return _Styled.create(*children, class_name="demo")


def shell(page: DemoPage, pages: Sequence[DemoPage]) -> rx.Component:
    links = [
        rx.el.a(other.title, href=other.route, aria_current="page" if other is page else "false")
        for other in pages
        if other.listed
    ]
    return frame(
        rx.el.header(
            rx.el.span(rx.el.span("✦", aria_hidden="true"), "Memory manager", class_name="demo-brand"),
            rx.el.nav(*links, aria_label="Demo pages"),
            language_switch(),
            rx.el.button(
                rx.icon("contrast", size=18, aria_hidden="true"),
                aria_label="Switch between light and dark",
                on_click=rx.toggle_color_mode,
                class_name="demo-icon-button",
            ),
            class_name="demo-header",
        ),
        labels_provider(page.content(), labels=Language.labels),
    )
