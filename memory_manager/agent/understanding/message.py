"""A whole message to its intents, by examples and grammar."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from memory_manager.agent.understanding import (
    authorship,
    doubts,
    neighbours,
    off_the_record,
    statements,
    topics,
)
from memory_manager.agent.understanding.changes import answers
from memory_manager.agent.understanding.clauses import Cutter
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.instructions import Passage, Step, follow
from memory_manager.agent.understanding.intents import (
    Confirm,
    Forget,
    Intent,
    Limit,
    Recall,
    TakeBack,
    Withhold,
)
from memory_manager.agent.understanding.languages import reading as abroad
from memory_manager.agent.understanding.passages import Reader
from memory_manager.agent.understanding.reading import Reading
from memory_manager.agent.understanding.roles import Clause
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import (
    LONGEST,
    is_question,
    sentences,
    storable,
    without_long_runs,
)
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.withholding import without_withheld
from memory_manager.domain.validation import MAX_TEXT

_PLAIN = ("text", "request", "filler", "wrong", "frame")
_WORTH_ASKING, _MAY_BE_PRIVATE, _LIKELY_INVENTED, _LIKELY_UNTRUE = 0.5, 0.15, 0.6, 0.95
_MAY_BE_UNTRUE = 0.6
_FULL_NAME = re.compile(r"\w [A-Z][a-z]+ [A-Z&]")


def understand(message: str, classifier: Classifier, setting: Setting) -> Reading:
    # Past the limit, so that a command can tell that its fact was cut short.
    text = without_long_runs(storable(message[: 2 * MAX_TEXT]))
    if classifier.is_multilingual():
        if abroad.announces_a_secret(setting.previous):
            setting = replace(setting, off_the_record=True)
        if language := abroad.foreign_language(text, setting):
            return abroad.Reader(language, classifier).read(text, setting)
    senses = Senses(classifier)
    cutter = Cutter(senses, setting.agent)
    prose, document = authorship.prose_of(text, setting.agent)
    clauses = cutter.cut(prose)
    if plain := None if document else doubts.beyond_doubt(clauses, senses):
        clauses = Cutter(senses, setting.agent, plain=True).cut(prose)
    clauses = doubts.with_less_taken_on_trust(clauses, senses)
    own = authorship.own_clauses(clauses, senses, setting.replies, plain)
    own += (clause for clause in cutter.cut(document[-LONGEST:]) if clause.role == "withhold")
    own, announced = neighbours.after_the_previous(own, cutter, setting, senses)
    kept, hidden = without_withheld(own, senses)
    steps = follow(kept, senses)
    spoken = [*kept, *authorship.beside_a_frame(clauses)]
    # Where an instruction was understood, it says which part is meant and which is not.
    judged = doubts.of_the_whole(kept if not hidden and all(c.role in _PLAIN for c in kept) else (), senses)
    guarded = judged.private > _MAY_BE_PRIVATE or doubts.may_withhold(spoken, senses, plain=bool(plain))
    unmeant = judged.invented > _LIKELY_INVENTED or judged.untrue > _LIKELY_UNTRUE
    doubtful = guarded or unmeant or (not plain and doubts.may_be_unmeant(spoken, senses))

    passages = [step for step in steps if isinstance(step, Passage)]
    own_words = _loggable(clauses, kept, passages)
    answered = [] if hidden else _answer(own_words or text, setting, senses)
    goes_off = off_the_record.begins_with(text)
    private = goes_off or announced or setting.off_the_record
    setting = replace(setting, learns=False) if doubtful or private else setting
    wary = max(judged.private, judged.invented) > _WORTH_ASKING or judged.untrue > _MAY_BE_UNTRUE
    asks_first = wary or doubts.is_hearsay(kept)
    intents = answered or Reader(steps, senses, setting, asks_first=asks_first).intents()
    tells = any(p.text and not p.request and statements.is_fact(p.text, p, senses) for p in passages)
    if goes_off:
        intents = _going_off_the_record(prose, own, intents)
    elif any(c.role == "withhold" or c.order for c in hidden) or (private and tells and not intents):
        intents.append(Withhold())
    intents = (
        intents if document else neighbours.with_any_take_back(intents, clauses, cutter, setting, senses)
    )
    own_words, passages = ("", []) if private else (own_words, passages)
    said = [p for p in passages if not p.asked and p.text and not looks_secret(p.text)]
    return Reading(
        intents=intents,
        query=_query(text, steps, kept, hidden),
        own_words=own_words,
        withheld=bool(hidden) or looks_secret(text) or any(isinstance(i, Forget | TakeBack) for i in intents),
        guarded=private or guarded,
        asks=any(c.role in ("request", "frame") or isinstance(c.order, Recall) for c in (*kept, *hidden)),
        tells=tells,
        label=topics.main_topic(own_words[: 5 * LONGEST]),
        topic=topics.main_topic("\n".join(p.text[:LONGEST] for p in said if _has_a_subject(p, senses))),
    )


def _going_off_the_record(prose: str, own: Sequence[Clause], intents: Sequence[Intent]) -> list[Intent]:
    """Its words name no memory. If they are about all of the conversation, what that has taught goes too."""
    pasted = "\n" in prose.strip() or any(clause.role == "frame" for clause in own)
    all_of_it = off_the_record.covers_the_conversation(prose) and not pasted
    return [
        *(intent for intent in intents if not isinstance(intent, Forget | TakeBack | Limit)),
        *([Forget("", everything=True, here=True)] if all_of_it else []),
        Withhold(onward=True),
    ]


def _answer(text: str, setting: Setting, senses: Senses) -> list[Intent]:
    """To a question that the previous reply put."""
    if len(text) > LONGEST or is_question(text):
        return []
    if setting.awaits_a_yes and answers.YES.fullmatch(text):
        return [Confirm()]
    first, *others = sentences(text) or [""]
    explained = setting.disputes and others and all(senses(other).lasting < 0.1 for other in others)
    reply = setting.replies[-1][:MAX_TEXT] if setting.replies else None
    for said in (text, first) if explained else (text,):
        found = (answers.settlement(said, pair, reply, whole=said is text) for pair in setting.disputes)
        if settled := [*filter(None, found)]:
            return [*settled]
    return []


def _query(text: str, steps: Sequence[Step], kept: Sequence[Clause], hidden: Sequence[Clause]) -> str:
    """The message without its commands. One that was only guessed at may be a request after all."""
    if not hidden and all(isinstance(step, Passage) and not step.asked for step in steps):
        return text
    left = [
        *(step.subject for step in steps if isinstance(step, Recall)),
        *(step.text for step in steps if isinstance(step, Passage) and not step.asked),
        *(clause.text for clause in hidden if clause.role in ("text", "request")),
        *(c.text for c in kept if isinstance(c.order, Forget | TakeBack) and not c.order.sure),
    ]
    return "\n".join(left).strip()


def _loggable(clauses: Sequence[Clause], kept: Sequence[Clause], passages: Sequence[Passage]) -> str:
    """Each sentence as it was typed, or what is left of it without commands and other people's words."""
    lines: list[str] = []
    plain = Counter(c.sentence for c in kept if c.role in _PLAIN or isinstance(c.order, Recall))
    for number, grouped in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(grouped)
        unasked = [passage.text for passage in passages if passage.sentence == number and not passage.asked]
        commanded = not unasked and any(clause.role in ("text", "request") for clause in sentence)
        lines += [sentence[0].whole] if plain[number] == len(sentence) and not commanded else unasked
    return "\n".join(line for line in lines if not looks_secret(line))[:MAX_TEXT]


def _has_a_subject(passage: Passage, senses: Senses) -> bool:
    clause = passage.text[:LONGEST]
    sense = senses(clause)
    if topics.announced(clause) or topics.subject_of(clause, sense) or _FULL_NAME.search(clause):
        return True
    return sense.of("task") > 0.6 or statements.is_fact(clause, replace(passage, request=False), senses)
