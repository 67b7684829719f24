"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from memory_manager.domain.types import Dossier
from memory_manager.transfer.entries import restrictions

COLUMNS = (
    *("text", "category", "source", "source_url", "date", "expires", "audience", "uses"),
    *("only_agent", "only_channel", "only_conversation", "pinned"),
)

# Text that already starts with the guard gets another, so that taking one off is always right.
_FORMULA = re.compile(r"'*+[\s\x00-\x1f]*+[=+\-@＝＋－＠]")


def guard(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet show a formula and not run it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write(dossiers: Iterable[Dossier]) -> Iterator[str]:
    yield ",".join(COLUMNS) + "\r\n"
    for dossier in dossiers:
        memory, source = dossier.memory, dossier.memory.source
        words = (memory.text, memory.category, source.label, source.url or "")
        moments = (when.isoformat() if when else "" for when in (source.at, memory.expires_at))
        line = io.StringIO()
        limits = [*map(guard, restrictions(memory)), "yes" if memory.pinned else ""]
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(
            [*map(guard, words), *moments, memory.audience, memory.uses, *limits]
        )
        yield line.getvalue()
