"""How many contradictions the store finds, and how many it imagines. Every pair goes through `remember`."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.bench import DATA, Bench
from benchmarks.tables import Table, Verdict, at_least, at_most, share


class Pair(NamedTuple):
    conflict: bool
    first: str
    second: str


def labelled_pairs(name: str) -> list[Pair]:
    lines = (DATA / f"conflicts-{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [
        Pair(label == "yes", first, second) for label, first, second in (line.split("\t") for line in lines)
    ]


def run(bench: Bench) -> Iterator[Table]:
    table = Table("Conflicts", ("Pairs", "Caught", "Target", "False alarms", "Target"))
    with bench.model_store() as store:
        for name in ("held-out", "tuning"):
            pairs = labelled_pairs(name)
            flags: dict[bool, list[bool]] = {True: [], False: []}
            for number, pair in enumerate(pairs[:: max(len(pairs) // bench.scaled(len(pairs)), 1)]):
                person = store.as_user(f"{name}-{number}")
                person.remember(pair.first)
                person.remember(pair.second)
                flags[pair.conflict].append(bool(person.conflicts()))
            real, unreal = flags[True], flags[False]
            table.add(
                name.capitalize(),
                share(sum(real), len(real)),
                at_least(sum(real) / len(real), 0.7, "{:.0%}") if name == "held-out" else "",
                share(sum(unreal), len(unreal)),
                at_most(sum(unreal) / len(unreal), 0.1, "{:.0%}") if name == "held-out" else "",
            )
        flagged = total = 0
        for number, conversation in enumerate(bench.conversations):
            person = store.as_user(f"talk-{number}")
            for fact in conversation.facts:
                person.remember(fact)
            flagged += len({side.id for pair in person.conflicts() for side in (pair.first, pair.second)})
            total += len(conversation.facts)
        if total:
            table.add(
                "LoCoMo facts flagged", "", "", share(flagged, total), Verdict("< 1%", flagged < total / 100)
            )
    yield table
