import pytest

from memory_manager import Knowledge, NotFound

PEOPLE = [
    ("john-doe", "acme"),
    ("john_doe", "acme"),
    ("john", "acme"),
    ("John", "acme"),
    ("%", "acme"),
    ("john", "%"),
    ("john/a", "b"),
    ("john", "a/b"),
    ("' OR 1=1 --", "acme"),
]


def test_people_with_similar_names_see_only_their_own_facts_through_every_read(store):
    own = {}
    for number, who in enumerate(PEOPLE):
        handle = store.as_user(*who)
        kept, other, gone = handle.remember_many([f"Northfield has {number}{n} seats" for n in (1, 2, 3)])
        handle.delete(gone.id)
        handle.recall("seats", response_id="r1", label=f"chat {number}", min_score=0)
        handle.attach_knowledge("r2", [Knowledge(text=f"Page {number}")])
        own[who] = {kept.id, other.id}, gone.id, number
    for who, (live, gone, number) in own.items():
        handle = store.as_user(*who)
        page = handle.browse("northfield")
        assert {memory.id for memory in page.items + page.related} == live
        assert (page.total, page.counts, handle.count()) == (2, {"General": 2}, 2)
        assert {hit.memory.id for hit in handle.recall("seats", k=50, min_score=0)} == live
        assert {hit.memory.id for hit in handle.recalled_for("r1")} == live
        assert [hit.memory.text for hit in handle.recalled_for("r2")] == [f"Page {number}"]
        assert {dossier.memory.id for dossier in handle.dossiers()} == live
        assert [{pair.first.id, pair.second.id} for pair in handle.conflicts()] == [live]
        assert [memory.id for memory in handle.recently_deleted()] == [gone]
        assert [usage.label for usage in handle.usages(min(live))] == [f"chat {number}"]


@pytest.mark.parametrize("stranger", [("sam", "acme"), ("dana", "globex")])
def test_someone_elses_id_looks_like_one_that_never_existed(store, dana, stranger):
    store.workspace("acme").add_member("sam", moderator=True)
    live, deleted = dana.remember_many(["Secret one", "Secret two"])
    dana.delete(deleted.id)
    other = store.as_user(*stranger)
    calls = [
        *(other.get, other.delete, other.restore, other.erase, other.history, other.usages, other.keep),
        *(other.retract, other.claim, other.readers),
        lambda id: other.edit(id, "Mine now", version=9),
        lambda id: other.update(id, category="Mine"),
        lambda id: other.transfer(id, "sam"),
        lambda id: other.set_audience(id, "org"),
        lambda id: other.keep_both(id, id),
        lambda id: other.remove_from_reply("r1", id),
    ]
    for call in calls:
        messages = set()
        for id in (live.id, deleted.id, "never-existed"):
            with pytest.raises(NotFound) as refusal:
                call(id)
            messages.add(str(refusal.value))
        assert len(messages) == 1
    assert other.clear_all() == 0
    assert dana.browse().items == [live]


def test_each_scope_reaches_as_far_as_it_should(store):
    here = store.as_user("dana", "acme", agent="milky", conversation="c1")
    for scope in ("conversation", "channel", "workspace", "account"):
        here.remember(f"Fact for the {scope}", scope=scope)
    here.remember("Fact for the agent", agent_only=True)

    def reach(*who, **how):
        hits = store.as_user(*who, **how).recall("fact", k=9, min_score=0)
        return {hit.memory.text.split()[-1] for hit in hits}

    everything = {"conversation", "channel", "workspace", "account", "agent"}
    assert reach("dana", "acme", agent="milky", conversation="c1") == everything
    assert reach("dana", "acme", agent="milky", conversation="c2") == everything - {"conversation"}
    assert reach("dana", "acme", agent="upmo") == {"channel", "workspace", "account"}
    assert reach("dana", "globex", agent="milky", conversation="c1") == {"account"}
    assert reach("sam", "acme", agent="milky", conversation="c1") == set()
    assert store.as_user("dana", "acme").browse().total == 5
    assert store.as_user("dana", "acme", agent="upmo").browse().total == 3
