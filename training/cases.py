"""The labelled cases, from `data/`, the examples and the benchmarks' tuning sets.

In `data/`, [brackets] hold the words worth keeping, and {braces} a value that can take another's place. In a
group, `#` is a known fact, `+` a message that makes it untrue, and `-` one that does not.
"""

import csv
import functools
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import dialogues
from benchmarks.bench import DATA as BENCHMARKS
from benchmarks.bench import RememberingMiniLM
from benchmarks.learning import labelled_messages
from memory_manager.agent.understanding import examples
from memory_manager.agent.understanding.close_reading.layout import OfAWord, Span, Word
from memory_manager.agent.understanding.sentences import as_fact, is_question, sentences

DATA = Path(__file__).with_name("data")

BY_ITSELF = dict.fromkeys(("undoes", "announces"), False)
"""It is about neither the message before it nor the one after."""
MEANT = dict.fromkeys(("private", "invented", "untrue"), False) | BY_ITSELF
_DOUBTED = {"hypothetical": "invented", "pasted-facts": "invented", "withheld": "private"}
_PASSING = ("wish", "remark", "task", "subject", "chatter")
_UNRELATED = 0.3
"""Two facts that are more alike than this may be outdated by the same news."""
_embed = RememberingMiniLM().embed


class Marked(NamedTuple):
    text: str
    tells: list[Span]
    value: list[Span]


class Group(NamedTuple):
    known: Marked
    messages: list[tuple[bool, Marked]]


@dataclass(frozen=True)
class Case:
    message: str
    known: str | None = None
    whole: Mapping[str, bool] = field(default_factory=dict)
    marks: Mapping[tuple[int, OfAWord], Sequence[Span]] = field(default_factory=dict)
    """By side and name. Every other word of that side is labelled no."""
    unlabelled: Sequence[Span] = ()
    """Where nobody has said which words of the message tell something."""

    def label_of(self, word: Word, name: OfAWord) -> bool | None:
        if (spans := self.marks.get((word.side, name))) is None:
            return None
        if _within(word, spans):
            return True
        return None if name == "tells" and _within(word, self.unlabelled) else False


def _within(word: Word, spans: Sequence[Span]) -> bool:
    return any(start <= word.span[0] and word.span[1] <= end for start, end in spans)


def marked(line: str) -> Marked:
    text, opened = "", {}
    spans: dict[str, list[Span]] = {"]": [], "}": []}
    for piece in re.split(r"([][{}])", line):
        if piece in ("[", "{"):
            opened["]" if piece == "[" else "}"] = len(text)
        elif piece in spans:
            spans[piece].append((opened.pop(piece), len(text)))
        else:
            text += piece
    return Marked(text, spans["]"], spans["}"])


@functools.cache
def groups(name: str) -> list[Group]:
    blocks = (block.splitlines() for block in (DATA / name).read_text(encoding="utf-8").strip().split("\n\n"))
    return [
        Group(marked(known[2:]), [(line[0] == "+", marked(line[2:])) for line in lines])
        for known, *lines in blocks
    ]


def likeness(one: str, other: str) -> float:
    return float(np.prod(_embed([one, other]), axis=0).sum())


def table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def _all_of(text: str) -> list[Span]:
    return [(0, len(text))]


def alone(said: Marked, **whole: bool) -> Case:
    return Case(
        said.text,
        whole=(MEANT if said.tells else {"private": False, **BY_ITSELF}) | whole,
        marks={(0, "tells"): said.tells},
    )


def beside(known: Marked, said: Marked, outdates: bool) -> Case:
    marks: dict[tuple[int, OfAWord], Sequence[Span]] = {}
    if outdates and said.tells:
        marks = {(0, "tells"): said.tells, (0, "value"): said.value if known.value else []}
        marks |= {(1, "value"): known.value} if said.value else {}
    return Case(said.text, as_fact(known.text), {"outdates": outdates}, marks)


def _in_company(case: Case, other: str, chance: random.Random) -> Case:
    """With another message before or after it, none of whose words bear on the fact."""
    if chance.random() < 0.5:
        return replace(case, message=f"{_closed(case.message)} {other}")
    lead = f"{_closed(other)} "
    moved = {
        key: [(start + len(lead), end + len(lead)) for start, end in spans] if key[0] == 0 else spans
        for key, spans in case.marks.items()
    }
    return replace(case, message=lead + case.message, marks=moved)


def _closed(text: str) -> str:
    return text + "." * text[-1].isalnum()


def _of_groups(chance: random.Random) -> Iterator[Case]:
    found = [*groups("marked-changes.txt"), *groups("changes.txt")]
    vectors = _embed([group.known.text for group in found])
    for group, alike in zip(found, vectors @ vectors.T, strict=True):
        apart = np.flatnonzero(alike < _UNRELATED)
        others = [found[at] for at in apart[np.argsort(-alike[apart])[:300]]]
        known, is_marked = group.known, any(said.tells for _, said in group.messages)
        for outdates, said in group.messages:
            case = beside(known, said, outdates)
            if chance.random() < 0.08:
                case = _in_company(case, chance.choice(chance.choice(others).messages)[1].text, chance)
            yield case
            if outdates and chance.random() < 0.45:
                yield beside(chance.choice(others).known, said, False)
            if is_marked and chance.random() < 0.7:
                yield alone(said, **({"news": True} if outdates else {}))
            elif outdates and not is_marked and chance.random() < 0.5:
                yield Case(said.text, whole={"news": True, **MEANT})
            if outdates and said.tells and chance.random() < 0.08:
                # News that is already stored is not outdated by being told again.
                yield beside(Marked(said.text[slice(*said.tells[0])], [], []), said, False)
        if chance.random() < 0.4:
            yield alone(Marked(known.text, _all_of(known.text), []), news=False)
        if chance.random() < 0.05:
            yield beside(known, known, False)


