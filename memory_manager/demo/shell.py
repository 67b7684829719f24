"""The frame around every page of the demo: its stylesheet, its header and its navigation."""

from collections.abc import Sequence

import reflex as rx
from reflex_base.utils.imports import ImportDict

from memory_manager.demo.discovery import DemoPage


class _Styled(rx.el.Div):
    def add_imports(self) -> ImportDict:
        return {"": rx.asset("shell.css", shared=True).importable_path}


def new_app() -> rx.App:
    return rx.App(html_lang="en", head_components=[rx.el.link(rel="icon", href="/favicon.svg")])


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
            rx.el.button(
                rx.icon("contrast", size=18, aria_hidden="true"),
                aria_label="Switch between light and dark",
                on_click=rx.toggle_color_mode,
                class_name="demo-icon-button",
            ),
            class_name="demo-header",
        ),
        page.content(),
    )
