import reflex as rx


def navbar(username: rx.Var[str], *actions: rx.Component) -> rx.Component:
    return rx.hstack(
        rx.heading("Helpdesk", size="5"),
        rx.spacer(),
        rx.text(rx.cond(username, f"Signed in as {username}", "Signed out")),
        *actions,
        align="center",
        wrap="wrap",
        width="100%",
    )
