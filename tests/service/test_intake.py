"""Several changes in one write, which is how the layers above the service apply a message."""

import pytest

from memory_manager import HashedEmbedder, StaleVersion
from memory_manager.service.facts import admission, corrections
from memory_manager.service.facts.drafts import draft_all
from memory_manager.service.facts.intake import intake

OLD, NEW = "Northfield Dental has 25 seats", "Northfield Dental has 40 seats"


def test_texts_are_embedded_before_the_one_transaction_and_judged_after_it(open_store):
    events = []

    class Embedder(HashedEmbedder):
        def embed(self, texts):
            events.append(texts)
            return super().embed(texts)

    store = open_store(embedder=Embedder(), judge=lambda *pair: events.append("judge") or pair == (OLD, NEW))
    dana = store.as_user("dana")
    _, edited, deleted = dana.remember_many([OLD, "Mia likes tea", "Kite & Co is billed in GBP"])
    events.clear()
    with intake(dana, ["Works from Lisbon", NEW]) as write:
        admission.offer(write, draft_all(dana, ["Works from Lisbon"]))
        corrections.edit(write, edited.id, NEW)
        corrections.delete(write, deleted.id)
        assert events == [["Works from Lisbon", NEW]]
        assert open_store().as_user("dana").get(deleted.id) == deleted

    assert events[1:] == ["judge"] * len(events[1:])
    assert {memory.text for memory in dana.browse().items} == {OLD, NEW, "Works from Lisbon"}
    assert [(pair.first.text, pair.second.text) for pair in dana.conflicts()] == [(OLD, NEW)]
    assert store.maintain().embedded == 0


def test_a_fact_that_is_added_and_then_edited_is_compared_as_it_ended(dana):
    dana.remember(OLD)
    with intake(dana, ["Mia likes tea", NEW]) as write:
        [added] = admission.offer(write, draft_all(dana, ["Mia likes tea"]))
        corrections.edit(write, added.memory.id, NEW)
    assert [(pair.first.text, pair.second.text) for pair in dana.conflicts()] == [(OLD, NEW)]


def test_a_refusal_that_is_caught_leaves_the_rest_of_the_write_standing(dana):
    memory = dana.remember(OLD)
    with intake(dana, [NEW, "Mia likes tea"]) as write:
        with pytest.raises(StaleVersion):
            corrections.edit(write, memory.id, NEW, version=7)
        admission.offer(write, draft_all(dana, ["Mia likes tea"]))
    assert {memory.text for memory in dana.browse().items} == {OLD, "Mia likes tea"}


def test_a_text_that_was_not_announced_is_stored_and_embedded_later(store, dana):
    with intake(dana) as write:
        admission.offer(write, draft_all(dana, [OLD]))
    assert store.maintain().embedded == 1
