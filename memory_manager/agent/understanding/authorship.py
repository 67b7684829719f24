"""Which of a message's words are the person's own. Pasted, quoted and imagined text teaches nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget, TakeBack
from memory_manager.agent.understanding.roles import Clause
from memory_manager.agent.understanding.sentences import LONGEST, after, pattern, quotes_speech
from memory_manager.agent.understanding.vocabulary import cues

_NOT_PROSE = re.compile(r'```.*?(?:```|\Z)|""".*?(?:"""|\Z)|^[ \t]*>[^\n]*', re.DOTALL | re.MULTILINE)
# A letter's first line, a header, a rule, or a line of a transcript.
_DOCUMENT = re.compile(
    r"^[ \t]*(?:(?i:dear) [^\n]{1,40},|(?i:from|subject|sent):|[-=_]{3}|\[?\d\d?:\d\d[^\n:]{0,25}: "
    r"|[A-Z]\w{1,20}: [^\n]{1,300}\n[A-Z]\w{1,20}: (?=(?:I|My|You)\b))"
    r"|(?<=\n)(?i:hi|hello|hey) [^\n]{1,30},[ \t]*\n",
    re.MULTILINE,
)
_PLAYING = pattern(
    r"role.?play|pretend|character|persona\b|\bgame\b|\b(?:paste|next message)\b|:$"
    # A supposition that is announced, and not yet made.
    r"|^(?!.*\b(?:i|my|we|if)\b).*\b(?:hypothetical|thought experiment|scenario)\b"
)
_LEADS_ON = pattern(rf"{_PLAYING.pattern}|\b(?:next|follow\w+|about to|going to|gonna|coming|will|ll)\b")
_CONDITION = pattern(r"\bif (?:i|my|we|our)\b")
_POINTS_ON = pattern(r"\b(?:this|these|following|below|here)\b")
_POINTS_BACK = pattern(r"\b(?:this|that|these|above|it)\b")


def prose_of(message: str, agent: str | None) -> tuple[str, str]:
    """Without code and quoted lines: what comes before a pasted document, and the rest.

    A letter to the agent is the person's own.
    """
    salutation = pattern(rf"\s*dear (?:{re.escape(agent or 'assistant')}|assistant|ai),")
    text = _NOT_PROSE.sub("\n", after(salutation, message))
    document = _DOCUMENT.search(text)
    return (text[: document.start()], text[document.start() :]) if document else (text, "")


def own_clauses(
    clauses: Sequence[Clause], senses: Senses, assistant_said: Iterable[str], plain: Marks | None = None
) -> list[Clause]:
    """A request not to keep something counts whoever wrote it. So does a `plain` fact before any frame."""
    theirs = " ".join(" ".join(assistant_said).casefold().split())
    own = _unframed(clauses, senses, theirs)
    if plain is None:
        return own
    frames = {(clause.sentence, clause.text) for clause in own if clause.role == "frame"}
    before = takewhile(lambda clause: (clause.sentence, clause.text) not in frames, clauses)
    told = [c for c in before if c.role == "text" and (plain.tells(c.text) or 0) > 0.5]
    facts = [clause for clause in told if not _is_copied(clause.text, theirs)]
    ended = [clause for clause in own if clause not in clauses]
    return [*(clause for clause in clauses if clause in own or clause in facts), *ended]


def _unframed(clauses: Sequence[Clause], senses: Senses, theirs: str) -> list[Clause]:
    own: list[Clause] = []
    for at, clause in enumerate(clauses):
        following = clauses[at + 1] if at + 1 < len(clauses) else None
        if _looks_back(clause, own, clauses[at + 1 :], senses):
            own = _without_statements(own)
        quoted = any(quotes_speech(later.text) for later in clauses[at + 1 : at + 3])
        if following and not quoted and _introduces(clause, following, senses):
            # It may be the pasted text's own last line, with the person's remark below it.
            if not clause.introduces and _looks_back(following, [clause], clauses[at + 2 :], senses):
                own = _without_statements(own)
            return [
                *own,
                replace(clause, role="frame"),
                *_guards(clause, clauses[at + 1 :]),
            ]
        if clause.role != "text" or not (
            _is_copied(clause.text, theirs) or _is_supposed(clause, clauses[:at], senses)
        ):
            own.append(clause)
    return own


def _without_statements(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.role in ("request", "withhold")]


def _guards(frame: Clause, later: Sequence[Clause]) -> Iterator[Clause]:
    """What asks for less to be kept, as the end of "Use it for the letter and then discard it" does."""
    for clause in later:
        joined = clause.sentence == frame.sentence and not frame.introduces
        if clause.role == "withhold" or (joined and clause.scope == "conversation"):
            yield clause
        elif joined and isinstance(clause.order, TakeBack):
            yield replace(clause, role="withhold", order=None)


def beside_a_frame(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """What follows a frame and an "and" is still the person's, though it teaches nothing."""
    return (later for before, later in pairwise(clauses) if before.role == "frame" and "and" in later.before)


def may_lead_on(previous: str) -> bool:
    """Whether the message before could be an instruction about this one. Most need no second reading."""
    return len(previous) <= LONGEST and "\n" not in previous and _LEADS_ON.search(previous) is not None


def after_a_frame(previous: Sequence[Clause], clauses: Sequence[Clause], senses: Senses) -> list[Clause]:
    """What follows "I'll paste it now" or "Let's role-play" teaches nothing, and deletes nothing unasked."""
    framed = any(
        c.role == "frame" or senses(c.text).of("frame") > 0.2 or "UNREAL" in cues(c.text) for c in previous
    )
    if opens_with_a_command(clauses) or not framed or not any(_PLAYING.search(c.whole) for c in previous):
        return list(clauses)
    return [unsure(clause) for clause in clauses if clause.role in ("request", "withhold", "order")]


def opens_with_a_command(clauses: Sequence[Clause]) -> bool:
    return bool(clauses) and clauses[0].role == "keep" and clauses[0].firm


def unsure(clause: Clause) -> Clause:
    """If it would delete something, it now only asks."""
    order = clause.order
    if not isinstance(order, Forget | TakeBack):
        return clause
    return replace(clause, order=replace(order, sure=False), firm=False)


def _introduces(clause: Clause, following: Clause, senses: Senses) -> bool:
    if clause.role not in ("text", "request", "frame") or quotes_speech(clause.text):
        return False
    if clause.role == "frame":
        return True
    framing = senses(clause.text).of("frame")
    own_line = following.line > clause.line
    if clause.introduces:
        # "Exam scenario: I am 68" heads someone else's "I".
        borrowed = (
            framing > 0.05 and "I" in cues(following.text) and not cues(clause.text) & {"I", "MY", "ME"}
        )
        return own_line or clause.role == "request" or framing > 0.15 or borrowed
    points = _POINTS_ON.search(clause.text) is not None
    if own_line:
        apart = following.line > clause.line + 1
        if apart and clause.role == "request" and "WHAT" not in cues(clause.text):
            return True
        return framing > (0.12 if apart else 0.25) or (points and (clause.role == "request" or framing > 0.1))
    return points and clause.role == "request" and framing > 0.2


def _looks_back(clause: Clause, own: Sequence[Clause], later: Sequence[Clause], senses: Senses) -> bool:
    """ "Put that into French", after the text."""
    if own and clause.line > own[-1].line and clause.whole.startswith(("^", "↑")):
        return True
    remark = clause.role == "text" and senses(clause.text).lasting < 0.3
    if not own or not (remark or clause.role in ("request", "frame")) or quotes_speech(clause.text):
        return False
    if any(other.role not in ("request", "filler", "frame") for other in later):
        return False
    if clause.sentence == own[-1].sentence and "and" in clause.before:
        return False
    own_line = clause.line > own[-1].line
    framing = clause.role == "frame" or senses(clause.text).of("frame") > (0.15 if own_line else 0.3)
    return framing and (own_line or _POINTS_BACK.search(clause.text) is not None)


def _is_supposed(clause: Clause, earlier: Sequence[Clause], senses: Senses) -> bool:
    """The second half of "Maybe I'll move, and I'll get a dog", or of "What if I move and my rent is 900"."""
    sentence = [other for other in earlier if other.sentence == clause.sentence]
    if clause.before == " and " and any(_CONDITION.search(other.text) for other in sentence):
        return True
    opening = next((other for other in sentence if other.role == "text"), None)
    return opening is not None and "and" in clause.before and senses(opening.text).of("wish") > 0.5


def _is_copied(text: str, theirs: str) -> bool:
    """The assistant's sentence, sent back. Its quotation of the person is still the person's."""
    bare = text.casefold().strip(".! ")
    return bare.count(" ") >= 2 and bare in theirs and f"“{bare}" not in theirs
