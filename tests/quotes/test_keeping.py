"""What is kept of a turn, for whom, for how long, and how it is found again."""

from datetime import timedelta

import pytest

from memory_manager import HashedEmbedder, InvalidInput, NotAllowed, NotFound
from memory_manager.domain.moments import Period, to_moment
from memory_manager.service.conversations.quotes import search
from tests.durability.contents import all_rows
from tests.quotes.talking import Chat, sides

KAYAK = ("I bought a red kayak", "Mind the tides at Whitby")


def test_both_sides_are_found_and_an_unrelated_question_gets_neither(chat, clock):
    chat.say("The kayak is red", "The kayak is blue")
    question, answer = search.find(chat.handle, "kayak", k=5)
    assert (question.memory.speaker, answer.memory.speaker) == ("user", "assistant")
    assert question.score > answer.score + 0.05
    assert (question.via, question.memory.kind, question.memory.source.at) == ("quote", "quote", clock())
    assert question.memory.text[slice(*question.match)] == "kayak"
    assert chat.finds("How do volcanoes form?") == []


def test_a_short_answer_is_found_by_the_question_that_it_answered(chat, dana):
    chat.say("Hello", "Welcome back. Which marina do you use?")
    chat.say("Scarborough, mostly")
    assert "Scarborough, mostly" in chat.finds("Which marina?")
    assert sides(dana.past_turns("marina")) == [("Hello", "Welcome back. Which marina do you use?")]


def test_quotes_are_no_facts(store, chat, dana):
    chat.say("Northfield has 25 seats")
    dana.delete_turn(chat.say("Northfield has 30 seats"))
    dana.remember("Northfield has 40 seats")
    assert (dana.count(), dana.browse().total, len(dana.recall("Northfield seats"))) == (1, 1, 1)
    assert (dana.conflicts(), dana.recently_deleted(), store.users()[0].memories) == ([], [], 1)


def test_they_are_private_to_the_person_the_workspace_and_the_agent(store, chat, dana):
    reply = chat.say(*KAYAK)
    quote = dana.past_turn(reply).question
    for other in (Chat(store.as_user("sam", "acme")), Chat(store.as_user("dana", "home")), Chat(dana, "rex")):
        handle = other.handle if other.agent == "rex" else other.person
        assert (other.audible(), handle.past_turns().total, handle.past_turn(reply)) == (set(), 0, None)
        for call in (handle.get_quote, handle.delete, handle.restore, handle.erase):
            with pytest.raises(NotFound):
                call(quote.id)
        with pytest.raises(NotFound):
            handle.delete_conversation("c1")
    for call in (chat.handle.erase, chat.handle.restore):
        with pytest.raises(NotAllowed):
            call(quote.id)
    with pytest.raises(NotAllowed):
        chat.handle.keep_conversations(False)
    assert chat.audible() == set(KAYAK)


def test_nothing_is_kept_or_recalled_while_paused_or_switched_off(chat, dana):
    chat.say(*KAYAK)
    for stop, start in ((dana.pause, dana.resume), (lambda: dana.keep_conversations(False), None)):
        stop()
        chat.say("I sold the kayak", "What a shame")
        assert (chat.audible(), chat.handle.past_turns().total) == (set(), 0)
        assert sides(dana.past_turns()) == [KAYAK]
        if start:
            start()
    assert not dana.keeps_conversations
    dana.keep_conversations(True)
    assert chat.audible() == set(KAYAK)


def test_it_is_off_unless_the_host_asks(open_store, dana):
    Chat(dana, keep=False).say(*KAYAK)
    assert (dana.offers_past_conversations, dana.has_past_turns) == (False, False)
    Chat(dana).say(*KAYAK)
    assert open_store().as_user("sam").offers_past_conversations
    assert Chat(dana, keep=False).audible() == set()
    assert (dana.offers_past_conversations, dana.has_past_turns) == (True, True)
    for setting in (timedelta(0), 30, None):
        with pytest.raises(InvalidInput):
            Chat(dana, keep=setting)


def test_a_quote_runs_out_at_once_and_maintenance_removes_it(store, open_store, dana, clock):
    chat = Chat(dana, keep=timedelta(days=30))
    reply = chat.say(*KAYAK)
    clock.advance(days=20)
    chat.say("Which kayak did I buy?", "A red one", recalls=True)
    clock.advance(days=10)
    assert (chat.audible(), dana.past_turn(reply)) == ({"Which kayak did I buy?", "A red one"}, None)
    open_store().maintain()
    assert "Whitby" not in repr(all_rows(store))
    assert "A red one" in chat.audible()
    clock.advance(days=20)
    for _ in range(3):
        store.maintain()
    assert all_rows(store)["mm_quote"] == []


def test_a_shorter_span_reaches_older_quotes_and_a_longer_one_does_not(chat, dana, clock):
    chat.say(*KAYAK)
    clock.advance(days=5)
    chat.say("I sold the paddle")
    clock.advance(days=5)
    assert Chat(dana, keep=timedelta(days=7)).audible() == {"I sold the paddle"}
    clock.advance(days=5)
    assert Chat(dana, keep=timedelta.max).audible() == set()


def test_a_period_and_the_turns_at_hand_are_left_out(chat, clock):
    chat.say("The kayak is red", "Good")
    clock.advance(days=1)
    today = Period(since=to_moment(clock()))
    chat.say("The kayak leaks", "Patch it")
    last = chat.say("The kayak is sold", "Well done")
    assert chat.finds("", period=today) == ["The kayak is sold", "The kayak leaks"]
    assert chat.finds("kayak", period=today, skip_replies=[last]) == ["The kayak leaks"]
    assert chat.finds("kayak", skip_recent=2) == ["The kayak is red"]


def test_a_regenerated_answer_replaces_the_first(chat, dana):
    for response_id, answer in (("r1", "Try Whitby"), ("r1", "Try Filey"), ("r2", "Try Staithes")):
        chat.say("Where can I paddle?", answer, response_id=response_id, again=True)
        assert sides(dana.past_turns()) == [("Where can I paddle?", answer)]
        assert dana.past_turn(response_id).answer.text == answer
    assert chat.audible() == {"Where can I paddle?", "Try Staithes"}


class Flaky(HashedEmbedder):
    down = True

    def embed(self, texts):
        if self.down:
            raise RuntimeError
        return super().embed(texts)


def test_keywords_stand_in_for_an_embedder_that_is_down_or_changed(open_store):
    def embedders():
        return {row["embedder"] for row in all_rows(store)["mm_quote"]}

    store = open_store(embedder=(flaky := Flaky()))
    chat = Chat(store.as_user("dana"))
    chat.say(*KAYAK)
    assert (chat.finds("my kayak"), embedders()) == ([KAYAK[0]], {None})
    flaky.down = False
    assert (chat.finds("my kayak"), embedders()) == ([KAYAK[0]], {"hashed-384/384"})

    store = open_store(embedder=HashedEmbedder(64))
    chat = Chat(store.as_user("dana"))
    assert chat.finds("my kayak") == [KAYAK[0]]
    store.reembed()
    assert (chat.finds("my kayak"), embedders()) == ([KAYAK[0]], {"hashed-64/64"})
