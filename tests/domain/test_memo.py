from memory_manager.domain import memo


def test_a_text_is_worked_out_once_within_a_call_and_nothing_is_kept_after_it():
    seen = []
    note = memo.kept(seen.append)
    with memo.keeping():
        for text in "aba":
            note(text)
    for text in "aa":
        note(text)
    assert seen == list("abaa")
