"""Finding the commands in a message, and how far each one reaches. English only, and no model."""

import re
from collections import deque
from typing import NamedTuple

from memory_manager.agent.phrasings import (
    DO_NOT_KEEP,
    POLITE,
    Command,
    after,
    command_in,
    is_a_scope,
    pattern,
)
from memory_manager.agent.sentences import as_fact, is_question, sentences


class Parsed(NamedTuple):
    """`rest` is the message without its commands, and without what is to be answered but not kept."""

    commands: list[Command]
    rest: str
    off_the_record: str = ""


_NEXT_COMMAND = pattern(
    r"(?:,? (?:and|but)(?: also)?|[,;]) (?=remember that |forget (?:that|about|everything) )"
)
_THEN_A_QUESTION = pattern(r"(?:,? so|[,;]) (?=(?:what|how|which|where|(?:can|could|do) you)\b.*\?$)")
_THEN_A_CORRECTION = pattern(r"(forget that\b[^,;]*)[,;] ((?:i|we|my|it['’]s)\b.*)")
_AFTERTHOUGHT = pattern(
    r"(.+?)(?:[,;]| [-–—])(?: (?:so|but|and))? "
    rf"((?:please )?(?:remember th(?:at|is)|{DO_NOT_KEEP})(?:,? please)?[.!]*)"
)
_IN_CONFIDENCE = pattern(rf"{DO_NOT_KEEP}(?:[,:]| [-–—]|(?= but ))(?: but)? (?!please\W*$)")
_SIGNING_OFF = pattern(r"thanks|thank you|cheers|bye|got it|ok(?:ay)?\W*$")
_NEW_REQUEST = pattern(
    r"(?:(?:now|then|next|so|anyway|also|just),? )?(?:please )?"
    r"(?:let['’]?s|(?:give|help|find|send|make|tell|show) me|i(?: need| want| would like|['’]d like) "
    r"(?:an?|some|you|help)|start (?:over|again|fresh)"
    r"|(?:write|draft|suggest|recommend|list|create|plan|book|summari[sz]e|translate|rewrite|proofread|fix"
    r"|check|review|generate|compare|find) (?:me|a|an|some|the|my|this|these|it))\b"
)
# What comes before a "Forget that" which means the previous message.
_SECOND_THOUGHTS = pattern(
    r"(?:sorry|oops|whoops|wait|hmm+|no|nope|never ?mind|my (?:bad|mistake)|on second thoughts?"
    r"|(?:that|it)(?:['’]s| is| was)(?:n['’]t| not| wrong| incorrect| private| a (?:mistake|joke|lie))"
    r"|i (?:was (?:wrong|mistaken|joking|kidding)|lied|made a mistake|shouldn['’]t have|changed my mind))\b"
    r"|\w+\W*$"
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])(?: |$)")
_LATEST = Command("forget", "")
_WITHHELD = Command("forget", "", same_message=True)
_MOST_COMMANDS = 20


def parse(message: str, agent: str | None = None) -> Parsed:
    """A message's commands, in order. A fact runs on through the statements that follow it."""
    said = sentences(message)
    if agent:
        by_name = pattern(rf"(?:(?:hi|hey|hello|ok|okay),? )?@?{re.escape(agent)}[,:]? ")
        said = [bare if command_in(bare := after(by_name, line)[1]) else line for line in said]
    parts = deque(part for sentence in said for part in _parts(sentence))
    commands: list[Command] = []
    rest: list[str] = []
    withheld: list[str] = []
    while parts and len(commands) < _MOST_COMMANDS:
        part = parts.popleft()
        command = command_in(part)
        opens, confided = after(_IN_CONFIDENCE, after(POLITE, part)[1])
        if opens or (command == _LATEST and parts and not rest and _looks_ahead(part)):
            return Parsed([*commands, _WITHHELD], "\n".join(rest), "\n".join([*withheld, confided, *parts]))
        if command is None or (command.loose and parts and _NEW_REQUEST.match(parts[0])):
            rest.append(part)
        elif command.name == "remember":
            facts = _facts(command.subject, parts) or _pointed_at(rest)
            commands += (command._replace(subject=fact) for fact in facts)
            rest += [] if facts else [part]
        elif command == _LATEST:
            withheld += filter(is_question, rest)
            remarks = (after(POLITE, line)[1] for line in rest if not is_question(line))
            commands.append(_LATEST if all(map(_SECOND_THOUGHTS.match, remarks)) else _WITHHELD)
            rest.clear()
        else:
            commands.append(command)
    return Parsed(commands, "\n".join([*rest, *parts]), "\n".join(withheld))


def _looks_ahead(sentence: str) -> bool:
    """Whether it is about what follows, as "Don't save this" is and "Don't save that" is not."""
    return (
        re.search(
            r"(?:remember|memori[sz]e|save|store).* this\b|^(?:this is )?off the record",
            sentence,
            re.IGNORECASE,
        )
        is not None
    )


def _facts(opening: str, parts: deque[str]) -> list[str]:
    """One fact, or one for each item of a list. Takes the sentences that it uses out of `parts`."""
    items = [[opening]]
    while parts and _runs_on(parts[0]):
        bulleted, sentence = after(_BULLET, parts.popleft())
        if bulleted and not opening and len(items) <= _MOST_COMMANDS:
            items.append([])
        items[-1].append(sentence)
    facts = (as_fact(" ".join(item)) for item in items)
    return [fact for fact in facts if any(map(str.isalnum, fact))]


def _pointed_at(rest: list[str]) -> list[str]:
    """In "I take the 8:15. Remember that.", the statement before it, which is taken out of `rest`."""
    if not rest or " " not in rest[-1] or not _runs_on(rest[-1]):
        return []
    return [as_fact(after(POLITE, rest.pop())[1])]


def _parts(sentence: str) -> list[str]:
    """A sentence with a command is cut where another, a question or a correction begins."""
    plain = after(POLITE, sentence)[1]
    if afterthought := _AFTERTHOUGHT.fullmatch(plain):
        return list(afterthought.groups())
    opening, *question = _THEN_A_QUESTION.split(plain, maxsplit=1)
    first, *others = _NEXT_COMMAND.split(opening)
    command = command_in(first)
    # "Forget that, what time is it?" changes the subject.
    if command is None or is_a_scope(first) or (question and command.name != "remember"):
        return [sentence]
    corrected = _THEN_A_CORRECTION.fullmatch(first)
    return [*(corrected.groups() if corrected else [first]), *others, *question]


def _runs_on(sentence: str) -> bool:
    moves_on = _SIGNING_OFF.match(sentence) or _NEW_REQUEST.match(sentence)
    return not (is_question(sentence) or moves_on or command_in(sentence))
