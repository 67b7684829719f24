"""What came of an intent, truthfully: for the person, and for the model that answers them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_manager.domain.types import Memory, Scope

_HOW_TO_CHOOSE = "To delete one, say “Forget that” followed by its words."
_WHERE: dict[Scope, str] = {
    "conversation": " for this conversation",
    "channel": " in this channel",
    "workspace": "",
    "account": " across all your projects",
}


class Outcome(NamedTuple):
    """`said` is for the person. `note` tells a model the same, and quotes no memory."""

    said: str = ""
    note: str = ""
    saved: Sequence[Memory] = ()
    forgotten: Sequence[Memory] = ()
    changed: Sequence[Memory] = ()
    refused: Sequence[str] = ()
    """The texts that the host's policy would not have."""


SIGNED_OUT = Outcome(
    "You are not signed in, so I keep nothing beyond this conversation.",
    "Nothing was saved or deleted, because the person is not signed in.",
)
PAUSED = Outcome("Memory is paused, so I have not saved that.", "Nothing was saved: memory is paused.")
DELETED_BEFORE = Outcome(
    "You deleted that before, so I have not saved it. You can restore it from the panel.",
    "Nothing was saved: the person deleted this fact before, and can restore it in the memory panel.",
)
TOO_LONG = Outcome("That is too long for me to remember.", "Nothing was saved: the text is too long.")
KNOWN = Outcome("I already remember that.", "That fact was already in memory.")
NO_MATCH = Outcome(
    "I found nothing like that to forget.",
    "No memory matched, so nothing was deleted. If it was only a figure of speech, just answer.",
)
WITHHELD = Outcome("I will not remember that.", "What they asked you not to keep will not be remembered.")
OFF_THE_RECORD = Outcome(
    "I will not remember the rest of this conversation, unless you say “back on the record”.",
    "The rest of this conversation will not be remembered, unless they say “back on the record”.",
)
NOTHING_LEARNED_HERE = Outcome(
    "I will not remember what has been said so far.", "Nothing said so far will be remembered."
)
NOT_THEIRS = Outcome(
    "Someone else shared that, so I cannot forget it. You can ask them to retract it.",
    "Nothing was deleted: the matching memory belongs to someone else.",
)
EVERYTHING_UNSURE = Outcome(
    "I have not deleted anything. To delete all that I have learned about you, say “Forget everything”.",
    "Nothing was deleted. If they want everything forgotten, they can say “Forget everything”.",
)
_IN_THE_PANEL = "under Past conversations in the memory panel"
CONVERSATIONS_UNSURE = Outcome(
    f"I have not deleted anything. You can delete our conversations {_IN_THE_PANEL}.",
    f"Nothing was deleted. If they mean their conversations with you, they can delete those {_IN_THE_PANEL}.",
)
NO_SUCH_CONVERSATIONS = Outcome(
    f"I found no such conversation, so I have not deleted anything. All that I keep are {_IN_THE_PANEL}.",
    f"Nothing was deleted: no such conversation is kept. Those that are kept are {_IN_THE_PANEL}.",
)
STILL_KEEPING = Outcome(
    f"I have not changed or deleted anything. You can turn this off, and delete what I have kept, "
    f"{_IN_THE_PANEL}.",
    "Nothing was changed or deleted, and conversations are still being kept. The person can turn that off, "
    f"and delete them, {_IN_THE_PANEL}.",
)
KEEPS_NO_CONVERSATIONS = Outcome(
    "I am not keeping our conversations to look back on, and have not deleted anything. The facts that I "
    "remember are in the memory panel.",
    "Nothing was deleted: conversations are not being kept for recall. Facts that were learned from them "
    "remain, and the person can delete those in the memory panel.",
)
BOTH_KEPT = Outcome("I will keep both.", "Both of the conflicting memories were kept.")
REPEATED = Outcome(note="This message was answered before. Nothing was saved, changed or deleted this time.")


def quoted(memories: Iterable[Memory]) -> str:
    return "\n".join(f"“{memory.text}”" for memory in memories)


