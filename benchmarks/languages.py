"""Recall and the Archivist in each interface language, with a multilingual embedder and no language model."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from benchmarks.bench import DATA, Bench
from benchmarks.tables import Table, at_least, at_most
from memory_manager import Memories, MemoryStore
from memory_manager.agent import Archivist, Context

EMBEDDER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
YES = {"en": "Yes", "de": "Ja", "es": "Sí", "fr": "Oui", "pt": "Sim"}
YES |= {"ru": "Да", "ja": "はい", "zh": "是的", "ar": "نعم"}

Case = dict[str, str]


def cases(name: str) -> dict[str, list[Case]]:
    """By language."""
    found = defaultdict(list)
    for line in (DATA / f"languages-{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        found[case["language"]].append(case)
    return found


class Trial:
    """Each message is a new person's."""

    def __init__(self, store: MemoryStore) -> None:
        self._archivist = Archivist(store, agent="Milky")
        self._people = (store.as_user(f"person-{number}") for number in count())

    def outcomes(self, some: Sequence[Case]) -> Iterator[tuple[str, bool, Case]]:
        """For one language's cases: each measure's name, and whether it holds of a case."""
        facts = [case["text"] for case in some if case["kind"] == "fact"]
        reader = self._holding(facts)
        for case in some:
            kind, text = case["kind"], case["text"]
            if kind == "off_topic":
                yield "silent", not reader.recall(text), case
            elif kind == "forget":
                yield from ((*outcome, case) for outcome in self._forgetting(case, facts))
            else:
                context = self._say(person := self._holding([]), text)
                yield kind, bool(person.count()) != (kind == "withhold"), case
                if kind == "fact":
                    yield (
                        "first",
                        [hit.memory.text for hit in reader.recall(case["question"], k=1)] == [text],
                        case,
                    )
                elif kind == "remember":
                    yield "as a command", context.command == "remember", case

    def _forgetting(self, case: Case, facts: Sequence[str]) -> Iterator[tuple[str, bool]]:
        person = self._holding([*facts, case["fact"]])
        context = self._say(person, case["text"])
        gone = {memory.text for memory in context.forgotten}
        yield "at once", case["fact"] in gone
        # The person agrees only to a question about the right fact.
        if not gone and case["fact"] in context.plain_reply:
            gone = {memory.text for memory in self._say(person, YES[case["language"]]).forgotten}
        yield "forget", case["fact"] in gone
        yield "another", bool(gone - {case["fact"]})

    def _holding(self, facts: Sequence[str]) -> Memories:
        person = next(self._people)
        person.remember_many(facts)
        return person

    def _say(self, person: Memories, message: str) -> Context:
        context = self._archivist.prepare(person, message, conversation="chat")
        self._archivist.observe(context, context.plain_reply, wait=True)
        return context


def run(bench: Bench) -> Iterator[Table]:
    targets = Table(
        "Languages: recall and learning",
        (
            "Language",
            "Right fact first",
            "",
            "Nothing for off-topic",
            "",
            "Facts learned",
            "",
            "Junk kept",
            "",
        ),
    )
    commands = Table(
        "Languages: commands",
        (
            "Language",
            "Withheld",
            "Remembered",
            "As a command",
            "Forgotten",
            "Without a question",
            "Another deleted",
        ),
    )
    with MemoryStore(bench.new_path(), bench.embedder or EMBEDDER) as store:
        trial = Trial(store)
        results = {language: list(trial.outcomes(some)) for language, some in cases("held-out").items()}
    results["All"] = [outcome for some in results.values() for outcome in some]
    for language, outcomes in results.items():
        asked, held = (
            Counter(name for name, *_ in outcomes),
            Counter(name for name, holds, _ in outcomes if holds),
        )
        cell = {name: f"{held[name]} of {asked[name]}" for name in asked}
        judged = [
            (cell[name], judge(held[name] / asked[name], limit, "{:.0%}"))
            for name, judge, limit in (
                ("first", at_least, 0.85),
                ("silent", at_least, 0.85),
                ("fact", at_least, 0.8),
                ("junk", at_most, 0.1),
            )
        ]
        targets.add(language, *(part for pair in judged for part in pair))
        shown = ("withhold", "remember", "as a command", "forget", "at once", "another")
        commands.add(language, *(cell[name] for name in shown))
    yield targets
    yield commands
