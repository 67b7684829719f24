"""Why a file was not imported. Nothing has been saved when one of these is raised."""

from typing import Literal

from memory_manager.domain.errors import InvalidInput

Problem = Literal[
    "cannot_open",
    "empty",
    "unsupported",
    "spreadsheet",
    "damaged",
    "bad_date",
    "newer_version",
    "too_large",
    "too_many_rows",
    "too_deep",
]
Option = Literal["person", "date_order", "encoding", "column"]
EVERY_ROW = "*"
"""The answer to "person" for names that turn out not to be the memories' owners."""


class UnreadableFile(InvalidInput):
    """The file cannot be imported as it is. `row` is the line or JSON record at fault, where one is."""

    def __init__(self, reason: Problem, message: str, row: int | None = None) -> None:
        super().__init__(reason, message, row)
        self.reason = reason
        self.row = row

    def __str__(self) -> str:
        return str(self.args[1])


class ImportQuestion(InvalidInput):
    """The file can be read in several ways. Import it again with `option` set to a key of `choices`.

    Each choice comes with an example of what it would read, which the message leaves out.
    """

    def __init__(self, option: Option, cause: str, choices: dict[str, str]) -> None:
        super().__init__(option, cause, choices)
        self.option = option
        self.cause = cause
        self.choices = choices

    def __str__(self) -> str:
        return f"{self.cause} Set {self.option}= to one of: {self.listed()}."

    def listed(self, most: int = 12) -> str:
        """The choices, for a one-line message."""
        shown = ", ".join(f'"{c}"' if c in ("", EVERY_ROW) else c for c in list(self.choices)[:most])
        return shown if len(self.choices) <= most else f"{shown} and {len(self.choices) - most:,} more"
