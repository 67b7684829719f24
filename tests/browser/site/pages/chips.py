"""Replies with their chips, as a host's chat would list them."""

import reflex as rx

from memory_manager.state import memory_chips
from tests.browser.site.identity import current, person_switch


def _reply(response_id: rx.Var[str]) -> rx.Component:
    return rx.el.div(memory_chips(memories=current, response_id=response_id), id=f"to-{response_id}")


def _replies(count: int) -> rx.Component:
    ids = rx.Var.create(["", *(f"r{number}" for number in range(1, count + 1))])
    return rx.el.main(person_switch(), rx.foreach(ids, _reply))


PAGES = {"/test/chips": lambda: _replies(2), "/test/many-chips": lambda: _replies(200)}
