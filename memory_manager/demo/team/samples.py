"""A made-up company of 214 people, with a team of six and four facts."""

import itertools
import threading
from typing import NamedTuple

from memory_manager import MemoryStore, Source

WORKSPACE = "sample-company"
TEAM = "Launch"


class Person(NamedTuple):
    name: str
    role: str = ""
    teams: tuple[str, ...] = ()
    moderator: bool = False

    @property
    def user(self) -> str:
        return "sample-" + self.name.lower().replace(" ", "-")


class Proposal(NamedTuple):
    text: str
    category: str
    source: str
    source_url: str = ""


YUKI = Person("Yuki", "product", (TEAM,))
DEV = Person("Dev", "design", (TEAM,))
ELIF = Person("Elif", "engineering", (TEAM,))
LENA = Person("Lena", "legal")
MO = Person("Mo", "moderator", moderator=True)
PEOPLE = {person.name: person for person in (YUKI, DEV, ELIF, LENA, MO)}

PROPOSALS = (
    Proposal(
        "Launch reviews happen on Thursdays.",
        "Meetings",
        "Planning chat",
        "https://chat.example/planning/412",
    ),
    Proposal("Press questions go to Lena first.", "Press", "Message from Lena"),
    Proposal("The beta is limited to 40 customers.", "Beta", "Beta plan", "https://docs.example/beta-plan"),
)

_GIVEN_NAMES = (
    "Aiko Amir Bea Carlos Farah Grace Hugo Ines Jonas Kofi Maya Noor Omar Pia Ravi Sofia Tomas Vera Wei"
)
_FAMILY_NAMES = "Adler Baptiste Costa Haddad Ito Kowalski Lindqvist Mensah Novak Rossi Singh"
_COLLEAGUES = [
    Person(f"{given} {family}", teams=(TEAM,) if position in (0, 70, 140) else ())
    for position, (family, given) in enumerate(itertools.product(_FAMILY_NAMES.split(), _GIVEN_NAMES.split()))
]

_seeding = threading.Lock()


def join(store: MemoryStore, person: Person) -> None:
    directory = store.workspace(WORKSPACE)
    directory.add_member(person.user, name=person.name, teams=person.teams, moderator=person.moderator)


def seed(store: MemoryStore) -> None:
    """Once for a database, so that what a visitor changes stays changed. The last colleague marks it done."""
    with _seeding:
        if any(member.user == _COLLEAGUES[-1].user for member in store.workspace(WORKSPACE).members()):
            return
        for person in PEOPLE.values():
            join(store, person)
        _teach(store)
        for person in _COLLEAGUES:
            join(store, person)


def _teach(store: MemoryStore) -> None:
    dev, elif_, lena, yuki = (store.as_user(person.user, WORKSPACE) for person in (DEV, ELIF, LENA, YUKI))
    elif_.remember(
        "The Q3 kickoff is the second week of July, not the first.", audience="team", source="Sprint planning"
    )
    yuki.remember("I prefer responses under 80 words in standups.", source="Standup chat")
    lena.remember(
        "The company abbreviation for the North America region is NAM, not NA.",
        audience="org",
        source="Style guide",
    )
    dev.remember(
        "My revenue docs live under /rev in the shared drive.",
        audience="team",
        source=Source(label="Finance sync", url="https://docs.example/finance-sync"),
    )
