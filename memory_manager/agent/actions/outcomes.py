"""What came of an intent, truthfully: for the person, and for the model that answers them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_manager.agent.actions.lines import Line, line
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

    said: Sequence[Line] = ()
    note: str = ""
    saved: Sequence[Memory] = ()
    forgotten: Sequence[Memory] = ()
    changed: Sequence[Memory] = ()
    refused: Sequence[str] = ()
    """The texts that the host's policy would not have."""


SIGNED_OUT = Outcome(
    [line("signed_out", "You are not signed in, so I keep nothing beyond this conversation.")],
    "Nothing was saved or deleted, because the person is not signed in.",
)
PAUSED = Outcome(
    [line("paused", "Memory is paused, so I have not saved that.")], "Nothing was saved: memory is paused."
)
DELETED_BEFORE = Outcome(
    [
        line(
            "deleted_before",
            "You deleted that before, so I have not saved it. You can restore it from the panel.",
        )
    ],
    "Nothing was saved: the person deleted this fact before, and can restore it in the memory panel.",
)
TOO_LONG = Outcome(
    [line("too_long", "That is too long for me to remember.")], "Nothing was saved: the text is too long."
)
KNOWN = Outcome([line("known", "I already remember that.")], "That fact was already in memory.")
NO_MATCH = Outcome(
    [line("no_match", "I found nothing like that to forget.")],
    "No memory matched, so nothing was deleted. If it was only a figure of speech, just answer.",
)
WITHHELD = Outcome(
    [line("withheld", "I will not remember that.")], "What they asked you not to keep will not be remembered."
)
OFF_THE_RECORD = Outcome(
    [
        line(
            "off_the_record",
            "I will not remember the rest of this conversation, unless you say “back on the record”.",
        )
    ],
    "The rest of this conversation will not be remembered, unless they say “back on the record”.",
)
NOTHING_LEARNED_HERE = Outcome(
    [line(None, "I will not remember what has been said so far.")], "Nothing said so far will be remembered."
)
NOT_THEIRS = Outcome(
    [line("not_theirs", "Someone else shared that, so I cannot forget it. You can ask them to retract it.")],
    "Nothing was deleted: the matching memory belongs to someone else.",
)
EVERYTHING_UNSURE = Outcome(
    [
        line(
            "everything_unsure",
            "I have not deleted anything. To delete all that I have learned about you, "
            "say “Forget everything”.",
        )
    ],
    "Nothing was deleted. If they want everything forgotten, they can say “Forget everything”.",
)
_IN_THE_PANEL = "under Past conversations in the memory panel"
CONVERSATIONS_UNSURE = Outcome(
    [line(None, f"I have not deleted anything. You can delete our conversations {_IN_THE_PANEL}.")],
    f"Nothing was deleted. If they mean their conversations with you, they can delete those {_IN_THE_PANEL}.",
)
NO_SUCH_CONVERSATIONS = Outcome(
    [
        line(
            None,
            f"I found no such conversation, so I have not deleted anything. "
            f"All that I keep are {_IN_THE_PANEL}.",
        )
    ],
    f"Nothing was deleted: no such conversation is kept. Those that are kept are {_IN_THE_PANEL}.",
)
STILL_KEEPING = Outcome(
    [
        line(
            None,
            f"I have not changed or deleted anything. You can turn this off, and delete what I have kept, "
            f"{_IN_THE_PANEL}.",
        )
    ],
    "Nothing was changed or deleted, and conversations are still being kept. The person can turn that off, "
    f"and delete them, {_IN_THE_PANEL}.",
)
KEEPS_NO_CONVERSATIONS = Outcome(
    [
        line(
            None,
            "I am not keeping our conversations to look back on, and have not deleted anything. "
            "The facts that I remember are in the memory panel.",
        )
    ],
    "Nothing was deleted: conversations are not being kept for recall. Facts that were learned from them "
    "remain, and the person can delete those in the memory panel.",
)
BOTH_KEPT = Outcome([line(None, "I will keep both.")], "Both of the conflicting memories were kept.")
REPEATED = Outcome(note="This message was answered before. Nothing was saved, changed or deleted this time.")


def quoted(memories: Iterable[Memory]) -> str:
    return "\n".join(f"“{memory.text}”" for memory in memories)


def _listing(key: str, opening: str, memories: Sequence[Memory], *closing: str) -> Line:
    return line(key, "\n".join([opening, quoted(memories), *closing]), quoted=quoted(memories))


