from datetime import timedelta

from memory_manager.state.history.views import read_view
from memory_manager.state.kit.rows import row_of


def actions(memories, memory):
    return read_view(memories, "history", memory.id)["history_actions"]


def test_a_history_offers_what_the_store_allows_however_long_ago_the_memory_went(dana, clock):
    expired = dana.remember("The trial is running", expires_at=clock() + timedelta(hours=1))
    live, retracted, deleted, erased = dana.remember_many(["One", "Two", "Three", "Four"])
    clock.advance(days=1)
    dana.retract(retracted.id)
    dana.delete(deleted.id)
    dana.erase(erased.id)

    assert [actions(dana, memory) for memory in (expired, retracted, deleted)] == [["restore", "erase"]] * 3
    assert actions(dana, live) == list(live.actions)
    assert actions(dana, erased) == []


def test_a_fact_that_a_moderator_retracted_is_theirs_to_restore_and_its_owners_to_erase(store, dana):
    for user in ("dana", "sam", "mia"):
        store.workspace("acme").add_member(user, moderator=user == "mia")
    sam, mia = store.as_user("sam", "acme"), store.as_user("mia", "acme")
    fact = dana.remember("Renewals close on Fridays", audience="org")
    mia.approve(sam.retract(fact.id).id)

    assert [actions(person, fact) for person in (dana, mia, sam)] == [["erase"], ["restore"], []]


def test_recently_deleted_says_when_an_agent_chose_to(store, dana):
    tea, rows = dana.remember_many(["Likes tea", "Rows"])
    dana.delete(tea.id)
    store.as_user("dana", "acme", agent="milky").delete(rows.id)
    reasons = {memory.text: row_of(memory, "dana")["deleted_reason"] for memory in dana.recently_deleted()}
    assert reasons == {"Likes tea": "deleted", "Rows": "agent_deleted"}


def test_a_history_tells_a_pin_from_other_changes_of_details(dana):
    tea = dana.remember("Likes tea")
    for change in ({"pinned": True}, {"category": "Drinks"}, {"pinned": False}):
        dana.update(tea.id, **change)
    history = read_view(dana, "history", tea.id)["history"]
    assert [entry["action"] for entry in history] == ["unpinned", "updated", "pinned", "learned"]


def test_the_true_reason_is_given_before_and_after_maintenance(store, dana, clock):
    trial = dana.remember("The trial is running", expires_at=clock() + timedelta(days=1))
    dana.undo_import(dana.import_memories(["Likes tea"]).id)
    clock.advance(days=2)
    for _ in range(2):
        view = read_view(dana, "history", trial.id)
        assert [(row["action"], row.get("reason")) for row in view["history"]] == [
            ("pruned", "expired"),
            ("learned", None),
        ]
        assert "restore" in view["history_actions"]
        reasons = {row_of(memory, "dana")["deleted_reason"] for memory in dana.recently_deleted()}
        assert reasons == {"expired", "import_undone"}
        store.maintain()


def test_a_reader_sees_the_wording_that_came_back_and_a_claim_by_its_name(store, dana):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam, lunch = store.as_user("sam", "acme"), dana.remember("Lunch is free", audience="org")
    dana.set_audience(lunch.id, "me")
    dana.edit(lunch.id, "Lunch is five pounds")
    dana.set_audience(lunch.id, "org")
    dana.approve(sam.claim(lunch.id).id)
    rows = read_view(sam, "history", lunch.id)["history"]
    assert [(row["action"], row.get("text"), "superseded_at" in row) for row in rows] == [
        ("claimed", None, False),
        ("audience_changed", "Lunch is five pounds", False),
        ("learned", "Lunch is free", True),
    ]
