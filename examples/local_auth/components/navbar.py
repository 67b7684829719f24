import reflex as rx
from reflex_local_auth import LocalAuthState


def navbar(*actions: rx.Component) -> rx.Component:
    return rx.hstack(
        rx.heading("Helpdesk", size="5"),
        rx.spacer(),
        rx.text("Signed in as ", LocalAuthState.authenticated_user.username),
        *actions,
        align="center",
        wrap="wrap",
        width="100%",
    )
