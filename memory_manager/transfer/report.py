"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Shape = Literal[
    "memory-manager",
    "mem0",
    "mem0-platform",
    "openmemory",
    "open-webui",
    "librechat",
    "mcp-memory",
    "letta",
    "claude",
    "chatgpt",
    "list",
    "table",
    "json",
]
Skip = Literal[
    "duplicate",
    "forgotten",
    "refused",
    "deleted",
    "replaced",
    "inactive",
    "expired",
    "other_person",
    "blank",
    "too_long",
    "not_a_memory",
]


@dataclass(frozen=True, slots=True)
class ImportRow:
    """One entry of the file. `row` is its line, or in JSON its place among the records, counted from 1."""

    row: int
    outcome: Literal["added", "restored"] | Skip
    text: str
    """Empty for another person's entry."""
    category: str = ""
    source: str = ""
    learned_at: datetime | None = None
    expires_at: datetime | None = None
    restorable: bool = False
    """It is "forgotten", and `restore_deleted=True` would bring it back."""
    reason: str | None = None
    """Why the host's policy refused it."""


@dataclass(frozen=True, slots=True)
class Caution:
    """Something to check that did not stop the import."""

    kind: Literal[
        "partial",
        "maybe_partial",
        "undated",
        "restricted",
        "unrestricted",
        "encoding",
        "conversations",
        "left_out",
    ]
    message: str


@dataclass(frozen=True, slots=True)
class PastImport:
    """An import that can still be undone, and how many memories that would remove."""

    batch_id: str
    at: datetime
    count: int


@dataclass(frozen=True)
class ImportReport:
    """Every entry of a file, with what became of it."""

    shape: Shape
    rows: tuple[ImportRow, ...] = field(repr=False)
    warnings: tuple[Caution, ...] = ()
    batch_id: str | None = None
    """For `Memories.undo_import`. None for a preview, and when nothing was added or restored."""
    encoding: str | None = None
    """What the file was read as, such as "windows-1251". None for Unicode and for plain ASCII."""
    left_out: tuple[str, ...] = ()
    """The names of the fields, columns, sheets and zipped files that hold text and were not read."""

    @property
    def added(self) -> int:
        """How many memories were added, or in a preview would be."""
        return sum(row.outcome == "added" for row in self.rows)

    @property
    def restored(self) -> int:
        """How many deleted memories were brought back, or in a preview would be."""
        return sum(row.outcome == "restored" for row in self.rows)

    @property
    def restorable(self) -> int:
        """How many of the skipped entries `restore_deleted=True` would bring back."""
        return sum(row.restorable for row in self.rows)

    @property
    def skipped(self) -> dict[Skip, int]:
        """How many entries were left out for each reason, the commonest first."""
        outcomes = (row.outcome for row in self.rows)
        return dict(Counter(one for one in outcomes if one != "added" and one != "restored").most_common())
