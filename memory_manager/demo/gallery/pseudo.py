"""A made-up language, to show words that bypass `Labels` or outgrow their room."""

import re
from collections.abc import Mapping

from memory_manager_ui import Labels

_ACCENTED = str.maketrans("aceinosuyACEINOSUY", "áçéíñöšüýÅÇÉÍÑÖŠÜÝ")


def _disguise(sentence: str) -> str:
    pieces = re.split(r"(\{\w+\})", sentence)
    accented = "".join(piece if piece.startswith("{") else piece.translate(_ACCENTED) for piece in pieces)
    padding = re.sub(r"\S", "~", "".join(pieces[::2])).strip()
    return f"⟦{accented} {padding}⟧" if padding else f"⟦{accented}⟧"


def _disguised(message: str | Mapping[str, str]) -> str | dict[str, str]:
    if isinstance(message, str):
        return _disguise(message)
    return {form: _disguise(sentence) for form, sentence in message.items()}


def pseudo_labels() -> Labels:
    """English in brackets, with accents, at twice the length."""
    english = Labels()
    return Labels(**{key: _disguised(english[key]) for key in english})
