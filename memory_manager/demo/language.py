"""The demo's language switch. The browser keeps the choice, and the server sends that one catalog."""

from typing import Any

import reflex as rx
from reflex.experimental.client_state import ClientStateVar

from memory_manager_ui import Labels

LANGUAGES = {
    "en": "English",
    "de": "Deutsch",
    "es": "Español",
    "fr": "Français",
    "pt": "Português",
    "ru": "Русский",
    "ar": "العربية",
    "zh": "简体中文",
    "ja": "日本語",
}


class Language(rx.State):
    stored: str = rx.LocalStorage("en", name="memory-manager-language")

    @rx.var
    def code(self) -> str:
        """The browser's storage may hold anything."""
        return self.stored if self.stored in LANGUAGES else "en"

    @rx.var
    def labels(self) -> Labels:
        # English is in the bundle already, and leaves dates to the viewer's locale.
        return Labels() if self.code == "en" else Labels.for_locale(self.code)

    @rx.event
    def choose(self, code: str) -> None:
        self.stored = code


@rx.memo
def language_switch() -> rx.Component:
    # Shown at once: waiting for the server would undo the second of two quick arrow keys.
    picked: Any = ClientStateVar.create("picked_language", default="", global_ref=False)
    shown: Any = rx.cond(picked.value, picked.value, Language.code)
    events: Any = Language
    return rx.el.select(
        *(rx.el.option(name, value=code, lang=code, dir="auto") for code, name in LANGUAGES.items()),
        value=shown,
        on_change=[picked.set_value, events.choose],
        aria_label="Language",
        class_name="demo-language",
    )
