"""A stand-in for a host's login: the person and workspace come from cookies that `visit` sets."""

import reflex as rx

from memory_manager import Memories
from memory_manager.demo.store import store


class Login(rx.State):
    person: str = rx.Cookie(name="test_person")
    workspace: str = rx.Cookie(name="test_workspace")

    @rx.event
    def switch(self, form: dict[str, str]):
        """Tells the memory components nothing, like a host that never calls their logout helper."""
        self.person = form["person"]


async def current(state: rx.State) -> Memories | None:
    login = await state.get_state(Login)
    return store().as_user(login.person, workspace=login.workspace) if login.person else None


def person_switch() -> rx.Component:
    """The form that the harness's `sign_in` fills."""
    return rx.el.form(
        rx.el.input(name="person", aria_label="Test person", style={"height": "28px"}),
        rx.el.button("Switch person", style={"height": "28px"}),
        on_submit=Login.switch,
    )
