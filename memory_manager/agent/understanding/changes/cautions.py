"""Where close reading is known to err, which is mostly in a short message that gives it little to go on."""

from collections.abc import Sequence

from memory_manager.agent.understanding.changes import answers, compounds, propositions
from memory_manager.agent.understanding.changes.evidence import NAMING, is_an_event
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.close_reading.marks import Swap
from memory_manager.agent.understanding.examples import CONCEIVABLE, Senses
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.types import Memory

_SURE_OF_A_MOVE = 0.98


def needs_more_than(news: News, memory: Memory, senses: Senses) -> bool:
    """ "Just landed in Auckland" is a remark. "Actually it's 8" is about a turn that it has not seen."""
    texts = [passage.text for passage in news.passages]
    if all(map(answers.is_bare, texts)):
        return not words_of(news.text) & words_of(memory.text)
    if any(passage.corrects for passage in news.passages):
        return False
    idle = len(texts) == 1 and senses(texts[0]).lasting <= CONCEIVABLE
    return (idle and not words_of(news.text) & words_of(memory.text)) or _stays_so(memory, texts, senses)


def _stays_so(memory: Memory, said: Sequence[str], senses: Senses) -> bool:
    """What once happened is not changed by later news, unless that ends what it began."""
    old, was = propositions.read(memory.text), senses(memory.text)
    ends = any(senses(text).of("change", "ending") > 0.5 for text in said)
    return is_an_event(old, was) and not (ends or was.attribute)


def is_known_to_err(news: News, memory: Memory, swap: Swap | None, likelihood: float, senses: Senses) -> bool:
    """Whether to ask, though it finds the change likely."""
    old = propositions.read(memory.text)
    naming = any(passage.corrects or NAMING.search(passage.text) for passage in news.passages)
    if senses(memory.text).attribute == "name" and not naming:
        # Any capitalised word may be a name: "I've switched to Zed".
        return True
    if senses(memory.text).attribute == "home" and likelihood < _SURE_OF_A_MOVE:
        # People go to many places that they do not live in.
        return True
    new = [value for one in news.told for value in propositions.read(one.text).quantities]
    stages = {value.stage for value in new if (value.text in swap.value if swap else old.quantities)}
    if stages - {""} - {value.stage for value in old.quantities}:
        # The 2 of "Year 2" is no age.
        return True
    if swap:
        return False
    if compounds.lists_others(memory.text, news.text):
        return True
    # Marrying Carla leaves "My girlfriend Carla teaches kindergarten" mostly true.
    shared = words_of(news.text) & old.words
    return bool(old.verb and shared) and shared <= old.named_subject
