"""Unicode normalisation in near linear time."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

_MAY_BE_MANY_MARKS = re.compile(r"[^\w\x00-\u02ff]{32,}")


def normal_form(form: Literal["NFC", "NFD"], text: str) -> str:
    """What `unicodedata.normalize` gives, which sorts a run of combining marks by insertion."""
    return unicodedata.normalize(form, _MAY_BE_MANY_MARKS.sub(_in_order, text))


def _in_order(found: re.Match[str]) -> str:
    decomposed = "".join(unicodedata.normalize("NFD", char) for char in found[0])
    runs = groupby(decomposed, lambda char: unicodedata.combining(char) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