def together(outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome(
        "\n".join(dict.fromkeys(outcome.said for outcome in outcomes if outcome.said)),
        " Then: ".join(dict.fromkeys(outcome.note for outcome in outcomes if outcome.note)),
        [memory for outcome in outcomes for memory in outcome.saved],
        [memory for outcome in outcomes for memory in outcome.forgotten],
        [memory for outcome in outcomes for memory in outcome.changed],
        [text for outcome in outcomes for text in outcome.refused],
    )


def refused(reason: str, texts: Sequence[str] = ()) -> Outcome:
    return Outcome(
        f"I have not saved that. {reason}",
        f"Something that they said was not saved: this app refused it. Give them its reason: “{reason}”",
        refused=texts,
    )


def kept(memory: Memory) -> Outcome:
    where = " for now" if memory.expires_at else _WHERE[memory.scope]
    until = ", for a short while" if memory.expires_at else ""
    return Outcome(f"I will remember that{where}.", f"The fact was saved at {memory.scope} scope{until}.")


def updated(was: str, memory: Memory) -> Outcome:
    return Outcome(
        f"I have updated my memory from “{was}” to “{memory.text}”.",
        "A memory was updated with what they just said. They can undo that.",
        changed=[memory],
    )


def shared(memory: Memory, *, owned: bool) -> Outcome:
    how = "You can do that for everyone" if owned else f"Only {memory.owner_name or 'its owner'} can do that"
    return Outcome(
        f"“{memory.text}” is shared, so I have not changed it. {how} from the panel.",
        "A shared memory that they spoke of was not changed: only its owner can do that, outside the chat.",
    )


def forgotten(memories: Sequence[Memory]) -> Outcome:
    one = len(memories) == 1
    what = (
        f"this:\n{quoted(memories)}\nYou can restore it"
        if one
        else f"{len(memories)} memories. You can restore them"
    )
    return Outcome(
        f"I have forgotten {what} from the panel.",
        f"Memories deleted: {len(memories)}. The person can restore or erase them in the memory panel.",
        forgotten=memories,
    )


def quotes_forgotten(count: int) -> Outcome:
    what, it = ("one message", "it") if count == 1 else (f"{count} messages", "them")
    return Outcome(
        f"I have forgotten {what} from our past conversations. You can restore {it} from the panel.",
        f"Messages deleted from past conversations: {count}. The person can restore or erase them in the "
        "memory panel.",
    )


def still_remembered(left: Sequence[Memory], *, listed: bool) -> Outcome:
    """After a deletion, about the facts that it may have been meant to reach."""
    if not listed:
        return Outcome(
            f"I still remember {len(left)} facts from them. You can delete those in the panel.",
            f"Facts learned from them that were not deleted: {len(left)}. They are in the memory panel.",
        )
    if len(left) == 1:
        return Outcome(
            f"I still remember this. Shall I delete it too?\n{quoted(left)}",
            "One related memory was not deleted. Say so, and ask whether they want it deleted too: a plain "
            "yes will do it.",
        )
    return Outcome(
        f"I still remember these:\n{quoted(left)}\n{_HOW_TO_CHOOSE}",
        f"Related memories that were not deleted: {len(left)}. Say so. {_HOW_TO_CHOOSE}",
    )


def question(candidates: Sequence[Memory], *, matched: bool) -> Outcome:
    """About a deletion that did not happen."""
    if len(candidates) == 1:
        return Outcome(
            f"I have not forgotten anything yet. Shall I delete this?\n{quoted(candidates)}",
            "Nothing was deleted. Unless it was only a figure of speech, ask whether they want the closest "
            "memory deleted: a plain yes will do it.",
        )
    opening = (
        "More than one memory matches. Which should I forget?"
        if matched
        else "I have not forgotten anything, as no memory has those words. The closest:"
    )
    return Outcome(
        f"{opening}\n{quoted(candidates)}\n{_HOW_TO_CHOOSE}",
        f"Nothing was deleted: several memories could be meant. Ask which one. {_HOW_TO_CHOOSE}",
    )
