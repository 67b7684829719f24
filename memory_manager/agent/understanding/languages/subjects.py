"""What a sentence in another language is about: its longest run of words that carry a topic."""

import re

from memory_manager.search.function_words import BETWEEN_TOPICS, FUNCTION_WORDS
from memory_manager.search.words import fold

_TOKEN = re.compile(r"[\w\u064b-\u0652]+(?:-\w+)*|\S")
_UNSPACED_TOPIC = re.compile(r"[^\W\u3040-\u309f]{2,}")
_MOST_WORDS = 3
_LONGEST = 40


def subject_of(sentence: str, language: str) -> str:
    if language in BETWEEN_TOPICS:
        found = _UNSPACED_TOPIC.findall(BETWEEN_TOPICS[language].sub(" ", sentence))
    else:
        runs: list[list[str]] = [[]]
        for token in _TOKEN.findall(sentence):
            if token[0].isalpha() and fold(token) not in FUNCTION_WORDS[language]:
                runs[-1].append(token)
            else:
                runs.append([])
        found = [" ".join(run[-_MOST_WORDS:]) for run in runs]
    # A name, or a German noun, says more than a long verb.
    usable = (run for run in reversed(found) if len(run) <= _LONGEST)
    return max(usable, key=lambda run: (run != run.lower() and sentence.find(run) > 1, len(run)), default="")
