"""A host app with real logins, and the memory panel in a drawer."""

import asyncio

import reflex as rx
import reflex_local_auth as auth
from components.navbar import navbar
from sqlmodel import SQLModel

from helpdesk.memory import current
from memory_manager import NotRemembered
from memory_manager.state import clear_memory_ui, current_memories, memory_panel


class Desk(rx.State):
    outcome: str = ""

    @rx.event(background=True)
    async def save_note(self, form: dict[str, str]):
        memories = await current_memories(self, memories=current)
        if memories is None or not form["note"].strip():
            return
        try:
            await asyncio.to_thread(
                memories.remember, form["note"], category="Customers", source="Call notes"
            )
            outcome = "Noted."
        except NotRemembered as refusal:
            outcome = str(refusal)
        async with self:
            self.outcome = outcome

    @rx.event
    async def log_out(self):
        self.reset()
        await clear_memory_ui(self)
        return auth.LocalAuthState.do_logout


def memory_drawer() -> rx.Component:
    return rx.drawer.root(
        rx.drawer.trigger(rx.button("Memory settings", variant="soft")),
        rx.drawer.overlay(),
        rx.drawer.portal(
            rx.drawer.content(
                rx.hstack(
                    rx.drawer.title("Settings"),
                    rx.drawer.close(rx.button("Close", variant="ghost")),
                    justify="between",
                ),
                memory_panel(memories=current),
                flex_direction="column",
                gap="1rem",
                left="auto",
                width="min(360px, 100vw)",
                padding="1rem",
                overflow_y="auto",
                background="var(--gray-2)",
            )
        ),
        direction="right",
        handle_only=True,
    )


@auth.require_login
def index() -> rx.Component:
    return rx.container(
        rx.vstack(
            navbar(memory_drawer(), rx.button("Log out", on_click=Desk.log_out, variant="outline")),
            rx.form(
                rx.hstack(
                    rx.input(
                        name="note", aria_label="Call note", placeholder="Call note", max_length=500, flex="1"
                    ),
                    rx.button("Save note"),
                ),
                on_submit=Desk.save_note,
                reset_on_submit=True,
            ),
            rx.text(Desk.outcome, role="status"),
            spacing="5",
        )
    )


# A real app would use `reflex db migrate`.
SQLModel.metadata.create_all(rx.model.get_engine())

app = rx.App()
app.add_page(index, title="Helpdesk")
app.add_page(auth.pages.login_page, route=auth.routes.LOGIN_ROUTE, title="Log in")
app.add_page(auth.pages.register_page, route=auth.routes.REGISTER_ROUTE, title="Register")
