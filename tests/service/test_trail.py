import pytest

from memory_manager import Hit, Knowledge, NewMemory
from memory_manager.service.retrieval.trails import removed_hits
from tests.durability.contents import all_rows


def test_only_a_recall_for_an_answer_is_a_use_and_it_counts_once(dana, clock):
    memory = dana.remember("Northfield has 25 seats")
    dana.recall("seats")
    dana.browse("seats")
    assert dana.get(memory.id).uses == 0
    [hit] = dana.recall("seats", response_id="r1", label="first")
    dana.recall("seats", response_id="r1", label="again")
    clock.advance(hours=1)
    dana.recall("seats", response_id="r2", label="second")
    usages = dana.usages(memory.id)
    assert [(usage.response_id, usage.label) for usage in usages] == [("r2", "second"), ("r1", "first")]
    assert (usages[1].score, usages[1].version) == (hit.score, 1)
    assert (dana.get(memory.id).uses, dana.get(memory.id).last_used) == (2, usages[0])
    assert dana.usages(memory.id, limit=1) == usages[:1]


def test_the_note_about_the_old_value_needs_an_answer_that_used_it_recently(dana, clock):
    used, unused = dana.remember_many(["25 seats", "Billed in GBP"])
    dana.recall("seats", response_id="r1")
    assert not dana.edit(unused.id, "Billed in EUR").used_before_edit
    assert dana.edit(used.id, "40 seats").used_before_edit
    dana.recall("seats billed", response_id="r2", min_score=0)
    assert [dana.get(m.id).used_before_edit for m in (used, unused)] == [True, False]
    clock.advance(days=31)
    assert not dana.get(used.id).used_before_edit


def test_a_trail_lists_memories_and_knowledge_by_score_and_says_what_changed(dana):
    memory = dana.remember("Northfield has 25 seats")
    dana.recall("seats", response_id="r1")
    chunks = [Knowledge(text="Seats cost $38", document="Pricing", page=4, score=1), Knowledge(text="Terms")]
    dana.attach_knowledge("r1", chunks, query="cost")
    dana.attach_knowledge("r1", chunks)
    dana.delete(memory.id)
    best, middle, last = dana.recalled_for("r1")
    assert (best.via, best.memory.kind, best.memory.source.label, best.memory.page) == (
        "knowledge",
        "knowledge",
        "Pricing",
        4,
    )
    assert best.memory.text[slice(*best.match)] == "cost"
    assert (middle.memory.id, middle.since, middle.current) == (memory.id, "removed", None)
    assert last.memory.text == "Terms"
    assert dana.recalled_for("unknown") == []


def test_remove_drops_an_item_from_one_answer_only(dana):
    memory = dana.remember("Northfield has 25 seats")
    chunk = Knowledge(text="Seats cost $38")
    for response_id in ("r1", "r2"):
        dana.recall("seats", response_id=response_id)
        [attached] = dana.attach_knowledge(response_id, [chunk])
    for item in (memory.id, attached.memory.id, memory.id):
        dana.remove_from_reply("r1", item)
    assert dana.recalled_for("r1") == dana.recall("seats", response_id="r1") == []
    assert dana.attach_knowledge("r1", [chunk]) == []
    assert dana.recall("seats", exclude=dana.removed_from_reply("r1")) == []
    assert (len(dana.recalled_for("r2")), dana.get(memory.id).uses) == (2, 1)


def test_a_removed_memory_keeps_the_text_that_each_answer_saw_until_it_is_erased(store, dana):
    memory = dana.remember("Has 25 seats")
    dana.recall("seats", response_id="r1")
    dana.edit(memory.id, "Has 30 seats")
    dana.recall("seats", response_id="r2")
    for reply in ("r1", "r2", "r1"):
        dana.remove_from_reply(reply, memory.id)
    dana.edit(memory.id, "Has 40 seats")
    hits = removed_hits(dana, "r1") + removed_hits(dana, "r2")
    assert [(hit.memory.text, hit.since, hit.current.text) for hit in hits] == [
        ("Has 25 seats", "edited", "Has 40 seats"),
        ("Has 30 seats", "edited", "Has 40 seats"),
    ]
    dana.erase(memory.id)
    assert removed_hits(dana, "r1") == all_rows(store)["mm_exclusion"] == []


