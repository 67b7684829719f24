"""Results, and the targets that they are held to."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Verdict(NamedTuple):
    target: str
    met: bool

    def __str__(self) -> str:
        return f"{self.target}, {'met' if self.met else '**missed**'}"


def at_most(value: float, limit: float, form: str = "{:g}×") -> Verdict:
    return Verdict(f"≤ {form.format(limit)}", value <= limit)


def at_least(value: float, limit: float, form: str = "{:g}") -> Verdict:
    return Verdict(f"≥ {form.format(limit)}", value >= limit)


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})"


@dataclass
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str | Verdict, ...]] = field(default_factory=list)

    def add(self, *cells: str | Verdict) -> None:
        self.rows.append(cells + ("",) * (len(self.columns) - len(cells)))

    @property
    def missed(self) -> bool:
        return any(isinstance(cell, Verdict) and not cell.met for row in self.rows for cell in row)

    def markdown(self) -> str:
        lines = [self.columns, ("---",) * len(self.columns), *self.rows]
        return f"### {self.title}\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
