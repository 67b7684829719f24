"""What a message says of the one before it, or the one after, which close reading tells best."""

from collections.abc import Sequence
from dataclasses import replace

from memory_manager.agent.understanding import authorship
from memory_manager.agent.understanding.clauses import Cutter
from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget, Intent, Recall, TakeBack, Withhold
from memory_manager.agent.understanding.roles import Clause
from memory_manager.agent.understanding.sentences import LONGEST, masked, pattern
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.vocabulary import cues, named_in, words_of
from memory_manager.agent.understanding.withholding import carried_over

_HARDLY, _MAYBE, _LIKELY, _SURE, _CERTAIN = 0.05, 0.3, 0.5, 0.85, 0.995
_OF_MEMORY = frozenset(("MEMORY", "KEEP", "PRIVATE", "SAY"))
_THIS = pattern(r"\bthis\b")
_OF_THE_LAST = pattern(r"\bmy (?:last|previous)\b")
_OF_THEIR_WORDS = pattern(
    rf"\bforget\b|{_OF_THE_LAST.pattern}|\b(?:typed|overshar\w+|kidding|joking|jk|lied)\b"
)


def after_the_previous(
    own: list[Clause], cutter: Cutter, setting: Setting, senses: Senses
) -> tuple[list[Clause], bool]:
    """Also says whether that one put this off the record, in words that only close reading understands."""
    marks = senses.closely(setting.previous[-LONGEST:]) if setting.previous and own else None
    carried: list[Clause] = []
    if authorship.may_lead_on(setting.previous):
        before = cutter.cut(setting.previous)
        carried = carried_over(before, senses)
        plays = "UNREAL" in cues(setting.previous.replace("-", ""))
        if plays or marks is None or max(marks.whole["announces"], marks.whole["invented"]) > _HARDLY:
            own = authorship.after_a_frame(before, own, senses)
    announced = not carried and marks is not None and _announces(marks, setting)
    if announced and not authorship.opens_with_a_command(own):
        own = [authorship.unsure(clause) for clause in own if clause.role != "keep"]
    return [*carried, *own], announced


def _announces(marks: Marks, setting: Setting) -> bool:
    """ "Promise you won't remember this" looks ahead, unless it found something to take back."""
    cued = cues(marks.message)
    either_way = not setting.took_back and cued & {"KEEP", "MEMORY"} and _THIS.search(marks.message)
    return marks.whole["announces"] + (marks.whole["undoes"] if either_way else 0) > _LIKELY


def with_any_take_back(
    intents: list[Intent], clauses: Sequence[Clause], cutter: Cutter, setting: Setting, senses: Senses
) -> list[Intent]:
    """Adds one that only close reading understands, and doubts one that may be about the reply."""
    said = " ".join(dict.fromkeys(clause.whole for clause in clauses))
    if not (setting.taught or setting.last_said) or len(said) > LONGEST:
        return intents
    found = _closely(said, clauses, setting, senses) if all(map(_yields, intents)) else None
    if found and not _names_another_fact(intents, said, setting):
        intents = [found, *(intent for intent in intents if isinstance(intent, Recall))]
    if TakeBack() in intents and _may_mean_the_reply(said, clauses, cutter, setting):
        return [replace(one, sure=False) if isinstance(one, TakeBack) else one for one in intents]
    return intents


def _closely(said: str, clauses: Sequence[Clause], setting: Setting, senses: Senses) -> TakeBack | None:
    borrowed = masked(said) != said or any(clause.role == "frame" and clause.firm for clause in clauses)
    if borrowed or (marks := senses.closely(said)) is None:
        return None
    # "Keep this out of your notes" may look either way, and there is something behind it.
    likely = marks.whole["undoes"]
    likely += marks.whole["announces"] if setting.taught and likely > _MAYBE else 0
    agreed = cues(said) & {"DELETE", "CHAT", *_OF_MEMORY} or any(
        senses(clause.text).of("take_back", "withhold", "forget", "joke") > _MAYBE for clause in clauses
    )
    agreed = agreed or marks.whole["undoes"] > _CERTAIN
    if likely < (_LIKELY if setting.taught and agreed else _SURE):
        return None
    return TakeBack(sure=bool(setting.taught and agreed) and likely >= _SURE)


def _may_mean_the_reply(said: str, clauses: Sequence[Clause], cutter: Cutter, setting: Setting) -> bool:
    """As "Scrap that, too salesy" does, after a fact that came with a request."""
    spoken = [clause for clause in clauses if clause.role != "filler" and clause.text]
    if cues(said) & _OF_MEMORY or _OF_THEIR_WORDS.search(said) or all(clause.firm for clause in spoken):
        return False
    previous = (setting.previous or setting.last_said)[-LONGEST:]
    return any(clause.role in ("request", "frame") for clause in cutter.cut(previous))


def _yields(intent: Intent) -> bool:
    if isinstance(intent, Forget | TakeBack):
        return not intent.sure
    return isinstance(intent, Recall) or intent == Withhold()


def _names_another_fact(intents: Sequence[Intent], said: str, setting: Setting) -> bool:
    """As "Take out the Everton one" does, when that was not the last thing said."""
    taught = {memory.id for memory in setting.taught}
    names = cues(said) & {"MY", "THE", "NAME"} and not _OF_THE_LAST.search(said)
    subjects = [intent.subject for intent in intents if isinstance(intent, Forget) and names]
    if any(next((m.id not in taught for m in setting.related(one)), False) for one in subjects if one):
        return True
    named = words_of(named_in(said)) - words_of(" ".join(memory.text for memory in setting.taught))
    return any(named & words_of(memory.text) for memory in setting.related(said))
