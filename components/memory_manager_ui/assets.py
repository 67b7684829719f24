"""Makes the package's scripts, styles and English labels importable by the host's build."""

from functools import cache
from pathlib import Path

import reflex as rx
from reflex_base.environment import environment

_PACKAGE = Path(__file__).parent
_FOLDER = Path("external", *__name__.split("."))


def importable(path: str) -> str:
    """The module specifier of a file, given its path inside this package."""
    return f"$/public/{_FOLDER.as_posix()}/{path}"


def _files(*patterns: str) -> list[str]:
    return sorted(path.relative_to(_PACKAGE).as_posix() for glob in patterns for path in _PACKAGE.rglob(glob))


@cache
def link_into(app: Path) -> None:
    """Links the files into the app's assets, keeping their folders so that relative imports hold."""
    if environment.REFLEX_BACKEND_ONLY.get():
        # rx.asset would link nothing, yet walk the whole call stack for each file.
        return
    for path in _files("*.js", "*.css", "en.json"):
        # rx.asset makes no folders below its own.
        (app / "assets" / _FOLDER / path).parent.mkdir(parents=True, exist_ok=True)
        rx.asset(path, shared=True)
