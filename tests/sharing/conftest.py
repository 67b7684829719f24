from types import SimpleNamespace

import pytest

from memory_manager import Source

PEOPLE = {
    "dev": ("Dev", ["design"]),
    "eli": ("Eli", ["design", "legal"]),
    "finn": ("Finn", ["design"]),
    "lena": ("Lena", ["legal"]),
    "mo": ("Mo", []),
}


@pytest.fixture
def acme(store):
    """Mo moderates, and is in no team. Olga is no member. `milky` is an agent that acts for Dev."""
    directory = store.workspace("acme")
    for user, (name, teams) in PEOPLE.items():
        directory.add_member(user, name=name, teams=teams, moderator=user == "mo")
    handles = {user: store.as_user(user, "acme") for user in (*PEOPLE, "olga")}
    return SimpleNamespace(directory=directory, milky=store.as_user("dev", "acme", agent="milky"), **handles)


@pytest.fixture
def fact(acme):
    """Dev's, for the design team."""
    source = Source(label="Finance sync", url="https://wiki.example/finance")
    return acme.dev.remember("Revenue docs live under /rev", audience="team", source=source)
