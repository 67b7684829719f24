"""Whole conversations, with the default embedder and no model."""

from pathlib import Path

import pytest

from benchmarks import dialogues
from benchmarks.bench import DATA, RememberingMiniLM
from memory_manager import MemoryStore
from memory_manager.agent import Archivist

CASES = [
    case
    for name in ("dialogues.jsonl", "recall-dialogues.jsonl")
    for case in dialogues.read(Path(__file__).with_name(name))
]


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    clock = dialogues.Clock()
    with MemoryStore(tmp_path_factory.mktemp("dialogues") / "memory.db", RememberingMiniLM(), clock) as store:
        archivist = Archivist(store, agent="Milky")
        yield lambda case, user: dialogues.Player(archivist, clock, user).play(case)
        assert store.check() == []


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case["kind"] for case in CASES])
def test_each_kind_of_dialogue_ends_right(play, number):
    assert play(CASES[number], f"case-{number}") == []


@pytest.mark.long
def test_no_tuning_dialogue_deletes_replaces_or_keeps_what_it_should_not(play):
    cases = dialogues.read(DATA / "dialogues-tuning.jsonl")
    risky = [case for case in cases if case["kind"] in (*dialogues.MUST_NOT_KEEP, "no-change")]
    harmed = [
        case for number, case in enumerate(risky) if any(f.harmful for f in play(case, f"risky-{number}"))
    ]
    assert (len(risky) > 350, harmed) == (True, [])
