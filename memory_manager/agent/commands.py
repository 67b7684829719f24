"""Recognising what a person tells the agent to do with its memory. English only, and no model."""

import re
from collections import deque
from typing import NamedTuple

from memory_manager.agent import rules
from memory_manager.agent.context import CommandName
from memory_manager.agent.sentences import as_fact, is_question, sentences
from memory_manager.domain.types import Scope


class Command(NamedTuple):
    """`subject` is the fact, or what to forget or recall."""

    name: CommandName
    subject: str
    scope: Scope = "workspace"
    everything: bool = False
    same_message: bool = False
    """It takes back the sentence before it, of which nothing has been stored."""


class Parsed(NamedTuple):
    """`rest` is the message without its commands."""

    commands: list[Command]
    rest: str


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_POLITE = _pattern(r"(?:(?:hi|hey|hello|ok|okay|oh|also|and|now|actually|please|just)[,!]?\s+)*")
_REQUEST = _pattern(
    r"(?:(?:can|could|would|will) you|i(?: want| need| would like|['’]d like) you to) (?:please )?"
    r"(?=forget\b|remember(?: that|:))"
)
_SCOPES: tuple[tuple[Scope, str], ...] = (
    ("account", r"(?:across|in|for) (?:all(?: of)?(?: my)?|every) (?:projects?|workspaces?)(?! there\b)"),
    ("conversation", r"(?:just |only )?for (?:the rest of )?this (?:conversation|chat|session)(?: only)?"),
    ("channel", r"(?:for|in) this channel"),
    ("workspace", r"for this (?:project|workspace)(?=,)"),
)
_LEADING = [(scope, _pattern(rf"{words}[\s,:]+")) for scope, words in _SCOPES]
_TRAILING = [(scope, _pattern(rf",? {words}[.!]*$")) for scope, words in _SCOPES]
_REMEMBER = _pattern(
    r"(?:please )?(?:remember|(?:don['’]?t|do not|never) forget|keep in mind|make a note)"
    r"(?: that\b| this(?=:))?(?:[\s,:]+|[.!]*$)"
)
_FORGET = _pattern(
    r"(?:forget\b|(?:delete|erase|remove)(?= (?:what|everything|all)(?: that)? you (?:know|remember)))"
    r"[\s,:]*(?P<all>(?:everything|all|anything|what(?= you (?:know|remember)))\b"
    r"(?: (?:that )?(?:you know|you remember|i (?:said|told you)))?)?\s*(?P<subject>.*)"
)
_FORGET_LEAD = _pattern(r"(?:(?:the fact )?that |(?:what i (?:just )?(?:said|told you) )?about )")
_LATEST = _pattern(r"that|this|(?:what )?i (?:just )?(?:said|told you)(?: that)?")
_DO_NOT_KEEP = _pattern(r"(?:don['’]?t|do not) (?:remember|memori[sz]e) (?:that|this)")
_FIGURE_OF_SPEECH = _pattern(r"(?:about )?it\b.*|about that|")
_REMINISCING = _pattern(r"(?:when|how|me|who you are|(?:the )?time (?:when|that|i|we|you))\b")
_NEXT_COMMAND = _pattern(
    r"(?:,? (?:and|but)(?: also)?|[,;]) (?=remember that |forget (?:that|about|everything) )"
)
_THEN_A_QUESTION = _pattern(r"(?:,? so|[,;]) (?=(?:what|how|which|where|(?:can|could|do) you)\b.*\?$)")
_THEN_A_CORRECTION = _pattern(r"(forget that\b[^,;]*)[,;] ((?:i|we|my|it['’]s)\b.*)")
_MOVING_ON = _pattern(
    r"(?:(?:now|then|next|so|anyway),? )?(?:please )?"
    r"(?:thanks|thank you|cheers|bye|got it|ok(?:ay)?\W*$|let['’]?s|(?:give|help|find|send|make) me"
    r"|(?:write|draft|suggest|recommend|list|create|plan|book) (?:me|a|an|some|the|my))\b"
)
_MOST_COMMANDS = 20
_RECALL = _pattern(
    r"(?:what (?:else )?do you (?:know|remember)|tell me what you (?:know|remember))"
    r"(?: about (?P<subject>.+))?"
)
_ONESELF = ("me", "myself", "us")


