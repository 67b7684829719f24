"""The grammar of the commands that the manual lists, which work with any embedder. One clause at a time."""

import re
from typing import Literal, NamedTuple

from memory_manager.agent.understanding import transcripts
from memory_manager.agent.understanding.dates import WEEKDAYS
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.sentences import after, is_question, pattern
from memory_manager.domain.types import Scope

_REQUEST = pattern(
    r"(?:(?:can|could|would|will) (?:you|u)(?: be so \w+ as to)?"
    r"|i(?: want| need| would like|['’]d like) you to"
    r"|you (?:can|should|must|need to)"
    r"(?= remember that | stop remembering | forget (?:that|my|what|everything)\b))"
    r" (?:please |also |just )*"
)
_COURTESY = pattern(r"(?:,? (?:please|pls|thanks|thank you|too|as well)|, ok(?:ay)?)?[.!?]*$")

Reach = Scope | Literal["today"]

_SCOPES: dict[Reach, str] = {
    "today": r"(?:just |only )?(?:(?:for|until|till?) (?:today|tonight|tomorrow|this (?:week|weekend|month)"
    r"|the rest of (?:the|this) (?:day|week|month)|the weekend|this (?:morning|afternoon|arvo|evening)"
    rf"|(?:the )?(?:next|coming) (?:\w+ (?:of )?)?(?:hour|day|week)s?)"
    rf"|(?:until|till?) (?:{'|'.join(WEEKDAYS)})"
    r"|for (?:now|(?:\w+ ){1,3}(?:day|week|fortnight)s?)(?= that\b)"
    r"|(?:today|tonight|this (?:week|weekend|month))(?= only\b)|temporarily)(?: only)?",
    "account": r"(?:across|in|for) (?:all(?: of)?(?: my)?|every) (?:projects?|workspaces?)"
    r"(?!,? (?:there|(?:i|we) (?:get|see|keep getting))\b)",
    "conversation": r"(?:(?:just |only )?for (?:the rest of )?|(?:just|only) (?:in|during|within) "
    r"|(?:in|during) (?=\w+ \w+(?: only)?$))this (?:conversation|convo|chat|session|thread)(?: only)?",
    "channel": r"(?:for|in) this channel",
    "workspace": r"for this (?:project|workspace)$",
}
_LEADING = {scope: pattern(rf"{words}(?:[\s,:]+|[.!]*$)") for scope, words in _SCOPES.items()}
_TRAILING = {scope: pattern(rf" {words}[.!]*$") for scope, words in _SCOPES.items() if scope != "workspace"}

_POINTER = pattern(r"(?:this|that|it)(?: is| was|['’]?s)?$")

_LATER = r" for (?:next time|later|the future|future reference)"
_REMEMBER = pattern(
    r"(?:always |do (?!not))?(?P<verb>re?me?m?be?r|memori[sz]e(?= th(?:is|at)\b)"
    r"|(?:don['’]?t|do not|never)(?: let me)? forget"
    r"|(?:keep|bear)(?: this| that)? in mind|make a note(?: of)?|(?:jot|note|write) down(?= that )"
    r"|note(?= (?:that|i|my|we|our)\b)"
    r"|(?:save|store)(?= that (?:i|my|we|our|it|s?he|they)\b)"
    r"|(?:save|store|add|commit)(?: (?:this|that|it) (?:to|in) (?:your )?memory(?=[.!]*$)"
    r"| (?:to|in) (?:your memory|memory(?=$| that))))"
    r"(?: (?:this|it)(?= (?:when(?:ever)?|if|next time|before|while|for|in)\b)[^,:]*$)?"
    rf"(?: (?:this|that|it|the following)(?={_LATER}|[.!]*$))?(?:{_LATER})?(?P<that> that\b)?(?:\s+|[.!]*$)"
)
# "Remember when…" reminisces. "Don't forget the tests" and "Keep in mind this is a draft" steer one reply.
_NO_FACT = pattern(
    r"(?:when|how|what|where|why|me|who|(?:it|this) (?:here|only|just)|(?:every|any)thing\W*$"
    r"|(?:the )?time (?:when|that|i|we|you))\b"
    r"|(?:(?:the|an?)(?: [\w'’-]+){1,2}|(?:my|your|our) [\w'’-]+)[.!]*$"
)
_OF_THE_REPLY = pattern(r"(?:you|this|it|that)(?: is| are|['’]s|['’]re)\b")
_STATEMENT = pattern(r"(?:i|we|he|she|they)\b|(?:\S+ ){1,8}(?:is|are|has|have)\b")

