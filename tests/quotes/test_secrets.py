"""What opens a lock is a secret, so it is kept neither as a fact nor as a quote."""

import pytest

from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored

pytestmark = sqlite_only


@pytest.fixture
def chat(store, dana):
    return Chat(Archivist(store, agent="Milky", past_conversations=True), dana)


@pytest.mark.parametrize(
    "message",
    [
        "My safe combination is 36-24-91",
        "The combination to my safe is 36-24-91",
        "The combination for the office safe is 36-24-91",
        "My locker code is 36-24-91",
        "Our padlock combo is 36-24-91",
    ],
)
def test_a_safes_combination_or_a_locker_code_is_not_kept(database, chat, dana, message):
    chat.say(message, "Understood.")
    chat.end()
    assert (stored(dana), dana.past_turns().total) == ([], 0)
    assert b"36-24-91" not in on_disk(database)


@pytest.mark.parametrize("message", ["My favourite combination is gin and lime", "My locker is by the door"])
def test_other_talk_of_combinations_and_lockers_is_kept(chat, dana, message):
    assert dana.past_turn(chat.say(message, "Understood.").response_id).question.text == message
