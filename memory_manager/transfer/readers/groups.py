"""What the name of a group of memories, a JSON key or a workbook's sheet, says about them."""

import re
from dataclasses import replace

from memory_manager.transfer.entries import Entry
from memory_manager.transfer.readers.fields import keyword, skip_for

_SAYS_NOTHING = re.compile(
    r"|active|current|live|export|backup|response|payload|result|notes?"
    r"|(?:sheet|tabelle|feuil|hoja|シート|page)\d*"
)
_OF_MEMORIES = re.compile(r"(?:memor(?:y|ies)|facts|items)$")
_TOPIC = re.compile(
    r"(?:user|personal)?(?:preferences?|instructions?|identity|career|projects?|work|personal|general|other"
    r"|misc|family|health|food|travel|hobbies|interests|goals|habits|skills|background|profile|context"
    r"|relationships|finances?|education|likes|dislikes|customers|team|info|details)"
)


def under(name: str, around: Entry) -> Entry:
    """`around`, with what one more name adds. A name of no known kind may be a person's."""
    word = _OF_MEMORIES.sub("", keyword(name))
    if _SAYS_NOTHING.fullmatch(word) or name == around.person:
        return around
    if skip := skip_for(word):
        return replace(around, skip=skip)
    if _TOPIC.fullmatch(word) or around.person or around.group:
        return replace(around, category=name)
    return replace(around, group=name)


def inherit(entry: Entry, around: Entry) -> Entry:
    entry.person = entry.person or around.person
    entry.category = entry.category or around.category
    entry.skip = entry.skip or around.skip
    entry.limited = entry.limited or around.limited
    entry.group = around.group
    return entry