_KNOWN = r"(?: that)? (?:you(?:['’]ve| have)? (?:know|remember|learned|learnt|saved|stored))"
_SAID = r"i(?:['’]ve| have)?(?: just| ever)? (?:said|told you|mentioned)"
_DELETE = r"(?:delete|erase|remove|clear|wipe|reset)"
_FORGET = pattern(
    rf"(?:forget\b|stop remembering\b|(?:don['’]?t|do not) remember(?= that (?:i|we|my|our)\b)"
    rf"|{_DELETE}(?= (?:what|everything|all){_KNOWN}| that (?:i|we|my|our)\b))"
    rf"[\s,:]*(?P<all>(?:everything|all|anything|what(?={_KNOWN}))\b"
    rf"(?P<known>{_KNOWN}|(?: that)? i(?:['’]ve| have)?(?: ever)? (?:said|told you))?)?\s*(?P<subject>.*)"
)
_DELETE_MEMORY = pattern(
    rf"(?:{_DELETE}|forget) (?:(?P<all>(?:all(?: of)? )?(?:your memory|(?:your|my) memories)"
    r"|all(?: the)? memories)|(?P<latest>(?:that|this|the last) memory)|the memory(?= (?:about|that) ))"
    r"(?: (?:about|of|that) (?P<subject>.+))?"
)
_FROM_MEMORY = pattern(
    rf"(?:{_DELETE}|drop|purge|scrub|strike|take) (?P<subject>.+?)(?: thing| bit| stuff)?(?: back)?"
    r" (?:from|out of|off) (?:(?:your|ur) (?:memory|memories|records|notes)|memory)"
)
_FORGET_LEAD = pattern(
    rf"(?:(?:the fact )?that |what (?={_SAID})|the (?:thing|part|bit|stuff) (?=about ))?"
    rf"(?:{_SAID}(?: that)? )?(?:about )?"
)
_LATEST = pattern(
    rf"(?:of )?th(?:at|is)|(?:that |the )last(?: thing| part| bit| message| one)?"
    r"|my (?:last|previous) message"
    rf"|(?:what |that |the last thing )?{_SAID}(?: (?:that|this|it))?"
)
_TAKE_BACK = pattern(r"(?:delete|scratch) that")
_THIS_CONVERSATION = pattern(
    rf"(?:(?:what )?(?:{_SAID}|we (?:said|discussed|talked about)) )?(?:(?:about|from|in) )?"
    r"(?:this|our) (?:whole |entire )?(?:conversation|chat)"
)
_DELETE_HERE = pattern(r"(?:delete|erase|wipe) (?=this |our )")
_FIGURE_OF_SPEECH = pattern(
    r"(?:about )?it\b.*|about that|else"
    r"|.*\b(?:for (?:now|an? (?:second|sec|moment|minute))\b.*|instructions|above)"
)
_OWNED = pattern(r"(?:my|our|i|where)\b")
_WITHHOLD = pattern(
    r"(?<!\bi )(?<!\bwe )\b(?:don['’]?t|do not|never|no need to|without|you didn['’]t|you not)"
    r" (?:\w+ )??(?:remember|memori[sz]|sav|stor|log|record|retain)(?:e|ing|ging)?"
    r" (?:any of )?(?:th(?:at|is)|it|anything|what|my)\b|\boff the record\b|\bbetween (?:us|you and me)\W*$"
)

_RECALL = pattern(
    r"(?:what(?: else| all| exactly)? (?:do|did) (?:you|u)(?: already| actually)? (?:know|remember|recall)"
    r"|what(?: else)? have you (?:learned|learnt|saved|stored|remembered)|what have i told you"
    r"|do you (?:know|remember) anything"
    rf"|(?:tell me|show me|list) (?:what|everything|all){_KNOWN})"
    r"(?: (?:about|of|on) (?P<subject>.+?))??(?: so far| now| already)?"
)
_RECALL_ALL = pattern(
    r"do you (?:remember|know|recogni[sz]e) (?:me|who i am)|who am i"
    r"|(?:show|list)(?: me)? (?:my|your) memories"
    r"|what (?:did|were) we (?:talk(?:ing)? about|discuss(?:ing)?) (?:last time|before|yesterday)"
    r"|where did we leave off"
)
_ONESELF = ("", "me", "myself", "us", "who i am")


class Remember(NamedTuple):
    """`fact` is empty when it points at another clause. A `firm` one stores whatever it is given."""

    fact: str
    firm: bool


