"""Giving each instruction in a message the clauses that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory_manager.agent.understanding.changes.propositions import read
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.roles import Clause, contexts
from memory_manager.agent.understanding.sentences import LONGEST, is_question, pattern
from memory_manager.agent.understanding.vocabulary import cues, words_of
from memory_manager.agent.understanding.withholding import LOOKS_AHEAD
from memory_manager.domain.types import Scope

_KEEPING = ("keep", "scope", "for_today")
_OF_MEMORY = {"MEMORY", "KEEP", "SAY"}
_RELATIVE = pattern(r"(?:who|which)\b(?!.*\?)")
_LEANS_BACK = pattern(r"(?:i|we)(?: \w+){1,3} (?:it|them|those)\W*")
_FIRST_PERSON = pattern(r"(?:i|im|my|we|our)\b")
_OF_THE_REPLY = pattern(r"(?:you|this|it|that)(?: is| are|['’]s|['’]re)\b")
_TO_THE_AGENT = pattern(r"you(?: are| said|['’]re)\b")
_NEED = pattern(r"i(?: need| want| would like|['’]d like) ")
_OCCASION = pattern(r"(?:when(?:ever)?|next time|if) (?:you|u)(?:['’]re)?(?: (?!you\b|i\b)\w+){1,4}\W*")
_MOVES_ON = pattern(r"let['’]?s |start (?:over|again|fresh)")


@dataclass(repr=False, eq=False)
class Passage:
    """Words that may hold one fact, with what the message says about keeping it."""

    text: str
    """Empty when the instruction is about the previous message."""
    sentence: int = 0
    whole: str = ""
    context: str = ""
    """Its sentence and those around it, which are read closely together."""
    before: str = ""
    request: bool = False
    frames: bool = False
    """It supposes something, or introduces other people's words."""
    asked: bool = False
    scope: Scope | None = None
    until: str | None = None
    """The words that limit it to today, or some such while."""
    corrects: bool = False
    announced: bool = False
    """The clause before it said that something has changed."""

    @property
    def is_limited(self) -> bool:
        return self.scope == "conversation" or self.until is not None


Step = Passage | Forget | TakeBack | Recall


def follow(clauses: Sequence[Clause], senses: Senses) -> list[Step]:
    """The message's passages and orders, in order."""
    around = contexts(clauses)
    passages = {
        at: _passage(clauses, at, around[clause.sentence], senses)
        for at, clause in enumerate(clauses)
        if clause.role in ("text", "request", "frame") and clause.order is None
    }
    steps: dict[int, Step] = dict(passages)
    previous = Passage("")
    for at, clause in enumerate(clauses):
        if order := _order(clauses, at):
            steps[at] = order
        if clause.role not in _KEEPING:
            continue
        meant = [passages[n] for n in _meant(clauses, at, senses) if n in passages]
        if not meant and LOOKS_AHEAD.search(clause.text) and clause.role == "scope":
            continue
        if not meant and all(p.request or senses(p.text).lasting < 0.2 for p in passages.values()):
            steps.setdefault(-1, previous)
        for passage in meant or [previous]:
            passage.asked |= clause.role == "keep" or bool(meant)
            passage.request = False
            passage.until = clause.text if clause.role == "for_today" else passage.until
            passage.scope = clause.scope if clause.role == "scope" else passage.scope
    joined = _joined([steps[at] for at in sorted(steps)], senses)
    return [part for step in joined for part in _parted(step, senses)]


def _parted(step: Step, senses: Senses) -> list[Step]:
    """A fact and the request or chatter that runs on from it, with no punctuation to cut at."""
    if not isinstance(step, Passage) or not step.text or step.asked or step.frames or step.is_limited:
        return [step]
    marks = senses.closely(step.context) if step.text.count(" ") > 4 else None
    if marks is None or (fact := marks.telling_part(step.text)) == step.text or is_question(fact):
        return [step]
    rest = step.text[len(fact) :].lstrip(",.;: ")
    return [replace(step, text=fact, request=False), replace(step, text=rest, before=" ", request=True)]


def _passage(clauses: Sequence[Clause], at: int, context: str, senses: Senses) -> Passage:
    clause, last = clauses[at], clauses[at - 1]
    flags = (
        c for c in clauses if c.role == "wrong" or isinstance(c.order, TakeBack) or "updat" in c.text.lower()
    )
    return Passage(
        clause.text,
        clause.sentence,
        clause.whole,
        context,
        clause.before,
        request=clause.role != "text",
        frames=clause.role == "frame",
        corrects=any(0 <= clause.sentence - flag.sentence <= (flag.role != "text") for flag in flags),
        announced=at > 0 and last.role == "text" and senses(last.text).of("change", "wrong") > 0.3,
    )


