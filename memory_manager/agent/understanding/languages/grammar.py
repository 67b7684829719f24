"""Each language's file: the few commands that the manual lists, and the Archivist's replies."""

import functools
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memory_manager.agent.understanding.sentences import pattern

LANGUAGES = ("de", "es", "fr", "pt", "ru", "ja", "zh", "ar")

_ARABIC_LETTER = re.compile("[\u0621-\u064a]")
_STOPS = " .!。！¡"
# After "dass" the verb comes last. One with a prefix that would have to be split off is left there.
_VERB_LAST = re.compile(
    r"(?P<who>ich|wir|(?:mein|unser)e? (?:[a-zäöüß]+ )?[A-ZÄÖÜ][\w-]+) (?P<rest>(?:(?! und )[^,])+) "
    r"(?P<verb>(?!(?:ab|an|auf|aus|ein|mit|nach|um|vor|zu)\w{4})[a-zäöüß]+)"
)


class Grammar(NamedTuple):
    polite: re.Pattern[str]
    """The courtesies at either end of a sentence."""
    that: re.Pattern[str]
    """The word that opens a reported clause."""
    remember: Sequence[re.Pattern[str]]
    """These, `forget`, `latest`, `everything` and `yes` match a whole sentence, less its courtesies."""
    forget: Sequence[re.Pattern[str]]
    latest: re.Pattern[str]
    everything: re.Pattern[str]
    yes: re.Pattern[str]
    withhold: re.Pattern[str]
    """This and the rest count anywhere in a sentence."""
    onward: re.Pattern[str]
    """With a request to withhold, it covers the rest of the conversation."""
    ahead: re.Pattern[str]
    """With a request to withhold, it covers the next message."""
    resume: re.Pattern[str]

    def bare(self, sentence: str) -> str:
        return self.polite.sub("", sentence.strip(_STOPS))

    def fact_in(self, bare: str) -> str:
        found = next(filter(None, (one.fullmatch(bare) for one in self.remember)), None)
        return standing_alone(found["fact"], after=bare[: found.start("fact")]) if found else ""

    def subject_in(self, bare: str) -> str:
        found = next(filter(None, (one.fullmatch(bare) for one in self.forget)), None)
        return found["subject"] if found else ""


def standing_alone(clause: str, *, after: str) -> str:
    """A reported clause as a sentence, given the words before it."""
    if after.rstrip().endswith("dass") and (found := _VERB_LAST.fullmatch(clause)):
        return "{who} {verb} {rest}".format_map(found.groupdict())
    # In Arabic, "that" and "I" are one word.
    return f"أنا {clause}" if _compiled(r"ان(?:ني|ي) $").search(after) else clause


@functools.cache
def _file(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


def _compiled(source: str) -> re.Pattern[str]:
    """Either apostrophe will do, and so will Arabic with or without its vowel marks and hamzas."""
    marked = _ARABIC_LETTER.sub(
        lambda letter: f"(?:{'[اأإآ]' if letter[0] == 'ا' else letter[0]}[\u064b-\u0652]*)", source
    )
    return pattern(marked.replace("'", "['’]"))


@functools.cache
def grammar_of(language: str) -> Grammar:
    given = dict(_file(language)["commands"])
    polite, that = given.pop("polite"), given.pop("that")
    lists = {name: [_compiled(one) for one in given.pop(name)] for name in ("remember", "forget")}
    given["polite"] = rf"^(?:(?:{polite})[\s,،、，!]+)+|[\s,،、，]+(?:{polite})(?<!\b\w)$"
    given["that"] = rf"(?:^|\s)(?:{that})(?:\s|(?<='))" if that else "(?!)"
    return Grammar(**lists, **{name: _compiled(source) for name, source in given.items()})  # type: ignore[arg-type]


def replies_in(language: str) -> Mapping[str, str]:
    replies: Mapping[str, str] = _file(language)["replies"]
    return replies
