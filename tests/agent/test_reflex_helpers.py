import asyncio
from datetime import timedelta

import pytest

from memory_manager import StoreUnavailable
from memory_manager.state.maintenance import run_maintenance
from memory_manager.state.transcript import ChatTurn, Transcript
from tests.agent.chatting import sqlite_only, stored


@sqlite_only
def test_the_lifespan_task_reviews_abandoned_conversations_and_outlives_a_failure(chat, dana, store, clock):
    chat.say("Do you offer European shipping?")
    clock.advance(hours=1)
    outcomes = [StoreUnavailable("Locked"), None]
    maintain = store.maintain

    def flaky():
        if not outcomes:
            raise asyncio.CancelledError
        if error := outcomes.pop(0):
            raise error
        maintain()

    store.maintain = flaky
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(run_maintenance(store=store, every=timedelta(milliseconds=1)))
    assert stored(dana) == ["Visitor asked about European shipping"]


@pytest.mark.parametrize("damaged", ["", "{", "[]", '{"turns": [1]}', '{"conversation": ""}', None, 7])
def test_an_unreadable_transcript_is_a_new_conversation(damaged):
    assert Transcript.read(damaged).turns == []


@sqlite_only
def test_the_next_person_in_the_tab_does_not_inherit_the_conversation(dana, store):
    session = Transcript().of(dana)
    session.turns.append(ChatTurn(response_id="r1", message="Hello", reply="Hi"))
    assert Transcript.read(session.written()).of(dana) == session
    for other in (None, store.as_user("sam", "acme"), store.as_user("dana", "other")):
        theirs = session.of(other)
        assert theirs.turns == []
        assert theirs.conversation != session.conversation


def test_history_leaves_out_failed_turns_and_a_transcript_never_outgrows_the_socket():
    turns = [ChatTurn(response_id=f"r{n}", message="模" * 10_000, reply="Yes" * (n % 2)) for n in range(30)]
    session = Transcript(turns=turns)
    assert len(session.history()) == 30
    assert len(session.history(before=turns[3])) == 2
    written = session.written()
    assert len(written.encode()) <= 400_000
    assert Transcript.read(written).turns == turns[-13:]
