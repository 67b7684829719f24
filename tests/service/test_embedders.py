import numpy as np
import pytest

from memory_manager import HashedEmbedder, MiniLMEmbedder, StoreUnavailable
from memory_manager.service.runtime.embedder import Embedding
from tests.durability.contents import all_rows
from tests.quotes.talking import Chat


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


class Hosted(HashedEmbedder):
    """Takes 32 texts at a time, and none about poison."""

    down, refuses = False, "poison"

    def __init__(self):
        super().__init__()
        self.calls = []

    def embed(self, texts):
        self.calls.append(texts)
        if self.down or len(texts) > 32 or any(self.refuses in text for text in texts):
            raise RuntimeError(texts)
        return super().embed(texts)


def test_a_refused_text_and_a_batch_cap_cost_nobody_else_their_vectors(open_store, clock, caplog):
    store = open_store(embedder=(hosted := Hosted()))
    dana, sam = store.as_user("dana"), store.as_user("sam")
    hosted.down = True
    dana.remember_many(["Keeps rat poison", *(f"d{number}" for number in range(40))])
    sam.remember_many([f"s{number}" for number in range(60)])
    assert [len(texts) for texts in hosted.calls] == [41, 1, 1]

    hosted.down = False
    assert (store.maintain().embedded, store.status().search) == (100, "hybrid")
    hosted.calls.clear()
    assert [hit.memory.text for hit in dana.recall("rat")] == ["Keeps rat poison"]
    assert (store.maintain().embedded, hosted.calls, "poison" in caplog.text) == (0, [["rat"]], False)
    assert (len(dana.recall("rat poison")), store.status().search) == (1, "hybrid")

    hosted.refuses = "nothing now"
    clock.advance(hours=1)
    assert store.maintain().embedded == 1


def test_a_batch_cap_is_learned_and_every_text_gets_its_own_vector():
    embedding = Embedding(hosted := Hosted())
    texts = [f"t{number}" for number in range(256)]
    assert np.allclose(embedding.require_each(texts), HashedEmbedder().embed(texts))
    hosted.calls.clear()
    embedding.require_each(texts)
    assert [len(texts) for texts in hosted.calls] == [32] * 8

    found = embedding.require_each([*texts[:5], "poison", *texts[5:9]])
    assert [row is None for row in found] == [False] * 5 + [True] + [False] * 4


def test_one_passing_failure_caps_no_later_batch():
    class Hiccup(Hosted):
        def embed(self, texts):
            self.down = not self.calls
            return super().embed(texts)

    embedding = Embedding(hosted := Hiccup())
    assert all(row is not None for row in embedding.require_each(["a", "b"]))
    embedding.require_each([f"t{number}" for number in range(30)])
    assert len(hosted.calls[-1]) == 30


def test_a_service_that_goes_down_halfway_is_not_taken_to_refuse_texts(open_store):
    class Failing(Hosted):
        def embed(self, texts):
            self.down = self.down or len(self.calls) == 3
            return super().embed(texts)

    store = open_store(embedder=(hosted := Failing()))
    store.as_user("dana").remember_many([f"d{number}" for number in range(64)])
    assert (store.status().search, len(hosted.calls) < 12) == ("keyword", True)
    hosted.down = False
    assert store.maintain().embedded == 64


def test_a_refused_quote_leaves_the_others_to_be_embedded(open_store):
    store = open_store(embedder=(hosted := Hosted()))
    hosted.down = True
    for conversation, said in enumerate(("Where do I buy rat poison?", "I paddle a red kayak")):
        Chat(store.as_user("dana"), conversation=str(conversation)).say(said, "Noted")
    hosted.down = False
    store.maintain()
    bare = [row["text"] for row in all_rows(store)["mm_quote"] if row["vector"] is None]
    assert (bare, store.status().search) == (["Where do I buy rat poison?"], "hybrid")
