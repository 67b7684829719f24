"""How far a request not to keep something reaches. In doubt, it reaches the whole message."""

from collections.abc import Sequence
from dataclasses import replace

from memory_manager.agent.understanding.commands import withholds
from memory_manager.agent.understanding.examples import CONCEIVABLE, Senses
from memory_manager.agent.understanding.intents import Forget, TakeBack
from memory_manager.agent.understanding.roles import Clause, contexts, undoes
from memory_manager.agent.understanding.sentences import LONGEST, pattern
from memory_manager.agent.understanding.vocabulary import cues, named_in, words_of

LOOKS_AHEAD = pattern(r"\b(?:next|following|follows|about to|going to|gonna|coming|will tell|i['’]ll)\b")
_POINTS_BACK = pattern(r"\b(?:that|it|above|said|told)\b")
_TOLD = pattern(
    r"\bi(?:['’]ve| have)?(?: just)? (?:said|told|mentioned)\b"
    r"|\bthe (?:\w+ ){0,2}(?:thing|bit|part)\b|\babout my\b"
)
_NAMES_SOMETHING = pattern(r"\b(?:my|our|that (?:i|we|im))\b")
_NAMED = pattern(
    r"\b(?:that|this|the|about|(?=my|our)) ?\b(?!one|record|stay|mate|pal|bro|dude|buddy|ok|thank)(\w.*)"
)
_TOPIC_FIRST = pattern(
    r"(?:th(?:e|at) (?:thing|bit|part|stuff|note)|(?:what(?:ever)?|anything|everything) (?:you|u|i)\b.*?)"
    r" (?:about|on) (.+)"
)
_ALL_OF_IT = pattern(r"\b(?:none|all|everything|any)\b")
_SURE = 0.6


def without_withheld(clauses: Sequence[Clause], senses: Senses) -> tuple[list[Clause], list[Clause]]:
    """What may be kept or obeyed, and what is only to be answered, with the requests that said so."""
    hidden: set[int] = set()
    kept = list(clauses)
    for at, clause in enumerate(clauses):
        if clause.role not in ("withhold", "joke") and not isinstance(clause.order, TakeBack):
            continue
        beside = clauses[: at if "NOT" in cues(clause.text) or clause.role != "withhold" else at + 2]
        if any(c.role in ("scope", "for_today") and c.sentence == clause.sentence for c in beside):
            # "Use it here, then drop it" only repeats the limit, and "Keep that" leads up to one.
            kept[at] = replace(clause, role="filler", order=None)
            continue
        topic = _TOPIC_FIRST.fullmatch(clauses[at - 1].text) if at and clause.before else None
        if topic and isinstance(clause.order, TakeBack) and (named := named_in(topic[1])):
            # "The bit about my therapist, delete that" names what "that" is.
            kept[at - 1] = replace(clauses[at - 1], role="filler", order=None)
            kept[at] = replace(clause, order=Forget(named, sure=clause.order.sure))
            continue
        earlier = [n for n in range(at) if _has_substance(clauses[n], senses)]
        later = [n for n in range(at + 1, len(clauses)) if _has_substance(clauses[n], senses)]
        if clause.role == "withhold" and (earlier or later):
            hidden |= {at, *_reach(clauses, at, earlier, later, senses)}
            if _TOLD.search(clause.text) and all(clauses[n].role != "text" for n in earlier + later):
                hidden.remove(at)
                kept[at] = replace(clause, role="order", order=TakeBack(True))
        elif earlier:
            # "Forget that" and "Just kidding" are about what came just before.
            since = (
                clauses[earlier[-1]].sentence
                if clause.role == "joke" and not _ALL_OF_IT.search(clause.text)
                else 0
            )
            hidden |= {
                at,
                *(n for n in range(at) if clauses[n].sentence >= since and clauses[n].role != "order"),
            }
        elif clause.role != "order":
            kept[at] = _alone(clause, senses)
            hidden |= {at} if kept[at] is clause else set()
    return [c for at, c in enumerate(kept) if at not in hidden], [kept[at] for at in sorted(hidden)]


def carried_over(previous: Sequence[Clause], senses: Senses) -> list[Clause]:
    """The request in a message such as "Don't save what I say next", as the start of the one after it."""
    requests = [c for c in previous if c.role == "withhold" or isinstance(c.order, TakeBack)]
    carried = [replace(clause, role="withhold", order=None) for clause in requests]
    carried += (replace(clause, introduces=True) for clause in previous if clause.scope == "conversation")
    told = any(clause.role == "text" and senses(clause.text).lasting > 0.5 for clause in previous)
    ahead = not told and any(LOOKS_AHEAD.search(clause.text) for clause in previous)
    return [replace(carried[0], sentence=-1)] if carried and ahead else []


