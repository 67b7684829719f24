"""Keeping an import to one person's memories."""

from collections.abc import Callable

from memory_manager.transfer.entries import Entry
from memory_manager.transfer.errors import EVERY_ROW, ImportQuestion
from memory_manager.transfer.readers.fields import tidy

_MOST_WORDS_IN_A_NAME = 5


def keep_to_one(entries: list[Entry], person: str | None) -> None:
    """Marks the entries that are someone else's, or asks whose to take."""
    rows = [entry for entry in entries if entry.skip != "not_a_memory"]
    if not _keep(rows, person, lambda entry: entry.person, certain=True):
        groups = {entry.group for entry in rows} - {""}
        if len(groups) > 1 or person in groups:
            _keep(rows, person, lambda entry: entry.group, certain=False)
        elif person is not None or _names_may_be_people(rows):
            _keep(rows, person, lambda entry: entry.name, certain=False)
    _hide_remarks(entries, rows)
    kept = [entry for entry in rows if entry.skip != "other_person"]
    groups_are_topics = len({entry.group for entry in kept}) > 1
    for entry in kept:
        if groups_are_topics:
            entry.category = entry.category or entry.group
        # Without its name, "Allergic to nuts" would be about the importer.
        if person == EVERY_ROW and entry.text and entry.name and not _mentions(entry.text, entry.name):
            entry.text = f"{entry.name}: {entry.text}"


def _hide_remarks(entries: list[Entry], rows: list[Entry]) -> None:
    """The report shows a remark's text, and one about someone else is theirs too."""
    others = [entry for entry in rows if entry.skip == "other_person"]
    mine = [entry for entry in rows if entry.skip != "other_person"]
    people = {entry.person for entry in others} - {entry.person for entry in mine} - {""}
    groups = {entry.group for entry in others} - {entry.group for entry in mine} - {""}
    for entry in entries:
        if entry.skip == "not_a_memory" and (entry.person in people or entry.group in groups):
            entry.skip = "other_person"


def _keep(rows: list[Entry], person: str | None, whose: Callable[[Entry], str], *, certain: bool) -> bool:
    """False if `whose` names nobody. Names that may not be people's can also all be taken."""
    examples: dict[str, str] = {}
    for entry in rows:
        if entry.text and not examples.get(whose(entry)):
            examples[whose(entry)] = "" if entry.skip else entry.text[:200]
    named = [name for name in examples if name]
    if not named or (len(named) == 1 and person is None) or (person == EVERY_ROW and not certain):
        return bool(named)
    choices = examples if certain else {EVERY_ROW: ", ".join(named[:20])[:200], **examples}
    if person is None:
        cause = (
            f"The file holds the memories of {len(named):,} people."
            if certain
            else f'The file lists memories under {len(named):,} names, which may be different people. "*" '
            "takes them all."
        )
        raise ImportQuestion("person", cause, choices)
    if (person := person if person in examples else tidy(person)) not in examples:
        raise ImportQuestion("person", f"The file holds no memories of {person!r}.", choices)
    for entry in rows:
        if whose(entry) != person and (whose(entry) or len(named) > 1):
            entry.skip = "other_person"
    return True


def _mentions(text: str, name: str) -> bool:
    return f" {name.casefold()} " in f" {text.casefold()} "


def _names_may_be_people(rows: list[Entry]) -> bool:
    """A "Name" column as often holds titles, such as "Favourite drink" or "home_city"."""
    names = [entry.name for entry in rows if entry.name]
    return sum(map(_is_like_a_name, names)) * 2 >= len(names)


def _is_like_a_name(name: str) -> bool:
    words = name.split()
    if len(words) == 1:
        return "_" not in name
    return len(words) <= _MOST_WORDS_IN_A_NAME and words[0][0].islower() == words[-1][0].islower()
