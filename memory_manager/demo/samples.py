"""The six sample memories, and the earlier answer that relied on one of them."""

from datetime import UTC, datetime, timedelta

from memory_manager import Memories, MemoryStore, Source
from memory_manager.demo.settings import Settings
from memory_manager.demo.store import ASSISTANT
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import keeping, retention
from memory_manager.service.runtime.handles import writing

SAMPLE_RESPONSE_ID = "sample-renewal-prep"
_QUESTION = "Which renewals are coming up?"
_ANSWER = "Northfield Dental is up for renewal, and I have priced it for 25 seats."

SOURCES_ROUTE = "/sources"
# By source label: its anchor on the sources page, and what was said there.
SOURCES = {
    "Call notes": ("call-notes", "Northfield Dental are starting with 25 seats and may add more this year."),
    "Ticket #4630": ("ticket", "Please write rather than ring: I am with patients all day. Dana Ortiz"),
    "Invoice thread": ("invoices", "Could you invoice Kite & Co in pounds from now on?"),
}

# Text, category, source, days since it was learned, days until it expires.
_SAMPLES = (
    ("Northfield Dental has 25 seats", "Customers", "Call notes", 210, None),
    ("Dana Ortiz prefers email over phone", "Customers", "Ticket #4630", 48, None),
    ("Kite & Co is billed in GBP", "Customers", "Invoice thread", 26, None),
    ("You like replies under 120 words", "Preferences", "Learned from your edits", 9, None),
    ("Refunds go to Sam Okafor for approval", "Preferences", "You said so", 20, None),
    ("Priya Shah is on call for billing bugs", "Team", "#eng channel", 2, 6),
)


def source_url(label: str) -> str | None:
    return f"{SOURCES_ROUTE}#{SOURCES[label][0]}" if label in SOURCES else None


def seed(settings: Settings) -> None:
    """Give the samples to a person whom the store has never seen. What they then delete stays deleted."""
    now = then = datetime.now(UTC)
    with MemoryStore(settings.db, settings.embedder, clock=lambda: then) as store:
        if any(known.user == settings.user for known in store.users()):
            return
        memories = store.as_user(settings.user, workspace=settings.workspace)
        # The panel lists the last written first.
        for text, category, source, age, life in reversed(_SAMPLES):
            then = now - timedelta(days=age)
            memories.remember(
                text,
                category=category,
                source=Source(label=source, url=source_url(source), at=then),
                expires_at=now + timedelta(days=life) if life else None,
            )
        then = now - timedelta(days=1)
        _answer_earlier(memories)


def _answer_earlier(person: Memories) -> None:
    """Not through an Archivist, which would learn from the question and add to the samples."""
    store, conversation = person.store, SAMPLE_RESPONSE_ID
    retention.declare(store, ASSISTANT, True)
    agent = store.as_user(person.user, person.workspace, agent=ASSISTANT, conversation=conversation)
    agent.recall("Northfield Dental seats", k=1, response_id=SAMPLE_RESPONSE_ID, label="renewal prep")
    turn = keeping.draft(agent, SAMPLE_RESPONSE_ID, _QUESTION, _ANSWER)
    with writing(agent) as step:
        keeping.keep(step, turn, sessions.carry_on(step, 0).epoch)
    person.update_conversation(conversation, name="Renewal prep", archived=True)
