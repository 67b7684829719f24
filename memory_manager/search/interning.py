"""Small numbers for the values that many of an index's rows share."""

from collections import Counter
from collections.abc import Hashable, Sequence


class Interned:
    """A value's number is given to another once no row has the value."""

    def __init__(self) -> None:
        self.values: dict[int, Hashable] = {}
        self.ids: dict[Hashable, int] = {}
        self._rows: Counter[int] = Counter()
        self._spare: list[int] = []

    @property
    def size(self) -> int:
        """Every number is below this."""
        return len(self.values) + len(self._spare)

    def claim(self, value: Hashable, rows: int = 1) -> int:
        number = self.ids.get(value)
        if number is None:
            number = self._spare.pop() if self._spare else len(self.values)
            self.ids[value] = number
            self.values[number] = value
        self._rows[number] += rows
        return number

    def claim_all(self, values: Sequence[Hashable]) -> list[int]:
        for value, rows in Counter(values).items():
            self.claim(value, rows)
        return list(map(self.ids.__getitem__, values))

    def release(self, number: int) -> None:
        self._rows[number] -= 1
        if not self._rows[number]:
            del self.ids[self.values.pop(number)]
            self._spare.append(number)
