"""What the launcher tells the server process, through the environment.

The names differ from the command line's, which may point at a real store that must get no samples.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Which store the app opens and whose memory it shows."""

    db: str = ".data/demo.db"
    user: str = "leo"
    workspace: str = "default"
    embedder: str | None = None

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            db=os.environ.get("MEMORY_MANAGER_APP_DB", cls.db),
            user=os.environ.get("MEMORY_MANAGER_APP_USER", cls.user),
            workspace=os.environ.get("MEMORY_MANAGER_APP_WORKSPACE", cls.workspace),
            embedder=os.environ.get("MEMORY_MANAGER_APP_EMBEDDER") or None,
        )

    def to_environment(self) -> dict[str, str]:
        name = self.embedder or ""
        return {
            "MEMORY_MANAGER_APP_DB": _from_any_folder(self.db),
            "MEMORY_MANAGER_APP_USER": self.user,
            "MEMORY_MANAGER_APP_WORKSPACE": self.workspace,
            "MEMORY_MANAGER_APP_EMBEDDER": os.path.abspath(name) if os.path.isdir(name) else name,
        }


def _from_any_folder(db: str) -> str:
    """The server runs in its build's folder, so a relative path must be settled here."""
    scheme, is_url, path = db.partition("://")
    if not is_url:
        return str(Path(db).expanduser().absolute())
    if scheme.startswith("sqlite") and path.startswith("/"):
        return f"{scheme}:///{Path(path[1:]).absolute()}"
    return db
