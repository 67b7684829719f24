"""How the demo answers with no model: by quoting what was recalled."""

import re
from dataclasses import dataclass
from textwrap import shorten

from memory_manager import InvalidInput, Memories, NotRemembered

_REMEMBER = re.compile(r"\s*remember(?: that)?[\s:,]+(?P<fact>\S.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Reply:
    """What the assistant says, and the id of the memory that it saved, if any."""

    text: str
    saved_id: str = ""


def reply_to(message: str, memories: Memories, *, response_id: str, exclude: list[str]) -> Reply:
    try:
        if taught := _REMEMBER.fullmatch(message):
            return Reply("I will remember that.", memories.remember(taught["fact"], source="Chat").id)
        return Reply(_answer(message, memories, response_id, exclude))
    except NotRemembered as refusal:
        if refusal.reason == "paused":
            return Reply("Memory is paused, so I have not saved that.")
        return Reply("You deleted that before, so I have not saved it. You can restore it from the panel.")
    except InvalidInput as error:
        return Reply(str(error))


def _answer(question: str, memories: Memories, response_id: str, exclude: list[str]) -> str:
    label = f"“{shorten(question, 44, placeholder='…')}”"
    hits = memories.recall(question, k=3, response_id=response_id, label=label, exclude=exclude)
    if not hits:
        return "I don't know. Nothing that I can recall bears on that."
    quotes = "\n".join(f"“{hit.memory.text}”" for hit in hits)
    if any(hit.disputed for hit in hits):
        return f"I am not sure, because my memories disagree:\n{quotes}"
    return f"Here is what I remember:\n{quotes}"
