"""A host app with real logins, and the memory panel in a drawer."""

import asyncio

import reflex as rx
import reflex_local_auth as auth
from components.navbar import navbar
from reflex_local_auth.pages.login import login_form
from sqlmodel import SQLModel

from helpdesk.memory import current, memories_of, signed_in
from memory_manager import InvalidInput, NotRemembered
from memory_manager.state import clear_memory_ui, memory_panel

# A double click or a held Enter is one save. Its second half would answer "Save again" unread.
NOTE_FORM_EVENTS = {
    "onClickCapture": rx.Var('(e) => e.detail > 1 && e.target.closest("button") && e.preventDefault()'),
    "onKeyDownCapture": rx.Var('(e) => e.repeat && e.key === "Enter" && e.preventDefault()'),
    "onSubmitCapture": rx.Var("({ target: { note } }) => { note.dataset.sent = note.value; }"),
}
# What was typed while the note was being saved stays in the field.
CLEAR_SAVED_NOTE = """{
    const note = document.getElementById("note");
    if (note?.value.startsWith(note.dataset.sent)) note.value = note.value.slice(note.dataset.sent.length);
}"""


class Desk(rx.State):
    admitted: bool = False
    outcome: str = ""
    outcome_for: str = ""

    @rx.var(cache=False, initial_value="")
    async def username(self) -> str:
        """Looked up after every event, as the panel's person is, so that the two cannot differ."""
        user = await signed_in(self)
        return user.username if user else ""

    @rx.event
    async def admit(self):
        """`auth.require_login` would leave the page when a session ends, and take an unsaved note along."""
        self.admitted = await signed_in(self) is not None
        return None if self.admitted else rx.redirect(auth.routes.LOGIN_ROUTE)

    @rx.event
    def look_again(self):
        """Any event brings `username` up to date."""

    @rx.event(background=True)
    async def save_note(self, form: dict[str, str], shown_name: str):
        async with self:
            user = await signed_in(self)
            self.outcome, self.outcome_for = "", user.username if user else ""
        outcome, saved = await asyncio.to_thread(_save, form["note"], user, shown_name)
        async with self:
            self.outcome = outcome
        return rx.call_script(CLEAR_SAVED_NOTE) if saved else None

    @rx.event
    async def log_out(self):
        self.reset()
        await clear_memory_ui(self)
        return [auth.LocalAuthState.do_logout, rx.redirect(auth.routes.LOGIN_ROUTE)]


def _save(note: str, user: auth.LocalUser | None, shown_name: str) -> tuple[str, bool]:
    """What to tell the person, and whether the note is stored. `shown_name` can only prevent a save."""
    if user is None:
        return "Not saved: you are signed out. Sign in below, then save your note again.", False
    if user.username != shown_name:
        return f"Not saved: you are now signed in as {user.username}. Save again to keep it there.", False
    if not note.strip():
        return "Write a note first.", False
    try:
        memories_of(user).remember(note, category="Customers", source="Call notes")
    except (InvalidInput, NotRemembered) as refusal:
        return f"Not saved. {refusal}", False
    return "Noted.", True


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
                memory_panel(memories=current, theme="radix"),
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


def desk() -> rx.Component:
    log_out = rx.button("Log out", on_click=Desk.log_out, variant="outline")
    note = rx.input(id="note", aria_label="Call note", placeholder="Call note", max_length=500, flex="1")
    return rx.vstack(
        navbar(Desk.username, memory_drawer(), rx.cond(Desk.username, log_out)),
        rx.form(
            rx.hstack(note, rx.button("Save note")),
            on_submit=lambda form: Desk.save_note(form, Desk.username),
            custom_attrs=NOTE_FORM_EVENTS,
        ),
        rx.text(rx.cond(Desk.outcome_for == Desk.username, Desk.outcome, ""), role="status"),
        rx.cond(Desk.username == "", rx.card(login_form())),
        rx.window_event_listener(on_focus=Desk.look_again),
        spacing="5",
    )


def index() -> rx.Component:
    return rx.container(rx.cond(Desk.admitted, desk(), rx.text("Loading…")))


# A real app would use `reflex db migrate`.
SQLModel.metadata.create_all(rx.model.get_engine())

app = rx.App()
app.add_page(index, title="Helpdesk", on_load=Desk.admit)
app.add_page(auth.pages.login_page, route=auth.routes.LOGIN_ROUTE, title="Log in")
app.add_page(auth.pages.register_page, route=auth.routes.REGISTER_ROUTE, title="Register")