def _order(clauses: Sequence[Clause], at: int) -> Forget | TakeBack | Recall | None:
    clause, order = clauses[at], clauses[at].order
    if order is None or isinstance(order, Recall):
        return order
    if _changes_the_subject(clause, clauses[at + 1 :]):
        return None
    commanded = {other.line for other in clauses if other.role == "keep" and other.firm}
    if any(_casts_doubt(other, clause) for other in clauses if other.line not in commanded):
        return replace(order, sure=False)
    named = any(isinstance(c.order, Forget) and c.sentence == clause.sentence for c in clauses[:at])
    if isinstance(order, TakeBack) and named:
        # In "The first thing I said was private, drop it", "it" is not the previous message.
        return None
    asks_more = any(other.role == "request" and other.line == clause.line for other in clauses[at + 1 :])
    if isinstance(order, TakeBack) and asks_more and not (clause.firm or cues(clause.text) & _OF_MEMORY):
        # "Ignore it. For how long?" may only repeat the reply's advice.
        return replace(order, sure=False)
    # Beside "Remember that…" or "Forget…", "Delete my…" is plainly about memory too.
    beside = [other for other in clauses if other.line == clause.line and other is not clause]
    if isinstance(order, Forget):
        commands = any(c.role == "keep" or (c.order and c.firm) for c in beside)
        plain = commands and bool(order.subject) and not order.transcripts
    else:
        # So is "Forget it", beside "I shouldn't have said that".
        cued = [cues(one.text) for one in (clause, *beside) if one.role != "filler"]
        plain = any({"SAY", "THIS"} <= one for one in cued) and any({"DELETE", "THIS"} <= one for one in cued)
    return replace(order, sure=True) if plain else order


def _casts_doubt(other: Clause, deletion: Clause) -> bool:
    """Whether another line suggests that the deletion was pasted: it is under prose, or is asked about."""
    if other.role not in ("request", "text", "frame") or other.line == deletion.line:
        return False
    sweeping = isinstance(deletion.order, Forget) and deletion.order.everything
    return other.line < deletion.line or sweeping or (other.role != "text" and "THIS" in cues(other.text))


def _changes_the_subject(clause: Clause, later: Sequence[Clause]) -> bool:
    """As "Forget everything. Let's start over" and "Scratch that, what time is it?" do."""
    following = next((other for other in later if other.role not in ("filler", "wrong")), None)
    if following is None or (following.role != "request" and not _MOVES_ON.match(following.text)):
        return False
    together = following.sentence == clause.sentence
    if not isinstance(clause.order, Forget):
        return together
    return (
        clause.order.loose
        and "and" not in following.before
        and (together or not following.text.endswith("?"))
    )


def _meant(clauses: Sequence[Clause], at: int, senses: Senses) -> list[int]:
    """What follows it in its sentence, else what came just before, else the sentences that follow."""
    instruction = clauses[at]
    ahead = _ahead(clauses, at, senses)
    earlier = [n for n in range(at) if clauses[n].role == "text" and _fits(clauses, n, at, senses)]
    behind = [n for n in earlier if clauses[n].sentence == clauses[earlier[-1]].sentence]
    if (
        not instruction.introduces
        and all(_is_a_tag(clauses[n], senses) for n in ahead)
        and (earlier or _looks_back(instruction, senses))
    ):
        ahead = []
    if instruction.scope == "conversation" and not instruction.introduces:
        # A limit that reaches too far loses a fact, and one that falls short keeps what it should not.
        # "Use that for the poem" is no fact, and only points at one.
        stated = [n for n in earlier if not _only_points(clauses[n], senses)]
        ahead = [n for n in ahead if not (stated and _only_points(clauses[n], senses))]
        beside = [n for n, one in enumerate(clauses) if one.sentence == instruction.sentence]
        ahead += (n for n in beside if n > at and clauses[n - 1].role == "keep" and clauses[n].role == "text")
        if ahead and [one.role == "keep" for one in clauses[:at]].count(True) > 1:
            # "Remember that I sail, and remember just for this chat that…" limits only the second.
            stated = []
        own = [n for n in (*stated, *ahead) if n in beside]
        return sorted({*(own or stated), *ahead})
    leads = bool(ahead) and (instruction.introduces or clauses[ahead[0]].sentence == instruction.sentence)
    return ahead if leads or not behind else behind


