"""A message that makes sense only after the reply before it: "Actually it is 40", "Porto is right"."""

from collections.abc import Iterator, Sequence

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Settle
from memory_manager.agent.understanding.sentences import after, is_question, pattern, sentences
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.types import Memory
from memory_manager.search.conflicts import LONGEST_TEXT, grammar, meanings
from memory_manager.search.conflicts.places import is_place

YES = pattern(
    r"(?:(?:yes|yeah|yep|yup|sure|ok|okay|please|do|go ahead|thanks|that one|delete|forget|remove|it)\b\W*)++"
)

_AGAINST = pattern(
    r"\b(?:not|no|never|wrong|incorrect|old|outdated|out of date|stale|mistake|typo|was|used to|drop|delete"
    r"|forget|remove|ignore|scrap|left|from|isnt|dont)\b|n['’]t\b"
)
_FOR = pattern(r"\b(?:right|correct)\b")
_BOTH = pattern(r"(?:keep |they(?:['’]re| are) )?both\b")
_WHICH = pattern(r"\bwhich\b")
_TURN = pattern(r"[,;.!:]| (?:and|but) | [-–—] | (?=not |instead of )")
_VERDICTS = meanings.LIGHT | grammar.stemmed(
    """
    correct true current one answer accurate real latest yes nope nah ok thanks please moved date incorrect
    outdated stale mistake drop delete forget remove ignore scrap left never information obviously course
    first second former latter newer older stick said typo oops lol
    """
)
_PLACES = (pattern(r"\b(?:first|former)\b"), pattern(r"\b(?:second|latter|last one)\b"))

_REVISES = r"make (?:it|that)|i meant?|(?:it |that )?should be|(?:the )?(?:correct|right|new) one is"
_BARE = pattern(rf"(?:{_REVISES}|(?:it|that|s?he|they|we)(?:['’]?s|['’]re| is| are))(?: actually| now)? ")
_FLAGGED = pattern(rf"(?:{_REVISES}) |it['’]?s? .*(?: now| not |these days)")
_OWNS_UP = pattern(
    r"\*|\b(?:sorry|sry|oops|whoops|typo|autocorrect|meant?|wait|actually|correction|rather|not|should"
    r"|make (?:it|that)|my bad|scratch)\b|^\W*(?:no|nope|nah|ugh)\b"
)
_LONGEST_SLIP = 12
_FROM_NOW = pattern(r"(?: now|, with .*| these days| from (?:now|here) on)?[.!]*$")


def settlement(message: str, pair: tuple[Memory, Memory], reply: str | None, *, whole: bool) -> Settle | None:
    """`pair` is in the order in which the `reply` had it. The message must be about little else, and
    about nothing else if it is not the `whole` of what they said.

    Merely to name a side is an answer only if the reply offered the choice, or is not known.
    """
    first, second = (words_of(memory.text) - meanings.LIGHT for memory in pair)
    owns = (first - second, second - first)
    offered = reply is None or _offers(reply, owns)
    judges = bool(_AGAINST.search(message) or _FOR.search(message))
    if len(words_of(message) - first - second - _VERDICTS) > (judges and offered and whole):
        return None
    if _BOTH.match(message) and (offered or judges) and not _AGAINST.search(message):
        return Settle(*pair, both=True)
    votes = set()
    for piece in _TURN.split(message):
        sides = zip(owns, _PLACES, strict=True)
        named = [bool(words_of(piece) & own or place.search(piece)) for own, place in sides]
        judged = (_AGAINST.search(piece) or _FOR.search(piece)) and any(_gives(piece, owns))
        if named.count(True) == 1 and (offered or judged):
            against = _AGAINST.search(piece) and not _AGAINST.search(pair[named.index(True)].text)
            votes.add(named.index(not against))
    return Settle(pair[right := votes.pop()], pair[1 - right]) if len(votes) == 1 else None


def _offers(reply: str, sides: Sequence[frozenset[str]]) -> bool:
    """Whether it gives both sides, or asks about one, or asks which."""
    questions = filter(is_question, sentences(reply))
    return all(_gives(reply, sides)) or any(_WHICH.search(q) or any(_gives(q, sides)) for q in questions)


def _gives(text: str, sides: Sequence[frozenset[str]]) -> Iterator[bool]:
    """For each side, whether the text has half of the words that set it apart."""
    said = words_of(text)
    return (2 * len(said & own) >= len(own) for own in sides if own)


def is_bare(text: str) -> bool:
    return _BARE.match(text) is not None


def is_correction(text: str) -> bool:
    """With no "Actually" before it: "It's 40 now", "Make that 40"."""
    return _FLAGGED.match(text) is not None


def owns_a_slip(message: str) -> bool:
    """Whether it is short, and says that something was mistyped or is thought better of."""
    return message.count(" ") < _LONGEST_SLIP and _OWNS_UP.search(message) is not None


def moves_on(text: str, sentence: str, senses: Senses) -> bool:
    """As "Actually it's 11, I should get to bed" does: the rest of the sentence is about something else."""
    rest = words_of(sentence.partition(text)[2]) - _VERDICTS
    return len(rest) > 0 and senses(sentence).of("remark", "task") > 0.5


def corrections(text: str, facts: Sequence[Memory], asked: str) -> list[tuple[Memory, str]]:
    """Each fact that a bare value could correct, with its new text. What was `asked` is not the answer."""
    bare = _FROM_NOW.sub("", after(_BARE, text))
    new = propositions.read(f"It is {bare.title() if bare.islower() and is_place(bare.split()) else bare}")
    valued = {word for value in new.values for word in words_of(value.text)}
    found = []
    for fact in (fact for fact in facts if len(fact.text) <= LONGEST_TEXT):
        old = propositions.read(fact.text)
        answers = [value for value in old.values if not words_of(value.text) & words_of(asked)]
        if new.topic - valued - old.words - {new.verb}:
            revised = _another_of_its_kind(fact.text, bare) if is_bare(text) else None
        else:
            revised = swapped(fact.text, answers, new.values)
        found += [(fact, revised)] if revised else []
    return found


def _another_of_its_kind(fact: str, word: str) -> str | None:
    """With "green" for a last word such as "blue"."""
    opening, _, last = fact.rpartition(" ")
    families = [
        meanings.ALTERNATIVES.get(min(words_of(one), default=""), frozenset()) for one in (last, word)
    ]
    return f"{opening} {word}" if " " not in word and families[0] & families[1] else None
