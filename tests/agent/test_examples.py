"""The fit: made once, used only with an embedder that is good enough, and bounded in what it costs."""

import csv
from datetime import UTC, datetime
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_manager import HashedEmbedder, MiniLMEmbedder
from memory_manager.agent.understanding import examples
from memory_manager.agent.understanding.dates import dated
from memory_manager.agent.understanding.examples import Classifier
from memory_manager.agent.understanding.references import resolved
from memory_manager.search import cache
from tests.agent.reading import Reader, reader

BEES = "Been keeping bees on the allotment since lockdown"


class Counting:
    def __init__(self, embed):
        self.embed, self.texts, self.down = embed, 0, False

    def __call__(self, texts):
        self.texts += len(texts)
        return None if self.down else self.embed(texts)


def test_every_example_has_a_known_kind_and_none_repeats():
    with examples.FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {row["kind"] for row in rows} == set(get_args(examples.Kind))
    assert len({row["text"].lower() for row in rows}) == len(rows)


def test_the_examples_are_embedded_once_and_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_MANAGER_CACHE", str(tmp_path))

    def embedded_by_a_new_process():
        monkeypatch.setattr(cache, "_loaded", {})
        embed = Counting(HashedEmbedder(16).embed)
        Classifier(embed).read("Hello", by_meaning=True)
        return embed.texts

    first = embedded_by_a_new_process()
    assert (first > 1_000, embedded_by_a_new_process()) == (True, 3)
    for path in tmp_path.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:20])
    assert embedded_by_a_new_process() == first


def test_the_inverse_by_blocks_is_the_inverse():
    points = np.random.default_rng(0).normal(size=(600, 40)).astype(np.float32)
    matrix = points @ points.T / 40 + np.eye(600, dtype=np.float32) / 4
    np.testing.assert_allclose(examples._inverted(matrix.copy()), np.linalg.inv(matrix), atol=2e-3)


def test_a_poor_embedder_leaves_it_to_the_grammar():
    assert (reader("meaning").learned(BEES), reader("fallback").learned(BEES)) == ([BEES], [])


def test_an_english_embedder_learns_nothing_from_a_language_that_it_cannot_read():
    read = reader("meaning")
    for message in (
        "Ich habe Asthma. Bitte speichere das nicht.",
        "Danke, das hilft mir sehr.",
        "Merci beaucoup.",
    ):
        assert read(message).intents == []


def test_the_grammar_stands_in_while_the_embedder_is_down():
    embed = Counting(MiniLMEmbedder().embed)
    read = Reader(embed)
    for embed.down in (True, False, True):
        assert read.learned(f"I live in Leeds. {BEES}") == [
            "I live in Leeds",
            *([] if embed.down else [BEES]),
        ]
        assert read.orders("Forget my address") == [("forget", "my address", "one")]


def test_without_meaning_only_the_manuals_words_delete():
    assert reader("meaning").orders("Oops, get rid of that") == [("forget", "", "latest")]
    assert reader("fallback").orders("Oops, get rid of that") == []


@pytest.mark.parametrize("piece", ["I own cat {}. ", "and keep {} for me, ", "{}\n"])
def test_a_long_message_embeds_a_bounded_number_of_clauses(piece):
    embed = Counting(MiniLMEmbedder().embed)
    read = Reader(embed)
    read("Hello there")
    embed.texts = 0
    read("".join(map(piece.format, range(3_000))))
    assert embed.texts <= 150


def test_a_request_at_the_end_of_a_long_message_still_withholds_it(read):
    message = "I live in Leeds. " + "That is that. " * 1_000 + "Don't save any of that."
    assert (read.learned(message), read(message).own_words) == ([], "")


def test_a_long_run_of_marks_is_cut_before_any_pattern_sees_it(read):
    assert len(read("x" + "." * 39_900 + "x").query) < 50


_PIECES = "I my he it's not now , . : ( ) \" ' \n and that forget remember don't save moved to Ely 7 tomorrow"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(_PIECES.split(" ")), max_size=12).map(" ".join))
def test_no_message_makes_it_raise_or_state_a_blank_fact(read, message):
    assert all(text.strip() for text in read.learned(message, earlier=["My son is Al"], previous="Next:"))


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("My test is tomorrow at 3", "My test is on Tuesday 3 March 2026 at 3"),
        ("It is due by next Friday", "It is due by Friday 6 March 2026"),
        ("I moved last month", "I moved in February 2026"),
        ("We launch in two weeks", "We launch in the week of 16 March 2026"),
        ("I quit 3 years ago", "I quit in 2023"),
        ("I swim on Monday", None),
        ("I finished it in two days", None),
        ("Friday is my last week at work", None),
        ('My band is called "Tomorrow Knows"', None),
    ],
)
def test_relative_dates_become_dates(said, kept):
    assert dated(said, datetime(2026, 3, 2, tzinfo=UTC), upcoming=False) == (kept or said)


@pytest.mark.parametrize(
    ("earlier", "said", "kept"),
    [
        (["My brother is called Anselm"], "he's allergic to nuts", "my brother Anselm is allergic to nuts"),
        (["My son and my wife Ida ski"], "her birthday is in May", "my wife Ida's birthday is in May"),
        (["I like tea", "My boss Kim is kind"], "she rows", "my boss Kim rows"),
        (["My dad is ill"], "she rows", None),
        ([], "My dad says he rows", "My dad says he rows"),
    ],
)
def test_a_pronoun_takes_the_latest_person_who_fits(earlier, said, kept):
    assert resolved(said, earlier) == kept
