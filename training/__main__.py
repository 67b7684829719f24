"""Trains the close reader on the labelled cases, and writes its graph. It takes over an hour."""

import argparse
import copy
import random
from pathlib import Path

from memory_manager.agent.understanding.close_reading.layout import GRAPH
from training import cases, review
from training.export import export, restore
from training.trainer import Trainer

_FIRST_RATE, _REVIEW_RATE = 1.2e-3, 7e-4
_KEPT = 0.35
"""The share of the weights from before the review, which would otherwise unlearn some rarer cases."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--review", action="store_true", help="only the last pass, from the present graph")
    parser.add_argument("--to", type=Path, default=GRAPH, help="where to write the graph")
    options = parser.parse_args()
    trainer, chance = Trainer(), random.Random(int(options.review))
    if options.review:
        restore(trainer.network, GRAPH)
    else:
        trainer.train((list(cases.drawn(chance)) for _ in range(2)), _FIRST_RATE, chance, options.to)
    before = copy.deepcopy(trainer.network)
    trainer.train([review.drawn(chance, trainer.outdates)], _REVIEW_RATE, chance, options.to)
    for now, was in zip(trainer.network.parameters(), before.parameters(), strict=True):
        now.data.lerp_(was.data, _KEPT)
    export(trainer.network, options.to)


if __name__ == "__main__":
    main()