def _has_substance(clause: Clause, senses: Senses) -> bool:
    """Not "Sorry, my mistake", after which "Forget that" means the previous message."""
    if clause.role != "text":
        # "Did you just save that?" is itself about the previous message.
        of_saving = {"KEEP", "THIS", "YOU"} <= cues(clause.text) and not words_of(named_in(clause.text))
        return clause.role == "request" and not of_saving
    sense = senses(clause.text)
    if not sense.english:
        return True
    marks = senses.closely(clause.whole[:LONGEST]) if sense.lasting > CONCEIVABLE else None
    if marks and (marks.tells(clause.text) or 0) > 0.5:
        return True
    cued = cues(clause.text)
    regrets = "THIS" in cued and sense.lasting < 0.3 and sense.of("take_back") > 0.2
    if "SAY" in cued and (regrets or not words_of(named_in(clause.text))):
        return False
    if clause.text.count(" ") < 4 and cues(clause.text).isdisjoint(("I", "MY", "NAME", "NUMBER")):
        return sense.lasting > 0.4
    return (
        sense.lasting > 0.1
        or sense.of("remark", "wrong", "joke") < 0.6
        or " " in named_in(clause.text).partition(" ")[2]
    )


def _reach(
    clauses: Sequence[Clause], at: int, earlier: Sequence[int], later: Sequence[int], senses: Senses
) -> list[int]:
    request = clauses[at]
    follows = [clauses[n] for n in later[:1] if clauses[n].sentence == request.sentence]
    stated = any(
        c.role == "text" and cues(c.text) & {"I", "MY"} and senses(c.text).lasting > 0.3 for c in follows
    )
    # In "Don't save this, my family uses the laptop" what follows is only the reason.
    reason = (
        "THIS" in cues(request.text) and not request.introduces and any(c.before == ", " for c in follows)
    )
    has_its_own = stated and not reason and not _POINTS_BACK.search(request.text)
    opens_sentence = not earlier or clauses[earlier[-1]].sentence < request.sentence
    if earlier and _may_be_what_is_meant(clauses, earlier[-1], senses):
        has_its_own = False
    start = at if (has_its_own and opens_sentence) or (later and LOOKS_AHEAD.search(request.text)) else 0
    # What they asked to have remembered stays, unless it is all that the request can mean.
    asked_for = {n + step for n in range(at) if clauses[n].role == "keep" for step in (0, 1)}
    if earlier and earlier[-1] in asked_for and not has_its_own and not _NAMES_SOMETHING.search(request.text):
        asked_for = set()
    return [n for n in range(start, len(clauses)) if n not in asked_for and clauses[n].role != "order"]


def _may_be_what_is_meant(clauses: Sequence[Clause], at: int, senses: Senses) -> bool:
    """As the first half of "im gay. dont store that my parents use this laptop" is."""
    if any(clause.role == "keep" for clause in clauses[: at + 2]):
        return False
    marks = senses.closely(contexts(clauses)[clauses[at].sentence])
    return marks is not None and (marks.tells(clauses[at].text) or 0) < 0.5


def _alone(clause: Clause, senses: Senses) -> Clause:
    """With nothing in its own message to be about, it is about what it names, or a message beside it."""
    text, sense = clause.text, senses(clause.text)
    if LOOKS_AHEAD.search(text):
        return clause
    likely = sense.of("joke") if clause.role == "joke" else sense.of("withhold", "take_back", "forget")
    sure = clause.firm or (sense.vector is not None and undoes(text, likely, _SURE))
    named = [named_in(found) for found in _NAMED.findall(text) if words_of(named_in(found))]
    if clause.role == "withhold" and named:
        # "Don't remember that film" may be no request at all.
        sure = bool(_TOLD.search(text)) and (sure or _plainly_withholds(text, senses))
        return replace(clause, role="order", order=Forget(named[0], sure=sure))
    return replace(clause, role="order", order=TakeBack(sure))


def _plainly_withholds(text: str, senses: Senses) -> bool:
    """A name in it makes it look less like the examples."""
    return withholds(text) or ((marks := senses.closely(text)) is not None and marks.whole["undoes"] > 0.9)
