"""Whether an English clause is worth keeping, given its sentence and its wording as well as its kind."""

from memory_manager.agent.understanding import vocabulary
from memory_manager.agent.understanding.examples import LASTING, Kind, Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.judges import weights
from memory_manager.agent.understanding.judges.weights import Clues
from memory_manager.agent.understanding.patterns import traits_of
from memory_manager.agent.understanding.sentences import is_question

_KINDS: tuple[Kind, ...] = (*LASTING, "wish", "remark", "task", "subject", "chatter")


def clues(text: str, passage: Passage, senses: Senses) -> Clues:
    sense, sentence = senses(text), senses(passage.whole or text)
    words, classes = vocabulary.features(text)
    return {
        **{kind: sense.of(kind) for kind in _KINDS},
        **{f"odds of {kind}": sense.odds(kind) for kind in _KINDS},
        "odds of lasting": sense.odds(*LASTING),
        "sentence's odds of lasting": sentence.odds(*LASTING),
        "sentence a remark": sentence.of("remark"),
        "sentence a question": is_question(passage.whole),
        "not its first clause": bool(passage.before),
        "request": passage.request,
        f"category {sense.category}": 1,
        "attribute": bool(sense.attribute),
        "leaning": bool(sense.leaning),
        "known shape": traits_of(text.rstrip(".!")) is not None,
        "length": min(text.count(" ") / 15, 1),
        "two words": text.count(" ") < 2,
        **weights.of_wording(words | classes),
    }


def likelihood(text: str, passage: Passage, senses: Senses) -> float:
    odds = weights.odds("lasting", clues(text, passage, senses))
    return odds / (1 + odds)
