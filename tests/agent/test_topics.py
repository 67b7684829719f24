import pytest

from memory_manager.agent.understanding.topics import main_topic


@pytest.mark.parametrize(
    ("message", "topic"),
    [
        ("Which currency is Kite & Co billed in?", "Kite & Co billed"),
        ("What is the R&D budget?", "R&D budget"),
    ],
)
def test_a_name_with_an_ampersand_stays_whole(message, topic):
    assert main_topic(message) == topic
