import gc
import random
import tracemalloc

import pytest

from benchmarks import facts
from memory_manager.search.index import Entries
from memory_manager.search.matching import match


def in_columns(rows):
    return Entries(*zip(*rows, strict=True), sources=[""] * len(rows))


def matching(shelf, query, now):
    return {facet: sorted(nos) for facet, nos in match(shelf.views(), query, now=now).items()}


def test_after_any_run_of_changes_it_answers_as_a_fresh_index_would(new_shelf, now):
    chance, texts = random.Random(4), facts.facts(120)
    changed, rows = new_shelf(), {}
    for step in range(600):
        no = chance.randint(1, 90)
        if chance.random() < 0.35:
            changed.index.remove([no])
            rows.pop(no, None)
        else:
            options = {
                "facet": chance.randrange(40),
                "extra": chance.choice(texts)[:9],
                "embedded": step % 9 > 0,
            }
            rows[no] = chance.choice(texts), options
            changed.put(rows[no][0], no=no, **options)
        query = chance.choice(texts)
        found = matching(changed, query[:2], now) if step % 3 == 0 else None
        if step % 60 == 0:
            fresh = new_shelf()
            for no, (text, options) in rows.items():
                fresh.put(text, no=no, **options)
            assert len(changed.index) == len(rows)
            assert found == matching(fresh, query[:2], now)
            assert dict(changed.rank(query)) == pytest.approx(dict(fresh.rank(query)), abs=1e-5)
            assert sorted(changed.index.unembedded(100)) == sorted(fresh.index.unembedded(100))


def reachable_strings(root):
    seen, waiting = set(), [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif id(item) not in seen and not callable(item) and type(item).__name__ != "module":
            seen.add(id(item))
            waiting += [*item, *item.values()] if isinstance(item, dict) else gc.get_referents(item)


@pytest.mark.parametrize("searched", [True, False])
def test_a_removed_row_leaves_no_word_facet_or_vector(shelf, now, searched):
    shelf.put("An ordinary fact")
    [no] = shelf.put("Takes zanzibarol", extra="zanzibar clinic", facet=("zanzibar",))
    if searched:
        assert matching(shelf, "zanz", now)
        shelf.rank("zanzibarol")
    assert any("zanzibar" in text for text in reachable_strings(shelf.index))
    slots = shelf.index.slots_of([no])
    shelf.index.remove([no, 999])
    assert not any("zanzibar" in text for text in reachable_strings(shelf.index))
    assert not shelf.index.vectors.dot(slots, shelf.embedder.embed(["Takes zanzibarol"])).any()


def test_rows_without_vectors_are_listed_until_they_get_one(shelf):
    first, second, third = shelf.put("one", "two", "three", embedded=False)
    assert shelf.index.unembedded(2) == [first, second]
    shelf.put("one", no=first)
    shelf.index.remove([second])
    assert shelf.index.unembedded(5) == [third]


def test_a_vector_of_another_size_is_refused_and_changes_nothing(shelf):
    with pytest.raises(ValueError, match="384"):
        shelf.index.upsert(in_columns([(1, "a", "", None, 0, 9, 0, 0), (2, "b", "", bytes(8), 0, 9, 0, 0)]))
    assert len(shelf.index) == 0


def test_its_size_estimate_is_close_to_what_it_allocates(new_shelf, now):
    texts = facts.facts(1_000)
    vectors = [vector.tobytes() for vector in new_shelf().embedder.embed(texts)]
    tracemalloc.start()
    shelf = new_shelf()
    shelf.index.upsert(
        in_columns([(no, texts[no], f"Note {no}", vectors[no], 0, 2**62, 0, 0) for no in range(1_000)])
    )
    assert matching(shelf, "note", now)
    traced, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    inside_faiss = 1_000 * 384
    assert 0.9 < shelf.index.nbytes / (traced + inside_faiss) < 1.5


def test_a_large_load_finds_what_single_writes_do(new_shelf, now):
    texts = [
        "END of ＥＮＤ",
        "",
        "?!",
        "我们的模型 Straße",
        "again again",
        "किताब\u00a0नई",
        *facts.facts(94),
    ] * 6
    at_once, singly = new_shelf(), new_shelf()
    nos = at_once.put(*texts, embedded=False)
    for start in range(0, len(texts), 100):
        for no, text in zip(nos[start : start + 100], texts[start:], strict=False):
            singly.put(text, no=no, embedded=False)
        matching(singly, "x", now)
    for removed in ([], nos[:250]):
        for shelf in (at_once, singly):
            shelf.index.remove(removed)
        for query in ("end", "模", "模型", "strasse", "again", "नई", "the", "b"):
            assert matching(at_once, query, now) == matching(singly, query, now) != {}
            assert at_once.rank(query, by_meaning=False) == singly.rank(query, by_meaning=False)
