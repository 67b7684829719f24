"""What came of understanding a message."""

from dataclasses import dataclass

from memory_manager.agent.understanding.intents import Intent


@dataclass(frozen=True, kw_only=True, repr=False)
class Reading:
    intents: list[Intent]
    query: str
    """What to recall and search for. Empty when the message only commands."""
    own_words: str
    """The part of the message that may be logged and learned from."""
    withheld: bool
    """Whether a secret, or something that they took back, was left out of `own_words`."""
    guarded: bool
    """Whether it is off the record, or may hold a request to keep less that was not understood."""
    asks: bool
    tells: bool
    """Whether it states a fact, whoever is to learn it."""
    label: str
    """Its main words, whatever it is."""
    topic: str
    """Empty for small talk."""
    language: str = "en"
    """The language to answer in."""
