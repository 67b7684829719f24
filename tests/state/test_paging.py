"""A patch rebuilds the later rows of a list, and carries only those that the browser lacks."""

import pytest

from memory_manager.state.kit.paging import digests_of, patch_from

A, B, C, D = ({"id": name, "text": name} for name in "abcd")
EDITED = {"id": "b", "text": "edited"}


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        ([A, B, C, D], [[0, 3], D]),
        ([D, A, B], [D, [0, 2]]),
        ([A, C], [[0, 1], [2, 3]]),
        ([A, EDITED, C], [[0, 1], EDITED, [2, 3]]),
        ([C, A, B], [[2, 3], [0, 2]]),
    ],
)
def test_a_patch_names_runs_of_the_rows_already_sent(rows, parts):
    held = digests_of([A, B, C])
    first, patch = patch_from((), [A, B, C], held), patch_from(held, rows, digests_of(rows))
    assert (first["base"], first["parts"]) == ("", [A, B, C])
    assert (patch["base"], patch["parts"]) == (first["version"], parts)
    assert patch["version"] != patch["base"]
