import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_manager.search.embedders import HashedEmbedder
from memory_manager.search.index import Entries, PartitionIndex, View
from memory_manager.search.matching import match, matched_span


def matches(text, query, extra=""):
    index = PartitionIndex(HashedEmbedder(8).dim)
    index.upsert(Entries([1], [text], [extra], [None], ["any"], [2**62], [0], [0], [""]))
    return bool(match([View(index, lambda facet: True)], query, now=0))


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("Northfield Dental has 25 seats", "north", "North"),
        ("Northfield Dental has 25 seats", "  northfield   dent ", "Northfield Dent"),
        ("Northfield Dental has 25 seats", "seats 25", "25 seats"),
        ("Northfield Dental has 25 seats", "dent north", "Northfield Dent"),
        ("我们的模型很好", "模型", "模型"),
        ("我们的模型很好", "型", "型"),
        ("我们用Python写", "pyth", "Pyth"),
        ("ﾃﾞｰﾀを送る", "データ", "ﾃﾞｰﾀ"),
        ("ฉันชอบกาแฟ", "กาแฟ", "กาแฟ"),
        ("Wohnt in der Straße 5", "STRASSE", "Straße"),
        ("A caf\u00e9 nearby", "cafe", "caf\u00e9"),
        ("A cafe\u0301 nearby", "cafe", "cafe\u0301"),
        ("A cafe nearby", "CAFÉ", "cafe"),
        ("İstanbul and Łódź", "lodz", "Łódź"),
        ("يحب القَهْوَة", "القهوة", "القَهْوَة"),
        ("मुझे किताब पसंद है", "किता", "किता"),
        ("😀 Uptime is 100% now", "100%", "100%"),
        ("Posted in #eng today", "#eng", "#eng"),
        ("Kite & Co is billed in GBP", "Kite & Co", "Kite & Co"),
        ("Dana’s team", "dana's", "Dana’s"),
        ("Write to ap@acme.test", "acme", "acme"),
        ("Party 🎉 time", "🎉", "🎉"),
        ("Priya is on call", "on is", "is on"),
    ],
)
def test_a_typed_search_finds_and_marks(text, query, marked):
    assert matches(text, query)
    assert text[slice(*matched_span(text, query))] == marked


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Northfield Dental", "field"),
        ("Northfield Dental", "north clinic"),
        ("Has 100 seats", "100%"),
        ("Uptime 1100% or 100", "100%"),
        ("Works in eng", "#eng"),
        ("Kite and Co", "Kite & Co"),
        ("anything", "%"),
        ("anything", "_"),
        ("anything", ".*"),
        ("型模", "模型"),
        ("模型和型号", "模型号"),
        ("मुझे किताब पसंद है", "ताब"),
    ],
)
def test_a_typed_search_does_not_find(text, query):
    assert not matches(text, query)


def test_words_may_be_spread_over_text_category_and_source():
    assert matches("Priya is on call", "priya team #eng", extra="Team\n#eng channel")
    assert matched_span("Priya is on call", "team") is None


def test_matches_are_grouped_by_facet_without_hidden_rows(new_shelf, now):
    one, other = new_shelf(), new_shelf()
    work = one.put("seats", "seating", facet="work") + other.put("seat", facet="work")
    home = one.put("sea", facet="home")
    one.put("seats", facet="secret")
    one.put("seats", facet="old", until=now)
    tables = one.put("tables", facet="furniture")
    views = one.views(lambda facet: facet != "secret") + other.views() + new_shelf().views()

    def groups(query):
        return {facet: sorted(nos) for facet, nos in match(views, query, now=now).items()}

    assert groups("sea") == {"work": work, "home": home}
    assert groups(" ") == {"work": work, "home": home, "furniture": tables}


@pytest.mark.parametrize(
    ("text", "question", "marked"),
    [
        (
            "Northfield Dental has 25 seats",
            "How many seats does Northfield Dental have?",
            "Northfield Dental",
        ),
        ("Refunds go to Sam Okafor for approval", "Who approves a refund?", "approval"),
        ("Priya is on call for billing bugs", "Who is on call about a billing bug?", "call for billing bugs"),
        ("Sam bought a boat", "What did he buy?", "bought"),
        ("我们的模型很好", "哪个模型最快？", "模型"),
        ("Kite & Co is billed in GBP", "What is the weather?", None),
    ],
)
def test_a_question_marks_the_phrase_that_shares_most_with_it(text, question, marked):
    span = matched_span(text, question)
    assert (span and text[slice(*span)]) == marked


@given(st.text("ab1 #%_", max_size=12), st.text("ab1 #%_", max_size=5))
def test_the_index_agrees_with_a_plain_scan(text, query):
    patterns = [("(?<![ab1])" if word[0] in "ab1" else "") + re.escape(word) for word in query.split()]
    assert matches(text, query) == all(re.search(pattern, text) for pattern in patterns)


@given(st.text(max_size=20), st.text(max_size=4))
def test_any_text_finds_itself_and_any_mark_lies_inside_it(text, other):
    assert matches(text, text)
    for query in (text, other, f"{text[2:]} {other}"):
        span = matched_span(text, query)
        assert span is None or 0 <= span[0] < span[1] <= len(text)
