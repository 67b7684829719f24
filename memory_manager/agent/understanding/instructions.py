"""Giving each instruction in a message the clauses that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory_manager.agent.understanding.clauses import Clause
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.sentences import is_question, pattern
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.domain.types import Scope

_FIRST_PERSON = pattern(r"(?:i|im|my|we|our)\b")
_OF_THE_REPLY = pattern(r"(?:you|this|it|that)(?: is| are|['’]s|['’]re)\b")
_NEED = pattern(r"i(?: need| want| would like|['’]d like) ")
_TO_THE_AGENT = pattern(r"you(?: are| said|['’]re)\b")
_MOVES_ON = pattern(r"let['’]?s |start (?:over|again|fresh)")


@dataclass(repr=False)
class Passage:
    """Words that may hold one fact, with what the message says about keeping it."""

    text: str
    """Empty when the instruction is about the previous message."""
    sentence: int = 0
    asked: bool = False
    scope: Scope | None = None
    until: str | None = None
    """The words that limit it to today, or some such while."""
    corrects: bool = False
    announced: bool = False
    """The clause before it said that something has changed."""
    request: bool = False
    before: str = ""


Step = Passage | Forget | TakeBack | Recall


def follow(clauses: Sequence[Clause], senses: Senses) -> list[Step]:
    """The message's passages and orders, in order."""
    passages = {
        at: Passage(clause.text, clause.sentence, request=clause.role != "text", before=clause.before)
        for at, clause in enumerate(clauses)
        if clause.role in ("text", "request", "frame") and clause.order is None
    }
    steps: dict[int, Step] = dict(passages)
    previous: Passage | None = None
    for at, clause in enumerate(clauses):
        if clause.order and not _changes_the_subject(clauses, at):
            order = clause.order
            if (
                isinstance(order, Forget)
                and order.subject
                and any(c.role == "keep" and c.sentence == clause.sentence for c in clauses)
            ):
                # Beside "Remember that…", it is plainly about memory too.
                order = replace(order, sure=True)
            steps[at] = _doubted(order) if _may_be_pasted(clauses, at) else order
        if at + 1 in passages and clause.role == "text":
            passages[at + 1].announced = senses(clause.text).of("change", "wrong") > 0.3
        if clause.role == "wrong" or isinstance(clause.order, TakeBack) or "updat" in clause.text.lower():
            for passage in passages.values():
                passage.corrects |= 0 <= passage.sentence - clause.sentence <= (clause.role != "text")
        if clause.role not in ("keep", "scope", "for_today"):
            continue
        meant = _meant(clauses, at, senses)
        if not meant and all(passage.request for passage in passages.values()):
            steps[at] = previous = previous or Passage("")
        for passage in [passages[n] for n in meant] or ([previous] if previous else []):
            passage.asked |= clause.role == "keep" or bool(meant)
            passage.request = False
            passage.until = clause.text if clause.role == "for_today" else passage.until
            passage.scope = clause.scope if clause.role == "scope" else passage.scope
    return _joined([steps[at] for at in sorted(steps)])


def _changes_the_subject(clauses: Sequence[Clause], at: int) -> bool:
    """ "Forget everything. Let's start over" and "Scratch that, what time is it?" are not about memory."""
    clause = clauses[at]
    following = next((c for c in clauses[at + 1 :] if c.role not in ("filler", "wrong")), None)
    if following is None or (following.role != "request" and not _MOVES_ON.match(following.text)):
        return False
    if isinstance(clause.order, TakeBack):
        return following.sentence == clause.sentence
    moves_on = "and" not in following.before and (
        following.sentence == clause.sentence or not following.text.endswith("?")
    )
    return isinstance(clause.order, Forget) and clause.order.loose and moves_on


def _may_be_pasted(clauses: Sequence[Clause], at: int) -> bool:
    """On a later line, under something that is no command."""
    return any(c.role in ("request", "text") and c.line < clauses[at].line for c in clauses[:at])


def _doubted(order: Forget | TakeBack | Recall) -> Forget | TakeBack | Recall:
    return order if isinstance(order, Recall) else order.doubted()


def _meant(clauses: Sequence[Clause], at: int, senses: Senses) -> list[int]:
    """What follows it in its sentence, else what came just before, else the sentences that follow."""
    instruction = clauses[at]

    def fits(n: int) -> bool:
        clause = clauses[n]
        if clause.before == ", " and _TO_THE_AGENT.match(clause.text):
            return False
        if clause.role == "request":
            # "For this chat, answer in French" is a rule, though it reads as a request.
            first = n == at + 1 and (instruction.firm or instruction.role == "scope")
            return first and clause.sentence == instruction.sentence and not is_question(clause.text)
        if clause.role == "frame":
            return n == at + 1 and instruction.firm
        if instruction.firm or instruction.introduces:
            return clause.role == "text"
        if any(other.role == "keep" and other.firm for other in clauses):
            return clause.role == "text"
        plain = (
            instruction.role == "scope"
            or not instruction.text
            or not cues(instruction.text).isdisjoint(("KEEP", "MEMORY"))
        )
        least = 0.6 if _OF_THE_REPLY.match(clause.text) else 0.04 if plain else 0.3
        return clause.role == "text" and senses(clause.text).lasting > least

    ahead: list[int] = []
    for n in range(at + 1, len(clauses)):
        runs_on = (
            not ahead
            or clauses[n].line > instruction.line
            or (senses(clauses[n].text).of("remark") < 0.7 and not _NEED.match(clauses[n].text))
        )
        if fits(n) and runs_on:
            ahead.append(n)
        elif clauses[n].role != "filler" and (
            ahead or clauses[n].role not in ("keep", "scope", "for_today", "wrong")
        ):
            break
    behind = [n for n in range(at) if clauses[n].role == "text" and fits(n)]
    behind = [n for n in behind if clauses[n].sentence == clauses[behind[-1]].sentence]
    if instruction.role == "scope" and instruction.scope == "conversation" and not instruction.introduces:
        # A limit that reaches too far loses a fact, and one that falls short keeps what it should not.
        own = [n for n in (*behind, *ahead) if clauses[n].sentence == instruction.sentence]
        return (
            sorted({*own, *ahead})
            if own
            else [*(n for n in range(at) if clauses[n].role == "text" and fits(n)), *ahead]
        )
    leads = bool(ahead) and (instruction.introduces or clauses[ahead[0]].sentence == instruction.sentence)
    return ahead if leads or not behind else behind


def _joined(steps: Sequence[Step]) -> list[Step]:
    """ "It's called Rex" goes with the clause before it, as does the rest of a thing to remember."""
    joined: list[Step] = []
    for step in steps:
        last = joined[-1] if joined else None
        if isinstance(step, Passage) and isinstance(last, Passage) and _runs_on(last, step):
            last.text += (step.before or " ") + step.text
        else:
            joined.append(step)
    return joined


def _runs_on(last: Passage, passage: Passage) -> bool:
    if not (last.asked and passage.asked) or (last.scope, last.until) != (passage.scope, passage.until):
        return False
    return not _FIRST_PERSON.match(passage.text) and (bool(passage.before) or last.text.endswith((".", "!")))