def parse(message: str) -> Parsed:
    """A message's commands, in order. A fact runs on through the statements that follow it."""
    parts = deque(part for sentence in sentences(message) for part in _parts(sentence))
    commands: list[Command] = []
    rest: list[str] = []
    while parts and len(commands) < _MOST_COMMANDS:
        part = parts.popleft()
        command = _parse_sentence(part)
        if command is not None and command.name == "remember":
            said = [command.subject]
            while parts and _runs_on(parts[0]):
                said.append(parts.popleft())
            fact = as_fact(" ".join(said))
            command = command._replace(subject=fact) if any(map(str.isalnum, fact)) else None
        elif command == Command("forget", "") and rules.observe(rest[-1:]).facts:
            rest.pop()
            command = Command("forget", "", same_message=True)
        if command is None:
            rest.append(part)
        else:
            commands.append(command)
    return Parsed(commands, "\n".join([*rest, *parts]))


def _parts(sentence: str) -> list[str]:
    """A sentence that opens with a command is cut where another, a question or a correction begins."""
    opening, *question = _THEN_A_QUESTION.split(_after(_POLITE, sentence)[1], maxsplit=1)
    first, *others = _NEXT_COMMAND.split(opening)
    command = _parse_sentence(first)
    only_a_scope = any(leading.fullmatch(f"{first},") for _, leading in _LEADING)
    # "Forget that, what time is it?" changes the subject.
    if command is None or only_a_scope or (question and command.name != "remember"):
        return [sentence]
    corrected = _THEN_A_CORRECTION.fullmatch(first)
    return [*(corrected.groups() if corrected else [first]), *others, *question]


def _runs_on(sentence: str) -> bool:
    return not (is_question(sentence) or _MOVING_ON.match(sentence) or _parse_sentence(sentence))


def _after(pattern: re.Pattern[str], text: str) -> tuple[bool, str]:
    found = pattern.match(text)
    return (True, text[found.end() :]) if found else (False, text)


def _parse_sentence(sentence: str) -> Command | None:
    requested, text = _after(_REQUEST, _after(_POLITE, sentence)[1])
    bare = re.sub(r"(?:,? please)?[.!?]*$", "", text)
    if asked := _RECALL.fullmatch(bare):
        subject = asked["subject"] or ""
        return Command("recall", subject, everything=subject.lower() in ("", *_ONESELF))
    if is_question(text) and not requested:
        return None
    if _DO_NOT_KEEP.fullmatch(bare):
        return Command("forget", "")
    if told := _FORGET.fullmatch(bare):
        return _forget(told["subject"], everything=bool(told["all"]))
    return _remember(bare if requested else text)


def _forget(subject: str, *, everything: bool) -> Command | None:
    """An empty subject means the latest fact, or with `everything`, all of them."""
    if subject.startswith(",") if everything else _FIGURE_OF_SPEECH.fullmatch(subject):
        return None
    if _LATEST.fullmatch(subject):
        return Command("forget", "")
    subject = _after(_FORGET_LEAD, subject)[1]
    if subject.lower() in _ONESELF:
        return Command("forget", "", everything=True)
    return Command("forget", subject, everything=everything)


def _remember(text: str) -> Command | None:
    told, text = _after(_REMEMBER, text)
    for scope, leading in _LEADING:
        scoped, fact = _after(leading, text)
        if scoped:
            fact = _after(_REMEMBER, fact)[1]
            return None if is_question(fact) else Command("remember", fact, scope)
    if not told or _REMINISCING.match(text):
        return None
    for scope, trailing in _TRAILING:
        if trailing.search(text):
            return Command("remember", trailing.sub("", text), scope)
    return Command("remember", as_fact(f"remember {text}") if text.lower().startswith("to ") else text)
