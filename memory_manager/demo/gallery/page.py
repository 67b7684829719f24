"""The gallery page, with its switches for words and width."""

from types import ModuleType
from typing import Any

import reflex as rx
from reflex.experimental.client_state import ClientStateVar

from memory_manager.demo.discovery import modules_in
from memory_manager.demo.gallery import sections
from memory_manager.demo.gallery.pseudo import pseudo_labels
from memory_manager_ui import Labels, assets, labels_provider


class _Page(rx.el.Main):
    def add_imports(self) -> dict[str, Any]:
        return {"": assets.beside(__file__, "gallery.css")}


def gallery_sections() -> list[ModuleType]:
    return sorted(modules_in(sections), key=lambda section: section.ORDER)


def _anchor(section: ModuleType) -> str:
    return section.__name__.rpartition(".")[2]


def _state(section: ModuleType, caption: str, component: rx.Component) -> rx.Component:
    frame = rx.el.div(
        component, class_name="gallery-frame", data_gallery_state=f"{_anchor(section)}: {caption}"
    )
    return rx.el.div(rx.el.h3(caption), frame)


def _section(section: ModuleType) -> rx.Component:
    states = [_state(section, caption, component) for caption, component in section.states().items()]
    return rx.el.section(
        rx.el.h2(section.TITLE, id=_anchor(section)), rx.el.div(*states, class_name="gallery-states")
    )


def _switch(name: str, choices: list[str], **props: Any) -> rx.Component:
    options = [rx.el.option(choice, value=choice) for choice in choices]
    return rx.el.label(name, rx.el.select(*options, aria_label=name, **props))


def gallery_page() -> rx.Component:
    choices = {"Real": Labels(), "Pseudo": pseudo_labels()}
    words = ClientStateVar.create("gallery_words", default="Real")
    found = gallery_sections()
    links = [rx.el.a(section.TITLE, href=f"#{_anchor(section)}") for section in found]
    return _Page.create(
        rx.el.h1("Gallery"),
        rx.el.p("Every state is drawn from props alone, so nothing that you do here is saved."),
        rx.el.div(
            _switch("Words", list(choices), value=words.value, on_change=words.set_value),
            _switch("Width", ["Phone", "Tablet", "Full"]),
            rx.el.nav(*links, aria_label="Gallery sections"),
            class_name="gallery-switches",
        ),
        labels_provider(*map(_section, found), labels=rx.Var.create(choices)[words.value.to(str)]),
        class_name="gallery",
    )