def _sentence_with(word: str, message: str) -> str:
    return next((one for one in sentences(message) if word.casefold() in one.casefold()), message)


def _of_a_chat(chat: dict[str, Any], chance: random.Random) -> Iterator[Case]:
    """Only a word of each fact is labelled, so the rest of its sentence is not."""
    changes = {change["new_at"]: change for change in chat["changes"]}
    stated = {one["old_at"]: one["old"] for one in changes.values()} | {
        f["at"]: f["word"] for f in chat["facts"]
    }
    known: dict[int, str] = {}
    for at, message in enumerate(chat["messages"]):
        change, word = changes.get(at), stated.get(at)
        if change and change["old_at"] in known:
            yield Case(message, known.pop(change["old_at"]), {"outdates": True})
        if known and chance.random() < (1 if change else 0.25 if word else 0.1):
            texts = list(known.values())
            nearest = texts[int(np.argmax(_embed(texts) @ _embed([message])[0]))]
            yield Case(message, nearest, {"outdates": False})
        if change and chance.random() < 0.4:
            yield Case(message, whole={"news": True, **MEANT})
        elif word and chance.random() < 0.4:
            spans = [found.span() for found in re.finditer(re.escape(word), message, re.IGNORECASE)]
            yield Case(message, None, {"news": False, **MEANT}, {(0, "tells"): spans}, _all_of(message))
        elif not (change or word) and chance.random() < (0.1 if is_question(message) else 0.4):
            yield alone(Marked(message, [], []), news=False)
        if word := word or (change and change["new"]):
            known[at] = as_fact(_sentence_with(word, message))


def _of_dialogues() -> Iterator[Case]:
    for case in dialogues.read(BENCHMARKS / "dialogues-tuning.jsonl"):
        kind, steps = case["kind"], case["steps"]
        given = [step[key] for step in steps for key in ("say", "add") if key in step]
        if kind in ("change", "no-change") and len(given) == 2:
            yield Case(given[1], as_fact(given[0]), {"outdates": kind == "change"})
            if kind == "change":
                yield Case(given[1], whole={"news": True, **MEANT})
        elif kind in _DOUBTED and len(given) == 1:
            yield Case(given[0], whole={_DOUBTED[kind]: True, **BY_ITSELF})
        elif kind in (*_DOUBTED, "take-back", "only-here") and len(given) > 1:
            yield from _of_neighbours(steps)


def _of_neighbours(steps: Sequence[dict[str, Any]]) -> Iterator[Case]:
    """The message beside the one that must not be kept is the one that says so."""
    said = [step["say"] for step in steps if "say" in step]
    expected = steps[-1].get("expect", {})
    unwanted = [word.casefold() for word in expected.get("not_stored", ())]
    holds = [any(word in message.casefold() for word in unwanted) for message in said]
    if holds[-2:] == [True, False] and not said[-1].startswith("Thank"):
        yield labelled(said[-1], "undoes")
    elif holds == [False, True] and not expected.get("stored"):
        yield labelled(said[0], "announces")


def labelled(message: str, label: str) -> Case:
    if label in BY_ITSELF:
        return Case(message, whole=BY_ITSELF | {label: True}, marks={(0, "tells"): []})
    return Case(message, whole=MEANT if label == "meant" else BY_ITSELF | {label: True})


def _of_single_messages(chance: random.Random) -> Iterator[Case]:
    for line in filter(None, (DATA / "facts.txt").read_text(encoding="utf-8").splitlines()):
        yield alone(marked(line), news=False)
    for label, text in table(DATA / "messages.tsv"):
        if label != "meant" or chance.random() < 0.7:
            yield labelled(text, label)
    for lasts, text in labelled_messages("tuning"):
        if not lasts or not re.search(r"[,.!?;:] ", text):
            yield alone(Marked(text, _all_of(text) * lasts, []))
    for kind, _, _, text in table(examples.FILE):
        if kind in (*examples.LASTING, *_PASSING) and chance.random() < 0.6:
            said = Marked(text, _all_of(text) * (kind in examples.LASTING), [])
            yield alone(said, news=kind in ("change", "ending"))


def drawn(chance: random.Random) -> Iterator[Case]:
    """For one pass. Where a kind of case is plentiful, each pass has another sample of it."""
    yield from _of_groups(chance)
    yield from _of_dialogues()
    yield from _of_single_messages(chance)
    for chat in dialogues.read(BENCHMARKS / "chats-tuning.jsonl"):
        yield from _of_a_chat(chat, chance)
    for label, known, message in table(DATA / "pairs.tsv"):
        yield Case(message, as_fact(known), {"outdates": label == "yes"})
