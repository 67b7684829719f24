"""The English ways of telling an agent to remember, forget or recall, one sentence at a time."""

import re
from typing import NamedTuple

from memory_manager.agent.context import CommandName
from memory_manager.agent.sentences import as_fact, is_question
from memory_manager.domain.types import Scope


class Command(NamedTuple):
    """`subject` is the fact, or what to forget or recall."""

    name: CommandName
    subject: str
    scope: Scope = "workspace"
    everything: bool = False
    same_message: bool = False
    """It withholds part of its own message, of which nothing has been stored."""
    loose: bool = False
    """Its words can also be a way of changing the subject: "Forget about work"."""


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def after(opening: re.Pattern[str], text: str) -> tuple[bool, str]:
    found = opening.match(text)
    return (True, text[found.end() :]) if found else (False, text)


POLITE = pattern(
    r"(?:(?:hi|hey|hello|ok|okay|oh|also|and|but|so|now|actually|please|pls|plz|just|btw|by the way"
    r"|one more thing)[,!:]?\s+"
    r"|(?:great|good|cool|thanks|thank you|yes|yeah|no|right|well|sorry|wait|oops)[,!]\s+)*"
)
_REQUEST = pattern(
    r"(?:(?:can|could|would|will) (?:you|u)|i(?: want| need| would like|['’]d like) you to"
    r"|you (?:can|should|must|need to)(?= remember that | forget (?:that|my|what|everything)\b))"
    r" (?:please |also |just )*"
)
_COURTESY = pattern(r"(?:,? (?:please|pls|thanks|thank you)|, ok(?:ay)?)?[.!?]*$")

_SCOPES: tuple[tuple[Scope, str], ...] = (
    (
        "account",
        r"(?:across|in|for) (?:all(?: of)?(?: my)?|every) (?:projects?|workspaces?)"
        r"(?!,? (?:there|(?:i|we) (?:get|see|keep getting))\b)",
    ),
    (
        "conversation",
        r"(?:just |only )?(?:for (?:the rest of )?this (?:conversation|chat|session)(?: only)?"
        r"|(?:in|during) this (?:conversation|chat)(?: only)?(?=,(?! you\b)))",
    ),
    ("channel", r"(?:for|in) this channel"),
    ("workspace", r"for this (?:project|workspace)(?=,)"),
)
_LEADING = [(scope, pattern(rf"{words}[\s,:]+")) for scope, words in _SCOPES]
_TRAILING = [(scope, pattern(rf",? {words}[.!]*$")) for scope, words in _SCOPES]
_MEMORY = r"(?:your )?memory"
_REMEMBER = pattern(
    r"(?:please )?(?:always )?(?P<verb>remember|memori[sz]e(?= th(?:is|at)\b)"
    r"|(?:don['’]?t|do not|never) forget|(?:keep|bear)(?: this| that)? in mind|make a note(?: of)?"
    rf"|(?:save|store|add|commit)(?: (?:this|that|it) (?:to|in) {_MEMORY}(?= ?[:.!]|$)"
    r"| (?:to|in) (?:your memory|memory(?=:| that))))"
    r"(?: (?:this|that|it|the following)(?= for (?:next time|later|the future|future reference)|:|[.!]*$))?"
    r"(?: for (?:next time|later|the future|future reference))?"
    r"(?P<that> that\b|:)?(?:[\s,:]+|[.!]*$)"
)
_REMINISCING = pattern(r"(?:when|how|what|where|why|me|who you are|(?:the )?time (?:when|that|i|we|you))\b")
# "Don't forget the tests", "Remember, you are a pirate" and "Keep in mind this is a draft" steer one reply.
_NO_FACT = pattern(
    r"(?:(?:the|an?)(?: [\w'’-]+){1,2}|(?:my|your|our) [\w'’-]+)[.!]*$"
    r"|(?:you(?: are|['’]re)|(?:this|it)(?: is|['’]s))\b"
)
_STATEMENT = pattern(r"(?:i|we|he|she|they)\b|.*\b(?:is|are|has|have)\b")
_SUBJECT_FIRST = re.compile(r"[A-Z]|(?:my|our|the)\b")

_KNOWN = r"(?: that)? (?:you(?:['’]ve| have)? (?:know|remember|learned|learnt|saved|stored))"
_SAID = r"i(?:['’]ve| have)?(?: just| ever)? (?:said|told you|mentioned)"
_DELETE = r"(?:delete|erase|remove|clear|wipe|reset)"
_FORGET = pattern(
    rf"(?:forget\b|stop remembering\b|(?:don['’]?t|do not) remember(?= that (?:i|we|my|our)\b)"
    rf"|{_DELETE}(?= (?:what|everything|all){_KNOWN}))"
    rf"[\s,:]*(?P<all>(?:everything|all|anything|what(?={_KNOWN}))\b"
    rf"(?P<known>{_KNOWN}|(?: that)? i(?:['’]ve| have)?(?: ever)? (?:said|told you))?)?\s*(?P<subject>.*)"
)
_DELETE_MEMORY = pattern(
    rf"(?:{_DELETE}|forget) (?:(?P<all>(?:all(?: of)? )?(?:your memory|(?:your|my) memories)"
    r"|all(?: the)? memories)|(?P<latest>(?:that|this|the last) memory)|the memory(?= (?:about|that) ))"
    r"(?: (?:about|of|that) (?P<subject>.+))?"
)
_FROM_MEMORY = pattern(rf"{_DELETE} (?P<subject>.+) from your memory")
_FORGET_LEAD = pattern(
    rf"(?:(?:the fact )?that |what (?={_SAID})|the (?:thing|part|bit|stuff) (?=about ))?"
    rf"(?:{_SAID}(?: that)? )?(?:about )?"
)
_LATEST = pattern(
    rf"(?:of )?th(?:at|is)|(?:that |the )last (?:thing|part|bit|message)|my last message"
    rf"|(?:what |that |the last thing )?{_SAID}(?: th(?:at|is))?"
)
_THIS_CONVERSATION = pattern(
    rf"(?:(?:what )?(?:{_SAID}|we (?:said|discussed|talked about)) )?(?:(?:about|from|in) )?"
    r"(?:this|our) (?:whole |entire )?(?:conversation|chat)"
)
DO_NOT_KEEP = (
    r"(?:(?:don['’]?t|do not) (?:remember|memori[sz]e|save|store) (?:any of )?(?:that|this)"
    r"|(?:this is |that['’]s |that is |that was )?off the record)"
)
_DO_NOT_KEEP = pattern(DO_NOT_KEEP)
_FIGURE_OF_SPEECH = pattern(
    r"(?:about )?it\b.*|about that|else|.*\b(?:for (?:now|an? (?:second|sec|moment|minute))\b.*|instructions"
    r"|above|, (?:just|let['’]?s) .*)"
)
_OWNED = pattern(r"(?:my|our|i|where)\b")

