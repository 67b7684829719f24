"""Extraction and reflection by a model, within its context window. Imported only when there is a model."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from memory_manager.agent.living.reflection import Reflection, visitor_numbers
from memory_manager.agent.prompt.text import data_block
from memory_manager.agent.understanding import questions
from memory_manager.agent.understanding.connection import Connection, CutOff, Question, TooLong
from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.findings import Finding, Found, Material, Unusable
from memory_manager.agent.understanding.window import Row, fitting, head, size, tokens
from memory_manager.domain.conversations import Turn
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.types import DEFAULT_CATEGORY

T = TypeVar("T")

_MOST_OUTPUT = 8_192
_MOST_DATA = 24_000
_LEAST_DATA = 200
_FRAMING = 150
"""Tokens for a chat template, the blocks' tags and the date."""
_SHORTEST_HALVED = 600
_MOST_KNOWN = 30
_TURN_TOKENS = (40, 600)
"""The least and the most that a reflection shows of a message or a reply."""


class Advisor:
    """A model that the Archivist consults. Its methods block, and raise on any failure."""

    is_model = True

    def __init__(
        self,
        model: object,
        *,
        timeout: float,
        time_limit: float,
        context_window: int,
        instructions: str,
        categories: Sequence[str],
    ) -> None:
        """`timeout` is for one request, and `time_limit` for all those that one job takes."""
        self._connection = Connection(model, timeout)
        self._time_limit = time_limit
        self._window = context_window
        self._steered = bool(instructions.strip())
        names = list(dict.fromkeys([*categories, DEFAULT_CATEGORY]))
        self._categories = {name.casefold(): name for name in names}
        self._reading = questions.extraction(instructions, names, review=False)
        self._reviewing = questions.extraction(instructions, names, review=True)
        if (least := _least_window(self._reviewing)) > context_window:
            raise InvalidInput(f"context_window must be at least {least} to hold the model's instructions.")

    def extract(self, material: Material) -> Found:
        """A long message takes several requests, each with the end of the one before as its context."""
        question = self._reviewing if material.review else self._reading
        deadline = time.monotonic() + self._time_limit
        ids = {str(number): memory.id for number, memory in enumerate(material.known, 1)}
        findings: list[Finding] = []
        channel, reader = "", _Reader(material)
        while reader.unread:
            found, whole = self._ask(question, reader.data, deadline)
            if not whole and reader.halve():
                continue
            if found is None or not (whole or found.findings):
                raise _out_of_tokens()
            findings += (self._mapped_back(finding, ids) for finding in found.findings)
            channel = channel or found.channel
            reader.advance()
        return Found(findings, channel, self._steered)

    def reflect(self, log: Sequence[Turn]) -> Reflection:
        deadline = time.monotonic() + self._time_limit
        reflection, _ = self._ask(questions.reflection(), lambda room: _sample(log, room), deadline)
        if reflection is None:
            raise _out_of_tokens()
        return reflection

    def _mapped_back(self, finding: Finding, ids: dict[str, str]) -> Finding:
        category = self._categories.get(finding.category.strip().casefold(), DEFAULT_CATEGORY)
        return finding.model_copy(update={"id": ids.get(finding.id.strip(), ""), "category": category})

    def _ask(
        self, question: Question[T], write: Callable[[int], str], deadline: float
    ) -> tuple[T | None, bool]:
        """`write` fills so many tokens. A window that had to shrink stays so, once it has worked."""
        least, fixed = _least_window(question), _fixed_tokens(question)
        window = max(self._window, least)
        while True:
            output = min(window // 4, _MOST_OUTPUT)
            data = write(min(window - output - fixed, _MOST_DATA))
            answer: tuple[T | None, bool]
            try:
                answer = self._connection.ask(question, data, output, deadline)
            except CutOff:
                answer = None, False
            except TooLong:
                if window == least:
                    raise Unusable("The model's context window is too small for its instructions.") from None
                window = max(least, min(window, fixed + tokens(data) + output) * 3 // 4)
                continue
            self._window = min(self._window, window)
            return answer


def _out_of_tokens() -> Unusable:
    return Unusable("The model used all its output tokens without an answer. Raise context_window.")


def _fixed_tokens(question: Question[T]) -> int:
    """A schema's punctuation comes in runs, which take a token between them."""
    return (
        tokens(question.instructions)
        + len(json.dumps(question.schema, ensure_ascii=False).encode()) // 3
        + _FRAMING
    )


def _least_window(question: Question[T]) -> int:
    return (_fixed_tokens(question) + _LEAST_DATA) * 4 // 3 + 1


class _Reader:
    """Deals out the messages, as much at a time as there is room for."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._earlier = list(material.earlier)
        self._shown: list[str] = []
        self._most = _MOST_DATA
        self.unread = list(material.messages)

    def data(self, room: int) -> str:
        """What the known facts and the context leave of their shares goes to the messages."""
        material, now = self._material, self._material.now
        numbered = enumerate(material.known[:_MOST_KNOWN], 1)
        known = fitting(({"id": str(number), "text": m.text} for number, m in numbered), room * 3 // 10)
        endings = ({"text": head(text[::-1], room // 8)[::-1]} for text in reversed(self._earlier[-3:]))
        earlier = fitting(endings, room // 7)[::-1]
        channels = fitting(({"text": name} for name in material.channels), room // 15)
        self._show(min(self._most, room - sum(map(size, (*known, *earlier, *channels)))))
        today = f"{WEEKDAYS[now.weekday()]} {now.day} {MONTHS[now.month - 1]} {now.year}"
        blocks: dict[str, Sequence[Row]] = {
            "today": [{"date": today}],
            "channels": channels,
            "known": known,
            "earlier": earlier,
            "messages": [{"text": text} for text in self._shown],
        }
        return "\n".join(data_block(tag, rows) for tag, rows in blocks.items())

    def _show(self, room: int) -> None:
        self._shown = [head(self.unread[0], room)]
        if self._shown[0] == self.unread[0]:
            for message in self.unread[1:]:
                room -= size({"text": self._shown[-1]})
                if size({"text": message}) > room:
                    break
                self._shown.append(message)

    def halve(self) -> bool:
        """For when the answer did not fit. False if the text was too short to be the cause."""
        if sum(map(len, self._shown)) < _SHORTEST_HALVED:
            return False
        self._most = sum(size({"text": text}) for text in self._shown) // 2
        return True

    def advance(self) -> None:
        count = len(self._shown)
        rest = self.unread[count - 1][len(self._shown[-1]) :]
        self.unread[:count] = [rest] if rest.strip() else []
        self._earlier += self._shown


def _sample(log: Sequence[Turn], room: int) -> str:
    """Each visitor's latest turn, then each one's turn before that, since a point needs several visitors."""
    numbers = visitor_numbers(log)
    by_visitor: dict[str, list[int]] = defaultdict(list)
    for at in reversed(range(len(log))):
        by_visitor[log[at].person].append(at)
    shortest, longest = _TURN_TOKENS
    share = max(shortest, min(longest, room // (2 * len(log))))
    rows: dict[int, Row] = {}
    for place in chain.from_iterable(zip_longest(*by_visitor.values())):
        if place is None:
            continue
        turn = log[place]
        message, reply = head(turn.message, share), head(turn.reply, share)
        row = {"visitor": numbers[turn.person], "message": message, "reply": reply}
        if (room := room - size(row)) < 0:
            break
        rows[place] = row
    return data_block("log", (rows[at] for at in sorted(rows)))
