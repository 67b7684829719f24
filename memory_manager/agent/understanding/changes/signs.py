"""Whether a clause says that something is different now, and for good."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice
from statistics import fmean

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.changes.propositions import Proposition
from memory_manager.agent.understanding.examples import Sense, Senses
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.search.conflicts.claims import Claim, read_claims
from memory_manager.search.conflicts.places import is_place

_MARKED = pattern(
    r"\b(?:now|nowadays|these days|any ?more|(?:no|any) longer|instead|going forward|from here on|for good"
    r"|permanently|as of|taken over|my new)\b|^(?:since|after the) "
)
_FINAL = pattern(
    r"\b(?:(?:no|any) longer|any ?more|sold|(?:gave|given) up|retired|resigned|relocated|emigrated"
    r"|got rid|divorced|(?<!battery )(?<!phone )died(?! (?:on|of|laughing))|passed away)\b"
)
_IN_PASSING = pattern(r"\b(?:stopped (?:at|by|in|off)|dropped|today|yesterday|early|late)\b")
_ERRAND = pattern(
    r"\b(?:left|dropped)(?: (?!and )[\w'’-]+){1,3}? (?:off|with|in the"
    r"|at (?!christmas|easter|the (?:end|start)))\b"
)
_ENDED = pattern(r"\b(?:any ?more|no longer|any longer)\b")
_ADDED = pattern(
    r"\b(?:also|too|as well|another|one more|second(?! floor)|on top of|in addition|extra|still)\b"
)
_NOT_NOW = pattern(
    r"\b(?:will|going to|gonna|about to|next (?:week|month|year)|years ago"
    r"|in (?:19\d|20[01])\d|as a (?:kid|child)|when i was|used to)\b|['’]ll\b"
    r"|(?:\bam|\bare|['’]m|['’]re|\bim) (?:moving|leaving|selling|quitting|starting|switching)\b"
    r"|\b(?:haven|hasn|didn)['’]?t\b|\b(?:never|not) (?:\w+ed|quit|left|sold)\b"
)
FOR_A_WHILE = pattern(
    r"['’ ]a?m in \w+(?: now)? for (?:an?|the|work)\b|"
    r"\b(?:for (?:now|(?:the|an?|a few|a couple of|\w+) (?:day|night|weekend|week|summer|bit|while|moment)s?)"
    r"|(?<!as of )(?<!from )this week(?:end)?|(?:today|tomorrow) only|tonight|temporarily|while|borrow\w*"
    r"|until|till|right now|(?:just|only) (?:this|for|today)|one-off)\b"
)
_DATED_BY_THE_WEEK = pattern(r"(\b(?:left|quit|started|joined|sold|resigned)\b[^,.]{0,60}) this week(?:end)?")
# Nothing in "I moved to…" tells a town from an app, but an embedder knows many names.
_PLACES = ("Leeds", "Lyon", "Austin", "Pune", "Osaka", "Croydon", "Nairobi", "Aarhus")
_PRODUCTS = ("Excel", "Netflix", "Ubuntu", "Engineering", "Payroll", "Samsung", "Comcast", "Trello")
# "Friday is my day off" gives its value first.
_INVERTED = pattern(
    r"(?:honestly |after [^,]{0,25}?,? )?(?P<value>(?-i:[A-Z0-9])[\w:'’-]*(?: (?-i:[A-Z])[\w'’-]*)*) "
    r"(?:is|has become|(?:has )?(?:taken over|took over|replaced)(?: from)?(?: \w+){0,2} as)(?: now)? "
    r"(?P<subject>(?:my|our) [\w '’-]+?)"
    r"(?: now| these days| going forward| from now on)?$"
)


class Plainness(IntEnum):
    NONE = 0
    FAINT = 1
    PLAIN = 2


@dataclass(frozen=True, repr=False)
class Said:
    """A clause that may state a change."""

    text: str
    sentence: str
    """All of the sentence, whose other clauses can undo this one: "I quit Slack and reopened it"."""
    corrects: bool
    """It follows "Actually", "That's wrong" or news of a change."""
    senses: Senses

    @cached_property
    def claim(self) -> Proposition:
        return propositions.read(right_way_round(self.text))

    @property
    def sense(self) -> Sense:
        return self.senses(self.text)

    @cached_property
    def ends(self) -> bool:
        """Whether something has stopped, with nothing said to be in its place."""
        ending = self.sense.of("ending")
        if _ENDED.search(self.text) or self.sense.of("change") > max(ending, 0.6):
            return _ENDED.search(self.text) is not None
        return not _INVERTED.match(self.text) and (ending > 0.3 or any(claim.ended for claim in self._claims))

    @cached_property
    def holds_now(self) -> bool:
        """Not more of the same, for a while, not yet, or long ago."""
        hedged = (
            _ADDED.search(self.text.partition(", ")[0])
            or _ADDED.fullmatch(self.text.rpartition(" ")[2])
            or (_NOT_NOW.search(self.text) and "from now on" not in self.text)
            or FOR_A_WHILE.search(_DATED_BY_THE_WEEK.sub(r"\1", self.sentence))
        )
        return not hedged and "IF" not in cues(self.text) and self.sense.of("wish") < 0.35

    @cached_property
    def passing(self) -> bool:
        """Whether it, or its sentence, reads as the news of a moment: "I left Globex at six"."""
        return self.goes_on or (not _FINAL.search(self.text) and self.sense.of("remark") > 0.25)

    @property
    def goes_on(self) -> bool:
        """It only opens an anecdote: "I quit Slack and reopened it"."""
        opens = f"{self.text} and " in self.sentence and not _FINAL.search(self.text)
        return opens and self.senses(self.sentence).of("remark") > 0.4

    @property
    def is_an_errand(self) -> bool:
        """As "I left Mabel with the neighbours" and "I left Aviva at five" are."""
        return not _FINAL.search(self.text) and _ERRAND.search(self.text) is not None

    @property
    def may_move_to_no_place(self) -> bool:
        """As "We moved to Slack" and "I moved to Marketing" do."""

        def likeness(name: Sense, others: tuple[str, ...]) -> float:
            return fmean(name.likeness(self.senses(other)) for other in others)

        names = (name for name in self.claim.names if name.before == "to" and not is_place(name.key.split()))
        named = [self.senses(name.text) for name in islice(names, 1)]
        odd = any(likeness(name, _PRODUCTS) > likeness(name, _PLACES) + 0.02 for name in named)
        return odd or " at work" in self.text

    @property
    def is_bare_ending(self) -> bool:
        """It says what was left or stopped, and no more: not when, where or how."""
        claim = self.claim
        nothing_else = not (claim.words - claim.head - {claim.verb} or claim.quantities)
        alone = f"{self.text} and " not in self.sentence and not _IN_PASSING.search(self.text)
        return claim.subject == frozenset() and "ENDED" in cues(self.text) and nothing_else and alone

    @property
    def is_final(self) -> bool:
        return _FINAL.search(self.text) is not None or self.sense.of("change", "ending") > 0.55

    @cached_property
    def plainness(self) -> Plainness:
        if not self.holds_now:
            return Plainness.NONE
        corrects = self.corrects and (self.sense.lasting > 0.5 or bool(self.claim.values))
        if corrects or _MARKED.search(self.text) or _FINAL.search(self.text):
            return Plainness.PLAIN
        likely = self.sense.of("change", "ending")
        if any(claim.changed or claim.ended for claim in self._claims) or cues(self.text) & {
            "CHANGED",
            "ENDED",
        }:
            likely = max(likely, self.sense.lasting - 0.25)
        return Plainness.PLAIN if likely >= 0.45 else Plainness.FAINT if likely >= 0.2 else Plainness.NONE

    @cached_property
    def _claims(self) -> list[Claim]:
        return read_claims(self.text)


def right_way_round(text: str) -> str:
    inverted = _INVERTED.match(text)
    if inverted is None or re.match(r"(?i)(?:it|this|that|s?he)\b", inverted["value"]):
        return text
    return f"{inverted['subject']} is {inverted['value']}"
