"""`prepare` and `observe` against the floor, and with much that a turn has no need to read."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import facts
from benchmarks.bench import PERSON, Bench
from benchmarks.chatter import Chatter, messages
from benchmarks.floor import Floor
from benchmarks.tables import Table, at_most
from benchmarks.timing import medians
from memory_manager import HashedEmbedder, Memories, MemoryStore, NewMemory
from memory_manager.service.retrieval import trails
from memory_manager.service.runtime import handles

_TURNS = 100


def run(bench: Bench) -> Iterator[Table]:
    texts = facts.facts(bench.scaled(10_000))
    table = Table(
        f"A turn with {len(texts):,} facts (median ms)",
        ("Database", "Message", "Turn", "Floor", "Ratio", "Target"),
    )
    places: dict[str, Callable[[], Path | str]] = {
        "SQLite": bench.new_path,
        "PostgreSQL": bench.new_postgresql,
    }
    for name, new_place in places.items():
        with (
            MemoryStore(new_place(), HashedEmbedder()) as store,
            closing(Floor(new_place(), HashedEmbedder())) as floor,
        ):
            store.as_user(PERSON).remember_many(facts.memories(texts))
            floor.add(texts)
            chatter = Chatter(store)
            chatter.turn("Is the index loaded?")
            for kind, said in messages(texts, bench.scaled(_TURNS, least=4)).items():
                ours, least = medians(said, chatter.turn, floor.turn)
                ratio = ours / least
                table.add(
                    name, kind.capitalize(), f"{ours:.1f}", f"{least:.2f}", f"{ratio:.1f}×", at_most(ratio, 6)
                )
    yield table

    table = Table("As a store fills (SQLite, median ms)", ("Operation", "Few", "Many", "Ratio", "Target"))
    for name, measure, target in (
        ("A turn, with no open conflicts and with 1,000", _among_conflicts, 1.3),
        ("`recall` of an edited fact, used 1,000 times and 100,000", _after_many_uses, 1.5),
    ):
        with ExitStack() as stack:
            few, many = measure(bench, stack)
        table.add(name, f"{few:.2f}", f"{many:.2f}", f"{many / few:.2f}×", at_most(many / few, target))
    yield table


def _among_conflicts(bench: Bench, stack: ExitStack) -> list[float]:
    """The same 10,000 facts in both. In the second, 1,000 pairs of them share a key."""
    texts, pairs = facts.facts(bench.scaled(10_000)), bench.scaled(1_000, least=2)
    turns = []
    for keyed in (0, 2 * pairs):
        store = stack.enter_context(MemoryStore(bench.new_path(), HashedEmbedder()))
        person, items = store.as_user(PERSON), facts.memories(texts)
        items[:keyed] = [
            item.model_copy(update={"key": f"k{at // 2}"}) for at, item in enumerate(items[:keyed])
        ]
        for start in range(0, keyed, 500):
            person.remember_many(items[start : min(start + 500, keyed)])
        person.remember_many(items[keyed:])
        turns.append(Chatter(store).turn)
        turns[-1]("Is the index loaded?")
    return medians(facts.questions(texts, bench.scaled(_TURNS, least=4)), *turns)


def _after_many_uses(bench: Bench, stack: ExitStack) -> list[float]:
    """Every use is of the edited text, so looking for one from before the edit finds none."""
    people = []
    for uses in (bench.scaled(1_000), bench.scaled(100_000)):
        person = stack.enter_context(MemoryStore(bench.new_path(), HashedEmbedder())).as_user(PERSON)
        memory = person.remember_many([NewMemory(text="Northfield has 25 seats"), *facts.facts(100)])[0]
        person.edit(memory.id, "Northfield has 40 seats")
        _use(person, memory.id, uses)
        people.append(person)
    return medians(["How many seats has Northfield?"] * bench.scaled(200), *(one.recall for one in people))


def _use(person: Memories, memory_id: str, times: int) -> None:
    """Through the service, in one write: as many recalls would take minutes."""
    [hit] = person.recall(person.get(memory_id).text, k=1)
    with handles.writing(person) as step:
        used = [(step.readable(memory_id), hit)]
        for number in range(times):
            trails.add(step, trails.reply_of(person, f"r{number}"), None, "match", used)
