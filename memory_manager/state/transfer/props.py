"""An import's results as the component's props. Only a sample of a large file goes to the browser."""

from collections import defaultdict
from typing import Any

from memory_manager.state.kit import failures
from memory_manager.transfer import ImportQuestion, ImportReport, ImportRow, PastImport, UnreadableFile

Shown = dict[str, Any]

_ADDED_SHOWN = 100
_SKIPPED_SHOWN = 10
_CHOICES_SHOWN = 5_000
_CHARACTERS_SHOWN = 500


def report(report: ImportReport) -> Shown:
    by_outcome = defaultdict(list)
    for row in report.rows:
        by_outcome[row.outcome].append(row)
    return {
        "shape": report.shape,
        "added": len(by_outcome["added"]),
        "restored": len(by_outcome["restored"]),
        "restorable": report.restorable,
        "rows": [_row(row) for row in (by_outcome["restored"] + by_outcome["added"])[:_ADDED_SHOWN]],
        "skipped": [
            {"reason": reason, "count": len(rows), "rows": [_row(r) for r in rows[:_SKIPPED_SHOWN]]}
            | ({"detail": detail} if detail else {})
            for reason in report.skipped
            for detail, rows in _by_detail(by_outcome[reason]).items()
        ],
        "warnings": [warning.kind for warning in report.warnings],
        "left_out": ", ".join(report.left_out[:_SKIPPED_SHOWN])
        + "…" * (len(report.left_out) > _SKIPPED_SHOWN),
        "encoding": report.encoding,
        "batch_id": report.batch_id,
    }


def _by_detail(rows: list[ImportRow]) -> dict[str | None, list[ImportRow]]:
    """A group for each of a policy's first few reasons, and one for all the rest."""
    groups = defaultdict[str | None, list[ImportRow]](list)
    for row in rows:
        groups[row.reason if row.reason in groups or len(groups) < _SKIPPED_SHOWN else None].append(row)
    return groups


def refusal(error: Exception) -> Shown:
    if isinstance(error, ImportQuestion):
        choices = [
            {"value": value, "example": _shortened(example)}
            for value, example in list(error.choices.items())[:_CHOICES_SHOWN]
        ]
        return {"step": "question", "question": {"option": error.option, "choices": choices}}
    if isinstance(error, UnreadableFile):
        return {"problem": {"reason": error.reason, "row": error.row}}
    # A pause shows by itself, for as long as it lasts.
    return {} if failures.report(error) == "paused" else {"problem": {"reason": "failed"}}


def past(one: PastImport) -> Shown:
    return {"batch_id": one.batch_id, "at": one.at.isoformat(), "count": one.count}


def _shortened(text: str) -> str:
    return text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}…"


def _row(row: ImportRow) -> Shown:
    return {
        "row": row.row,
        "text": _shortened(row.text),
        "category": row.category,
        "source": row.source,
        "restored": row.outcome == "restored",
        "learned_at": row.learned_at and row.learned_at.isoformat(),
        "expires_at": row.expires_at and row.expires_at.isoformat(),
    }