_RECALL = pattern(
    r"(?:what(?: else| all| exactly)? (?:do|did) (?:you|u)(?: already| actually)? (?:know|remember|recall)"
    r"|what(?: else)? have you (?:learned|learnt|saved|stored|remembered)|what have i told you"
    r"|do you (?:know|remember) anything"
    rf"|(?:tell me|show me|list) (?:what|everything|all){_KNOWN})"
    r"(?: (?:about|of|on) (?P<subject>.+?))??(?: so far| now| already)?"
)
_RECALL_ALL = pattern(
    r"do you (?:remember|know|recogni[sz]e) (?:me|who i am)|who am i|what['’]?s in your memory"
    r"|(?:show|list)(?: me)?(?: all)? (?:my|your) memories|what memories do you have(?: (?:about|of) me)?"
    r"|what (?:did|were) (?:we|i) (?:talk(?:ing)? about|discuss(?:ing)?|ask(?: you)?(?: about)?)"
    r" (?:last time|before|previously|yesterday|last week)|where did we leave off"
)
_ONESELF = ("me", "myself", "us", "who i am")


def is_a_scope(words: str) -> bool:
    return any(leading.fullmatch(f"{words},") for _, leading in _LEADING)


def command_in(sentence: str) -> Command | None:
    """An empty subject is left for the caller to fill: "Remember that" points at another sentence."""
    requested, text = after(_REQUEST, after(POLITE, sentence)[1])
    bare = _COURTESY.sub("", text)
    if _RECALL_ALL.fullmatch(bare):
        return Command("recall", "", everything=True)
    if asked := _RECALL.fullmatch(bare):
        subject = asked["subject"] or ""
        return Command("recall", subject, everything=subject.lower() in ("", *_ONESELF))
    if _DO_NOT_KEEP.fullmatch(bare) and not text.endswith("?"):
        return Command("forget", "")
    if is_question(text) and not requested:
        return None
    if told := _DELETE_MEMORY.fullmatch(bare):
        return _forget(told["subject"] or ("that" if told["latest"] else ""), everything=bool(told["all"]))
    if told := _FROM_MEMORY.fullmatch(bare):
        return command_in(f"forget {told['subject']}")
    if told := _FORGET.fullmatch(bare):
        return _forget(told["subject"], everything=bool(told["all"]), loose=not told["known"])
    return _remember(bare, asked=text.endswith("?")) if requested else _remember(text, asked=False)


def _forget(said: str, *, everything: bool, loose: bool = False) -> Command | None:
    """An empty subject means the latest fact, or with `everything`, all of them."""
    if _LATEST.fullmatch(said):
        return Command("forget", "")
    if _THIS_CONVERSATION.fullmatch(said):
        return Command("forget", "", "conversation", everything=True)
    subject = after(_FORGET_LEAD, said)[1]
    if subject.lower() in _ONESELF:
        return Command("forget", "", everything=True)
    if not said:
        return Command("forget", "", everything=True, loose=loose) if everything else None
    plain = said.lower().removeprefix("about ") == subject.lower()
    if said.startswith(",") or (plain and _FIGURE_OF_SPEECH.fullmatch(said)):
        return None
    loose = loose and plain and not everything and not _OWNED.match(subject)
    return Command("forget", subject, everything=everything, loose=loose)


def _remember(sentence: str, *, asked: bool) -> Command | None:
    told = _REMEMBER.match(sentence)
    text = sentence[told.end() :] if told else sentence
    for scope, leading in _LEADING:
        scoped, fact = after(leading, text)
        if scoped:
            fact = after(_REMEMBER, fact)[1].removeprefix("that ")
            return None if is_question(fact) else Command("remember", fact, scope)
    if told is None or _REMINISCING.match(text) or (not told["that"] and _NO_FACT.match(text)):
        return None
    # "Can you remember my name?" and "Can you remember that film?" ask.
    if asked and text and not (_STATEMENT.match(text) or (told["that"] and _SUBJECT_FIRST.match(text))):
        return None
    for scope, trailing in _TRAILING:
        if trailing.search(text):
            return Command("remember", trailing.sub("", text), scope)
    if not text.lower().startswith("to "):
        return Command("remember", text)
    # "Don't forget to add error handling" is part of a task.
    return None if told["verb"].lower().startswith("do") else Command("remember", as_fact(f"remember {text}"))
