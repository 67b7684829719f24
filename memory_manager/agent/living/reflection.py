"""From a log of many visitors' turns to a text that every visitor's prompt may carry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict, Field

from memory_manager.agent.understanding.sentences import is_question, sentences
from memory_manager.agent.understanding.topics import phrases
from memory_manager.domain.conversations import LIVING_MEMORY_LIMIT, Turn
from memory_manager.search.words import keywords, stems

SEVERAL = 3
"""How many different visitors must have raised something before it may be written down."""

_MOST_TOPICS = 12
_LONGEST_TOPIC = 3
_HEADINGS = ("Frequent topics", "Hard questions", "Patterns")
_IDENTIFYING = re.compile(r"[\d@]|://|\w\.\w{2}")
# Words that any summary needs, even if only one visitor happened to type them.
_SUMMARY_WORDS = frozenset(
    keywords(
        "agent answer ask brief common detail example explain follow frequent hard help know long need often "
        "people prefer question request short topic unable unanswered usually visitor want"
    )
)


class Point(BaseModel):
    """One thing that several visitors have in common."""

    model_config = ConfigDict(hide_input_in_errors=True)

    text: str = Field(description="A short phrase with no names, numbers or personal details")
    visitors: list[int] = Field(description="The number of every visitor of whom it is true")


class Reflection(BaseModel):
    """What a log of conversations shows."""

    model_config = ConfigDict(hide_input_in_errors=True)

    frequent_topics: list[Point]
    hard_questions: list[Point]
    patterns: list[Point]


def visitor_numbers(log: Sequence[Turn]) -> dict[str, int]:
    """A model sees these in place of user ids."""
    return {person: number for number, person in enumerate(dict.fromkeys(t.person for t in log), 1)}


def vetted(reflection: Reflection, log: Sequence[Turn]) -> str:
    """A model's reflection, without any point that could be about one visitor. The model is not trusted."""
    visitors = set(visitor_numbers(log).values())
    users_of: dict[str, set[str]] = defaultdict(set)
    for turn in log:
        for word in keywords(f"{turn.message} {turn.reply}"):
            users_of[word].add(turn.person)
    telling = {word for word, people in users_of.items() if len(people) == 1} - _SUMMARY_WORDS

    def shared(point: Point) -> bool:
        return (
            len(visitors.intersection(point.visitors)) >= SEVERAL
            and not _IDENTIFYING.search(point.text)
            and telling.isdisjoint(keywords(point.text))
        )

    sections = (reflection.frequent_topics, reflection.hard_questions, reflection.patterns)
    return _written([point.text for point in points if shared(point)] for points in sections)


def extractive(log: Sequence[Turn]) -> str:
    """With no model: phrases that several visitors used, and counts."""
    unanswered = [turn for turn in log if not turn.answered]
    return _written([_common_phrases(log), _common_phrases(unanswered), _patterns(log)])


def _common_phrases(log: Sequence[Turn]) -> list[str]:
    raised_by: dict[tuple[str, ...], set[str]] = defaultdict(set)
    spelling: dict[tuple[str, ...], str] = {}
    for turn in log:
        # Whole, before an address can fall apart into words that look harmless.
        plain = ("," if _IDENTIFYING.search(word) else word for word in re.split(r"(\s)", turn.message))
        for phrase in phrases("".join(plain).lower()):
            stemmed = stems(phrase)
            for start in range(len(phrase)):
                for end in range(start + 1, min(start + _LONGEST_TOPIC, len(phrase)) + 1):
                    key = tuple(stemmed[start:end])
                    raised_by[key].add(turn.person)
                    spelling.setdefault(key, " ".join(phrase[start:end]))
    common = {key: len(people) for key, people in raised_by.items() if len(people) >= SEVERAL}
    within_longer = {
        part for key in common for part in (key[1:], key[:-1]) if common.get(part) == common[key]
    }
    ranked = sorted(common.keys() - within_longer, key=lambda key: (-common[key], -len(key), key))
    return [f"{spelling[key]} ({common[key]} visitors)" for key in ranked[:_MOST_TOPICS]]


def _patterns(log: Sequence[Turn]) -> list[str]:
    if len(visitor_numbers(log)) < SEVERAL:
        return []
    conversations = len({(turn.person, turn.conversation) for turn in log})
    asking = sum(any(map(is_question, sentences(turn.message))) for turn in log)
    return [
        f"messages per conversation: {len(log) / conversations:.1f}",
        f"messages that ask a question: {asking / len(log):.0%}",
        f"replies that had no answer: {sum(not turn.answered for turn in log) / len(log):.0%}",
    ]


def _written(sections: Iterable[Sequence[str]]) -> str:
    """Each section gets an equal share of the limit, and no point is cut in half."""
    lines = []
    for heading, points in zip(_HEADINGS, sections, strict=True):
        section = [f"{heading}:"]
        room = LIVING_MEMORY_LIMIT // len(_HEADINGS) - len(section[0]) - 1
        for point in points:
            line = f"- {' '.join(point.split())}"
            if line != "- " and line.isprintable() and len(line) < room:
                section.append(line)
                room -= len(line) + 1
        lines += section if len(section) > 1 else []
    return "\n".join(lines)
