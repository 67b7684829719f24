"""Where a "Used…" link leads in a new tab: the answer, and what went into it."""

import reflex as rx

from memory_manager import Memories
from memory_manager.demo.agents.samples import NOVELIST
from memory_manager.demo.discovery import DemoPage
from memory_manager.demo.store import current, store
from memory_manager.state import past_answer, recalled_drawer

ANSWER_URL = "/answer?id={response_id}"
NOVELISTS_ANSWER_URL = f"{ANSWER_URL}&sample=novelist"


def _asker(state: rx.State) -> Memories:
    """The sample novelist is open to anyone. A real app never takes a person from the address."""
    is_sample = state.router.url.query_parameters.get("sample") == "novelist"
    return store().as_user(*NOVELIST) if is_sample else current(state)


class Address(rx.State):
    @rx.var
    def response_id(self) -> str:
        return self.router.url.query_parameters.get("id", "")


def _page() -> rx.Component:
    drawer = recalled_drawer(memories=_asker, response_id=Address.response_id)
    return rx.el.main(
        rx.el.h1("Earlier answer"),
        rx.el.p(
            "What was asked, what was answered, and the memories that went into it.", class_name="demo-note"
        ),
        past_answer(drawer, memories=_asker, response_id=Address.response_id, margin_top="1rem"),
        class_name="demo-page",
    )


PAGE = DemoPage(route="/answer", title="Earlier answer", content=_page, listed=False)
