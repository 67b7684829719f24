"""Trains the close reader on the labelled cases, and writes its graph. On two cores it takes 45 minutes."""

import argparse
import functools
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, get_args

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from memory_manager.agent.understanding.close_reading import layout
from memory_manager.search import model_files, onnx_models
from training import cases
from training.export import export
from training.network import Network

_BATCH, _BATCHES_AT_ONCE, _SORTED_TOGETHER = 12, 2, 600
_RATE, _WARM_UP = 1.2e-3, 60
_WORD_WEIGHTS = torch.tensor([0.7, 3.0])
"""Few words are values."""
_UNKNOWN = -1.0


class Row(NamedTuple):
    ids: Tensor
    whole: Tensor
    tokens: Tensor


def _row(case: cases.Case, given: layout.Input) -> Row:
    tokens = torch.full((len(given.ids), len(get_args(layout.OfAWord))), _UNKNOWN)
    for word in given.words:
        for place, name in enumerate(get_args(layout.OfAWord)):
            if (label := case.label_of(word, name)) is not None:
                tokens[word.tokens.start : word.tokens.stop, place] = label
    whole = [float(case.whole.get(name, _UNKNOWN)) for name in get_args(layout.OfTheWhole)]
    return Row(torch.tensor(given.ids), torch.tensor(whole), tokens)


def _batches(rows: list[Row], chance: random.Random) -> Iterator[list[Row]]:
    """Of rows that are about as long, so that little is padding."""
    chance.shuffle(rows)
    for start in range(0, len(rows), _SORTED_TOGETHER):
        some = sorted(rows[start : start + _SORTED_TOGETHER], key=lambda row: len(row.ids))
        batches = [some[at : at + _BATCH] for at in range(0, len(some), _BATCH)]
        yield from chance.sample(batches, len(batches))


def _errors(odds: Tensor, labels: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(odds, labels.clamp(min=0), reduction="none") * (labels >= 0)


def _loss(network: Network, embeddings: Tensor, batch: Sequence[Row]) -> Tensor:
    ids = pad_sequence([row.ids for row in batch], batch_first=True)
    whole, tokens = network(embeddings[ids], (ids == 0)[:, None, None] * -1e4)
    labels = pad_sequence([row.tokens for row in batch], batch_first=True, padding_value=_UNKNOWN)
    by_word = _errors(tokens, labels).sum(1) / (labels >= 0).sum(1).clamp(min=4) * _WORD_WEIGHTS
    return (_errors(whole, torch.stack([row.whole for row in batch])).sum() + by_word.sum()) / _BATCH


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--every", type=int, default=1, help="use only every nth case, for a quick trial")
    parser.add_argument("--to", type=Path, default=layout.GRAPH, help="it is written now and then")
    options = parser.parse_args()
    # Small matrices gain little from threads, so each core takes a batch of its own.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance = random.Random(0)
    tokenizer, weights = model_files.from_hub(source=layout.BASE)
    encode, base = onnx_models.encoder(tokenizer), load_file(weights)
    ids_of = functools.cache(lambda word: encode(word, add_special_tokens=False).ids)
    batches = []
    for _ in range(options.passes):
        some = list(cases.drawn(chance))[:: options.every]
        batches += _batches([_row(c, layout.laid_out(ids_of, c.message, c.known)) for c in some], chance)

    network = Network(base)
    trained = [one for one in network.parameters() if one.requires_grad]
    steps = len(batches) // _BATCHES_AT_ONCE
    optimizer = torch.optim.Adam(trained, _RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / _WARM_UP, 1 - n / steps))
    losses = []

    def slopes(batch: Sequence[Row]) -> tuple[Tensor, ...]:
        loss = _loss(network, base[layout.EMBEDDINGS], batch)
        losses.append(loss.item())
        return torch.autograd.grad(loss, trained)

    with ThreadPoolExecutor(_BATCHES_AT_ONCE, initializer=torch.set_num_threads, initargs=(1,)) as cores:
        for step, together in enumerate(_alike(batches, chance), 1):
            for one, *found in zip(trained, *cores.map(slopes, together), strict=True):
                one.grad = sum(found) / len(found)
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimizer.step()
            schedule.step()
            if step % 250 == 0 or step == steps:
                print(f"Step {step} of {steps}: loss {sum(losses) / len(losses):.3f}", flush=True)
                losses.clear()
                export(network, options.to)


def _alike(batches: Sequence[list[Row]], chance: random.Random) -> Iterator[list[list[Row]]]:
    """Batches that take about as long, so that no core waits."""
    for start in range(0, len(batches), 50 * _BATCHES_AT_ONCE):
        some = sorted(batches[start : start + 50 * _BATCHES_AT_ONCE], key=lambda batch: len(batch[-1].ids))
        steps = [some[at - _BATCHES_AT_ONCE : at] for at in range(len(some), 1, -_BATCHES_AT_ONCE)]
        yield from chance.sample(steps, len(steps))


if __name__ == "__main__":
    main()
