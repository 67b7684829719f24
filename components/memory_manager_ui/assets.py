"""Makes the package's scripts, styles and English labels importable by the host's build.

They are copied, because `rx.asset` makes symlinks, which on Windows takes a right that most people lack.
"""

import uuid
from functools import cache
from pathlib import Path

from reflex_base.environment import environment

_PACKAGE = Path(__file__).parent
_FOLDER = Path("external", *__name__.split("."))


def importable(path: str) -> str:
    """The module specifier of a file, given its path inside this package."""
    return f"$/public/{_FOLDER.as_posix()}/{path}"


@cache
def copy_into(app: Path) -> None:
    """Keeps the files' folders, so that relative imports hold."""
    for pattern in ("*.js", "*.css", "en.json"):
        for file in _PACKAGE.rglob(pattern):
            _copy(file, app / "assets" / _FOLDER / file.relative_to(_PACKAGE))


def beside(module_file: str, name: str) -> str:
    """Copies one file from beside another package's module, and returns its specifier."""
    file = Path(module_file).with_name(name)
    place = Path("external", "memory_manager", file.parent.name, name)
    _copy(file, Path.cwd() / "assets" / place)
    return f"$/public/{place.as_posix()}"


def _copy(file: Path, copy: Path) -> None:
    if environment.REFLEX_BACKEND_ONLY.get():
        return
    content = file.read_bytes()
    # The dev server reloads on any write to the assets.
    if copy.is_file() and not copy.is_symlink() and copy.read_bytes() == content:
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    # Replaced whole: other workers may be reading it, and it may be an earlier release's link to `file`.
    unfinished = copy.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(copy)
    finally:
        unfinished.unlink(missing_ok=True)
