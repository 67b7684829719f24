"""What a reply did to memory, and what pressing its button does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_manager import InvalidInput, NotAllowed, NotFound, Source
from memory_manager.service.conflicts import pairs
from memory_manager.service.conversations import notices
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime.handles import writing
from tests.durability.contents import all_rows, texts


@pytest.fixture
def agent(store):
    return store.as_user("dana", "acme", agent="milky", conversation="c1")


@pytest.fixture
def sam(store):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user, teams=["sales"])
    return store.as_user("sam", "acme")


def note(handle, kind, memory=None, reply="r1", **details):
    with writing(handle) as step:
        notices.add(step, reply, kind, memory and memory.id, **details)
    return handle.notices(reply)[-1]


def shown(handle, reply="r1"):
    return [(notice.kind, notice.previous, notice.text, notice.state) for notice in handle.notices(reply)]


def test_notices_are_in_order_once_each_without_text_and_outlast_the_trail(store, open_store, dana, agent):
    tea, rows = agent.remember_many(["Likes tea", "Rows"])
    before = store.revisions([dana])
    for memory in (rows, tea, rows):
        note(agent, "saved", memory)
    assert store.revisions([dana]) != before
    dana.discard_trail("r1")
    later = open_store().as_user("dana", "acme")
    assert shown(later) == [("saved", "", "Rows", "open"), ("saved", "", "Likes tea", "open")]
    assert "Rows" not in repr(all_rows(store)["mm_notice"])
    assert dana.notices("r2") == []


@pytest.mark.parametrize("kind", ["saved", "asked", "offered_removal"])
def test_pressing_deletes_for_good_and_only_once(dana, sam, agent, kind):
    memory = dana.remember("Likes tea", audience="team" if kind == "offered_removal" else "me")
    notice = note(agent, kind, memory)
    assert (notice.previous, notice.text) == (("", "Likes tea") if kind == "saved" else ("Likes tea", ""))
    dana.act_on(notice.id)
    assert agent.offer(["Likes tea"])[0].outcome == "forgotten"
    dana.restore(memory.id)
    dana.act_on(notice.id)
    assert (texts(dana), dana.notices("r1")[0].state) == (["Likes tea"], "done")


@pytest.mark.parametrize("kind", ["asked", "offered", "offered_removal"])
def test_a_declined_question_stays_declined(store, open_store, dana, sam, agent, kind):
    memory, said = dana.remember("Audits are in May", audience="team"), agent.remember("Audits are in June")
    notice = note(agent, kind, memory, said_id=said.id if kind == "offered" else None)
    for other, refusal in ((agent, NotAllowed), (sam, NotFound)):
        with pytest.raises(refusal):
            other.decline_notice(notice.id)
    before = store.revisions([dana])
    dana.decline_notice(notice.id)
    assert store.revisions([dana]) != before
    later = open_store().as_user("dana", "acme")
    later.act_on(notice.id)
    assert (later.notices("r1")[0].state, texts(sam)) == ("declined", ["Audits are in May"])


def test_declining_comes_too_late_once_the_memory_is_deleted(dana, agent):
    tea = dana.remember("Likes tea")
    pressed, overtaken = note(agent, "asked", tea), note(agent, "asked", tea, "r2")
    dana.act_on(pressed.id)
    for notice in (pressed, overtaken):
        dana.decline_notice(notice.id)
    assert [dana.notices(reply)[0].state for reply in ("r1", "r2")] == ["done", "settled"]


def test_undoing_an_update_restores_its_text_and_source_as_one_new_version(store, dana, agent):
    old = dana.remember("Lives in Leeds", source=Source(label="Form", url="https://example.com/form"))
    dana.edit(old.id, "Moved to Bristol", source="Chat")
    notice = note(agent, "updated", old, was=old.version)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(dana.act_on, [notice.id] * 4))
    now = dana.get(old.id)
    assert (now.text, now.source, now.version, now.edited_by_agent) == (old.text, old.source, 3, None)
    assert shown(dana) == [("updated", "Lives in Leeds", "Moved to Bristol", "done")]
    assert store.maintain().embedded == 0


def test_an_undo_waits_for_later_edits_to_be_undone(dana, agent):
    memory = dana.remember("Has 25 seats")
    dana.edit(memory.id, "Has 30 seats")
    first = note(agent, "updated", memory, was=1)
    dana.edit(memory.id, "Has 40 seats")
    second = note(agent, "updated", memory, "r2", was=2)
    dana.act_on(first.id)
    assert (texts(dana), shown(dana)) == (
        ["Has 40 seats"],
        [("updated", "Has 25 seats", "Has 30 seats", "settled")],
    )
    dana.act_on(second.id)
    dana.act_on(first.id)
    assert texts(dana) == ["Has 25 seats"]


@pytest.mark.parametrize("change", ["delete", "edit", "share"])
def test_a_saved_memory_that_has_changed_is_left_alone(dana, sam, agent, change):
    memory = agent.remember("Likes tea")
    notice = note(agent, "saved", memory)
    {
        "delete": lambda: dana.delete(memory.id),
        "edit": lambda: dana.edit(memory.id, "Likes green tea"),
        "share": lambda: dana.set_audience(memory.id, "team"),
    }[change]()
    history = dana.history(memory.id)
    dana.act_on(notice.id)
    assert (shown(dana), dana.history(memory.id)) == ([("saved", "", "Likes tea", "settled")], history)


@pytest.mark.parametrize("kind", ["removed", "deleted_before"])
def test_pressing_restores_unless_the_fact_is_back_already(dana, agent, kind):
    memory = dana.remember("Owns a Skoda")
    dana.delete(memory.id)
    notice = note(agent, kind, memory)
    assert (notice.previous, notice.text) == ((memory.text, "") if kind == "removed" else ("", memory.text))
    typed = dana.remember("Owns a Skoda!")
    assert dana.notices("r1")[0].state == "settled"
    dana.delete(typed.id)
    dana.act_on(notice.id)
    assert texts(dana) == ["Owns a Skoda"]


def test_pressing_resumes_and_an_agent_does_so_only_on_the_persons_word(dana, agent):
    dana.pause()
    notice, other = note(agent, "paused"), note(agent, "paused", reply="r2")
    with pytest.raises(NotAllowed):
        agent.act_on(notice.id)
    with intake(agent) as write:
        notices.press(write, notice.id)
        assert write.viewer.agent == "milky"
    assert (dana.paused, other.state) == (False, "open")
    assert shown(dana) + shown(dana, "r2") == [("paused", "", "", "done"), ("paused", "", "", "settled")]


def test_accepting_an_offer_shares_the_wording_and_nothing_else(dana, sam, agent):
    shared = dana.remember("Audits are in May", audience="team", source="Handbook")
    said = agent.remember("Audits are in June", source="Private chat", agent_only=True)
    notice = note(agent, "offered", shared, said_id=said.id)
    assert texts(sam) == ["Audits are in May"]
    dana.act_on(notice.id)
    assert texts(sam) == texts(dana) == ["Audits are in June"]
    assert "Private chat" not in repr((sam.get(shared.id), sam.history(shared.id)))
    assert [(m.id, m.removed_reason) for m in dana.recently_deleted()] == [(said.id, "merged")]
    assert shown(dana) == [("offered", "Audits are in May", "Audits are in June", "done")]
    assert dana.conflicts() == []


def test_an_offer_lapses_with_its_wording_its_owner_or_its_reader(store, dana, sam, agent):
    shared, said = dana.remember("Audits are in May", audience="team"), agent.remember("Audits are in June")
    notice = note(agent, "offered", shared, said_id=said.id)
    dana.delete(said.id)
    assert dana.notices("r1")[0].state == "settled"
    dana.restore(said.id)
    dana.transfer(shared.id, "sam")
    dana.act_on(notice.id)
    assert (dana.notices("r1")[0].state, texts(sam)) == ("settled", ["Audits are in May"])
    store.workspace("acme").remove_member("dana")
    assert dana.notices("r1") == []
    with pytest.raises(NotFound):
        dana.act_on(notice.id)


def test_nobody_else_sees_or_presses_a_notice(store, dana, sam, agent):
    notice = note(agent, "saved", agent.remember("Likes tea", agent_only=True, scope="account"))
    assert store.as_user("dana", "acme", agent="other").notices("r1") == []
    for stranger in (sam, store.as_user("dana", "elsewhere")):
        assert stranger.notices("r1") == []
        with pytest.raises(NotFound):
            stranger.act_on(notice.id)


def test_erasure_reaches_notices(store, dana, sam, agent):
    shared = dana.remember("Audits are in May", audience="team")
    said, tea = agent.remember_many(["Audits are in June", "Likes tea"])
    note(agent, "offered", shared, said_id=said.id)
    note(agent, "saved", tea)
    note(agent, "paused")
    dana.erase(said.id)
    dana.erase(tea.id)
    note(agent, "saved", tea)
    assert [row["kind"] for row in all_rows(store)["mm_notice"]] == ["paused"]
    store.erase_user("dana")
    assert all_rows(store)["mm_notice"] == []


def test_bad_arguments_are_refused(dana):
    memory = dana.remember("Likes tea")
    for attempt in (
        lambda: dana.notices(""),
        lambda: dana.act_on(None),
        lambda: dana.decline_notice(None),
        lambda: dana.decline_notice(note(dana, "saved", memory).id),
        lambda: note(dana, "saved"),
        lambda: note(dana, "updated", memory),
        lambda: note(dana, "unheard_of", memory),
    ):
        with pytest.raises(InvalidInput):
            attempt()


def test_a_dispute_opens_one_pair_between_readable_memories(dana, sam, agent):
    old, new = agent.remember_many(["Plays chess", "Took up the cello"])
    theirs = sam.remember("Likes tea")
    with writing(agent) as step:
        pairs.dispute(step, new.id, old.id)
        pairs.dispute(step, old.id, new.id)
        with pytest.raises(NotFound):
            pairs.dispute(step, old.id, theirs.id)
    assert [(c.first.id, c.second.id, c.reason) for c in dana.conflicts()] == [(old.id, new.id, "change")]
