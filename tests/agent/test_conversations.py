import pytest

from memory_manager import InvalidInput, NotFound, NotRemembered
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, sqlite_only, stored, texts


def test_a_conversation_is_named_and_goes_from_active_to_idle_to_archived(chat, dana):
    chat.say("Do you offer European shipping?")
    [conversation] = dana.conversations()
    assert (conversation.name, conversation.channel) == ("European shipping", "general")
    assert (conversation.status, conversation.agent) == ("active", "Milky")
    chat.end()
    assert dana.conversations()[0].status == "idle"
    dana.update_conversation("c1", name="Shipping", archived=True)
    assert dana.conversations() == []
    assert [(c.name, c.status) for c in dana.conversations(include_archived=True)] == [
        ("Shipping", "archived")
    ]
    assert dana.update_conversation("c1", archived=False).status == "idle"


@sqlite_only
def test_nobody_else_sees_or_changes_a_conversation(chat, store):
    chat.say("Let's talk about character arcs")
    for other in (
        store.as_user("sam", "acme"),
        store.as_user("dana"),
        store.as_user("dana", "acme", agent="B"),
    ):
        assert (other.conversations(), other.channels()) == ([], ["general"])
        with pytest.raises(NotFound):
            other.update_conversation("c1", archived=True)


def test_topics_get_channels_whose_memories_stay_in_them(chat, dana):
    chat.say("Let's talk about character arcs. I'm working on Ria's redemption.")
    chat.another("c2").say("Let's discuss world geography")
    assert dana.channels() == ["general", "character arcs", "world geography"]
    [memory] = dana.browse().items
    assert (memory.scope, memory.channel) == ("channel", "character arcs")
    assert texts(chat.another("c3").say("Which character arc is weakest?").hits) == [memory.text]
    assert chat.another("c2").say("What of Ria's redemption?").hits == []
    assert {c.id for c in dana.conversations(channel="character arcs")} == {"c1", "c3"}


@pytest.mark.parametrize("options", [{}, {"channel": "character arcs"}], ids=["by its topic", "by the host"])
def test_the_turn_that_files_a_conversation_has_that_channels_memories(chat, store, options):
    chat.say("Let's talk about character arcs")
    here = store.as_user("dana", "acme", conversation="c1")
    fact = here.remember("The villain is called Morwen", scope="channel")
    context = chat.another("c2").prepare("What about character arcs?", **options)
    assert [hit.memory.id for hit in context.hits] == [fact.id]


@sqlite_only
def test_a_topic_that_comes_up_twice_groups_both_conversations(chat, dana):
    chat.say("Do you offer European shipping?")
    chat.another("c2").say("How are you?")
    chat.another("c3").say("What does European shipping cost?")
    channels = {c.id: c.channel for c in dana.conversations()}
    assert channels == {"c1": "european shipping", "c2": "general", "c3": "european shipping"}


@sqlite_only
def test_a_channel_that_the_host_chose_is_kept(chat, dana):
    chat.say("Hello", channel="general")
    chat.say("Let's talk about character arcs")
    assert dana.channels() == ["general"]


def test_maintenance_ends_and_reviews_a_conversation_whose_tab_was_closed(chat, dana, store, clock):
    chat.say("For this conversation, call me Captain")
    chat.say("Do you offer European shipping?")
    clock.advance(minutes=29)
    store.maintain()
    assert dana.conversations()[0].status == "active"
    clock.advance(minutes=1)
    store.maintain()
    assert dana.conversations()[0].status == "idle"
    assert stored(dana) == ["Visitor asked about European shipping"]


def test_maintenance_without_an_archivist_ends_it_and_leaves_the_review_for_one(
    chat, dana, open_store, clock
):
    chat.say("Do you offer European shipping?")
    clock.advance(hours=1)
    elsewhere = open_store()
    elsewhere.maintain()
    assert (dana.conversations()[0].status, stored(dana)) == ("idle", [])
    Archivist(elsewhere, agent="Milky")
    elsewhere.maintain()
    assert stored(dana) == ["Visitor asked about European shipping"]


def test_the_scratchpad_is_read_on_demand_and_never_put_in_the_prompt(chat, dana):
    pad = chat.say("Hello").memories
    pad.set_note("total", "Invoice total so far: 410")
    pad.set_note("total", "Invoice total so far: 520")
    pad.set_note("step", "Checking")
    pad.delete_note("step")
    assert pad.notes() == {"total": "Invoice total so far: 520"}
    for message in ("What is the invoice total so far?", "What do you know about me?"):
        assert "520" not in chat.say(message).prompt
    [note] = dana.browse(scope="conversation").items
    assert (note.kind, note.key) == ("working_note", "total")
    assert chat.another("c2").say("Hello").memories.notes() == {}


def test_notes_are_kept_on_archive_and_cleared_by_the_next_session(chat, dana, store, clock):
    pad = chat.say("Hello").memories
    pad.set_note("draft", "Chapter two")
    chat.say("Carry on")
    dana.update_conversation("c1", archived=True)
    clock.advance(days=365)
    store.maintain()
    assert (stored(dana), stored(dana, conversation="c1")) == ([], ["Chapter two"])
    assert pad.notes() == {"draft": "Chapter two"}
    chat.say("I am back")
    assert (pad.notes(), dana.conversations()[0].status) == ({}, "active")


@sqlite_only
def test_a_note_needs_a_conversation_and_respects_a_pause(chat, dana):
    with pytest.raises(InvalidInput, match="conversation"):
        dana.set_note("key", "Text")
    pad = chat.say("Hello").memories
    with pytest.raises(InvalidInput, match="blank"):
        pad.set_note("key", " ")
    dana.pause()
    with pytest.raises(NotRemembered):
        pad.set_note("key", "Text")


@sqlite_only
def test_short_term_memories_fade_fastest_in_a_channel_and_slowest_on_the_account(dana, store, clock):
    for scope in ("channel", "workspace", "account"):
        dana.remember(f"Passing {scope} detail", scope=scope, lifetime="short")
    dana.remember("Lasting detail")
    left = []
    for days in (9, 2, 14, 23):
        clock.advance(days=days)
        store.maintain()
        left.append([text.split()[1] for text in stored(dana) if text.startswith("Passing")])
    assert left == [["account", "channel", "workspace"], ["account", "workspace"], ["account"], []]
    assert stored(dana) == ["Lasting detail"]


@sqlite_only
def test_a_memory_in_use_resists_decay_and_a_faded_one_can_be_learned_again(archivist, dana, store, clock):
    Chat(archivist, dana).say("I'm working on the third act. I'm looking for a dentist.")
    for week in range(5):
        clock.advance(days=7)
        dana.browse("dentist")
        archivist.prepare(dana, "How is the third act?", conversation="c1", response_id=f"r{week}")
        store.maintain()
    assert stored(dana) == ["I'm working on the third act"]
    Chat(archivist, dana, "c2").say("I'm looking for a dentist.")
    assert len(stored(dana)) == 2


@sqlite_only
def test_a_quiet_conversation_is_over_whether_or_not_maintenance_has_run(chat, dana, clock):
    chat.say("For this conversation, call me Captain").memories.set_note("total", "410")
    clock.advance(minutes=29)
    assert dana.conversations()[0].status == "active"
    clock.advance(minutes=1)
    assert dana.conversations()[0].status == "idle"
    context = chat.archivist.prepare(dana, "Hello", conversation="c1", history=None)
    assert (context.hits, context.memories.notes(), dana.conversations()[0].status) == ([], {}, "active")
