"""Passwords, access codes and card numbers, which are never picked up in passing."""

import re

_CREDENTIAL = (
    r"(?:pass(?:word|phrase|code|wd)|pwd|pin|cv[vc]|otp|token|ssn|iban|social security|credentials"
    r"|(?:api|secret|private|access|ssh|wi-?fi|licen[cs]e|recovery)[ _-]?key|(?:seed|recovery) phrase"
    r"|(?:passport|licen[cs]e|insurance|account|card|routing) number|(?:my|our|client) (?:secret|login)"
    r"|(?:door|alarm|access|security|gate|sort|verification|recovery|backup|2fa|one-time|entry|unlock) code"
    r"|(?:safe|(?:pad)?lock|locker|lockbox|keypad|garage) (?:code|combination|combo)"
    r"|(?:code|combination|combo)(?= (?:for|to) (?:the|my|our) (?:\w+ )?(?:safe|\w*lock|door|gate|alarm)))s?"
)
_SECRET = re.compile(
    rf"\b{_CREDENTIAL}\b(?:['’]s\b|(?: \w+| (?:for|to|at|on)(?: \w+){{1,3}})? ?(?:(?:is|are|was)\b|[:=]))"
    rf"|\b(?:as|is) (?:my|our|the) (?:\w+ )?{_CREDENTIAL}[.!]*$|\bpass(?:word|code) (?:to )?\S*\d"
    r"|(?:\d[ -]?){13,}|\b\d{3}-\d\d-\d{4}\b|\b(?:sk|pk|ghp|xox\w)[-_][\w-]{8,}|\bAKIA\w{12}"
    r"|://[^\s/:@]+:[^\s/@]+@",
    re.IGNORECASE,
)


def looks_secret(text: str) -> bool:
    return _SECRET.search(text) is not None
