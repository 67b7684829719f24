"""The benchmarks run and count rightly. Nothing here asserts a time."""

import json

import pytest

from benchmarks import dialogues, facts, locomo
from benchmarks.__main__ import main
from benchmarks.bench import DATA
from benchmarks.conflicts import labelled_pairs
from benchmarks.conversations import has_the_answer
from benchmarks.learning import labelled_messages
from benchmarks.tables import Table, at_least, at_most
from benchmarks.timing import medians
from memory_manager import HashedEmbedder, MemoryStore
from memory_manager.agent import Archivist
from memory_manager.agent.understanding.examples import FILE as EXAMPLES
from memory_manager.domain.wording import canonical
from tests.agent.provider import Answer, provider_server

CONVERSATION = {
    "observation": {
        "session_1_observation": {
            "Ann": [["Ann keeps bees.", "D1:3"], ["Ann lives in Oslo.", ["D1:4", "D30:05"]]],
            "Bob": [[fact, f"D9:{turn}"] for turn, fact in enumerate(facts.facts(12))],
        }
    },
    "conversation": {
        "speaker_a": "Ann",
        "speaker_b": "Bob",
        "session_1_date_time": "1:56 pm on 8 May, 2023",
        "session_1": [
            {"speaker": "Bob", "dia_id": "D1:1", "text": "Any news?"},
            {"speaker": "Ann", "dia_id": "D1:2", "text": "Plenty."},
            {"speaker": "Ann", "dia_id": "D2:3", "text": "The bees swarmed into the orchard."},
            {"speaker": "Bob", "dia_id": "D1:4", "text": "Mine stayed home."},
        ],
    },
    "qa": [
        {"question": "Where did Ann's bees go?", "answer": "An orchard", "evidence": ["D2:3"], "category": 4},
        {"question": "What does Ann keep?", "evidence": ["D1:3; D2:4"], "category": 1},
        {"question": "Where does Ann live?", "evidence": ["D30:5"], "category": 4},
        {"question": "Nobody noted this?", "evidence": ["D7:7"], "category": 2},
        {"question": "A trick question?", "evidence": ["D1:3"], "category": 5},
    ],
}


@pytest.fixture
def locomo_file(tmp_path):
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps([CONVERSATION]))
    return path


def test_only_answerable_questions_are_scored(locomo_file):
    [conversation] = locomo.read(locomo_file)
    assert conversation.questions == [
        ("What does Ann keep?", {"Ann keeps bees."}),
        ("Where does Ann live?", {"Ann lives in Oslo."}),
    ]
    sixth_and_second = ["-", "Ann lives in Oslo.", "-", "-", "-", "Ann keeps bees."]
    assert locomo.score([conversation], [lambda _: sixth_and_second]) == pytest.approx(
        (0.5, (1 / 6 + 1 / 2) / 2)
    )


def test_a_conversation_becomes_one_persons_chats_and_questions(locomo_file):
    [chats] = locomo.chats(locomo_file)
    assert [own for own, _ in chats.sessions[0].turns] == [False, True, False]
    [asked] = chats.questions
    assert asked.question == "Where did my bees go?"
    assert has_the_answer(["Two orchards"], asked)
    assert not has_the_answer(["An answer about where the bees go"], asked)


def test_a_missed_target_is_marked():
    table = Table("Speed", ("Ratio", "Target"))
    table.add("2.5×", at_most(2.5, 2.5))
    assert not table.missed
    table.add("0.78", at_least(0.78, 0.79))
    assert table.missed
    assert table.markdown().endswith("| 2.5× | ≤ 2.5×, met |\n| 0.78 | ≥ 0.79, **missed** |")


def test_rivals_get_the_same_inputs_and_none_warms_them_for_the_next():
    inputs, calls = list(map(str, range(130))), []
    medians(inputs, *(lambda text, name=name: calls.append((name, text)) for name in "abc"))
    for name in "abc":
        assert sorted(text for rival, text in calls if rival == name) == sorted(inputs)
    texts = [text for _, text in calls]
    assert not any(text in texts[place + 1 : place + 41] for place, text in enumerate(texts))


def test_no_held_out_pair_was_tuned_on():
    assert not {*labelled_pairs("held-out")} & {*labelled_pairs("tuning")}


def test_no_held_out_message_was_tuned_on_or_is_an_example():
    def said(name):
        cases = dialogues.read(DATA / f"dialogues-{name}.jsonl")
        return {json.dumps(case["steps"]) for case in cases}

    def messages(name):
        return {canonical(message) for _, message in labelled_messages(name)}

    examples = {canonical(line.split("\t")[-1]) for line in EXAMPLES.read_text("utf-8").splitlines()}
    assert not said("held-out") & said("tuning")
    assert not messages("held-out") & (messages("tuning") | examples)


@pytest.mark.parametrize(
    ("kind", "steps", "harmful"),
    [
        (
            "change",
            [{"add": "I row"}, {"expect": {"stored": ["swim"], "not_stored": ["row"]}}],
            [False, False],
        ),
        ("no-change", [{"add": "I row"}, {"delete": "row"}, {"expect": {"stored": ["row"]}}], [True]),
        ("withheld", [{"add": "I row"}, {"expect": {"not_stored": ["row"], "count": 1}}], [True]),
    ],
)
def test_a_loss_or_a_leak_counts_as_harm_and_a_miss_does_not(kind, steps, harmful, tmp_path):
    clock = dialogues.Clock()
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder(), clock) as store:
        player = dialogues.Player(Archivist(store, agent="Milky"), clock, "dana")
        assert [fault.harmful for fault in player.play({"kind": kind, "steps": steps})] == harmful


def test_a_model_is_scored_and_one_that_cannot_be_used_is_not(capsys, monkeypatch):
    arguments = ["learning", "--model", "openai-chat:local-model", "--scale", "0.001"]
    with provider_server() as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        main(arguments)
        assert "| Held-out | 0 of " in capsys.readouterr().out
        provider.structured = Answer(status=401)
        with pytest.raises(SystemExit, match="401"):
            main(arguments)


def test_every_store_section_runs_at_a_small_scale(locomo_file, capsys):
    sections = ["quality", "conflicts", "learning", "conversations", "speed", "overlap", "tenants", "cold"]
    sections += ["turn", "sentences"]
    assert main([*sections, "--locomo", str(locomo_file), "--scale", "0.001"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("### ") == 18
    assert "set for --scale 1" in printed
    assert "| `recall(k=10)` | 1.000 |" in printed
    assert "| Its quotes alone | 1 of 1 " in printed


@pytest.mark.long
def test_erasing_a_teammate_is_measured_with_and_without_quotes(capsys):
    assert main(["leaving", "--scale", "0.001"]) == 0
    assert "| Quotes too | " in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["sped"], ["--locomo", "nowhere.json"], ["--scale", "0"]])
def test_a_mistake_on_the_command_line_is_explained(arguments, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert "error:" in capsys.readouterr().err