def _looks_back(clause: Clause, senses: Senses) -> bool:
    """To the previous message, as "That's for this thread and no further" does."""
    marks = senses.closely(clause.whole[:LONGEST])
    return marks is not None and marks.whole["undoes"] > 0.85


def _only_points(clause: Clause, senses: Senses) -> bool:
    if "THIS" not in cues(clause.text):
        return False
    if senses(clause.text).lasting <= 0.3:
        return True
    marks = senses.closely(clause.whole[:LONGEST])
    return marks is not None and (marks.tells(clause.text) or 0) < 0.1


def _is_a_tag(clause: Clause, senses: Senses) -> bool:
    """As in "Only in this chat, not after" and "Remember that when you suggest snacks"."""
    if _OCCASION.fullmatch(clause.text):
        return True
    idle = not words_of(clause.text) or senses(clause.text).lasting < 0.2
    return bool(clause.before) and idle and not cues(clause.text) & {"NAME", "NUMBER"}


def _ahead(clauses: Sequence[Clause], at: int, senses: Senses) -> list[int]:
    found: list[int] = []
    for n, clause in enumerate(clauses[at + 1 :], at + 1):
        if clause.role == "filler" or (not found and clause.role in (*_KEEPING, "wrong")):
            continue
        listed = clause.line > clauses[at].line or (clause.before and cues(clause.text) & {"NAME", "NUMBER"})
        moves_on = (
            found and not listed and (_NEED.match(clause.text) or senses(clause.text).of("remark") > 0.7)
        )
        if moves_on or not _fits(clauses, n, at, senses):
            break
        found.append(n)
    return found


def _fits(clauses: Sequence[Clause], n: int, at: int, senses: Senses) -> bool:
    """Whether a clause could be what an instruction is about. A guessed instruction needs a likelier fact."""
    clause, instruction = clauses[n], clauses[at]
    if clause.before == ", " and _TO_THE_AGENT.match(clause.text):
        return False
    if clause.role != "text":
        # "For this chat, answer in French" is a rule, though it reads as a request.
        rule = n == at + 1 and clause.sentence == instruction.sentence and not is_question(clause.text)
        return (
            rule and clause.role in ("request", "frame") and (instruction.firm or instruction.role == "scope")
        )
    if instruction.firm or instruction.introduces or any(c.role == "keep" and c.firm for c in clauses):
        return True
    plain = instruction.role == "scope" or not instruction.text or cues(instruction.text) & {"KEEP", "MEMORY"}
    if plain and n == at + 1 and clause.before and senses(instruction.text).of("keep") > 0.9:
        return not _OF_THE_REPLY.match(clause.text)
    return senses(clause.text).lasting > (0.6 if _OF_THE_REPLY.match(clause.text) else 0.04 if plain else 0.3)


def _joined(steps: Sequence[Step], senses: Senses) -> list[Step]:
    """A thing to remember runs on, until a clause starts again with "I" or "my". So do fragments."""
    joined: list[Step] = []
    for step in steps:
        last = joined[-1] if joined else None
        if isinstance(step, Passage) and isinstance(last, Passage) and _runs_on(last, step, senses):
            last.text += (step.before or " ") + step.text
        else:
            joined.append(step)
    return joined


def _is_a_fragment(passage: Passage, senses: Senses) -> bool:
    """As "who has dementia", "mostly Go" and "I prefer them" are."""
    if _RELATIVE.match(passage.text) or _LEANS_BACK.fullmatch(passage.text):
        return True
    stands = passage.request or passage.frames or read(passage.text[:LONGEST]).subject_end
    return not stands and senses(passage.text).of("change", "ending") < 0.3


def _runs_on(last: Passage, passage: Passage, senses: Senses) -> bool:
    if passage.before == ", " and not (last.request or last.frames) and _is_a_fragment(passage, senses):
        marks = senses.closely(passage.context)
        if marks and min(marks.tells(last.text) or 0, marks.tells(passage.text) or 0) > 0.5:
            return True
    if not (last.asked and passage.asked) or (last.scope, last.until) != (passage.scope, passage.until):
        return False
    return not _FIRST_PERSON.match(passage.text) and (bool(passage.before) or last.text.endswith((".", "!")))
