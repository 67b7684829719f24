"""Warns of a misspelt prop, which Reflex would turn into a style that does nothing."""

import difflib
import sys
import warnings
from collections.abc import Collection, Iterable

from reflex_base.utils.format import to_snake_case

# The first words of CSS properties, of Reflex's shorthands, and of the attributes that reach the root.
_PASSED_ON = """
    accent align alignment all anchor animation app appearance aria aspect backdrop backface background
    baseline bg block border bottom box break caption caret clear clip color column columns contain container
    content corner counter cursor data direction display dominant dynamic empty field fill filter flex float
    flood font forced gap grid hanging height hyphenate hyphens image initial inline inset interactivity
    interest interpolate isolation justify left letter lighting line list margin marker mask math max min mix
    moz ms object offset opacity order orphans outline overflow overlay overscroll padding page paint
    perspective place pointer position print quotes reading resize right rotate row ruby rule scale scroll
    scrollbar shape speak stop stroke tab table text timeline top touch transform transition translate unicode
    user vector vertical view visibility webkit white widows width will word writing z zoom
""".split()  # noqa: SIM905
# Above the likeness of `max_height` to `max_length`, and below that of `max_lenght`.
_A_SLIP = 0.85


def _passes_on(name: str) -> bool:
    is_selector = name.startswith("_") or not name.isidentifier()
    return is_selector or to_snake_case(name).partition("_")[0] in _PASSED_ON


def _host_call() -> tuple[int, tuple[str, ...]]:
    """The stack level of the host's call, and the keywords of the function, bound or not, that it called."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_back.f_globals.get("__name__", "").startswith(
        ("memory_manager_ui.", "memory_manager.state.")
    ):
        level, frame = level + 1, frame.f_back
    code = frame.f_code
    return level + 1, code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


def warn_of_misspelt(unknown: Iterable[str], *, known: Collection[str]) -> list[str]:
    """Returns those that it warned of."""
    misspelt = []
    for name in unknown:
        level, keywords = _host_call()
        cutoff = _A_SLIP if _passes_on(name) else 0
        for nearest in difflib.get_close_matches(name, [*known, *keywords], n=1, cutoff=cutoff):
            warnings.warn(f"There is no prop {name!r}. Did you mean {nearest!r}?", stacklevel=level)
            misspelt.append(name)
    return misspelt
