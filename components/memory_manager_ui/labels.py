"""Every word that the components show, gathered from each feature's `locales/` folder."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

from reflex_base.utils.serializers import serializer

Message = str | Mapping[str, str]

_PACKAGE = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LOCALE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z]{4})?(-([A-Za-z]{2}|\d{3}))?")
_TRADITIONAL_CHINESE = re.compile(r"zh-(hant(-.+)?|tw|hk|mo)", re.IGNORECASE)
_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}


@cache
def catalog(language: str) -> dict[str, Message]:
    """The shipped messages of a language; empty if it is not shipped."""
    messages: dict[str, Message] = {}
    for path in sorted(_PACKAGE.rglob(f"locales/{language}.json")):
        found = json.loads(path.read_text(encoding="utf-8"))
        if repeated := sorted(found.keys() & messages.keys()):
            raise ValueError(f"Two features define the labels {', '.join(repeated)}.")
        messages |= found
    return messages


def placeholders(message: Message) -> set[str]:
    forms = [message] if isinstance(message, str) else message.values()
    return {name for form in forms for name in _PLACEHOLDER.findall(form)}


def require_key(key: str) -> None:
    if key not in catalog("en"):
        close = difflib.get_close_matches(key, catalog("en"), n=1)
        raise ValueError(f"There is no label {key!r}." + (f" Did you mean {close[0]!r}?" if close else ""))


def _checked(key: str, message: object) -> Message:
    require_key(key)
    has_forms = isinstance(message, Mapping) and all(isinstance(form, str) for form in message.values())
    if isinstance(message, str):
        checked: Message = message
    elif isinstance(message, Mapping) and has_forms and "other" in message:
        checked = dict(message)
    else:
        raise ValueError(f"The label {key!r} must be a string, or a dict of strings with an 'other' form.")
    known = placeholders(catalog("en")[key])
    if unknown := sorted(placeholders(checked) - known):
        offered = ", ".join(sorted(known)) or "none"
        raise ValueError(f"The label {key!r} has no placeholder {{{unknown[0]}}}. It has: {offered}.")
    return checked


class Labels:
    """The interface's words: English, or those of an enclosing `labels_provider`, with your overrides."""

    def __init__(self, **overrides: Message) -> None:
        self._messages = {key: _checked(key, message) for key, message in overrides.items()}
        self._locale: str | None = None

    @classmethod
    def for_locale(cls, locale: str, /, **overrides: Message) -> Self:
        """A shipped language (ar, de, en, es, fr, ja, pt, ru, zh), or your own given as overrides."""
        locale = locale.replace("_", "-")
        if not _LOCALE.fullmatch(locale):
            raise ValueError(f"{locale!r} is not a locale such as 'de' or 'pt-BR'.")
        # The Chinese that ships is Simplified.
        shipped = {} if _TRADITIONAL_CHINESE.fullmatch(locale) else catalog(locale.split("-")[0].lower())
        if not shipped and not overrides:
            languages = ", ".join(sorted(path.stem for path in _PACKAGE.glob("kit/locales/*.json")))
            raise ValueError(f"No labels ship for {locale!r}. Choose from {languages}, or pass your own.")
        labels = cls(**overrides)
        labels._messages = shipped | labels._messages
        labels._locale = locale
        return labels

    @property
    def locale(self) -> str | None:
        """The language of the words; None leaves it to the page."""
        return self._locale

    def __getitem__(self, key: str) -> Message:
        return self._messages[key] if key in self._messages else catalog("en")[key]

    def __iter__(self) -> Iterator[str]:
        return iter(catalog("en"))


@serializer(to=dict)
def _serialize(labels: Labels) -> dict[str, Any]:
    if labels.locale is None:
        return {"messages": labels._messages}
    right_to_left = labels.locale.split("-")[0].lower() in _RIGHT_TO_LEFT
    return {
        "locale": labels.locale,
        "direction": "rtl" if right_to_left else "ltr",
        "messages": labels._messages,
    }
