"""Reading a file without a store."""

import io
from datetime import UTC, datetime
from pathlib import Path

from memory_manager.transfer.candidates import Answers, read

SAMPLES = Path(__file__).parent / "samples"
NOW = datetime(2026, 10, 1, 9, tzinfo=UTC)


def reading(content: str | bytes | Path, name: str = "", **answers):
    if not isinstance(content, Path):
        content = io.BytesIO(content.encode() if isinstance(content, str) else content)
        content.name = name
    return read(content, Answers(**answers), NOW)


def texts(content, name="", **answers) -> list[str]:
    return [item.text for item in reading(content, name, **answers).items]


def skipped(content, name="", **answers) -> list[tuple[int, str]]:
    return [
        (row.row, row.outcome) for row in reading(content, name, **answers).rows if row.outcome != "added"
    ]


def noon(year: int, month: int, day: int) -> datetime:
    return datetime(year, month, day, 12, tzinfo=UTC)
