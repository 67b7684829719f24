"""The floor for `panel`: a bare Reflex page that sends 50 plain rows again at each keystroke."""

import reflex as rx

from benchmarks import facts

_TEXTS = facts.facts(50)


def _rows(query: str) -> list[str]:
    return [f"{text} {query}" for text in _TEXTS]


class Bare(rx.State):
    rows: rx.Field[list[str]] = rx.field(default_factory=lambda: _rows(""))

    @rx.event
    def search(self, query: str) -> None:
        self.rows = _rows(query)


def index() -> rx.Component:
    return rx.el.div(rx.el.input(on_change=Bare.search), rx.el.ul(rx.foreach(Bare.rows, rx.el.li)))


app = rx.App()
app.add_page(index)
