from hypothesis import given
from hypothesis import strategies as st

from memory_manager.search.excerpts import excerpt

FILLER = " ".join(f"Week {number} of the refit covered sanding." for number in range(60))


def test_the_sentences_with_the_rarest_words_are_kept_however_far_apart():
    text = f"The mast is spruce. {FILLER} The rigger is Ines. {FILLER}"
    part = excerpt(text, "Who is the rigger of the refit, and what is the mast?", 150)
    assert part.startswith("The mast is spruce.")
    assert "The rigger is Ines." in part
    assert part.endswith(" …")


def test_text_with_no_full_stops_or_spaces_is_cut_too():
    assert "rigger Ines" in excerpt("sanding " * 300 + "rigger Ines " + "varnish " * 300, "rigger", 120)
    assert "模型" in excerpt("天气很好" * 200 + "模型" + "天气很好" * 200, "模型", 120)


def test_with_no_word_in_common_it_is_the_beginning():
    assert excerpt(FILLER, "quasar", 150).startswith("Week 0 of the refit covered sanding. Week 1")


@given(st.text("ab .\n", max_size=400), st.text("ab ", max_size=8), st.integers(40, 120))
def test_it_fits_and_invents_nothing(text, query, room):
    part = excerpt(text, query, room)
    assert len(part) <= room
    assert all(piece.strip() in text for piece in part.split("…"))
    assert bool(part.strip("… \n")) == bool(text.strip())
