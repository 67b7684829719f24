"""Cutting an English message into sentences, and telling questions from statements."""

import re
from collections.abc import Iterable

from memory_manager.domain.record import normalise

_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)"
    for word in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "vs", "e.g", "i.e", "Inc", "[A-Z]")
)
_BOUNDARY = re.compile(rf"(?<=[.!?]){_ABBREVIATIONS}\s+|(?<=[。！？])|\n+")
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*", re.DOTALL | re.MULTILINE)
_ASKING = re.compile(
    r"(?:what|who|where|why|how|which)\b|when (?:is|are|do|does|did|will|can)\b"
    r"|(?:can|could|would|will|do|does|did|is|are|should|have|has) (?:you|i|we|it|there|the|this|that)\b"
    r"|(?:please )?(?:tell me|explain|describe|show me)\b",
    re.IGNORECASE,
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """A chat message is never refused for a character that a database cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def sentences(text: str) -> list[str]:
    return [" ".join(part.split()) for part in _BOUNDARY.split(text) if part.strip()]


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!\"”') ").endswith(("?", "？", "؟")) or _ASKING.match(sentence) is not None


def as_fact(sentence: str) -> str:
    """With a capital and no full stop. A word such as "iPhone" keeps its spelling."""
    text = sentence.strip().rstrip(".!。 ")
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not re.search(r"[/@.:_]", first) else text


def own_words(message: str, assistant_said: Iterable[str]) -> str:
    """A message without its code, its quoted lines, and the sentences copied from the assistant."""
    theirs = normalise(" ".join(assistant_said))

    def copied(sentence: str) -> bool:
        bare = normalise(sentence).strip(".!\"“”' ")
        return bare.count(" ") >= 2 and bare in theirs and not is_question(sentence)

    return "\n".join(line for line in sentences(_NOT_PROSE.sub("\n", message)) if not copied(line))
