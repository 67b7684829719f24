"""Cutting text into sentences, and telling questions from statements."""

import re
from collections.abc import Iterator

LONGEST = 400
"""A longer clause is never a command other than "Remember", so no pattern runs over more."""

_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)"
    for word in ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "vs", "e.g", "i.e", "Inc", "[A-Z]")
)
_BOUNDARY = re.compile(
    rf"(?<=[.!?])(?<!^\d\.)(?<!\n\d\.){_ABBREVIATIONS}\s+|(?<=[.!?][\"”'’])\s+(?=[A-Z])|(?<=[。！？])|\n+"
)
_QUOTATION = re.compile(
    r"""(?<!\w)"[^"]*(?:"|\Z)|[“„«「][^“„«「”»」]*[”»」]|`[^`\n]*`"""
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w))*+['’]"
)
_ASKING = re.compile(
    r"(?:what|who|where|why|how|which)(?:s\b|\b)|when (?:is|are|do|does|did|will|can)\b"
    r"|(?:can|could|would|will|do|does|did|is|are|am|should|have|has) (?:you|u|i|we|it|there|this|that)\b"
    r"|(?:can|could|would|will|does|did|is|are|should|has) (?:s?he|they|anyone|my|our|your)\b|any (?!time)\w"
    r"|(?:does|did|is|are|should) (?:the|these|those|everyone)\b|(?:is|do|does) (?-i:[A-Z])"
    r"|is \S+ (?:enough|ok|okay|safe|normal|worth|too)\b"
    r"|(?:please |now )?(?:tell me|explain|describe|show me)\b"
    r"|(?:remind me|i forg[eo]t) (?:what|who|when|where|how|which|why)\b",
    re.IGNORECASE,
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LONG_RUN = re.compile(r"(\W{40})\W+")


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def after(opening: re.Pattern[str], text: str) -> str:
    """The text without that opening, if it has it."""
    found = opening.match(text)
    return text[found.end() :] if found else text


def storable(text: str) -> str:
    """A chat message is never refused for a character that a database cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def without_long_runs(text: str) -> str:
    """Thousands of dots or accents say no more than forty, and cost their square to match or normalise."""
    return _LONG_RUN.sub(lambda run: run[1] + "\n" * ("\n" in run[0]) + run[0][-1], text)


def masked(text: str) -> str:
    """The same length, with nothing inside a quotation at which to cut it."""

    def blank(found: re.Match[str]) -> str:
        quoted = found[0]
        return (
            quoted
            if len(quoted) < 3
            else quoted[0] + "_" * (len(quoted) - 3) + quoted[-2:].replace("\n", "_")
        )

    return _QUOTATION.sub(blank, text)


def quotes_speech(text: str) -> bool:
    """Whether it quotes what someone said or wrote, and not just a name or a title."""
    quoted = (found[0][1:-1] for found in _QUOTATION.finditer(text))
    return any(
        len(words) + 4 > len(text) or (" " in words and sum(map(str.islower, words.split())) > 1)
        for words in quoted
    )


def sentences_by_line(text: str) -> Iterator[tuple[int, str]]:
    start = line = 0
    for boundary in _BOUNDARY.finditer(masked(text) + "\n"):
        if sentence := " ".join(text[start : boundary.start()].split()):
            yield line, sentence
        start, line = boundary.end(), line + boundary[0].count("\n")


def sentences(text: str) -> list[str]:
    return [sentence for _, sentence in sentences_by_line(text)]


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!\"”') ").endswith(("?", "？", "؟")) or _ASKING.match(sentence) is not None


def as_fact(sentence: str) -> str:
    """With a capital and no full stop. A word such as "iPhone" keeps its spelling."""
    text = sentence.strip().rstrip(".!。,;: ")
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not re.search(r"[/@.:_]", first) else text
