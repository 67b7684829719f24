import numpy as np
import pytest

from benchmarks import facts
from benchmarks.brute_force import BruteForce
from benchmarks.quality import natural_questions, off_topic_questions
from memory_manager.search.embedders import HashedEmbedder, MiniLMEmbedder
from memory_manager.search.ranking import neighbours

SEATS = "Northfield Dental has 25 seats"
MANY = facts.facts(1_500)


def same_hits(first, second, within=1e-5):
    return dict(first) == pytest.approx(dict(second), abs=within)


@pytest.mark.parametrize(("dim", "k"), [(384, 10), (50, 1), (64, 200)])
def test_the_fast_path_scores_as_brute_force_does(new_shelf, dim, k):
    shelf = new_shelf(HashedEmbedder(dim))
    shelf.put(*MANY)
    exact = BruteForce(MANY, shelf.embedder.embed(MANY))
    for question in facts.questions(MANY, 25):
        scores = exact.scores(question, shelf.embedder.embed([question])[0])
        hits = shelf.rank(question, k=k)
        assert [score for _, score in hits] == pytest.approx([scores[no - 1] for no, _ in hits], abs=1e-4)
        assert [score for _, score in hits] == pytest.approx(np.sort(scores)[::-1][:k], abs=0.005)


def test_vectors_of_zeros_crowd_out_no_real_match(new_shelf):
    chance = np.random.default_rng(1)
    vectors = chance.standard_normal((1_001, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    # A query along one axis is the one to which zeros seem nearest.
    vectors[0], vectors[500:] = np.eye(384)[0], 0
    shelf = new_shelf()
    shelf.embedder.embed = lambda texts: vectors[list(map(int, texts))]
    shelf.put(*(texts := list(map(str, range(1, 1_001)))))
    exact = BruteForce(texts, vectors[1:]).scores("0", vectors[0])
    assert same_hits(shelf.rank("0"), [(row + 1, exact[row]) for row in np.argsort(-exact)[:10]], 1e-4)


def test_a_keyword_match_is_found_however_far_its_vector_is(shelf):
    shelf.put(*MANY)
    shelf.embedder, honest = HashedEmbedder(), shelf.embedder
    shelf.embedder.embed = lambda texts: honest.embed(["something else entirely"])
    shelf.put(SEATS)
    shelf.embedder = honest
    assert shelf.recall("Northfield seats")[0] == SEATS


@pytest.mark.parametrize("by_meaning", [True, False])
@pytest.mark.parametrize("hidden", ["facet", "expired", "removed"])
def test_hidden_rows_neither_appear_nor_shape_a_score(new_shelf, now, hidden, by_meaning):
    alone, crowded = new_shelf(), new_shelf()
    for no, text in enumerate(MANY[:100], 5_000):
        alone.put(text, no=no)
        crowded.put(text, no=no)
    options = {"facet": {"facet": "secret"}, "expired": {"until": now}, "removed": {}}[hidden]
    others = crowded.put(*MANY[:600], **options)
    crowded.rank("warm the caches with everything")
    crowded.index.remove(others if hidden == "removed" else [])
    views = crowded.views(lambda facet: facet != "secret")
    for question in facts.questions(MANY[:100], 10):
        found = crowded.rank(question, views=views, by_meaning=by_meaning)
        assert len(found) == 10
        assert same_hits(found, alone.rank(question, by_meaning=by_meaning))


def test_scores_do_not_depend_on_how_rows_are_split_between_partitions(new_shelf):
    whole, parts = new_shelf(), [new_shelf(), new_shelf(), new_shelf()]
    for no, text in enumerate(MANY[:200], 1):
        whole.put(text, no=no)
        parts[no < 4].put(text, no=no)
    views = [view for part in parts for view in part.views()]
    for question in facts.questions(MANY[:6], 8):
        assert same_hits(whole.rank(question, views=views), whole.rank(question))


@pytest.mark.parametrize("by_meaning", [True, False])
@pytest.mark.parametrize("query", ["unheard of", "the", "?", "🙂"])
def test_no_floor_gives_k_whatever_is_asked(shelf, query, by_meaning):
    shelf.put(*MANY[:400])
    hits = shelf.rank(query, by_meaning=by_meaning, k=7)
    assert len(dict(hits)) == 7
    assert all(0 <= score <= 1 for _, score in hits)
    assert len(shelf.rank(query, by_meaning=by_meaning, k=10**9)) == 400


@pytest.mark.parametrize("as_array", [False, True])
def test_excluded_rows_make_room_and_change_no_other_score(shelf, as_array):
    shelf.put(*MANY[:900])
    everything = shelf.rank(MANY[0], k=900)
    excluded = [no for no, _ in everything[:600]]
    assert same_hits(
        shelf.rank(MANY[0], exclude=np.array(excluded) if as_array else excluded), everything[600:610]
    )


def test_a_fading_fact_ranks_below_a_fresh_one_but_can_still_be_found(shelf, now):
    fresh, half, faded = (shelf.put(SEATS, half_life=life)[0] for life in (0, now, now / 50))
    hits = shelf.rank("Northfield seats", min_score=None)
    assert [no for no, _ in hits] == [fresh, half, faded]
    assert [score / hits[0][1] for _, score in hits] == pytest.approx([1, 0.85, 0.7])


def test_the_newer_of_two_equal_facts_comes_first(shelf):
    older, newer = shelf.put(SEATS, SEATS)
    assert [no for no, _ in shelf.rank("seats")] == [newer, older]


def test_a_fact_without_a_vector_is_found_by_its_words(shelf):
    shelf.put(*MANY[:100])
    shelf.put(SEATS, embedded=False)
    assert shelf.recall("How many seats at Northfield?", min_score=None) == [SEATS]


@pytest.mark.parametrize(
    ("query", "fact"),
    [
        ("Who is buying?", "Sam bought a boat"),
        ("Any studies?", "Mia studied law"),
        ("What about the cafe?", "The Café opens at nine"),
        ("哪个模型最好", "我们的模型很快"),
    ],
)
def test_keywords_alone_find_other_forms_of_a_word(shelf, query, fact):
    shelf.put(SEATS, fact, "What about the one who is here")
    assert shelf.recall(query, by_meaning=False, min_score=0.01) == [fact]


def test_keywords_alone_keep_quiet_about_an_unrelated_question(shelf):
    shelf.put(SEATS)
    assert shelf.recall("What is the capital of Peru?", by_meaning=False, min_score=None) == []


@pytest.mark.parametrize("by_meaning", [True, False])
def test_a_rival_fact_is_among_the_neighbours_even_when_faded(shelf, now, by_meaning):
    shelf.put(*MANY)
    [rival] = shelf.put(SEATS, half_life=1)
    text = "Northfield Dental has 40 seats"
    vector = shelf.embedder.embed([text])[0] if by_meaning else None
    assert neighbours(shelf.views(), text, vector, now=now, k=8)[0] == rival


class TestWithTheDefaultModel:
    @pytest.fixture
    def samples(self, new_shelf):
        shelf = new_shelf(MiniLMEmbedder())
        shelf.put(*dict.fromkeys(natural_questions().values()))
        return shelf

    def test_natural_questions_find_their_fact(self, samples):
        asked = natural_questions().items()
        assert (
            np.mean([fact in samples.recall(question, k=5, min_score=None) for question, fact in asked])
            >= 0.9
        )

    def test_off_topic_questions_find_nothing(self, samples):
        assert (
            np.mean([not samples.rank(question, min_score=None) for question in off_topic_questions()])
            >= 0.85
        )

    @pytest.mark.parametrize("question", ["How many seats does Northfield Dental have?", "How many seats?"])
    def test_no_other_fact_stands_in_for_a_deleted_one(self, samples, question):
        assert samples.recall(question, min_score=None) == [SEATS]
        samples.index.remove([1])
        assert samples.recall(question, min_score=None) == []

    def test_one_word_finds_a_lone_fact_by_meaning(self, new_shelf):
        shelf = new_shelf(MiniLMEmbedder())
        shelf.put("Adopted a puppy in May")
        assert shelf.recall("dog", min_score=None) == ["Adopted a puppy in May"]

    def test_the_odd_fact_out_does_not_answer_questions_about_the_rest(self, new_shelf):
        shelf = new_shelf(MiniLMEmbedder())
        shelf.put(*(f"Dana Ortiz likes {what}" for what in ("tea", "jazz", "dogs", "chess", "rain")), SEATS)
        assert SEATS not in shelf.recall("What does Dana Ortiz like?", min_score=None)


@pytest.mark.parametrize("by_meaning", [True, False])
@pytest.mark.parametrize(
    ("wanted", "others"),
    [("10.7.2.4", "10.4.2.7 10.7.2.40 10.7.2.4.1"), ("B-7-12", "B-12-7 B-7-120"), ("v2.1", "v1.2 1.v2")],
)
def test_an_exact_identifier_beats_its_permutations_and_near_misses(shelf, wanted, others, by_meaning):
    exact = f"The old backup server that stands behind the reception desk is labelled {wanted}."
    shelf.put(exact, *others.split(), *MANY[:100])
    assert shelf.recall(wanted.lower(), by_meaning=by_meaning)[0] == exact


def test_the_parts_of_an_identifier_still_count_when_nothing_has_it_exactly(shelf):
    shelf.put("The printer is at 10.4.2.7", SEATS)
    assert shelf.recall("10.7.2.4", min_score=None) == ["The printer is at 10.4.2.7"]
