"""What the teach-time chip and the share dialog store."""

from datetime import timedelta

import pytest

from memory_manager import NotAllowed
from memory_manager.state.sharing.state import share_without_category
from memory_manager.state.sharing.teach_chip import teach

SAID_AGAIN = {"text": "revenue docs live under  /rev", "category": "Job hunt", "source": "Planning chat"}


@pytest.mark.parametrize(
    ("who", "audience", "team", "state", "is_told"),
    [
        ("finn", "team", "design", "already_shared", True),
        ("finn", "me", "", "remembered", True),
        ("finn", "org", "", "remembered", True),
        ("eli", "team", "legal", "remembered", True),
        ("lena", "team", "legal", "remembered", False),
        ("olga", "me", "", "remembered", False),
    ],
)
def test_a_teammates_fact_is_named_to_its_readers_and_not_copied_for_them(
    acme, fact, who, audience, team, state, is_told
):
    acme.mo.remember(fact.text)
    person = getattr(acme, who)
    outcome = teach(person, SAID_AGAIN, audience, team, True, True)
    assert (outcome["state"], outcome["existing"]) == (state, fact.id if is_told else "")
    assert person.count(owned=True) == (state == "remembered")


def test_a_fact_that_has_changed_or_will_end_does_not_stand_in(acme, fact, clock):
    acme.dev.update(fact.id, expires_at=clock() + timedelta(days=1))
    assert teach(acme.finn, SAID_AGAIN, "team", "design", True, True)["state"] == "remembered"
    acme.finn.clear_all()
    acme.dev.edit(fact.id, "Revenue docs live under /money")
    assert teach(acme.eli, SAID_AGAIN, "team", "design", True, True)["existing"] == ""


@pytest.mark.parametrize("keep_category", [True, False])
@pytest.mark.parametrize("keep_source", [True, False])
def test_what_is_unticked_on_a_repeat_comes_off_the_fact(acme, fact, keep_source, keep_category):
    acme.dev.update(fact.id, category="Job hunt")
    acme.eli.remember(fact.text, audience="org")
    teach(acme.dev, SAID_AGAIN, "team", "design", keep_source, keep_category)
    seen = acme.finn.get(fact.id)
    assert (bool(seen.source.url), seen.category == "Job hunt") == (keep_source, keep_category)
    assert ("Finance sync" in repr(acme.finn.history(fact.id))) == keep_source
    assert acme.dev.count(owned=True) == 1


def test_a_category_goes_only_if_the_fact_is_shared(acme):
    fact = acme.dev.remember("I am free on Fridays", category="Job hunt")
    with pytest.raises(NotAllowed):
        share_without_category(acme.dev, fact.id, "team", "legal", True)
    assert acme.dev.get(fact.id) == fact
    share_without_category(acme.dev, fact.id, "team", "design", True)
    assert acme.finn.browse().counts == {"General": 1}
    assert "Job hunt" not in repr(acme.finn.history(fact.id))
