"""Undoing the few English reorderings that cannot change what a sentence says."""

import re
from collections.abc import Mapping


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DAYS = "monday tuesday wednesday thursday friday saturday sunday weekday weekend"
_PARTS = "morning afternoon evening night"
_MONTHS = "january february march april may june july august september october november december"
_SEASONS = "spring summer autumn fall winter"
_DAY, _PART, _MONTH, _SEASON = (f"(?:{s.replace(' ', '|')})" for s in (_DAYS, _PARTS, _MONTHS, _SEASONS))
_DATE, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_TIME = re.compile(
    rf"(?P<day>(?:on|at|every|each|next|last|this) (?:the )?{_DAY}s?(?: (?:and )?{_DAY}s?)*(?: {_PART}s?)?"
    rf"|(?:every|each) day|daily|today|tomorrow|yesterday|tonight"
    rf"|on (?:the )?(?:{_DATE} (?:of )?{_MONTH}|{_MONTH} {_DATE})(?: {_YEAR})?)"
    rf"|(?P<clock>at (?:\d\d?(?:[:.]\d\d)?(?: ?[ap]m| o'clock)?|noon|midday|midnight))"
    rf"|(?P<part>(?:in the|every|each|this|at) {_PART}s?)"
    rf"|(?P<period>(?:in|every|each|next|last|this) (?:the )?(?:{_MONTH}|{_SEASON}|week|month|year)"
    rf"(?: {_YEAR})?|in {_YEAR})"
)
_LONGEST_TIME = 7
_ONE_WORD_TIMES = _set("daily today tomorrow yesterday tonight")
_TIME_STARTS = _set("on at in every each next last this") | _ONE_WORD_TIMES
_OPENERS = _TIME_STARTS | {"with"}
_TIME_ENDS = _ONE_WORD_TIMES.union(
    *(_set(f"{word} {word}s") for word in f"{_DAYS} {_PARTS} {_MONTHS} {_SEASONS}".split()),
    _set("day week month year am pm o'clock noon midday midnight"),
)
_WEEK = _set(_DAYS) | {f"{day}s" for day in _DAYS.split()}

_PRONOUNS = _set("i we he she they you")
_DETERMINERS = _set("my our his her their your the")
_SUBJECTS = _PRONOUNS | _DETERMINERS - {"the"}
_COPULAS = _set("is are was were")
_CONJUNCTIONS = _set("and or")
_BINDING = _set(
    "but nor so then that which who whom whose when while where if unless because since until before after "
    "than except only just even also said says say told tell thinks think decided learned heard"
)
"""Words that start another clause, or whose reach depends on where a phrase stands."""
_NOT_IN_A_NAME = (
    _BINDING | _PRONOUNS | _DETERMINERS | _COPULAS | _set("a an no not it this there here what or")
)
_BEFORE_A_LIST = _COPULAS.union(
    *(
        (verb, f"{verb}s")
        for verb in _set(
            "like love enjoy hate dislike prefer avoid speak drink eat use play know own need want"
        )
    ),
    _set("am have has in of with for about include includes"),
)
_BEFORE_TO = _set("allergic intolerant listen listens report reports")
_RANKING = _set(
    "first second last order ordered respectively then steps sequence ranked ranking priority priorities top "
    "password passphrase code name names named called title and or"
)


def in_usual_order(words: list[str], pauses: Mapping[int, str]) -> list[str]:
    """`pauses` has, by position, the punctuation that stood before a word."""
    if halves := _own_clauses(words, pauses):
        return [*min(halves), "and", *max(halves)]
    start, places, times = _fronted(words, pauses)
    end = len(words)
    while len(times) <= len(_TIME.groupindex) and (found := _last_time(words, start, end)):
        end -= len(found[1])
        times.append(found)
    # Two days or two hours belong to different things, and their order says which.
    if len(dict(times)) < len(times):
        return words
    core = words[start:end]
    if swapped := _role_first(core):
        shift = len(core) - next(at for at, word in enumerate(core) if word in _COPULAS)
        core, pauses = swapped, {at + shift: mark for at, mark in pauses.items() if at < len(core) - shift}
    if not (times or places):
        return _list_sorted(core, pauses)
    return core + places + [word for _, phrase in sorted(times) for word in _days_sorted(phrase)]


def _own_clauses(words: list[str], pauses: Mapping[int, str]) -> tuple[list[str], list[str]] | None:
    """The two of "I can't swim and I have no passport"."""
    if words[:1] != ["i"] or words.count("i") != 2 or not _BINDING.isdisjoint(words):
        return None
    at = words.index("i", 1) - 1
    if words[at] != "and" or not 2 <= at < len(words) - 2 or pauses.keys() - {0, at, len(words)}:
        return None
    return in_usual_order(words[:at], {}), in_usual_order(words[at + 1 :], {})


