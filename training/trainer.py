"""Runs the network over cases, on two cores."""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple, get_args

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from torch.optim.lr_scheduler import LambdaLR

from memory_manager.agent.understanding.close_reading import layout
from memory_manager.search import model_files, onnx_models
from training import cases
from training.export import export
from training.network import Network

_BATCH, _BATCHES_AT_ONCE, _SORTED_TOGETHER = 12, 2, 600
_WARM_UP = 60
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


def _run(network: Network, embeddings: Tensor, batch: Sequence[Row]) -> tuple[Tensor, Tensor]:
    ids = pad_sequence([row.ids for row in batch], batch_first=True)
    return network(embeddings[ids], (ids == 0)[:, None, None] * -1e4)


def _loss(network: Network, embeddings: Tensor, batch: Sequence[Row]) -> Tensor:
    whole, tokens = _run(network, embeddings, batch)
    labels = pad_sequence([row.tokens for row in batch], batch_first=True, padding_value=_UNKNOWN)
    by_word = _errors(tokens, labels).sum(1) / (labels >= 0).sum(1).clamp(min=4) * _WORD_WEIGHTS
    return (_errors(whole, torch.stack([row.whole for row in batch])).sum() + by_word.sum()) / _BATCH


def _alike(batches: Sequence[list[Row]], chance: random.Random) -> Iterator[list[list[Row]]]:
    """Batches that take about as long, so that no core waits."""
    for start in range(0, len(batches), 50 * _BATCHES_AT_ONCE):
        some = sorted(batches[start : start + 50 * _BATCHES_AT_ONCE], key=lambda batch: len(batch[-1].ids))
        steps = [some[at - _BATCHES_AT_ONCE : at] for at in range(len(some), 1, -_BATCHES_AT_ONCE)]
        yield from chance.sample(steps, len(steps))


class Trainer:
    def __init__(self) -> None:
        # Small matrices gain little from threads, so each core takes a batch of its own.
        torch.set_num_threads(1)
        torch.manual_seed(0)
        self._cores = ThreadPoolExecutor(_BATCHES_AT_ONCE, initializer=torch.set_num_threads, initargs=(1,))
        tokenizer, weights = model_files.from_hub(source=layout.BASE)
        encode, base = onnx_models.encoder(tokenizer), load_file(weights)
        self._ids_of = functools.cache(lambda word: encode(word, add_special_tokens=False).ids)
        self._embeddings, self.network = base[layout.EMBEDDINGS], Network(base)

    def outdates(self, some: Sequence[cases.Case]) -> list[float]:
        rows = self._rows(some)
        order = sorted(range(len(rows)), key=lambda at: len(rows[at].ids))

        @torch.no_grad()
        def of_a_batch(start: int) -> list[float]:
            whole, _ = _run(self.network, self._embeddings, [rows[at] for at in order[start : start + 32]])
            return whole[:, 0].sigmoid().tolist()

        found = chain.from_iterable(self._cores.map(of_a_batch, range(0, len(rows), 32)))
        return [likely for _, likely in sorted(zip(order, found, strict=True))]

    def train(
        self, passes: Iterable[Sequence[cases.Case]], rate: float, chance: random.Random, to: Path
    ) -> None:
        """The rate falls to nothing by the end. The graph is written now and then."""
        batches = [batch for some in passes for batch in _batches(self._rows(some), chance)]
        trained = [one for one in self.network.parameters() if one.requires_grad]
        steps = len(batches) // _BATCHES_AT_ONCE
        optimizer = torch.optim.Adam(trained, rate)
        schedule = LambdaLR(optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / steps))
        losses = []

        def slopes(batch: Sequence[Row]) -> tuple[Tensor, ...]:
            loss = _loss(self.network, self._embeddings, batch)
            losses.append(loss.item())
            return torch.autograd.grad(loss, trained)

        for step, together in enumerate(_alike(batches, chance), 1):
            for one, *found in zip(trained, *self._cores.map(slopes, together), strict=True):
                one.grad = sum(found) / len(found)
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimizer.step()
            schedule.step()
            if step % 250 == 0 or step == steps:
                print(f"Step {step} of {steps}: loss {sum(losses) / len(losses):.3f}", flush=True)
                losses.clear()
                export(self.network, to)

    def _rows(self, some: Sequence[cases.Case]) -> list[Row]:
        return [_row(case, layout.laid_out(self._ids_of, case.message, case.known)) for case in some]
