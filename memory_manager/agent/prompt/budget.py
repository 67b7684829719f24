"""The room that a prompt has for one kind of thing."""

from memory_manager.domain.types import Hit
from memory_manager.search.excerpts import excerpt
from memory_manager.search.matching import matched_span

DEFAULT_BUDGET = 2_000
LONGEST_PART = 600
_SHORTEST_PART = 80


class Budget:
    """Characters of text. What does not fit is passed over, and shorter items may still follow it."""

    def __init__(self, characters: int) -> None:
        self.left = characters
        self._shortest_part = max(min(characters, _SHORTEST_PART), _SHORTEST_PART // 2)

    def admits(self, length: int) -> bool:
        fits = length <= self.left
        self.left -= length if fits else 0
        return fits

    def fitted(self, hit: Hit, query: str, *, longest: int | None = None) -> Hit | None:
        """Whole if it fits and is within `longest`, and otherwise with only the part that matches."""
        if (longest is None or len(hit.memory.text) <= longest) and self.admits(len(hit.memory.text)):
            return hit
        if self.left < self._shortest_part:
            return None
        part = excerpt(hit.memory.text, query, min(self.left, LONGEST_PART))
        self.left -= len(part)
        memory = hit.memory.model_copy(update={"text": part})
        return hit.model_copy(update={"memory": memory, "match": matched_span(part, query)})
