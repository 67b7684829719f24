"""Does recall find the right fact, and keep quiet when there is none? Default model and settings."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

from benchmarks import locomo
from benchmarks.bench import DATA, Bench
from benchmarks.floor import Floor
from benchmarks.tables import Table, at_least, share
from memory_manager import Memories, MemoryStore


def off_topic_questions() -> list[str]:
    return (DATA / "off-topic.txt").read_text(encoding="utf-8").splitlines()


def natural_questions() -> dict[str, str]:
    """Each question with the sample fact that answers it."""
    lines = (DATA / "natural-questions.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


def holding(store: MemoryStore, name: str, texts: list[str]) -> Memories:
    person = store.as_user(name)
    person.remember_many(texts)
    return person


def search_of(person: Memories) -> locomo.Search:
    return lambda question: [hit.memory.text for hit in person.recall(question, k=10)]


def run(bench: Bench) -> Iterator[Table]:
    with bench.model_store() as store:
        people = [holding(store, f"talk-{n}", talk.facts) for n, talk in enumerate(bench.conversations)]
        if people:
            yield _retrieval(bench, people)
        yield _score_floor(bench, store, people)


def _retrieval(bench: Bench, people: list[Memories]) -> Table:
    conversations = bench.conversations
    questions = sum(len(conversation.questions) for conversation in conversations)
    table = Table(
        f"Recall on LoCoMo ({len(conversations)} conversations, {questions} questions)",
        ("Search", "hit@5", "Target", "MRR@10", "Target"),
    )
    hits, mrr = locomo.score(conversations, list(map(search_of, people)))
    table.add("`recall(k=10)`", f"{hits:.3f}", at_least(hits, 0.79), f"{mrr:.3f}", at_least(mrr, 0.655))
    with ExitStack() as stack:
        floors = [stack.enter_context(closing(Floor(bench.new_path(), bench.model))) for _ in conversations]
        for floor, conversation in zip(floors, conversations, strict=True):
            floor.add(conversation.facts)
        hits, mrr = locomo.score(conversations, [floor.search for floor in floors])
    table.add("The same vectors, by cosine alone", f"{hits:.3f}", "", f"{mrr:.3f}")
    return table


def _score_floor(bench: Bench, store: MemoryStore, people: list[Memories]) -> Table:
    table = Table("The default score floor", ("Questions", "Result", "Target"))
    natural, off_topic = natural_questions(), off_topic_questions()
    samples = holding(store, "samples", list(dict.fromkeys(natural.values())))
    found = sum(fact in [hit.memory.text for hit in samples.recall(asked)] for asked, fact in natural.items())
    verdict = at_least(found / len(natural), 0.9, "{:.0%}")
    table.add("Natural ones that find their fact among the six samples", share(found, len(natural)), verdict)

    def silent(person: Memories) -> int:
        return sum(not person.recall(question) for question in off_topic)

    table.add(
        "Off-topic ones that return nothing from the six samples", share(silent(samples), len(off_topic))
    )
    if people:
        quiet, asked = sum(map(silent, people)), len(off_topic) * len(people)
        verdict = at_least(quiet / asked, 0.85, "{:.0%}")
        table.add("The same, from a LoCoMo conversation", share(quiet, asked), verdict)
        pooled = [fact for conversation in bench.conversations for fact in conversation.facts]
        quiet = silent(holding(store, "pooled", pooled))
        table.add(f"The same, from all {len(pooled):,} LoCoMo facts", share(quiet, len(off_topic)))
    return table
