"""What a message is read against."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory_manager.domain.types import Memory


@dataclass(frozen=True, kw_only=True, repr=False)
class Setting:
    now: datetime
    agent: str | None = None
    previous: str = ""
    """Their previous message, as they typed it."""
    last_said: str = ""
    """What may be kept of it."""
    earlier: Sequence[str] = ()
    """What may be kept of their last few messages, latest first."""
    replies: Sequence[str] = ()
    taught: Sequence[Memory] = ()
    """The facts that the previous turn saved or changed."""
    at_hand: Sequence[Memory] = ()
    """Those, then the facts that its reply relied on, best first."""
    disputes: Sequence[tuple[Memory, Memory]] = ()
    took_back: bool = False
    """The previous turn deleted something."""
    awaits_a_yes: bool = False
    related: Callable[[str], Iterable[Memory]] = lambda _: ()
    off_the_record: bool = False
    """An earlier message asked that nothing more be kept."""
    learns: bool = True
    """False when a model will read the message, so that only its commands count here."""
