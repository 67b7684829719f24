"""LoCoMo (Maharana et al., 2024) as a retrieval task. Its licence is CC BY-NC 4.0, so it is not included."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

_TURN = re.compile(r"D:?(\d+):(\d+)")
_ADVERSARIAL = 5

Search = Callable[[str], Sequence[str]]


class Conversation(NamedTuple):
    facts: list[str]
    questions: list[tuple[str, set[str]]]
    """Each with the facts that cite its evidence."""


class Scores(NamedTuple):
    hit_at_5: float
    mrr_at_10: float


def _turns(cited: object) -> set[tuple[int, int]]:
    return {(int(session), int(turn)) for session, turn in _TURN.findall(str(cited))}


def read(path: Path) -> list[Conversation]:
    conversations = []
    for sample in json.loads(path.read_text(encoding="utf-8")):
        cites: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for session in sample["observation"].values():
            for observations in session.values():
                for text, *cited in observations:
                    cites[" ".join(text.split())] |= _turns(cited)
        questions = []
        for item in sample["qa"]:
            evidence = _turns(item["evidence"])
            answers = {text for text, turns in cites.items() if turns & evidence}
            if answers and item["category"] != _ADVERSARIAL:
                questions.append((item["question"], answers))
        conversations.append(Conversation(list(cites), questions))
    return conversations


def score(conversations: Sequence[Conversation], searches: Sequence[Search]) -> Scores:
    """Over all questions, each put to its own conversation's search."""
    ranks = [
        next((rank for rank, text in enumerate(search(question)[:10], 1) if text in answers), 0)
        for conversation, search in zip(conversations, searches, strict=True)
        for question, answers in conversation.questions
    ]
    return Scores(
        sum(0 < rank <= 5 for rank in ranks) / len(ranks),
        sum(1 / rank for rank in ranks if rank) / len(ranks),
    )
