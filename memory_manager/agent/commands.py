"""Recognising what a person tells the agent to do with its memory. English only, and no model."""

import re
from typing import NamedTuple

from memory_manager.agent.context import CommandName
from memory_manager.agent.sentences import as_fact, is_question, sentences
from memory_manager.domain.types import Scope


class Command(NamedTuple):
    """`subject` is the fact, or what to forget or recall. `rest` is the message without the command."""

    name: CommandName
    subject: str
    scope: Scope = "workspace"
    everything: bool = False
    rest: str = ""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_POLITE = _pattern(r"(?:(?:hi|hey|hello|ok|okay|oh|also|and|now|actually|please|just)[,!]?\s+)*")
_REQUEST = _pattern(r"(?:can|could|would|will) you (?:please )?(?=forget\b|remember(?: that|:))")
_SCOPES: tuple[tuple[Scope, str], ...] = (
    ("account", r"(?:across|in|for) (?:all(?: of)?(?: my)?|every) (?:projects?|workspaces?)"),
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
    r"forget\b[\s,:]*(?P<all>(?:everything|all|anything|what(?= you know))\b"
    r"(?: (?:that )?(?:you know|you remember|i (?:said|told you)))?)?\s*(?P<subject>.*)"
)
_FORGET_LEAD = _pattern(r"(?:(?:the fact )?that |(?:what i (?:just )?(?:said|told you) )?about )")
_LATEST = _pattern(r"that|this|what i (?:just )?(?:said|told you)")
_FIGURE_OF_SPEECH = _pattern(r"(?:about )?it\b.*|about that|")
_RECALL = _pattern(
    r"(?:what (?:else )?do you (?:know|remember)|tell me what you (?:know|remember))"
    r"(?: about (?P<subject>.+))?"
)
_ONESELF = ("me", "myself", "us")


def parse(message: str) -> Command | None:
    """The first command in a message. A fact runs on through the statements that follow it."""
    parts = sentences(message)
    for start, sentence in enumerate(parts):
        command = _parse_sentence(sentence)
        if command is None:
            continue
        end = start + 1
        if command.name == "remember":
            while end < len(parts) and not is_question(parts[end]) and not _parse_sentence(parts[end]):
                end += 1
            fact = as_fact(" ".join([command.subject, *parts[start + 1 : end]]))
            if not any(character.isalnum() for character in fact):
                continue
            command = command._replace(subject=fact)
        return command._replace(rest="\n".join([*parts[:start], *parts[end:]]))
    return None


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
    if told := _FORGET.fullmatch(bare):
        return _forget(told["subject"], everything=bool(told["all"]))
    return _remember(bare if requested else text)


def _forget(subject: str, *, everything: bool) -> Command | None:
    """An empty subject means the latest fact, or with `everything`, all of them."""
    if not everything and _FIGURE_OF_SPEECH.fullmatch(subject):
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
    if not told or re.match(r"(?:when|how|me)\b", text, re.IGNORECASE):
        return None
    for scope, trailing in _TRAILING:
        if trailing.search(text):
            return Command("remember", trailing.sub("", text), scope)
    return Command("remember", as_fact(f"remember {text}") if text.lower().startswith("to ") else text)
