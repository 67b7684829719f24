"""Sample people, whose memories come from really talking to an Archivist. They are made on request."""

import threading
import uuid
from datetime import UTC, datetime, timedelta

from memory_manager import Memories, MemoryStore
from memory_manager.agent import Archivist
from memory_manager.demo.chat.assistant import assistant
from memory_manager.demo.store import ASSISTANT, settings, store

NOVELIST = ("sample-novelist", "sample-novel")
OPERATOR = ("sample-operator", "sample-shop")

_seeding = threading.Lock()
_UNKNOWN = "I don't know."
_SHOPPERS = (
    *[("Do you offer European shipping?", "Yes, in three to five days.")] * 3,
    ("How long does European shipping take? I live in Ghent.", "Three to five days."),
    *[("Are bank transfers possible?", _UNKNOWN)] * 3,
    *[("Where are the gift cards?", "Under Gifts.")] * 3,
)


def _converse(archivist: Archivist, person: Memories, conversation: str, *messages: str) -> Memories:
    for message in messages:
        context = archivist.prepare(person, message, conversation=conversation)
        archivist.observe(context, context.plain_reply)
    return person.store.as_user(
        person.user, person.workspace, agent=archivist.agent, conversation=conversation
    )


def seed_novelist() -> None:
    """Every scope, two agents, a working note and a fading memory. What is then deleted stays deleted."""
    with _seeding:
        if store().as_user(*NOVELIST).conversations(include_archived=True):
            return
        with MemoryStore(
            settings.db, settings.embedder, clock=lambda: datetime.now(UTC) - timedelta(days=5)
        ) as earlier:
            person, editor = (
                earlier.as_user(*NOVELIST),
                Archivist(earlier, agent="Editor", past_conversations=True),
            )
            _converse(
                editor, person, "arcs", "Let's talk about character arcs. I'm working on Ria's redemption."
            )
            editor.end(person, conversation="arcs")
        with MemoryStore(settings.db, settings.embedder) as now:
            _converse(
                Archivist(now, agent=ASSISTANT, idle_after=timedelta(days=365), past_conversations=True),
                now.as_user(*NOVELIST),
                "spire",
                "Let's discuss world geography",
                "The villain's name is Malachar.",
                "Remember that Magistrate Thorne is secretly allied with the rebels.",
                "Across all my projects, I prefer third-person limited POV.",
                "In this channel, distances are in leagues.",
                "For this conversation, we're focusing on The Shattered Spire plotline.",
            ).set_note("Next scene", "Ria reaches the Spire at dusk, without the map")


def operator() -> Memories:
    user, workspace = OPERATOR
    directory = store().workspace(workspace)
    if not directory.members():
        directory.add_member(user, moderator=True)
    return store().as_user(user, workspace)


def hold_ten_conversations() -> None:
    archivist = assistant().archivist
    for number, (message, reply) in enumerate(_SHOPPERS, 1):
        shopper, conversation = store().as_user(f"sample-shopper-{number}", OPERATOR[1]), uuid.uuid4().hex
        archivist.observe(archivist.prepare(shopper, message, conversation=conversation), reply, wait=True)
        archivist.end(shopper, conversation=conversation, wait=True)
