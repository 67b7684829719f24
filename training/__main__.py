"""Fits each judge by logistic regression, and writes its weights."""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import dialogues
from benchmarks.bench import DATA, RememberingMiniLM
from memory_manager.agent.understanding.judges.weights import ALWAYS, Judge, file_of
from training.cases import Case, Cases

_LEAST_USES = 5
_LEAST_WEIGHT = 0.03


def fit(cases: Sequence[Case]) -> dict[str, float]:
    uses = Counter(name for case in cases for name in case.clues)
    rows = [{k: float(v) for k, v in case.clues.items() if uses[k] >= _LEAST_USES} for case in cases]
    table = DictVectorizer()
    model = LogisticRegression(max_iter=2000, tol=1e-6)
    model.fit(table.fit_transform(rows), [case.label for case in cases], [case.weight for case in cases])
    weights = zip(table.feature_names_, model.coef_[0].tolist(), strict=True)
    return {ALWAYS: float(model.intercept_[0]), **{k: v for k, v in weights if abs(v) >= _LEAST_WEIGHT}}


def write(judge: Judge, weights: dict[str, float]) -> None:
    lines = (f"{name}\t{weight:.2f}\n" for name, weight in weights.items())
    file_of(judge).write_text("clue\tweight\n" + "".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=get_args(Judge), default=get_args(Judge), metavar="JUDGE"
    )
    judges = parser.parse_args().only
    cases = Cases(RememberingMiniLM().embed, dialogues.read(DATA / "chats-tuning.jsonl"))
    for judge in judges:
        write(judge, fit(list(cases.of(judge))))


if __name__ == "__main__":
    main()
