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
# In the other languages that the Archivist reads, any mention with something after it counts.
_ELSEWHERE = (
    r"(?:passwort|kennwort|geheimzahl|zugangscode|türcode|contraseña|clave (?:de|del|es)\b|mot de passe"
    r"|code (?:secret|pin est|d['’]accès)|digicode|\bsenha\b|palavra-passe|парол[ьяе]"
    r"|пин-?код|код (?:от|доступа)"
    r"|パスワード|暗証番号|密[码碼]|验证码|كلمة (?:ال)?(?:مرور|سر)|الرقم السري|رقمي السري)"
    r"[^?？؟]{0,60}?(?: (?:ist|lautet|es|est|é|هي|هو) |[:：—は是为\d])(?![^.。]{0,60}[?？؟])"
    r"|\b(?:pin|iban)(?: \w+){0,4} (?:ist|lautet|es|est|é) |(?:pin|iban)(?:コード|码)?[は是]"
)
_SECRET = re.compile(
    rf"\b{_CREDENTIAL}\b(?:['’]s\b|(?: \w+| (?:for|to|at|on)(?: \w+){{1,3}})? ?(?:(?:is|are|was)\b|[:=]))"
    rf"|\b(?:as|is) (?:my|our|the) (?:\w+ )?{_CREDENTIAL}[.!]*$|\bpass(?:word|code) (?:to )?\S*\d"
    r"|(?:\d[ -]?){13,}|\b\d{3}-\d\d-\d{4}\b|\b(?:sk|pk|ghp|xox\w)[-_][\w-]{8,}|\bAKIA\w{12}"
    r"|://[^\s/:@]+:[^\s/@]+@"
    rf"|{_ELSEWHERE}",
    re.IGNORECASE,
)


def looks_secret(text: str) -> bool:
    return _SECRET.search(text) is not None
