from memory_manager import MiniLMEmbedder


def test_a_wrong_answer_is_traced_corrected_deleted_and_brought_back(open_store):
    dana = open_store(embedder=MiniLMEmbedder()).as_user("dana", workspace="acme")
    seats = dana.remember("Northfield Dental has 25 seats", category="Customers", source="Call notes")
    dana.remember_many(["Dana Ortiz prefers email over phone", "Kite & Co is billed in GBP"])
    question = "How many seats does Northfield Dental have?"

    assert [hit.memory.id for hit in dana.recall(question, response_id="r1", label="renewal prep")] == [
        seats.id
    ]
    corrected = dana.edit(seats.id, "Northfield Dental has 40 seats", version=seats.version)
    assert (corrected.version, corrected.used_before_edit) == (2, True)
    assert corrected.last_used.label == "renewal prep"
    assert dana.recall(question)[0].memory.text == "Northfield Dental has 40 seats"
    [then] = dana.recalled_for("r1")
    assert (then.memory.text, then.since, then.current) == (
        "Northfield Dental has 25 seats",
        "edited",
        corrected,
    )

    dana.delete(seats.id)
    assert dana.recall(question) == []
    dana.restore(seats.id)

    reopened = open_store(embedder=MiniLMEmbedder()).as_user("dana", workspace="acme")
    assert reopened.recall(question)[0].memory == corrected
    assert reopened.browse().counts == {"Customers": 1, "General": 2}
    assert [entry.action for entry in reopened.history(seats.id)] == [
        "learned",
        "edited",
        "deleted",
        "restored",
    ]
    assert reopened.store.check() == []
