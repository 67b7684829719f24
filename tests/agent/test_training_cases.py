"""The labelled cases that the close reader is trained on."""

import random

import pytest

from benchmarks import dialogues
from benchmarks.bench import DATA
from benchmarks.learning import labelled_messages
from memory_manager.agent.understanding.close_reading.layout import laid_out
from training import cases, review


def labelled(case, name):
    given = laid_out(lambda _: [9], case.message, case.known)
    sides = (case.message, case.known)
    return [sides[word.side][slice(*word.span)] for word in given.words if case.label_of(word, name)]


@pytest.mark.parametrize("seed", [0, 1])
def test_marks_stay_on_their_words_beside_another_message(seed):
    known, said = cases.marked("I bank with {Absa}"), cases.marked("Oh. [I went to {First National}]. Why?")
    case = cases._in_company(cases.beside(known, said, True), "The cat is asleep", random.Random(seed))
    assert labelled(case, "tells") == ["I", "went", "to", "First", "National"]
    assert labelled(case, "value") == ["First", "National", "Absa"]


@pytest.mark.long
def test_next_to_nothing_that_is_scored_is_trained_on():
    """Two writers may both think of "I'm allergic to peanuts"."""
    trained = {case.message for case in (*cases.drawn(random.Random(0)), *review._new(random.Random(0)))}
    apart = [path for path in DATA.glob("chats-*.jsonl") if "tuning" not in path.name]
    chats = [chat for path in apart for chat in dialogues.read(path)]
    steps = [step for case in dialogues.read(DATA / "dialogues-held-out.jsonl") for step in case["steps"]]
    scored = {message for chat in chats for message in chat["messages"]}
    scored |= {step["say"] for step in steps if "say" in step} | dict.fromkeys(
        message for _, message in labelled_messages("held-out")
    ).keys()
    assert len(trained) > 20_000
    assert [message for message in scored & trained if message.count(" ") > 9] == []
