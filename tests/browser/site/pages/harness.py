import reflex as rx

from tests.browser.site.identity import Login, person_switch


def who() -> rx.Component:
    return rx.el.main(person_switch(), rx.el.output(Login.person))


PAGES = {"/test/who": who}
