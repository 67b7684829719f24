import pytest

from memory_manager import MiniLMEmbedder, NewMemory


def all_pages(handle, between=lambda: None, **filters):
    cursor, seen = None, []
    while True:
        page = handle.browse(cursor=cursor, **filters)
        seen += page.items
        if (cursor := page.next_cursor) is None:
            return seen
        between()


def test_hundreds_are_grouped_by_category_and_paged_with_exact_counts(dana):
    categories = ["Team", "all", "Émigrés"]
    saved = dana.remember_many(
        NewMemory(text=f"Item{n} {'odd' if n % 2 else 'even'}", category=categories[n % 3])
        for n in range(600)
    )
    page = dana.browse("odd", category="Team", limit=7)
    assert (len(page.items), page.total) == (7, 100)
    assert list(page.counts.items()) == [("all", 100), ("Émigrés", 100), ("Team", 100)]
    expected = [memory.id for start in (1, 2, 0) for memory in saved[start::3][::-1]]
    assert [memory.id for memory in all_pages(dana, limit=100)] == expected


def test_writes_between_pages_repeat_and_skip_nothing(dana):
    saved = dana.remember_many([f"Item{n}" for n in range(9)])
    newest = iter(saved[::-1])
    seen = all_pages(dana, lambda: (dana.delete(next(newest).id), dana.remember("Late")), limit=2)
    assert seen == saved[::-1]


def test_search_is_literal_and_ignores_case_and_accents(dana):
    found_by = {
        "模型": "我们的模型很快",
        "STRASSE": "Wohnt in der Straße",
        "cafe noir": "Un caf\u00e9 noir",
        "caf\u00e9 lait": "Cafe\u0301 au lait",
        "100%": "Refund 100% always",
        "#eng": "Ask in #eng",
        "Kite & Co": "Kite & Co is billed in GBP",
    }
    dana.remember_many([*found_by.values(), "Has 1000 seats", "Speaks English", "Kite flying costs"])
    for query, text in found_by.items():
        assert [memory.text for memory in dana.browse(query).items] == [text]
    assert dana.browse("%").total == 1
    assert dana.browse("_").total == 0


def test_search_covers_category_and_source(dana):
    memory = dana.remember("25 seats", category="Customers", source="Call notes")
    assert dana.browse("cust not sea").items == [memory]


def test_matches_by_meaning_follow_uncounted(open_store):
    dana = open_store(embedder=MiniLMEmbedder()).as_user("dana")
    dana.remember_many(["Has a dog called Rex", "Adopted a puppy in May", "Invoices are sent in GBP"])
    page = dana.browse("dog")
    assert (page.total, [memory.text for memory in page.related]) == (1, ["Adopted a puppy in May"])


@pytest.mark.parametrize(
    ("filters", "texts"), [({"scope": "account"}, ["Everywhere"]), ({"learned_by": "milky"}, ["Learned"])]
)
def test_filters_narrow_the_list_but_not_the_choices(store, dana, filters, texts):
    dana.remember("Everywhere", scope="account")
    store.as_user("dana", "acme", agent="milky").remember("Learned")
    page = dana.browse(**filters)
    assert [memory.text for memory in page.items] == texts
    assert (page.scopes, page.agents) == (["workspace", "account"], ["milky"])
