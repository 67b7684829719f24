"""DeBERTa-v3 with low-rank adapters and our heads.

It is written out here since the one in Transformers trains at half this speed on a processor.
"""

import math
from collections.abc import Mapping
from typing import get_args

import torch
from torch import Tensor, nn
from torch.nn import functional

from memory_manager.agent.understanding.close_reading.layout import MOST_TOKENS, OfAWord, OfTheWhole

WIDTH = 384

_LAYERS, _FROZEN_LAYERS, _HEADS, _RANK = 12, 4, 6, 16
_EPSILON = 1e-7

Weights = Mapping[str, Tensor]


class Borrowed(nn.Module):
    """A matrix of the base model, which stays as it is."""

    def __init__(self, base: Weights, name: str) -> None:
        super().__init__()
        self.name = f"{name}.weight"
        self.register_buffer("matrix", base[self.name])


class _Linear(Borrowed):
    def __init__(self, base: Weights, name: str, *, adapted: bool = True) -> None:
        super().__init__(base, name)
        outputs, inputs = self.matrix.shape
        self.bias = nn.Parameter(base[f"{name}.bias"].clone(), adapted)
        self.down = nn.Parameter(torch.randn(_RANK, inputs) / math.sqrt(inputs)) if adapted else None
        self.up = nn.Parameter(torch.zeros(outputs, _RANK)) if adapted else None

    def forward(self, x: Tensor) -> Tensor:
        if self.up is None:
            return functional.linear(x, self.matrix, self.bias)
        if not self.training:
            # ONNX Runtime works this sum out once, as it loads the graph.
            return functional.linear(x, self.matrix + self.up @ self.down, self.bias)
        return functional.linear(x, self.matrix, self.bias) + x @ self.down.T @ self.up.T


def _norm(base: Weights, name: str, *, adapted: bool) -> nn.Module:
    norm = nn.LayerNorm(WIDTH, _EPSILON)
    norm.load_state_dict({part: base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(adapted)


def _by_head(x: Tensor) -> Tensor:
    return x.reshape(x.shape[0], -1, _HEADS, WIDTH // _HEADS).transpose(1, 2)


class _Layer(nn.Module):
    def __init__(self, base: Weights, number: int) -> None:
        super().__init__()
        name, adapted = f"deberta.encoder.layer.{number}", number >= _FROZEN_LAYERS
        self.query, self.key, self.value = (
            _Linear(base, f"{name}.attention.self.{part}_proj", adapted=adapted)
            for part in ("query", "key", "value")
        )
        self.mix, self.widen, self.narrow = (
            _Linear(base, f"{name}.{part}.dense", adapted=adapted)
            for part in ("attention.output", "intermediate", "output")
        )
        self.first_norm = _norm(base, f"{name}.attention.output", adapted=adapted)
        self.second_norm = _norm(base, f"{name}.output", adapted=adapted)

    def forward(self, x: Tensor, padding: Tensor | None, places: Tensor, apart: Tensor) -> Tensor:
        """`places` has a vector for each distance, and `apart` says which is that of each two tokens."""
        query, key, value = (_by_head(part(x)) for part in (self.query, self.key, self.value))
        reach = slice(MOST_TOKENS - x.shape[1], MOST_TOKENS + x.shape[1] - 1)
        place_key, place_query = (
            _by_head(part(places[:, reach]) if self.training else part(places)[:, reach])
            for part in (self.key, self.query)
        )
        scores = query @ key.transpose(2, 3)
        index = apart.expand_as(scores)
        scores = scores + (query @ place_key.transpose(2, 3)).gather(3, index)
        scores = scores + (key @ place_query.transpose(2, 3)).gather(3, index.transpose(2, 3)).transpose(2, 3)
        scores = scores / math.sqrt(3 * WIDTH // _HEADS)
        attended = (scores if padding is None else scores + padding).softmax(-1) @ value
        x = self.first_norm(x + self.mix(attended.transpose(1, 2).reshape(x.shape)))
        return self.second_norm(x + self.narrow(functional.gelu(self.widen(x))))


class Network(nn.Module):
    def __init__(self, base: Weights) -> None:
        super().__init__()
        self.norm = _norm(base, "deberta.embeddings", adapted=False)
        self.places = Borrowed(base, "deberta.encoder.rel_embeddings")
        self.places_norm = _norm(base, "deberta.encoder", adapted=False)
        self.layers = nn.ModuleList(_Layer(base, number) for number in range(_LAYERS))
        self.pool = _Linear(base, "pooler.dense")
        self.whole = nn.Linear(WIDTH, len(get_args(OfTheWhole)))
        self.words = nn.Linear(WIDTH, len(get_args(OfAWord)))
        contradiction, entailment, neutral = base["classifier.weight"]
        with torch.no_grad():
            self.whole.weight[0] = 0.4 * (contradiction - (entailment + neutral) / 2)

    def forward(self, embeddings: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Log odds, for each text and for each of its tokens."""
        middle, order = self.places.matrix.shape[0] // 2, torch.arange(embeddings.shape[1])
        places = self.places_norm(self.places.matrix[None, middle - MOST_TOKENS + 1 : middle + MOST_TOKENS])
        apart = order[:, None] - order + embeddings.shape[1] - 1
        x = self.norm(embeddings)
        for layer in self.layers:
            x = layer(x, padding, places, apart)
        return self.whole(functional.gelu(self.pool(x[:, 0]))), self.words(x)
