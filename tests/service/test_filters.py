"""Browsing by source and by use, in each order, and in categories that differ only in case."""

from datetime import timedelta

import pytest

from memory_manager import InvalidInput, NewMemory


def listed(person, **options):
    """Through every page."""
    found, cursor = [], None
    while True:
        page = person.browse(limit=2, cursor=cursor, **options)
        found += [memory.text for memory in page.items]
        if not (cursor := page.next_cursor):
            return found


def test_a_source_is_matched_whole(store, dana):
    labels = {"Rows": "Call", "Swims": "Call notes", "Call me Dana": None, "Runs": "Call"}
    rows, *_ = dana.remember_many([NewMemory(text=text, source=label) for text, label in labels.items()])
    store.as_user("sam", "acme").remember("Cycles", source="Diary")
    dana.edit(rows.id, "Rows daily")
    page = dana.browse(source="Call")
    assert (page.total, page.counts, page.sources) == (2, {"General": 2}, ["Call", "Call notes"])
    assert listed(dana, source="Call") == ["Runs", "Rows daily"]
    assert (listed(dana, source="call"), listed(dana, source="")) == ([], ["Call me Dana"])
    dana.delete_many([memory.id for memory in page.items])
    dana.remember("Skis", source="Email")
    assert (dana.browse().sources, listed(dana, source="Email")) == (["Call notes", "Email"], ["Skis"])


def test_an_agent_is_not_told_the_sources_of_another(store):
    store.as_user("dana", agent="milky").remember("Rows", source="Therapy", agent_only=True)
    assert store.as_user("dana", agent="other").browse().sources == []


def test_the_commonest_sources_are_listed(dana):
    dana.import_memories([NewMemory(text=f"w{n}", source=f"Call {min(n, 210)}") for n in range(213)])
    sources = dana.browse().sources
    assert (len(sources), "Call 210" in sources) == (200, True)


def test_the_sources_follow_edits_deletions_and_time(dana, clock):
    first = dana.remember("Likes tea", source="Call")
    dana.remember("Is away", source="Email", expires_at=clock() + timedelta(days=1))
    assert dana.browse().sources == dana.browse("tea").sources == ["Call", "Email"]
    dana.delete(first.id)
    dana.remember("Likes coffee", source="Chat")
    assert dana.browse().sources == ["Chat", "Email"]
    clock.advance(days=2)
    assert dana.browse().sources == ["Chat"]


def test_each_order_holds_across_pages(dana):
    for text in ("tea", "kayak", "chess", "piano", "rowing"):
        dana.remember(text, category=text)
    for number, query in enumerate(["kayak", "kayak", "piano", "tea"]):
        dana.recall(query, k=1, response_id=f"r{number}")
    assert listed(dana, sort="newest") == ["rowing", "piano", "chess", "kayak", "tea"]
    assert listed(dana, sort="last_used") == ["tea", "piano", "kayak", "rowing", "chess"]
    assert listed(dana, sort="most_used") == ["kayak", "piano", "tea", "rowing", "chess"]
    assert (listed(dana, used=False), dana.browse(used=True).total) == (["chess", "rowing"], 3)
    with pytest.raises(InvalidInput, match="this sort"):
        dana.browse(sort="newest", cursor=dana.browse(limit=1).next_cursor)


def test_categories_that_differ_only_in_case_are_one(dana):
    for text, category in {"a": "work", "b": "WORK", "c": "Work", "d": "Home"}.items():
        dana.remember(text * 3, category=category)
    assert dana.browse().counts == {"Home": 1, "Work": 3}
    assert dana.browse("aaa").counts == {"Work": 1}
    assert listed(dana, category="wORK") == ["ccc", "bbb", "aaa"]
