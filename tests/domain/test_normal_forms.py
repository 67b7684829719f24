import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from memory_manager.domain.normal_forms import normal_form

RUNS = st.text(
    "\u0301\u0316\u0323\u0334\u0344\u0345\u0f73\u0f71\u034f\u3099\u0bbe\u2260", min_size=30, max_size=90
)


@given(
    st.lists(RUNS | st.text("aệᾳかெ가 ", max_size=2), max_size=4).map("".join),
    st.sampled_from(["NFC", "NFD"]),
)
def test_long_runs_of_marks_come_out_as_they_always_have(text, form):
    """Stored fingerprints depend on it."""
    assert normal_form(form, text) == unicodedata.normalize(form, text)
