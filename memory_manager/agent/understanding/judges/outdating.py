"""Which known fact, if any, some news makes untrue.

It covers what grammar cannot see: "They shut our branch, so I took everything to Nationwide" shares no
word with "I bank with Barclays".
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from memory_manager.agent.understanding import vocabulary
from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.changes.evidence import ONE_AT_A_TIME, Pair
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.changes.propositions import Proposition
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.examples import LASTING, Kind, Sense
from memory_manager.agent.understanding.judges import weights
from memory_manager.agent.understanding.judges.weights import Clues
from memory_manager.agent.understanding.vocabulary import cues, words_of
from memory_manager.search.conflicts import contradiction, meanings

_KINDS: tuple[Kind, ...] = ("fact", "plan", "change", "ending", "wish", "remark", "wrong", "task")
_REACH = 4


def likelihoods(known: Sequence[str], news: News) -> list[float]:
    """They add up to less than 1, so that of two facts that fit equally well neither is sure."""
    odds = [weights.odds("outdating", one) for one in clues(known, news)]
    return [one / (1 + sum(odds)) for one in odds]


def clues(known: Sequence[str], news: News) -> list[Clues]:
    measured = [_alone(text, news) for text in known]
    links = [one["nearest likeness"] + one["share of its words"] for one in measured]
    found: list[Clues] = []
    for at, own in enumerate(measured):
        lead = links[at] - max([0, *links[:at], *links[at + 1 :]])
        rivalry = {"behind": lead < 0, "behind by": max(-lead, 0), "ahead by": min(max(lead, 0), 0.3)}
        found.append(own | rivalry)
    return found


def _alone(known: str, news: News) -> dict[str, float]:
    """The clues that do not depend on its rivals."""
    key = (known, *news.told)
    if key not in news.worked_out:
        news.worked_out[key] = _measures(known, news) | weights.of_wording(_wording(known, news))
    found: dict[str, float] = news.worked_out[key]
    return found


def _measures(known: str, news: News) -> dict[str, float]:
    """Whether it is about that fact, and whether it reads as a change. Each is from about 0 to 1."""
    old, was, whole, clauses = propositions.read(known), news.senses(known), news.whole, news.clauses
    nearest = max(clauses, key=lambda said: said.sense.likeness(was) + _overlap(old, said.claim.words))
    newest = max(clauses, key=lambda said: said.sense.of("change", "ending"))
    words = whole.claim.words
    kinds = {value.kind for value in old.values}
    fresh = {value.kind for value in whole.claim.values if not words_of(value.text) <= old.words}
    repeated = {value.kind for value in old.values if words_of(value.text) & words}
    rivals = (kinds & fresh) - {"name"}
    return {
        "likeness": whole.sense.likeness(was),
        "share of its words": _overlap(old, words),
        "one of its words": bool(old.topic & words),
        "two of its words": len(old.topic & words) > 1,
        "nothing but its words": words - meanings.LIGHT <= old.words,
        "its subject": bool(old.named_subject & words),
        "its object": bool(old.head & words),
        "its last word": bool(words_of(known.rpartition(" ")[2]) & words),
        "its name": "name" in repeated,
        "its quantity": bool(repeated - {"name"}),
        "another name": "name" in kinds & fresh,
        "another quantity": bool(rivals),
        "another quantity only": bool(rivals - repeated),
        "had a name": "name" in kinds,
        "had a quantity": bool(kinds - {"name"}),
        "had a subject": bool(old.subject),
        "had an attribute": bool(was.attribute),
        "same category": was.category == whole.sense.category,
        "only something of it": news.is_of_something_of(old),
        "corrects": whole.corrects,
        "holds now": whole.holds_now,
        "one clause": len(clauses) == 1,
        "length": min(whole.text.count(" ") / 25, 1),
        "request": any(passage.request for passage in news.passages),
        "contradicts": any(contradiction(known, said.text) for said in clauses),
        "plainest": max(said.plainness for said in clauses) / 2,
        **{f"most {kind}": max(said.sense.of(kind) for said in clauses) for kind in _KINDS},
        **dict(_kinds("whole", whole.sense)),
        **dict(_kinds("old", was)),
        **dict(_of_a_clause("nearest", nearest, old, was)),
        **dict(_of_a_clause("newest", newest, old, was)),
    }


def _overlap(old: Proposition, words: frozenset[str]) -> float:
    return len(old.words & words) / max(len(old.words), 1)


def _kinds(which: str, sense: Sense) -> Iterator[tuple[str, float]]:
    yield from ((f"{which} {kind}", sense.of(kind)) for kind in _KINDS)
    yield f"{which} odds of a change", sense.odds("change", "ending")
    yield f"{which} odds of lasting", sense.odds(*LASTING)


def _of_a_clause(which: str, said: Said, old: Proposition, was: Sense) -> Iterator[tuple[str, float]]:
    new, sense = said.claim, said.sense
    attribute = was.leaning if was.leaning == sense.leaning else ""
    pair = Pair(old, was, said, attribute if was.attribute or sense.attribute else "")
    verdict = pair.verdict()
    found = {
        "likeness": sense.likeness(was),
        "share of its words": _overlap(old, new.words),
        "same leaning": bool(attribute),
        "same attribute": bool(was.attribute) and was.attribute == sense.attribute,
        "one at a time": pair.attribute in ONE_AT_A_TIME,
        "other attribute": bool(was.attribute and sense.attribute) and was.attribute != sense.attribute,
        "same subject": new.is_about(old),
        "speaker": new.subject == frozenset(),
        "someone else": bool(new.named_subject) and not new.named_subject & old.words,
        "someone else of theirs": bool(new.named_subject - old.words) and "MY" in cues(said.text[:4]),
        "same verb": bool(old.verb) and old.verb == new.verb,
        "plainness": said.plainness / 2,
        "holds now": said.holds_now,
        "ends": said.ends,
        "leaves it true": pair.leaves_it_true,
        "verdict": min(verdict.strength, 1) if verdict else 0,
    }
    yield from ((f"{which} {name}", value) for name, value in found.items())
    yield from _kinds(which, sense)


def _wording(known: str, news: News) -> set[str]:
    """Its words and their neighbours, with OLD for the fact's own, so that "no more OLD" can be learned."""
    old = propositions.read(known)
    valued = {word for value in old.values for word in words_of(value.text)}
    named = {word for value in news.whole.claim.values for word in words_of(value.text)}
    found = {f"known {token}" for _, token in vocabulary.tokens(known)}
    for said in news.clauses:
        tokens = ["START"]
        for word, token in vocabulary.tokens(said.text):
            shared = words_of(word) & old.words
            subject = shared & old.named_subject
            token = "SUBJECT" if subject else "VALUE" if shared & valued else "OLD" if shared else token
            tokens += [token] * (token != tokens[-1])
        found.update(f"stem {stem}" for stem in said.claim.words - old.words - named)
        classes = list(filter(None, map(vocabulary.class_of, tokens)))
        found.update(tokens[1:], map(" ".join, pairwise([*tokens, "END"])))
        found.update(f"{a}~{b}" for at, a in enumerate(classes) for b in classes[at + 1 : at + _REACH])
        for at, token in enumerate(tokens):
            if token in ("SUBJECT", "VALUE", "OLD"):
                found.update(f"{other} .. KNOWN" for other in tokens[max(at - _REACH, 1) : at])
                found.update(f"KNOWN .. {other}" for other in tokens[at + 1 : at + _REACH + 1])
    return found
