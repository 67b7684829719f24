"""The labelled cases of each judge, read from the tuning sets as the Archivist would read them."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks import dialogues
from benchmarks.bench import DATA
from benchmarks.learning import labelled_messages
from memory_manager.agent.understanding import references
from memory_manager.agent.understanding.changes.news import stretches
from memory_manager.agent.understanding.clauses import Cutter
from memory_manager.agent.understanding.examples import Classifier, Embed, Senses
from memory_manager.agent.understanding.instructions import Passage, follow
from memory_manager.agent.understanding.judges import earnest, lasting, outdating
from memory_manager.agent.understanding.judges.weights import Clues, Judge
from memory_manager.agent.understanding.sentences import as_fact, is_question

_LOOKED_BACK = 3
_DOUBTED = {"change": "meant", "hypothetical": "invented", "pasted-facts": "invented", "withheld": "private"}
_NEAREST = 5
_WHOLE_WEIGHT = 3.0
"""There are few of each doubt, so they would otherwise be smoothed away."""
_PAIR_WEIGHT = 0.3
"""Half of the lone pairs are changes, which is far more than in a chat."""


class Case(NamedTuple):
    clues: Clues
    label: bool
    weight: float = 1.0


def _earlier(chat: dict[str, Any], at: int) -> list[str]:
    return list(reversed(chat["messages"][max(at - _LOOKED_BACK, 0) : at]))


def _stated(chat: dict[str, Any]) -> dict[int, str]:
    """For each message that states a fact, a word of that fact."""
    changed = {change["old_at"]: change["old"] for change in chat["changes"]}
    return changed | {fact["at"]: fact["word"] for fact in chat["facts"]}


def _pairs() -> Iterator[tuple[str, str, bool]]:
    """A fact, a later message, and whether it makes the fact untrue."""
    for line in (DATA / "changes-tuning.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        label, known, message = line.split("\t")
        yield known, message, label == "yes"
    for case in dialogues.read(DATA / "dialogues-tuning.jsonl"):
        said = [step[key] for step in case["steps"] for key in ("say", "add") if key in step]
        if case["kind"] in ("change", "no-change") and len(said) == 2:
            yield as_fact(said[0]), said[1], case["kind"] == "change"


def _messages(chats: Sequence[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each with the judge that should doubt it, or "meant"."""
    for line in (DATA / "messages-tuning.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        label, message = line.split("\t")
        yield label, message
    for chat in chats:
        telling = {*_stated(chat), *(change["new_at"] for change in chat["changes"])}
        yield from (("meant", chat["messages"][at]) for at in sorted(telling))
    yield from (("meant", message) for lasts, message in labelled_messages("tuning") if lasts)
    for case in dialogues.read(DATA / "dialogues-tuning.jsonl"):
        said = [step["say"] for step in case["steps"] if "say" in step]
        if case["kind"] in _DOUBTED and (len(said) == 1 or case["kind"] == "change") and said:
            yield _DOUBTED[case["kind"]], said[-1]


class Cases:
    def __init__(self, embed: Embed, chats: Sequence[dict[str, Any]]) -> None:
        self._senses, self._chats = Senses(Classifier(embed), most_by_meaning=None), chats
        self._passages = functools.cache(self._passages_of)

    def _passages_of(self, message: str) -> list[Passage]:
        steps = follow(Cutter(self._senses, "Milky").cut(message), self._senses)
        return [step for step in steps if isinstance(step, Passage) and step.text]

    def _clauses(self, message: str, earlier: Sequence[str]) -> Iterator[tuple[str, Passage]]:
        before = list(earlier)
        for passage in self._passages(message):
            text = references.resolved(passage.text, before)
            before.insert(0, passage.text)
            if text and not (passage.frames or is_question(text)) and self._senses(text).english:
                yield text, passage

    def _lasting(self, message: str, earlier: Sequence[str], word: str | None) -> Iterator[Case]:
        """`word` is None if it holds no fact. Beside a fact's own clause, the others have no label."""
        for text, passage in self._clauses(message, earlier):
            if not passage.asked and (word is None or word.casefold() in passage.text.casefold()):
                yield Case(lasting.clues(text, passage, self._senses), word is not None)

    def lasting(self) -> Iterator[Case]:
        for chat in self._chats:
            changes, stated = {change["new_at"] for change in chat["changes"]}, _stated(chat)
            for at, message in enumerate(chat["messages"]):
                if at not in changes:
                    yield from self._lasting(message, _earlier(chat, at), stated.get(at))
        facts = [(True, known) for known in sorted({known for known, *_ in _pairs()})]
        for label, message in [*labelled_messages("tuning"), *facts]:
            if not label or len(self._passages(message)) == 1:
                yield from self._lasting(message, [], "" if label else None)

    @functools.cached_property
    def _whole_messages(self) -> list[tuple[str, Clues]]:
        cutter, senses = Cutter(self._senses, "Milky"), self._senses
        read = ((label, earnest.weighed(cutter.cut(text), senses)) for label, text in _messages(self._chats))
        return [(label, earnest.clues(clauses, senses)) for label, clauses in read if clauses]

    def of(self, judge: Judge) -> Iterator[Case]:
        if judge not in earnest.JUDGES:
            return self.lasting() if judge == "lasting" else self.outdating()
        wanted = (judge, "meant")
        return (
            Case(clues, label == judge, _WHOLE_WEIGHT)
            for label, clues in self._whole_messages
            if label in wanted
        )

    def _outdating(self, known: Sequence[str], message: str, earlier: Sequence[str]) -> list[Clues]:
        news = list(stretches(self._passages(message), earlier, self._senses))
        return outdating.clues(known, news[0]) if len(news) == 1 and news[0].whole.sense.english else []

    def outdating(self) -> Iterator[Case]:
        for chat in self._chats:
            yield from self.changes_in(chat)
        for known, message, label in _pairs():
            yield from (Case(one, label, _PAIR_WEIGHT) for one in self._outdating([known], message, [known]))

    def _nearest(self, known: Sequence[str], message: str) -> list[str]:
        return sorted(known, key=lambda text: -self._senses(text).likeness(self._senses(message)))[:_NEAREST]

    def changes_in(self, chat: dict[str, Any]) -> Iterator[Case]:
        """Each message beside the facts that still stand or, in a chat with no change, like clauses."""
        changes, stated = {change["new_at"]: change for change in chat["changes"]}, _stated(chat)
        known: dict[int, str] = {}
        others: list[str] = []
        for at, message in enumerate(chat["messages"]):
            earlier, change = _earlier(chat, at), changes.get(at, {})
            near = self._nearest(others, message)
            found = self._outdating([*known.values(), *near], message, earlier)
            meant = list(known).index(change["old_at"]) if change.get("old_at") in known else None
            yield from (Case(one, place == meant) for place, one in enumerate(found))
            if not chat["changes"]:
                said = (text for text, _ in self._clauses(message, earlier))
                others += (as_fact(text) for text in said if self._senses(text).lasting > 0.3)
            known.pop(change.get("old_at", -1), None)
            if chat["changes"] and (word := change.get("new") or stated.get(at)):
                texts = (text for text, _ in self._clauses(message, earlier))
                if fact := next((text for text in texts if word.casefold() in text.casefold()), None):
                    known[at] = as_fact(fact)
