import pytest

from memory_manager import NotAllowed
from memory_manager.service.conversations.reflections import moderated_by


def test_only_a_moderator_of_the_workspace_in_person_reaches_living_memory(store):
    acme = store.workspace("acme")
    acme.add_member("mo", moderator=True)
    acme.add_member("dana")
    mo = store.as_user("mo", "acme")
    assert moderated_by(mo, "Milky").read().agent == "Milky"

    others = [
        store.as_user("dana", "acme"),
        store.as_user("stranger", "acme"),
        store.as_user("mo", "elsewhere"),
        store.as_user("mo", "acme", agent="Milky"),
    ]
    for person in others:
        with pytest.raises(NotAllowed, match="Only a moderator"):
            moderated_by(person, "Milky")
    acme.remove_member("mo")
    with pytest.raises(NotAllowed):
        moderated_by(mo, "Milky")
