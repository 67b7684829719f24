"""The rows of the Past conversations list."""

import pytest

from memory_manager.agent import Archivist
from memory_manager.state.conversations.turns import turn_row
from tests.agent.chatting import Chat

TOLD = "Can you plan the Kyoto trip?\nIt is for the “Fushimi” shrine."


@pytest.mark.parametrize("fact", ["The Kyoto trip is in May", None])
def test_a_preview_leaves_out_a_plain_replys_quoting_unless_that_is_all_it_says(store, dana, fact):
    chat = Chat(Archivist(store, agent="Milky", past_conversations=True), dana)
    chat.say(TOLD, "Stay at the Tanabe guesthouse.")
    if fact:
        dana.remember(fact)
    context = chat.another("c2").say("What about the Kyoto trip?")
    turn = dana.past_turn(context.response_id)
    _, quoting = context.plain_reply.split("From our earlier conversations:\n")
    preview = f"Here is what I remember:\n“{fact}”" if fact else quoting
    assert turn_row(turn, preview=True)["answer"]["text"] == preview
    assert turn_row(turn)["answer"]["text"] == context.plain_reply