def _bare(clause: str) -> tuple[str, bool]:
    """Without its courtesies, and whether it really asks: "Can you forget…?" does not."""
    text = after(_REQUEST, clause)
    return _COURTESY.sub("", text), text == clause and is_question(text)


def order_in(clause: str) -> Forget | TakeBack | Recall | None:
    bare, asks = _bare(clause)
    if _RECALL_ALL.fullmatch(bare):
        return Recall("")
    if asked := _RECALL.fullmatch(bare):
        subject = asked["subject"] or ""
        return Recall("" if subject.lower() in _ONESELF else subject)
    if wish := transcripts.wondered_about(bare):
        return Forget(wish[1], sure=False, transcripts=wish[0])
    if asks:
        return None
    if order := _of_transcripts(bare):
        return order
    if _TAKE_BACK.fullmatch(bare):
        return TakeBack()
    if told := _DELETE_MEMORY.fullmatch(bare):
        return _forget(told["subject"] or ("that" if told["latest"] else ""), everything=bool(told["all"]))
    if told := _FROM_MEMORY.fullmatch(bare):
        return order_in(f"forget {told['subject']}")
    if told := _FORGET.fullmatch(bare):
        return _forget(told["subject"], everything=bool(told["all"]), loose=not told["known"])
    return None


def _of_transcripts(bare: str) -> Forget | None:
    if (told := _DELETE_HERE.match(bare)) and _THIS_CONVERSATION.fullmatch(bare[told.end() :]):
        return Forget("", everything=True, here=True)
    found = transcripts.wish_in(bare)
    if found is None:
        return None
    wish, named = found
    # Off the record, "this" or "our conversation" is the one in hand. Forgetting a day takes its facts too.
    if _THIS_CONVERSATION.fullmatch(named) or (
        _FORGET.match(bare) and transcripts.reach_of(named) == "period"
    ):
        return None
    return Forget(named, transcripts=wish)


def _forget(said: str, *, everything: bool, loose: bool = False) -> Forget | TakeBack | None:
    if _LATEST.fullmatch(said):
        return TakeBack()
    if _THIS_CONVERSATION.fullmatch(said):
        return Forget("", everything=True, here=True)
    if not said:
        return Forget("", everything=True, loose=loose) if everything else None
    subject = after(_FORGET_LEAD, said)
    if subject.lower() in _ONESELF:
        return Forget("", everything=True) if subject else None
    plain = said.lower().removeprefix("about ") == subject.lower()
    if plain and _FIGURE_OF_SPEECH.fullmatch(said):
        return None
    return Forget(subject, everything, loose=loose and plain and not everything and not _OWNED.match(subject))


def is_figure_of_speech(clause: str) -> bool:
    """Whether it has a command's verb in one of its other uses."""
    bare = _bare(clause)[0]
    told = _FORGET.fullmatch(bare)
    return (
        _FIGURE_OF_SPEECH.fullmatch(told["subject"]) is not None
        if told
        else bool(_REMEMBER.match(bare) and not remember_in(clause))
    )


def withholds(clause: str) -> bool:
    return _WITHHOLD.search(clause) is not None


def remember_in(clause: str) -> Remember | None:
    text = after(_REQUEST, clause)
    told = _REMEMBER.match(text.rstrip("?"))
    if told is None or (text == clause and is_question(text)):
        return None
    fact = text[told.end() :]
    if text != clause:
        fact = _COURTESY.sub("", fact)
        # "Can you remember my name?" asks.
        if (
            text.endswith("?")
            and fact
            and not (_STATEMENT.match(fact) or (told["that"] and fact.count(" ") > 2))
        ):
            return None
    if _NO_FACT.match(fact) and (not told["that"] or fact.startswith("time")):
        return None
    verb = told["verb"].lower()
    if fact.lower().startswith("to "):
        # "Don't forget to add error handling" is part of a task.
        return None if not verb.startswith("r") else Remember(fact, firm=True)
    insists = verb != "note" and not _OF_THE_REPLY.match(fact)
    return Remember(fact, firm=insists or (verb != "note" and bool(told["that"])))


def scope_in(clause: str) -> tuple[Reach, str, str] | None:
    """The scope that it names, the words that name it, and the rest."""
    for scope, leading in _LEADING.items():
        if found := leading.match(clause):
            return scope, found[0], re.sub(r"^that ", "", clause[found.end() :])
    for scope, trailing in _TRAILING.items():
        if found := trailing.search(clause):
            return scope, found[0], after(_POINTER, clause[: found.start()])
    return None
