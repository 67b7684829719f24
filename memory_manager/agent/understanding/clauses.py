"""Cutting a message into clauses, each with the part that it plays. Grammar proposes, and meaning decides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, cast

from memory_manager.agent.understanding import commands
from memory_manager.agent.understanding.examples import Kind, Senses
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.patterns import traits_of
from memory_manager.agent.understanding.sentences import (
    after,
    is_question,
    masked,
    pattern,
    quotes_speech,
    sentences_by_line,
)
from memory_manager.agent.understanding.vocabulary import cues, named_in
from memory_manager.domain.types import Scope
from memory_manager.search.words import keywords

Role = Literal[
    "text", "request", "filler", "order", "scope", "keep", "withhold", "for_today", "wrong", "joke", "frame"
]  # fmt: skip

LONGEST = 400
"""A longer clause is never a command other than "Remember", so no pattern runs over more."""
SURE = 0.75
"""How likely a deletion must be for it to go ahead without a question."""

_MOST_SENTENCES = 100
_MOST_PIECES = 12
_MOST_TRIES = 4

_FILLER = (
    r"hi|hiya|hey|hello|ok|okay|oh|also|and|but|so|then|well|actually|please|pls|plz|btw|by the way|fyi|ps"
    r"|kindly|ah|anyway|ugh|oops|hmm+|lol|haha+|wait|one more thing"
)
_ASIDE = r"great|good|cool|thanks|thank you|cheers|yes|yeah|yep|no|nope|nah|right|sorry|now|just|bye"
_LEAD_IN = pattern(
    rf"(?:(?:{_FILLER}|nope|nah|no(?= it)|just(?= (?:remember|forget)))[,!.]?\s+|(?:{_ASIDE})[,!]\s+|[-*•]\s+|\d{{1,2}}[.)]\s+)*"
)
_ONLY_FILLER = pattern(rf"(?:(?:{_FILLER}|{_ASIDE}|there|though|\d{{1,2}}\.)\b\W*)*+|\W*")
_SIGN_OFF = pattern(
    r"(?: (?:lol|haha+|btw|by the way|actually|though|tho|[:;]-?[)(DP]|[^\w\s.%)\"”'’?]+))+[.!]*$"
)
_CORRECTING = pattern(
    r"(?:(?:oh|oops|sorry|wait|hmm+)\W+)*(?:no\b(?! \w)|nope|nah|actually|no (?=it|that|i\b))|.* actually\W*$"
)
_SEPARATOR = pattern(
    r"((?:[,;:]| [-–—]|\.\.+|…)? (?:oh )?(?:and|but|so|because|although)(?: also| then)? "
    r"|[,;:] |,? (?:lol|haha+|btw),? | [-–—] |[–—]| ?\(|\)[,.]? ?|[、，])"
)
_SUBJECT = r"(?:i|we|he|she|they|it|that|this|there)(?:['’](?:m|s|re|ve|ll|d))?|im|ive|its"
_OPENS = pattern(
    rf"(?:now )?(?:(?:{_SUBJECT}) \w|(?:my|our|his|her|the)(?: [\w'’-]+){{1,3}}?(?:['’]s (?:an?|in|on|\d)|"
    r" (?:is|are|was|has|have|[a-z]{2,}(?:s|ed)) \w)|let['’]?s |nice to |hope |any \w.*\?)"
)
_HAS_VERB = pattern(rf"\b(?:{_SUBJECT}|is|are|was|has)\b|(?:\S+ ){{3}}")
_DEPENDS = pattern(
    r"(?:if|when|whenever|unless|once|while|after|before|on|in|at|for|from|since|every|as|with|near|which|who"
    r"|like|last|next|these|the|an?|not|or|to)\b"
)
# Where an instruction may end, or begin, in a clause with no punctuation.
_AFTER_AN_INSTRUCTION = pattern(
    r" (?:that )?(?=(?:i|im|ive|my|we|our|the|he|she|call me|(?-i:[A-Z][a-z]))\b)| that "
)
_BEFORE_AN_INSTRUCTION = pattern(
    r"(?<!\bi)(?<!\bwe) (?=(?:don['’]?t|do not|please|pls|just|only|for|keep|no need|off the|until|till)\b)"
)
_FRAME = pattern(
    r"(?:(?:can|could|would) you )?(?:please )?(?:translate|proofread|rewrite|summari[sz]e|act as|pretend|imagine"
    r"|role.?play|suppose|assume|hypothetically|for example|(?:let['’]?s )?say(?= (?:that )?(?:i|im|we|my)\b)"
    r"|let['’]?s (?:say|pretend|imagine|role.?play)|how do (?:you|i) say)\b"
)
_OWN_HEADING = pattern(
    r"\babout (?:me|myself|us)$|^(?:\w+ ){0,3}(?:background|context|updates?|news|facts?|things|changes|corrections?)$"
)
_DELETES = pattern(r"(?:delete|erase|get rid of|wipe|purge) ")
_LATER = pattern(r"\b(?:that|this|it) (?:once|as soon|after|when|at|by|tomorrow)\b")
_JOKE = pattern(r"(?:(?:just|only|i['’]m|i was) )*(?:kidding|joking|jk)\W*$")

# These overlap, and all of them mean that something is not to be kept.
_AGAINST: tuple[Kind, ...] = ("withhold", "take_back", "forget", "forget_all")
_AGAINST_CUES = {"KEEP", "MEMORY", "PRIVATE", "DELETE"}
# The least likelihood of each instruction, given one of its cues. Without a cue it must be sure.
_INSTRUCTIONS: dict[Kind, tuple[float, set[str]]] = {
    "only_here": (0.4, {"CHAT"}),
    "for_today": (0.35, {"DAY"}),
    "withhold": (0.25, _AGAINST_CUES),
    "take_back": (0.3, _AGAINST_CUES),
    "keep": (0.35, {"KEEP", "MEMORY"}),
    "forget": (0.3, _AGAINST_CUES),
    "forget_all": (0.35, _AGAINST_CUES),
    "recall_all": (0.6, {"ME"}),
    "wrong": (0.45, {"THIS", "NOT", "I"}),
    "joke": (0.5, {"THIS", "NOT", "I", "ONLY"}),
    "frame": (0.45, {"THIS", "SAY", "IF", "CHAT"}),
}
_WITHOUT_A_CUE = 0.65


@dataclass(frozen=True, repr=False)
class Clause:
    text: str
    role: Role
    order: Forget | TakeBack | Recall | None = None
    scope: Scope = "workspace"
    firm: bool = False
    """The grammar knows these very words, so their meaning was not guessed."""
    line: int = 0
    sentence: int = 0
    whole: str = ""
    """The sentence that it is part of."""
    before: str = ""
    """What joined it to the clause before it in the sentence."""
    introduces: bool = False
    """A colon follows it."""


class Cutter:
    def __init__(self, senses: Senses, agent: str | None) -> None:
        self._senses = senses
        name = re.escape(agent or "assistant")
        self._addressed = pattern(rf"@?{name}\b(?:[,:!.] ?| (?=remember|forget|i\b|im\b|my\b)|$)")

    def cut(self, text: str) -> list[Clause]:
        """Of a very long message, only the first and last sentences are read."""
        said = list(sentences_by_line(text))
        if len(said) > _MOST_SENTENCES:
            del said[_MOST_SENTENCES - 10 : -10]
        return [
            replace(clause, line=line, sentence=number, whole=sentence)
            for number, (line, sentence) in enumerate(said)
            for clause in self._sentence(sentence)
        ]

    def _sentence(self, sentence: str) -> Iterator[Clause]:
        if _CORRECTING.match(sentence[:LONGEST]):
            yield Clause("", "wrong")
        found: list[Clause] = []
        for before, piece in _pieces(self._trimmed(sentence)):
            first, *others = self._clauses(self._trimmed(piece))
            if found and ":" in before:
                found[-1] = replace(found[-1], introduces=True)
            if found and not others and self._continues(found[-1], before, first):
                whole = found.pop()
                text = whole.text + before + piece + ")" * ("(" in before)
                joined = self._clause(text) if whole.role in ("text", "order") else replace(whole, text=text)
                found.append(replace(joined, before=whole.before, introduces=False))
            else:
                found += replace(first, before=before), *others
        if len(found) > 1 and all(c.role == "text" and self._senses(c.text).lasting < 0.5 for c in found):
            whole = self._trimmed(sentence)
            found = [Clause(whole, "text")] if self._senses(whole).lasting > 0.6 else found
        if found and sentence.endswith(":"):
            heading = found[-1].role != "keep" and _OWN_HEADING.search(found[-1].text[-LONGEST:])
            found[-1] = replace(found[-1], introduces=True, role="filler" if heading else found[-1].role)
        yield from found

    def _trimmed(self, text: str) -> str:
        text = after(_LEAD_IN, after(self._addressed, after(_LEAD_IN, text))).rstrip(": ")
        return text if len(text) > LONGEST else _SIGN_OFF.sub("", text)

    def _continues(self, left: Clause, before: str, right: Clause) -> bool:
        """Whether two pieces are one clause, as the items of a list are."""
        listing = isinstance(left.order, Forget) and bool(left.order.subject)
        if right.role == "request" and left.role == "text" and not right.text.endswith("?"):
            return _DEPENDS.match(right.text) is not None and not is_question(right.text)
        if right.role == "request" and left.role == "text" and before.strip() == "and":
            return _OPENS.match(right.text) is not None
        if right.role != "text" or not (listing or left.role in ("text", "request")):
            return False
        sense = self._senses(right.text)
        if left.role == "request":
            return ":" not in before and not _OPENS.match(right.text) and sense.lasting < 0.6
        if _OPENS.match(right.text):
            # "On Fridays, I swim" and "My wife and I row".
            fronted = _DEPENDS.match(left.text) and not _HAS_VERB.search(left.text.partition(" ")[2])
            conditional = left.text.lower().startswith(("if ", "when", "unless "))
            return not listing and bool(
                fronted or conditional or (before == " and " and not _HAS_VERB.search(left.text))
            )
        idle = sense.of("remark") > 0.7 or (
            sense.lasting < 0.3 and "and" not in before and self._senses(left.text).lasting > 0.5
        )
        aside = (
            idle
            and " " in right.text
            and not _DEPENDS.match(right.text)
            and not right.text.istitle()
            and ":" not in before
        )
        opener = before == ", " and self._senses(left.text).of("remark") > 0.7 and sense.lasting > 0.5
        return not (aside or (opener and not listing and not _DEPENDS.match(left.text)))

    def _clauses(self, piece: str, depth: int = 0) -> list[Clause]:
        """One clause, unless an instruction runs into the fact that it is about."""
        if depth < _MOST_TRIES and (parted := self._part(piece)):
            instruction, rest, leads = parted
            others = self._clauses(self._trimmed(rest), depth + 1) if rest else []
            return [instruction, *others] if leads else [*others, instruction]
        return [self._clause(piece)]

    def _part(self, piece: str) -> tuple[Clause, str, bool] | None:
        head, tail = piece[:LONGEST], piece[LONGEST:]
        if commands.order_in(head):
            return None
        if told := commands.remember_in(head):
            return Clause("", "keep", firm=told.firm), told.fact + tail, True
        if not tail and not is_question(piece) and (scoped := commands.scope_in(piece)):
            reach, words, rest = scoped
            leads = piece.startswith(words)
            if reach != "today":
                return Clause("", "scope", scope=reach, firm=True), rest, leads
            # "That's all for today" and "I'm away until tomorrow" limit nothing.
            if leads or "ONLY" in cues(words):
                return Clause(words, "for_today", firm="ONLY" in cues(words)), rest, leads
        if (
            tail
            or commands.is_figure_of_speech(piece)
            or cues(piece).isdisjoint(("KEEP", "MEMORY", "PRIVATE", "CHAT", "DAY", "SAY"))
        ):
            return None
        plain = masked(piece)
        tries = [
            *(
                (piece[: at.start()], piece[at.end() :], True)
                for at in islice(_AFTER_AN_INSTRUCTION.finditer(plain), _MOST_TRIES)
            ),
            *(
                (piece[at.end() :], piece[: at.start()], False)
                for at in islice(_BEFORE_AN_INSTRUCTION.finditer(plain), _MOST_TRIES)
            ),
        ]
        best, parted = 0.0, None
        for words, rest, leads in tries:
            if (
                " " not in rest
                or (" " not in words and "KEEP" not in cues(words))
                or self._senses(rest).lasting < 0.3
            ):
                continue
            clause = self._clause(words)
            likely = self._senses(words).of("keep", "withhold", "only_here", "for_today")
            if clause.role in ("keep", "withhold", "scope", "for_today") and likely > max(best, 0.55):
                best, parted = likely, (clause, rest.rstrip("?"), leads)
        return parted

    def _clause(self, text: str) -> Clause:
        if len(text) > LONGEST:
            return Clause(text, "withhold" if commands.withholds(text) else "text")
        if _ONLY_FILLER.fullmatch(text):
            return Clause(text, "filler")
        order = commands.order_in(text)
        # "Forget that once we are done" names nothing.
        later = (
            isinstance(order, Forget)
            and not order.here
            and _LATER.search(text)
            and self._senses(text).of("only_here", "withhold", "for_today") > 0.5
        )
        if order and not later:
            return Clause(text, "order", order, firm=True)
        if _FRAME.match(text) and self._senses(text).of("take_back") < 0.7:
            return Clause(text, "frame", firm=True)
        if _JOKE.match(text):
            return Clause(text, "joke", firm=True)
        if quotes_speech(text):
            return Clause(text, "request" if is_question(text) else "text")
        stated = self._senses(text).vector is None and traits_of(text) is not None
        kind = None if stated or commands.is_figure_of_speech(text) else self._instruction(text)
        if kind not in ("only_here", "for_today") and commands.withholds(text):
            return Clause(text, "withhold", firm=not keywords(named_in(text)))
        if kind is None and not stated and _DELETES.match(text) and named_in(text):
            # Most likely about a draft or a file. If a memory has just those words, it is worth asking.
            return Clause(text, "request", Forget(named_in(text), sure=False))
        if kind is None:
            sense = self._senses(text)
            asks = is_question(text) or (
                not stated and sense.of("task", "subject") > 0.5 and sense.lasting < 0.3
            )
            return Clause(text, "request" if asks else "text")
        return self._as_instruction(text, kind)

    def _instruction(self, text: str) -> Kind | None:
        sense, cued = self._senses(text), cues(text)
        shares = {kind: sense.of(kind) for kind in _INSTRUCTIONS}
        shares[max(_AGAINST, key=shares.__getitem__)] = sense.of(*_AGAINST)
        kind = max(shares, key=shares.__getitem__)
        least, wanted = _INSTRUCTIONS[kind]
        if (
            kind == "for_today"
            and cued.isdisjoint(("ONLY", "KEEP", "DELETE", "THIS"))
            and not _DEPENDS.match(text)
        ):
            return None
        if kind in _AGAINST and (
            sense.lasting > 0.5 or (cued.isdisjoint(wanted) and "NOT" in cued and shares[kind] >= 0.4)
        ):
            return None if sense.lasting > 0.5 else kind
        if kind == "keep" and "NOT" in cued and "DELETE" not in cued and sense.of("withhold") > 0.15:
            return "withhold"
        return kind if shares[kind] >= (least if cued & wanted else _WITHOUT_A_CUE) else None

    def _as_instruction(self, text: str, kind: Kind) -> Clause:
        sense = self._senses(text)
        # "Can it forget my address?" and "How do I delete that?" only ask.
        asks = is_question(text) and not re.match(r"(?i)(?:can|could|would|will) (?:you|u)\b", text)
        sure = sense.vector is not None and not asks
        if kind == "only_here":
            return Clause(text, "scope", scope="conversation")
        if kind == "recall_all":
            return Clause(text, "order", Recall(""))
        if kind in ("take_back", "forget", "forget_all", "keep") and asks:
            return Clause(text, "request")
        cued, named = cues(text), named_in(text)
        of_memory = not cued.isdisjoint(("MEMORY", "SAY", "KEEP")) or re.search(
            r"(?i)\b(?:forget|(?:you|u) have)\b", text
        )
        if kind == "forget_all" and "THIS" not in cued and not named:
            plain = sense.of("forget_all") >= SURE and "ALL" in cued and bool(of_memory)
            return Clause(text, "order", Forget("", everything=True, sure=sure and plain))
        if (
            kind in ("forget", "forget_all", "take_back")
            and named
            and ("THIS" not in cued or kind == "forget")
            and (kind != "take_back" or " about " in text)
        ):
            plain = sense.of(*_AGAINST) >= 0.5 if of_memory else "MY" in cued and sense.kind == "forget"
            return Clause(text, "order", Forget(named, sure=sure and plain))
        if kind in ("forget", "forget_all", "take_back"):
            return Clause(text, "order", TakeBack(sure and sense.of("take_back", "withhold") >= SURE))
        return Clause(text, cast(Role, kind))


def _pieces(sentence: str) -> Iterator[tuple[str, str]]:
    """Each stretch between separators, with the separator before it."""
    before, start = "", 0
    for separator in islice(_SEPARATOR.finditer(masked(sentence)), _MOST_PIECES):
        if separator.start() > start:
            yield before, sentence[start : separator.start()]
        before, start = separator[0].replace(")", "") or " ", separator.end()
    if sentence[start:]:
        yield before, sentence[start:]
