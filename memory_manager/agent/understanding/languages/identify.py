"""Which language a message is in: by its script, and for Latin script by its words' spelling."""

import functools
import math
import re
from collections import Counter

from memory_manager.agent.understanding.examples import english_texts
from memory_manager.agent.understanding.languages.samples import runs, samples
from memory_manager.agent.understanding.sentences import LONGEST
from memory_manager.search.function_words import FUNCTION_WORDS
from memory_manager.search.words import STOP_WORDS, fold

_SCRIPTS = {
    "zh": re.compile("[\u3040-\u30ff\u3400-\u9fff]{1,2}"),
    "ru": re.compile("[\u0400-\u04ff]+"),
    "ar": re.compile("[\u0621-\u06d3]+"),
}
_KANA = re.compile("[\u3040-\u30ff]")
# Letters of Ukrainian, Belarusian, Serbian, Persian and Urdu, which share those scripts.
_OF_A_NEIGHBOUR = re.compile("[іїєґўђјљњћџپچژگکیےٹ]", re.IGNORECASE)
_LATIN_WORD = re.compile("[a-zà-öø-ɏ]+", re.IGNORECASE)
_LATIN = ("en", "de", "es", "fr", "pt")
# Italian and Dutch would pass for one of those.
_OF_A_RELATIVE = re.compile(
    r"\b(?:sono|ho|che|di|mio|mia|è|della|gli|non è|ik|het|een|mijn|niet|heb|ben|zijn|dat)\b(?![-'’])"
)
_LENGTHS = (2, 3, 4)
_FUNCTION_WORD = 2.0
_FOR_ENGLISH = 2.0
_FOR_THE_LAST = 3.0
"""Head starts, in the units of `_scores`, so that a word or two change no conversation's language."""


def language_of(text: str, before: str = "") -> str | None:
    """A two-letter code, or None for one that has no examples. `before` is their previous message."""
    text, last = text[: 2 * LONGEST], language_of(before) if before else None
    words = _LATIN_WORD.findall(text)
    counts = {language: len(script.findall(text)) for language, script in _SCRIPTS.items()}
    script = max(counts, key=counts.__getitem__)
    # Names and products are in Latin letters in any language.
    if counts[script] > sum(word.islower() or word in ("I", "My") for word in words):
        if script == "zh":
            return "ja" if _KANA.search(text) or (last == "ja" and counts[script] < 3) else "zh"
        return None if _OF_A_NEIGHBOUR.search(text) else script
    if not words:
        return None if any(map(str.isalpha, text)) else last or "en"
    scores = _scores(words)
    scores["en"] += _FOR_ENGLISH
    if last in scores:
        scores[last] += _FOR_THE_LAST
    best = max(scores, key=scores.__getitem__)
    own = sum(fold(word) in FUNCTION_WORDS.get(best, ()) for word in words)
    return None if best != "en" and len(_OF_A_RELATIVE.findall(text.lower())) > own else best


def _scores(words: list[str]) -> dict[str, float]:
    """Naive Bayes. A capitalised word may be a name, and says less."""
    scores = dict.fromkeys(_LATIN, 0.0)
    for at, word in enumerate(words):
        pieces, weight = runs(word.lower(), *_LENGTHS), 0.2 if at and word[0].isupper() else 1
        for language, (likelihoods, unseen) in _spellings().items():
            spelt = sum(likelihoods.get(piece, unseen) for piece in pieces) / math.sqrt(3 * len(pieces))
            common = fold(word) in FUNCTION_WORDS.get(language, STOP_WORDS)
            scores[language] += weight * (spelt + _FUNCTION_WORD * common)
    return scores


@functools.cache
def _spellings() -> dict[str, tuple[dict[str, float], float]]:
    """By language, the log-likelihood of each run of letters, and of one that it was never seen with."""
    found = {}
    for language in _LATIN:
        texts = (
            english_texts()[::12]
            if language == "en"
            else [s.text for s in samples() if s.language == language]
        )
        words = _LATIN_WORD.findall(" ".join(texts).lower())
        counts = Counter(piece for word in words for piece in runs(word, *_LENGTHS))
        total = counts.total()
        found[language] = ({piece: math.log(n / total + 2e-5) for piece, n in counts.items()}, math.log(2e-5))
    return found
