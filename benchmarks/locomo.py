"""LoCoMo (Maharana et al., 2024) as a retrieval task. Its licence is CC BY-NC 4.0, so it is not included."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import count, groupby, takewhile
from pathlib import Path
from typing import Any, NamedTuple

_TURN = re.compile(r"D:?(\d+):(\d+)")
_ADVERSARIAL = 5
_LOOK_UPS = (1, 4)
"""The categories whose answers are in the turns, and need no reckoning of dates or inference."""

Search = Callable[[str], Sequence[str]]


class Conversation(NamedTuple):
    facts: list[str]
    questions: list[tuple[str, set[str]]]
    """Each with the facts that cite its evidence."""


class Session(NamedTuple):
    at: datetime
    turns: list[tuple[bool, str]]
    """Whether the person said it, and the words. The two speakers alternate."""


class Asked(NamedTuple):
    question: str
    answer: str
    evidence: list[str]


class Chats(NamedTuple):
    """A conversation as one person's chats: the first speaker's, with the second as their assistant."""

    sessions: list[Session]
    questions: list[Asked]
    """Those whose evidence is all the person's, as they would ask them."""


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


def chats(path: Path) -> list[Chats]:
    samples = json.loads(path.read_text(encoding="utf-8"))
    return [_chats(sample["conversation"], sample["qa"]) for sample in samples if "conversation" in sample]


def _chats(conversation: dict[str, Any], items: list[dict[str, Any]]) -> Chats:
    person, sessions, theirs = conversation["speaker_a"], [], {}
    for name in takewhile(conversation.__contains__, (f"session_{number}" for number in count(1))):
        at = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        runs = groupby(conversation[name], key=lambda turn: turn["speaker"] == person)
        sessions.append(Session(at, [(own, " ".join(turn["text"] for turn in run)) for own, run in runs]))
        for turn in conversation[name]:
            if turn["speaker"] == person:
                theirs.update(dict.fromkeys(_turns(turn["dia_id"]), turn["text"]))
    questions = []
    for item in items:
        cited = sorted(_turns(item["evidence"]))
        if item["category"] in _LOOK_UPS and cited and all(turn in theirs for turn in cited):
            question = re.sub(rf"\b{re.escape(person)}\b(['’]s)?", _first_person, item["question"])
            questions.append(Asked(question, str(item["answer"]), [theirs[turn] for turn in cited]))
    return Chats(sessions, questions)


def _first_person(name: re.Match[str]) -> str:
    return "my" if name[1] else "I"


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