def together(outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome(
        list({said.english: said for outcome in outcomes for said in outcome.said}.values()),
        " Then: ".join(dict.fromkeys(outcome.note for outcome in outcomes if outcome.note)),
        [memory for outcome in outcomes for memory in outcome.saved],
        [memory for outcome in outcomes for memory in outcome.forgotten],
        [memory for outcome in outcomes for memory in outcome.changed],
        [text for outcome in outcomes for text in outcome.refused],
    )


def refused(reason: str, texts: Sequence[str] = ()) -> Outcome:
    return Outcome(
        [line("refused", f"I have not saved that. {reason}", reason=reason)],
        f"Something that they said was not saved: this app refused it. Give them its reason: “{reason}”",
        refused=texts,
    )


def kept(memory: Memory) -> Outcome:
    where = " for now" if memory.expires_at else _WHERE[memory.scope]
    until = ", for a short while" if memory.expires_at else ""
    return Outcome(
        [line("kept", f"I will remember that{where}.")], f"The fact was saved at {memory.scope} scope{until}."
    )


def updated(was: str, memory: Memory) -> Outcome:
    return Outcome(
        [
            line(
                "updated",
                f"I have updated my memory from “{was}” to “{memory.text}”.",
                was=was,
                now=memory.text,
            )
        ],
        "A memory was updated with what they just said. They can undo that.",
        changed=[memory],
    )


def shared(memory: Memory, *, owned: bool) -> Outcome:
    how = "You can do that for everyone" if owned else f"Only {memory.owner_name or 'its owner'} can do that"
    return Outcome(
        [line(None, f"“{memory.text}” is shared, so I have not changed it. {how} from the panel.")],
        "A shared memory that they spoke of was not changed: only its owner can do that, outside the chat.",
    )


def forgotten(memories: Sequence[Memory]) -> Outcome:
    one = len(memories) == 1
    what = (
        f"this:\n{quoted(memories)}\nYou can restore it"
        if one
        else f"{len(memories)} memories. You can restore them"
    )
    key = "forgotten_one" if one else "forgotten_many"
    return Outcome(
        [line(key, f"I have forgotten {what} from the panel.", quoted=quoted(memories), count=len(memories))],
        f"Memories deleted: {len(memories)}. The person can restore or erase them in the memory panel.",
        forgotten=memories,
    )


def quotes_forgotten(count: int) -> Outcome:
    what, it = ("one message", "it") if count == 1 else (f"{count} messages", "them")
    said = f"I have forgotten {what} from our past conversations. You can restore {it} from the panel."
    return Outcome(
        [line("quotes_forgotten", said, count=count)],
        f"Messages deleted from past conversations: {count}. The person can restore or erase them in the "
        "memory panel.",
    )


def still_remembered(left: Sequence[Memory], *, listed: bool) -> Outcome:
    """After a deletion, about the facts that it may have been meant to reach."""
    if not listed:
        said = f"I still remember {len(left)} facts from them. You can delete those in the panel."
        return Outcome(
            [line("still_many", said, count=len(left))],
            f"Facts learned from them that were not deleted: {len(left)}. They are in the memory panel.",
        )
    if len(left) == 1:
        return Outcome(
            [_listing("still_one", "I still remember this. Shall I delete it too?", left)],
            "One related memory was not deleted. Say so, and ask whether they want it deleted too: a plain "
            "yes will do it.",
        )
    return Outcome(
        [_listing("still_these", "I still remember these:", left, _HOW_TO_CHOOSE)],
        f"Related memories that were not deleted: {len(left)}. Say so. {_HOW_TO_CHOOSE}",
    )


def question(candidates: Sequence[Memory], *, matched: bool) -> Outcome:
    """About a deletion that did not happen."""
    if len(candidates) == 1:
        return Outcome(
            [_listing("ask_one", "I have not forgotten anything yet. Shall I delete this?", candidates)],
            "Nothing was deleted. Unless it was only a figure of speech, ask whether they want the closest "
            "memory deleted: a plain yes will do it.",
        )
    opening = (
        "More than one memory matches. Which should I forget?"
        if matched
        else "I have not forgotten anything, as no memory has those words. The closest:"
    )
    return Outcome(
        [_listing("ask_several", opening, candidates, _HOW_TO_CHOOSE)],
        f"Nothing was deleted: several memories could be meant. Ask which one. {_HOW_TO_CHOOSE}",
    )