def _fronted(
    words: list[str], pauses: Mapping[int, str]
) -> tuple[int, list[str], list[tuple[str, list[str]]]]:
    """Where the subject starts, and the place and times before it, if they could as well come last."""
    start, places, times = 0, list[str](), list[tuple[str, list[str]]]()
    while len(times) <= len(_TIME.groupindex) and start < len(words) and words[start] in _OPENERS:
        if found := _first_time(words, start):
            times.append(found)
            start += len(found[1])
        elif not places and (places := _first_place(words, start)):
            start += len(places)
        else:
            break
    if start:
        rest = words[start:]
        one_clause = _PRONOUNS.isdisjoint(rest[1:]) and not any(start < at < len(words) for at in pauses)
        free = _BINDING.isdisjoint(rest) and _CONJUNCTIONS.isdisjoint(rest)
        if len(rest) > 1 and rest[0] not in _COPULAS and one_clause and free:
            return start, places, times
    return 0, [], []


def _first_time(words: list[str], start: int) -> tuple[str, list[str]] | None:
    for end in range(min(len(words), start + _LONGEST_TIME), start, -1):
        if _may_end_time(words[end - 1]) and (found := _time(words[start:end])):
            return found
    return None


def _last_time(words: list[str], first: int, end: int) -> tuple[str, list[str]] | None:
    if end > first and _may_end_time(words[end - 1]):
        for start in range(max(first + 1, end - _LONGEST_TIME), end):
            if words[start] in _TIME_STARTS and (found := _time(words[start:end])):
                return found
    return None


def _may_end_time(word: str) -> bool:
    return word in _TIME_ENDS or word[0].isdigit()


def _time(phrase: list[str]) -> tuple[str, list[str]] | None:
    match = _TIME.fullmatch(" ".join(phrase))
    return (match.lastgroup or "", phrase) if match else None


def _first_place(words: list[str], start: int) -> list[str]:
    if words[start] in ("in", "at", "with"):
        for end in range(start + 2, min(len(words), start + 6)):
            if words[end] in _SUBJECTS or _first_time(words, end):
                return words[start:end]
    return []


def _days_sorted(phrase: list[str]) -> list[str]:
    if "and" not in phrase or phrase[-1] not in _WEEK:
        return phrase
    days = iter(sorted(word for word in phrase if word in _WEEK))
    return [next(days) if word in _WEEK else word for word in phrase]


def _role_first(words: list[str]) -> list[str] | None:
    """From "Priya is my manager" to "my manager is Priya"."""
    if _COPULAS.isdisjoint(words[1:5]):
        return None
    at = next(at for at, word in enumerate(words) if word in _COPULAS)
    after = at + 1 + (words[at + 1 : at + 2] == ["not"])
    name, role = words[:at], words[after:]
    if not name or not 2 <= len(role) <= 5 or not (role[0] in _DETERMINERS or role[0].endswith("'s")):
        return None
    if any(word.endswith("'s") for word in name) or "and" in role:
        return None
    return role + words[at:after] + name if _NOT_IN_A_NAME.isdisjoint(name + role[1:]) else None


def _list_sorted(words: list[str], pauses: Mapping[int, str]) -> list[str]:
    if len(words) < 3 or words[-2] not in _CONJUNCTIONS:
        return words
    start = len(words) - 3
    while start and pauses.get(start) == ",":
        start -= 1
    items = [*words[start:-2], words[-1]]
    if not all(map(str.isalpha, items)) or not _NOT_IN_A_NAME.isdisjoint(items):
        return words
    if not _RANKING.isdisjoint(words[:start]) or not _introduces_list(words[:start]):
        return words
    items.sort()
    return [*words[:start], *items[:-1], words[-2], items[-1]]


def _introduces_list(lead: list[str]) -> bool:
    """A verb or a preposition does. An adjective may belong to one item: "green tea and coffee"."""
    if not lead or lead[-1] in _BEFORE_A_LIST:
        return True
    *_, before, last = "", *lead
    if last == "to":
        return before in _BEFORE_TO
    if before in _PRONOUNS or (before == "not" and lead[-3:-2] in (["do"], ["does"])):
        return True
    third_person = last.endswith("s") and not last.endswith(("'s", "ss"))
    return third_person and len(lead) <= 2 and before not in _BEFORE_A_LIST and not before.endswith("s")
