import os

import pytest

from tests.agent.conftest import _provider_server, provider  # noqa: F401
from tests.integrations.hosts import QUIET, no_cards

os.environ.update(QUIET)


@pytest.fixture
def store(open_store):
    yield open_store(policy=no_cards)
    assert open_store().check() == []


@pytest.fixture
def dana(store):
    return store.as_user("dana")


@pytest.fixture
def team(store):
    """Dana's shared fact and Sam's."""
    for user in ("dana", "sam"):
        store.workspace().add_member(user)
    facts = {"dana": "Northfield has 25 seats", "sam": "Kite is billed in GBP"}
    return [store.as_user(user).remember(text, audience="org") for user, text in facts.items()]
