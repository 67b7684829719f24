import io
import json

import pytest

from memory_manager.transfer import UnreadableFile, export_memories, import_memories
from tests.quotes.talking import Chat


@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_a_pin_survives_an_export_and_an_import(leo, format):
    leo.remember("Answer in German", pinned=True)
    leo.remember("Likes tea")
    kim = leo.store.as_user("kim")
    import_memories(kim, io.StringIO(export_memories(leo, format=format)))
    assert {m.text: m.pinned for m in kim.browse().items} == {"Answer in German": True, "Likes tea": False}


def test_json_has_the_quotes_and_an_import_makes_no_facts_of_them(leo):
    chat, cat = Chat(leo), leo.remember("Has a cat")
    leo.remember("Likes tea")
    chat.say("I bought a kayak", "Mind the tides", response_id="r1")
    leo.delete_turn(chat.say("Forgotten words"))
    chat.say("Miso purrs", teaches=[cat])
    leo.delete(cat.id)

    exported = export_memories(leo)
    [turn] = turns = json.loads(exported)["past_conversations"]
    assert (turn["response_id"], turn["conversation"], turn["agent"]) == ("r1", "c1", "milky")
    assert [(m["role"], m["text"]) for m in turn["messages"]] == [
        ("user", "I bought a kayak"),
        ("assistant", "Mind the tides"),
    ]

    kim = leo.store.as_user("kim")
    assert [warning.kind for warning in import_memories(kim, io.StringIO(exported)).warnings] == [
        "conversations"
    ]
    with pytest.raises(UnreadableFile, match="conversations"):
        import_memories(kim, io.StringIO(json.dumps(turns)))
    assert ([memory.text for memory in kim.browse().items], kim.has_past_turns) == (["Likes tea"], False)
