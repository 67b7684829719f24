"""What each clue counts for. `python -m training` fits these files to labelled chats."""

import csv
import functools
import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Literal

Judge = Literal["lasting", "outdating", "untrue", "invented", "private"]
Clues = Mapping[str, float]

ALWAYS = "always"


def file_of(judge: Judge) -> Path:
    return Path(__file__).with_name(f"{judge}.tsv")


@functools.cache
def _weights(judge: Judge) -> dict[str, float]:
    with file_of(judge).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["clue"]: float(row["weight"]) for row in rows}


def of_wording(features: Collection[str]) -> dict[str, float]:
    """Scaled so that a long text does not win by its number of words."""
    return {f"'{feature}'": 1.3 * len(features) ** -0.25 for feature in features}


def odds(judge: Judge, clues: Clues) -> float:
    weights = _weights(judge)
    return math.exp(
        weights[ALWAYS] + math.fsum(weights.get(name, 0) * value for name, value in clues.items())
    )
