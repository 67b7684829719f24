"""The demo app."""

import reflex as rx

app = rx.App()
app.add_page(lambda: rx.el.main(rx.el.h1("Memory manager")), route="/", title="Memory manager")
