"""The six sample memories, and the earlier answer that relied on one of them."""

from datetime import UTC, datetime, timedelta

from memory_manager import MemoryStore, NewMemory, Source
from memory_manager.demo.settings import Settings

SAMPLE_RESPONSE_ID = "sample-renewal-prep"
SAMPLE_ANSWER = "Northfield Dental is up for renewal, and I have priced it for 25 seats."

# Text, category, source, days since it was learned, days until it expires.
_SAMPLES = (
    ("Northfield Dental has 25 seats", "Customers", "Call notes", 210, None),
    ("Dana Ortiz prefers email over phone", "Customers", "Ticket #4630", 48, None),
    ("Kite & Co is billed in GBP", "Customers", "Invoice thread", 26, None),
    ("You like replies under 120 words", "Preferences", "Learned from your edits", 9, None),
    ("Refunds go to Sam Okafor for approval", "Preferences", "You said so", 20, None),
    ("Priya Shah is on call for billing bugs", "Team", "#eng channel", 2, 6),
)


def seed(settings: Settings) -> None:
    """Give the samples to a person whom the store has never seen. What they then delete stays deleted."""
    now = datetime.now(UTC)
    with MemoryStore(settings.db, clock=lambda: now - timedelta(days=1)) as yesterday:
        if any(known.user == settings.user for known in yesterday.users()):
            return
        memories = yesterday.as_user(settings.user, workspace=settings.workspace)
        memories.remember_many(
            [
                NewMemory(
                    text=text,
                    category=category,
                    source=Source(label=source, at=now - timedelta(days=age)),
                    expires_at=now + timedelta(days=life) if life else None,
                )
                # The panel lists the newest first.
                for text, category, source, age, life in reversed(_SAMPLES)
            ]
        )
        memories.recall("Northfield Dental seats", k=1, response_id=SAMPLE_RESPONSE_ID, label="renewal prep")
