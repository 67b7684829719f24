def test_a_word_processors_quotes_make_no_new_memory(dana):
    assert dana.remember("Zoë’s “big” day") == dana.remember('Zoë\'s "big" day')