@pytest.mark.parametrize("change", ["made private", "deleted", "left"])
def test_a_removed_memory_shows_only_while_the_person_may_read_it(store, dana, change):
    acme, sam = store.workspace("acme"), store.as_user("sam", "acme")
    for user in ("dana", "sam"):
        acme.add_member(user, teams=["sales"])
    memory = sam.remember("Has 25 seats", audience="team")
    dana.recall("seats", response_id="r1")
    dana.remove_from_reply("r1", memory.id)
    assert (len(removed_hits(dana, "r1")), removed_hits(sam, "r1")) == (1, [])
    {
        "made private": lambda: sam.set_audience(memory.id, "me"),
        "deleted": lambda: sam.delete(memory.id),
        "left": lambda: acme.remove_member("dana"),
    }[change]()
    assert removed_hits(dana, "r1") == []


def test_a_discarded_trail_is_gone_and_no_longer_counts(dana):
    memory = dana.remember("Northfield has 25 seats")
    for response_id in ("r1", "r2", "r3"):
        dana.recall("seats", response_id=response_id)
    dana.attach_knowledge("r3", [Knowledge(text="Terms")])
    dana.discard_trail("r2", "r3", "unknown")
    assert dana.recalled_for("r3") == []
    assert (dana.get(memory.id).uses, dana.get(memory.id).last_used.response_id) == (1, "r1")


def test_a_preloaded_fact_is_on_the_trail_but_is_no_use_until_it_matches(dana):
    memory = dana.remember("Northfield has 25 seats")
    dana.record_preloaded("r1", [Hit(memory=memory, score=0)])
    assert ([hit.via for hit in dana.recalled_for("r1")], dana.get(memory.id)) == (["preloaded"], memory)
    dana.recall("seats", response_id="r1")
    assert ([hit.via for hit in dana.recalled_for("r1")], dana.get(memory.id).uses) == (["match"], 1)


def test_the_revision_moves_for_what_a_panel_shows_and_not_for_other_people(store, dana):
    sam = store.as_user("sam", "acme")
    seen, sams = store.revisions([dana, sam])
    writes = [
        lambda: dana.remember("25 seats"),
        lambda: dana.recall("seats", response_id="r1"),
        lambda: dana.discard_trail("r1"),
        lambda: dana.record_preloaded("r2", dana.recall("seats")),
        lambda: store.as_user("dana", "globex").remember("Everywhere", scope="account"),
        dana.pause,
    ]
    for write in writes:
        write()
        now, other = store.revisions([dana, sam])
        assert (now != seen, other) == (True, sams)
        seen = now


@pytest.mark.parametrize("audience", ["team", "org"])
def test_the_use_of_a_shared_fact_moves_the_revision_of_its_other_readers(store, dana, audience):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user, teams=["sales"])
    dana.remember("25 seats", audience=audience)
    before = store.revisions([dana])
    store.as_user("sam", "acme").recall("seats", response_id="r1")
    assert store.revisions([dana]) != before
    assert dana.browse().items[0].uses == 1


def test_a_use_strengthens_a_fading_memory_in_every_process(dana, open_store, clock):
    dana.remember_many([NewMemory(text="25 seats", lifetime="short"), "The seats are blue"])
    elsewhere = open_store().as_user("dana", "acme")
    clock.advance(days=10)
    [faded] = elsewhere.recall("25 seats", k=1)
    dana.recall("25 seats", response_id="r1")
    [fresh] = elsewhere.recall("25 seats", k=1)
    assert fresh.score > faded.score
    assert [memory.uses for memory in elsewhere.browse().items] == [1, 1]


@pytest.mark.parametrize("change", ["pause", "remove_from_reply", "delete"])
def test_a_change_while_a_recall_waits_to_record_keeps_the_memory_out_of_the_answer(
    dana, open_store, monkeypatch, change
):
    memory = dana.remember("Northfield has 25 seats")
    dana.record_preloaded("r1", dana.recall("seats"))
    arguments = {"pause": (), "remove_from_reply": ("r1", memory.id), "delete": (memory.id,)}[change]
    elsewhere, database = open_store().as_user("dana", "acme"), dana.store._core.database
    writing = database.writing

    def writing_after_the_change(**options):
        getattr(elsewhere, change)(*arguments)
        return writing(**options)

    monkeypatch.setattr(database, "writing", writing_after_the_change)
    assert dana.recall("seats", response_id="r1") == []
    assert dana.usages(memory.id) == []
