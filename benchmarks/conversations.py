"""Does the answer to a later question reach the prompt? No language model; every turn is a real one."""

import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from datetime import timedelta
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks import facts, locomo
from benchmarks.bench import PERSON, Bench
from benchmarks.chatter import AGENT, Chatter
from benchmarks.dialogues import Clock
from benchmarks.quality import off_topic_questions
from benchmarks.tables import Table, at_least, at_most, share
from benchmarks.timing import medians
from memory_manager import HashedEmbedder, Hit, Memories, MemoryStore
from memory_manager.agent import Archivist, Message
from memory_manager.search.words import STOP_WORDS
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import keeping
from memory_manager.service.runtime import handles

Recalled = Callable[[str], Sequence[str]]

_MOST_CHARACTERS = 3_000
_PERCENT = "{:.0%}"
_TURNS_A_CONVERSATION = 25
_TURNS_TIMED = 200


def run(bench: Bench) -> Iterator[Table]:
    if bench.locomo_file and (chats := locomo.chats(bench.locomo_file)):
        yield _answers(bench, chats)
    yield _growth(bench)


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in STOP_WORDS}


def has_the_answer(texts: Sequence[str], asked: locomo.Asked) -> bool:
    """Half of the answer's stems, not counting the question's own."""
    wanted = stems(asked.answer) - stems(asked.question)
    return 0 < len(wanted) <= 2 * len(wanted & stems(" ".join(texts)))


def _answers(bench: Bench, chats: Sequence[locomo.Chats]) -> Table:
    clock, numbers = Clock(), count()
    ours: list[tuple[locomo.Asked, list[Hit]]] = []
    nearest: list[tuple[locomo.Asked, list[str]]] = []
    off_topic: list[list[Hit]] = []
    bench.model.embed(["ready"])
    for chat in chats:
        # A store each, since the clock cannot go back.
        clock.now = chat.sessions[0].at
        with MemoryStore(bench.new_path(), bench.model, clock) as store:
            archivist = Archivist(store, agent=AGENT, past_conversations=True)
            person = store.as_user(PERSON)
            for session in chat.sessions:
                clock.now = session.at
                _play(archivist, person, f"session-{next(numbers)}", session.turns, clock)
            clock.now += timedelta(days=1)
            answerable = [asked for asked in chat.questions if has_the_answer(asked.evidence, asked)]
            hits = [
                archivist.prepare(person, question, conversation=f"later-{next(numbers)}").hits
                for question in (*(asked.question for asked in answerable), *off_topic_questions())
            ]
        ours += zip(answerable, hits, strict=False)
        off_topic += hits[len(answerable) :]
        by_cosine = _by_cosine(bench, [text for session in chat.sessions for _, text in session.turns])
        nearest += ((asked, list(by_cosine(asked.question))) for asked in answerable)

    table = Table(
        f"Recall from conversations ({len(chats)} people, {len(ours)} questions)",
        (
            "In the prompt",
            "Has the answer",
            "Target",
            "Characters",
            "Target",
            "Off-topic: no quote",
            "Target",
        ),
    )
    found, size = _score([(asked, [hit.memory.text for hit in hits]) for asked, hits in ours])
    quiet = sum(all(hit.via != "quote" for hit in hits) for hits in off_topic)
    table.add(
        "All that the Archivist loads",
        share(found, len(ours)),
        at_least(found / len(ours), 0.87, _PERCENT),
        f"{size:,.0f}",
        at_most(size, _MOST_CHARACTERS, "{:,}"),
        share(quiet, len(off_topic)),
        at_least(quiet / len(off_topic), 0.9, _PERCENT),
    )
    for name, prompts in (
        ("Its quotes alone", [(q, [h.memory.text for h in hits if h.via == "quote"]) for q, hits in ours]),
        ("Its facts alone", [(q, [h.memory.text for h in hits if h.via != "quote"]) for q, hits in ours]),
        ("The same turns, by cosine alone", nearest),
    ):
        found, size = _score(prompts)
        table.add(name, share(found, len(prompts)), "", f"{size:,.0f}")
    return table


def _score(prompts: Sequence[tuple[locomo.Asked, Sequence[str]]]) -> tuple[int, float]:
    found = sum(has_the_answer(texts, asked) for asked, texts in prompts)
    return found, statistics.mean(sum(map(len, texts)) for _, texts in prompts)


def _play(
    archivist: Archivist, person: Memories, conversation: str, turns: Sequence[tuple[bool, str]], clock: Clock
) -> None:
    """An opening by the assistant answers no message, so it is only history."""
    history: list[Message] = []
    for at, (theirs, text) in enumerate(turns):
        if theirs:
            clock.now += timedelta(seconds=30)
            context = archivist.prepare(person, text, conversation=conversation, history=history)
            archivist.observe(context, turns[at + 1][1] if turns[at + 1 :] else "", wait=True)
        history.append({"role": "user" if theirs else "assistant", "content": text})
    archivist.end(person, conversation=conversation, wait=True)


def _by_cosine(bench: Bench, turns: Sequence[str]) -> Recalled:
    """The nearest turns, up to all the characters that the Archivist is allowed."""
    vectors = bench.model.embed(turns)

    def nearest(question: str) -> list[str]:
        ranked = [turns[at] for at in np.argsort(-(vectors @ bench.model.embed([question])[0]))]
        return ranked[: np.searchsorted(np.cumsum(list(map(len, ranked))), _MOST_CHARACTERS, "right")]

    return nearest


def _growth(bench: Bench) -> Table:
    sizes = [bench.scaled(5_000, least=100), bench.scaled(50_000, least=200)]
    texts = facts.facts(sizes[-1])
    with ExitStack() as stack:
        turns = [_turn_among(stack, bench.new_path(), texts[:size]) for size in sizes]
        small, large = medians(facts.questions(texts[: sizes[0]], bench.scaled(_TURNS_TIMED)), *turns)
    table = Table("A turn among many quotes", ("Quotes", "`prepare` and `observe`, ms", "Ratio", "Target"))
    table.add(f"{sizes[0]:,}", f"{small:.1f}")
    table.add(f"{sizes[1]:,}", f"{large:.1f}", f"{large / small:.2f}×", at_most(large / small, 2))
    return table


def _turn_among(stack: ExitStack, path: Path, texts: Sequence[str]) -> Callable[[str], None]:
    """Turns in a store that already has these quotes."""
    store = stack.enter_context(MemoryStore(path, HashedEmbedder()))
    turn = Chatter(store).turn
    for start in range(0, len(texts), 2 * _TURNS_A_CONVERSATION):
        _keep(store, f"old-{start}", texts[start : start + 2 * _TURNS_A_CONVERSATION])
    turn("Is the index loaded?")
    return turn


def _keep(store: MemoryStore, conversation: str, texts: Sequence[str]) -> None:
    """Through the service, a conversation to a write: playing 25,000 turns would take most of an hour."""
    agent = store.as_user(PERSON, agent=AGENT, conversation=conversation)
    drafts = [
        keeping.draft(agent, f"{conversation}-{number}", question, answer)
        for number, (question, answer) in enumerate(zip(texts[::2], texts[1::2], strict=False))
    ]
    with handles.writing(agent) as step:
        epoch = sessions.carry_on(step, 1).epoch
        for draft in drafts:
            keeping.keep(step, draft, epoch)
        sessions.end(step)
