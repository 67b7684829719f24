from types import SimpleNamespace

import pytest

from memory_manager import Source


@pytest.fixture
def team(site_store, workspace_name, visit):
    """Dev, Eli and Finn are the design team. Lena is not in it, and Mo moderates. `fact` is Dev's."""
    directory = site_store.workspace(workspace_name)
    people = {}
    for user in ("dev", "eli", "finn", "lena", "mo"):
        teams = ["design"] if user in ("dev", "eli", "finn") else []
        directory.add_member(user, name=user.title(), teams=teams, moderator=user == "mo")
        people[user] = site_store.as_user(user, workspace_name)
    source = Source(label="Finance sync", url="https://wiki.example/finance")
    fact = people["dev"].remember("Revenue docs live under /rev", audience="team", source=source)
    return SimpleNamespace(directory=directory, fact=fact, **people)
