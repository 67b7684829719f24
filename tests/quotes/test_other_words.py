"""With the real embedder, a fact's echoes are silenced and its neighbours are not. Model-labelled."""

import pytest

from memory_manager import MiniLMEmbedder
from tests.quotes.talking import Chat

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

CASES = {
    "I live in Lisbon": (
        [
            "Lisbon has been home since 2019",
            "Work was mad. Anyway, we moved to Lisbon last spring. Any film tips?",
        ],
        ["My sister lives in Leeds", "I live in Porto", "Where do I live?"],
    ),
    "I am vegetarian": (["I don't eat meat"], ["I love cooking pasta", "What wine goes with steak?"]),
    "Allergic to peanuts": (["Peanuts make my throat swell up"], ["I'm allergic to penicillin"]),
    "Northfield Dental has 25 seats": (
        ["Northfield Dental pays for twenty-five licences"],
        ["Northfield Dental has 40 seats", "Call Northfield Dental on Tuesday", "Acme has 25 seats"],
    ),
}


class Counting(MiniLMEmbedder):
    calls, down = 0, False

    def embed(self, texts):
        self.calls += 1
        if self.down:
            raise RuntimeError
        return super().embed(texts)


@pytest.mark.parametrize("fact", CASES)
def test_a_fact_typed_in_later_takes_its_echoes_with_it(open_store, fact):
    echoes, others = CASES[fact]
    dana = open_store(embedder=MiniLMEmbedder()).as_user("dana")
    for number, text in enumerate([*echoes, *others]):
        (chat := Chat(dana, conversation=str(number))).say(text)
    memory = dana.remember(fact)
    dana.delete(memory.id)
    assert chat.audible() == set(others)

    elsewhere = open_store(embedder=(embedder := Counting())).as_user("dana")
    assert (elsewhere.past_turns().total, embedder.calls) == (len(others), 0)
    dana.restore(memory.id)
    assert chat.audible() == {*echoes, *others}


def test_echoes_are_looked_for_again_once_the_embedder_is_back(open_store):
    dana = open_store(embedder=(embedder := Counting())).as_user("dana")
    chat = Chat(dana)
    chat.say("I don't eat meat")
    memory = dana.remember("I am vegetarian")
    embedder.down = True
    dana.edit(memory.id, "I am an omnivore")
    assert chat.finds("meat") == ["I don't eat meat"]
    embedder.down = False
    assert chat.finds("meat") == []
