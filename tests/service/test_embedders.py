import numpy as np
import pytest

from memory_manager import HashedEmbedder, MiniLMEmbedder, StoreUnavailable


class Unreliable(HashedEmbedder):
    fault = None

    def embed(self, texts):
        if self.fault == "raises":
            raise RuntimeError(f"cannot embed {texts}")
        vectors = super().embed(texts)
        return {"nan": vectors * np.nan, "shape": vectors[:, 1:], None: vectors}[self.fault]


@pytest.mark.parametrize("fault", ["raises", "nan", "shape"])
def test_without_an_embedder_the_store_says_so_saves_and_catches_up(open_store, caplog, fault):
    embedder = Unreliable()
    store = open_store(embedder=embedder)
    dana = store.as_user("dana")
    edited = dana.remember("Likes coffee")
    embedder.fault = fault
    dana.edit(edited.id, "Likes tea")
    dana.remember("Northfield has 25 seats")
    store.as_user("sam").remember("Owns a bicycle")
    assert (store.status().search, store.status().reason) == ("keyword", "embedder_unavailable")
    assert [hit.memory.text for hit in dana.recall("How many seats?")] == ["Northfield has 25 seats"]
    assert (caplog.text.count("embedder is unavailable"), "Likes" in caplog.text) == (1, False)

    embedder.fault = None
    assert dana.recall("tea")[0].memory.id == edited.id
    assert store.status().search == "hybrid"
    assert (store.maintain().embedded, store.maintain().embedded) == (1, 0)


def test_a_missing_model_folder_is_named(open_store, tmp_path):
    store = open_store(embedder=MiniLMEmbedder(tmp_path))
    store.as_user("dana").remember("Likes tea")
    assert str(tmp_path) in store.status().message


def test_opened_with_another_embedder_it_searches_by_keyword_until_reembedded(open_store, caplog):
    old = open_store()
    old.as_user("dana").remember("Adopted a puppy in May")
    assert old.as_user("dana").recall("puppy")

    new = open_store(embedder=MiniLMEmbedder())
    dana = new.as_user("dana")
    dana.remember("Invoices are sent in GBP")
    assert (new.status().reason, "reembed()" in caplog.text) == ("embedder_mismatch", True)
    assert (dana.recall("dog"), len(dana.recall("puppy")), new.maintain().embedded) == ([], 1, 0)

    assert new.reembed() == 2
    assert new.status().search == "hybrid"
    assert [hit.memory.text for hit in dana.recall("dog")] == ["Adopted a puppy in May"]

    old.as_user("dana").remember("Rides a bicycle to work")
    assert old.status().reason == "embedder_mismatch"
    assert dana.recall("cycling")[0].memory.text == "Rides a bicycle to work"


def test_reembedding_with_a_broken_embedder_keeps_the_old_vectors(open_store):
    open_store().as_user("dana").remember("Likes tea")
    broken = Unreliable(dim=8)
    broken.fault = "raises"
    with pytest.raises(StoreUnavailable):
        open_store(embedder=broken).reembed()
    again = open_store()
    assert (again.status().search, again.maintain().embedded) == ("hybrid", 0)


def test_a_fact_saved_without_a_vector_is_compared_by_meaning_once_it_has_one(open_store):
    class AllAlike(Unreliable):
        def embed(self, texts):
            return super().embed(["alike"] * len(texts))

    embedder, judged = AllAlike(), []
    store = open_store(embedder=embedder, judge=lambda *texts: judged.append(texts) or "diet")
    dana = store.as_user("dana")
    dana.remember("Is vegetarian")
    embedder.fault = "raises"
    dana.remember("Eats steak")
    assert store.maintain().conflicts_found == 0

    embedder.fault = None
    assert store.maintain().conflicts_found == 1

    moved = open_store(embedder=AllAlike(dim=8), judge=lambda *texts: judged.append(texts))
    assert (moved.reembed(), moved.maintain().conflicts_found) == (2, 0)
    assert judged == [("Is vegetarian", "Eats steak")]
