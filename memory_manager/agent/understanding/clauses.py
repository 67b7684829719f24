"""Cutting a message into clauses. Grammar proposes each cut, and the meaning of the two sides decides it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from memory_manager.agent.understanding import commands
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget
from memory_manager.agent.understanding.roles import Clause, clause_of
from memory_manager.agent.understanding.sentences import (
    LONGEST,
    after,
    is_question,
    masked,
    pattern,
    sentences_by_line,
)
from memory_manager.agent.understanding.vocabulary import ASIDES, FILLERS, cues

_MOST_CLAUSES = 100
_LAST_SENTENCES = 3
_MOST_PIECES = 12
_MOST_TRIES = 4

_LEAD_IN = pattern(
    rf"(?:(?:{FILLERS}|nope|nah|no(?= it| wait| sorry)"
    r"|(?:just|instead|first|second)(?= (?:remember|forget)))[,!.]?\s+"
    r"|(?:as|like) (?:you (?:\w+ )?(?:know|recall|remember)"
    r"|i(?:['’]ve)? (?:said|mentioned|told you)(?: \w+)?),\s+"
    rf"|(?:{ASIDES}|after that|first(?:ly)?|second(?:ly)?)[,!]\s+|[-*•]\s+|\d\d?[.)]\s+)*"
)
_SIGN_OFF = pattern(
    r"(?: (?:lol|haha+|btw|by the way|actually|though|tho|[:;]-?[)(DP]|[^\w\s.%)\"”'’?]+))+[.!]*$"
)
_CORRECTING = pattern(
    r"(?:(?:oh|ah|um+|oops|sorry|wait|hmm+)\W+)*(?:silly me|my bad|no\b(?! \w)|nope|nah"
    r"|no (?=it|that|wait|sorry|i\b)|turns out(?=.* after all)"
    r"|(?:(?:it|that)(?:['’]?s| is) )?actually)|.* actually(?:\W*$|,)"
    r"|.* is [\w ]+, not \w+\W*$"
)
_ENDS_IN_A_NAME = re.compile(r"(?P<said>.*\w)(?P<comma>,)? [A-Z][a-z]+[.!]*")
_ASSENT = pattern(r"yes|yeah|yep|thanks|wow")
_OWN_HEADING = pattern(
    r"\babout (?:me|myself|us)$"
    r"|^(?:\w+ ){0,3}(?:background|context|updates?|news|facts?|things|changes|corrections?)$"
)
_SEPARATOR = pattern(
    r"(?:[,;:]| [-–—]|\.\.+|…)? (?:oh )?(?:and|n|but|because|although)(?: also| then| after that)? "
    r"| [2-9]\) | \+ (?=[a-z]{3})| (?:&|then) (?=delete|erase|forget|remember|remind)"
    r"|[,;] so (?:then )?| (?=is (?:that|this|it) \w+\W*$)"
    r"| so (?=(?:i|im|ive|we|weve|my|the|he|she|it|they|please|what|can|don['’]?t|do not|keep)\b)"
    r"|[,;:] |,? (?:lol|haha+|btw),? | [-–—] |[–—]| ?\(|\)[,.]? ?|[、，]"
)
_PRONOUN = r"(?:i|we|he|she|they|it|that|this|there)(?:['’](?:m|s|re|ve|ll|d))?|im|ive|its"
_OPENS_A_CLAUSE = pattern(
    rf"(?:now )?(?:(?:{_PRONOUN}) \w|let['’]?s |nice to |hope |any \w.*\?"
    r"|(?-i:[A-Z][a-z]+) (?:is|has) \w|(?:my|our|his|her|the)"
    r"(?: [\w'’-]+){1,5}?(?:['’]s (?:an?|in|on|\d)| (?:is|are|was|has|have|[a-z]{2,}(?:s|ed)) \w))"
)
_HAS_A_VERB = pattern(rf"\b(?:{_PRONOUN}|is|are|was|has)\b|(?:\S+ ){{3}}")
_DEPENDS = pattern(
    r"(?:if|when|whenever|unless|once|while|after|before|on|in|at|for|from|since|every|as|with|near|which|who"
    r"|like|last|next|these|the|an?|not|or|to)\b"
)
_GIVES_A_VALUE = pattern(r"(?:which|who) (?:is|are) (?-i:[A-Z\d])(?!.* or )[^?]*")
# Where an instruction may end, or begin, in a clause with no punctuation.
_AFTER_AN_INSTRUCTION = pattern(
    r" (?:that )?(?=(?:i|im|ive|my|we|our|the|he|she|call me|(?-i:[A-Z][a-z]+))\b)| that "
)
_BEFORE_AN_INSTRUCTION = pattern(
    r"(?<!\bi)(?<!\bwe)(?<!n['’]t)(?<!\bdont)(?<!\bnot)(?<!\bnever) "
    r"(?=(?:don['’]?t|do not|please|pls|just|only|for (?:this|today|future|later)|keep|no need|off the)\b)"
)
_UNFINISHED = pattern(r" (?:about|on|in|at|for|of|to|until|what|anything|everything)$")
_INSTRUCTION_CUES = frozenset(("KEEP", "MEMORY", "PRIVATE", "CHAT", "DAY", "SAY"))


class _Parted(NamedTuple):
    instruction: Clause
    rest: str
    leads: bool


class Cutter:
    def __init__(self, senses: Senses, agent: str | None, *, plain: bool = False) -> None:
        """A `plain` message is one that close reading finds beyond doubt."""
        self._senses, self._plain = senses, plain
        name = re.escape(agent or "assistant")
        self._addressed = pattern(rf"@?{name}\b(?:[,:!.] ?| (?=remember|forget|i\b|im\b|my\b)|$)")

    def cut(self, text: str) -> list[Clause]:
        """Of a very long message it reads the start, the end, and any plain request not to keep it."""
        said = list(sentences_by_line(text))
        found: list[Clause] = []
        withheld = False
        for number, (line, sentence) in enumerate(said):
            if len(found) < _MOST_CLAUSES or number >= len(said) - _LAST_SENTENCES:
                clauses = self._sentence(sentence)
            elif not withheld and (withheld := commands.withholds(sentence)):
                clauses = [Clause(sentence, "withhold")]
            else:
                continue
            found += (replace(clause, line=line, sentence=number, whole=sentence) for clause in clauses)
        return found

    def _sentence(self, sentence: str) -> list[Clause]:
        whole = self._trimmed(self._unaddressed(sentence))
        found: list[Clause] = []
        for before, piece in _pieces(whole):
            first, *others = self._clauses(self._trimmed(piece))
            if (
                found
                and not others
                and self._continues(found[-1], before, first)
                and not self._stops_telling(sentence, found[-1], first)
            ):
                found.append(self._joined(found.pop(), before + piece + ")" * ("(" in before)))
                continue
            if found and ":" in before:
                found[-1] = replace(found[-1], introduces=True)
            found += replace(first, before=before), *others
        idle = all(clause.role == "text" and self._senses(clause.text).lasting < 0.5 for clause in found)
        if len(found) > 1 and idle and self._senses(whole).lasting > 0.6:
            found = [Clause(whole, "text")]
        if found and sentence.endswith(":"):
            last = found.pop()
            heading = last.role != "keep" and _OWN_HEADING.search(last.text[-LONGEST:])
            found.append(replace(last, introduces=True, role="filler" if heading else last.role))
        return [Clause("", "wrong"), *found] if _CORRECTING.match(sentence[:LONGEST]) else found

    def _unaddressed(self, sentence: str) -> str:
        """A name makes small talk look lasting, and people call an assistant by any name: "Nice one, Sam"."""
        found = _ENDS_IN_A_NAME.fullmatch(sentence) if len(sentence) <= LONGEST else None
        if not found or cues(found["said"]) & {"I", "MY", "ME"} or _CORRECTING.match(sentence):
            return sentence
        said = found["said"]
        idle = _ASSENT.fullmatch(said) or (found["comma"] and self._senses(said).of("remark") > 0.7)
        return said if idle else sentence

    def _trimmed(self, text: str) -> str:
        text = after(_LEAD_IN, after(self._addressed, after(_LEAD_IN, text))).rstrip(": ")
        return text if len(text) > LONGEST else _SIGN_OFF.sub("", text)

    def _joined(self, left: Clause, more: str) -> Clause:
        if left.role == "request":
            return replace(left, text=left.text + more)
        return replace(clause_of(left.text + more, self._senses, self._plain), before=left.before)

    def _continues(self, left: Clause, before: str, right: Clause) -> bool:
        """Whether two pieces are one clause, as the items of a list are."""
        listing = left.role == "order" and isinstance(left.order, Forget) and bool(left.order.subject)
        opens, depends = _OPENS_A_CLAUSE.match(right.text), _DEPENDS.match(right.text)
        if (left.role, right.role) == ("text", "request"):
            # "I'm a member and I get it free?" states nothing.
            tagged = right.text.endswith("?") and before.strip() == "and" and opens
            relative = before == ", " and _GIVES_A_VALUE.fullmatch(right.text)
            return bool(tagged or relative or (depends and not is_question(right.text)))
        if right.role != "text" or not (listing or left.role in ("text", "request")):
            return False
        if left.role == "request":
            return ":" not in before and not opens and self._senses(right.text).lasting < 0.6
        if opens:
            heads_it = self._senses(left.text).of("frame") > 0.45
            return not (listing or heads_it) and _leads_up_to_a_clause(left.text, before)
        return not self._is_an_aside(left, before, right)

    def _stops_telling(self, sentence: str, left: Clause, right: Clause) -> bool:
        """Whether a request follows a fact as if it were its next item: "…and convert 400F for me"."""
        asks = left.role == "text" and self._senses(right.text).of("task") > 0.2 and right.text.count(" ") > 1
        marks = self._senses.closely(sentence[:LONGEST]) if asks else None
        return (
            marks is not None and (marks.tells(right.text) or 0) < 0.1 and (marks.tells(left.text) or 0) > 0.5
        )

    def _is_an_aside(self, left: Clause, before: str, right: Clause) -> bool:
        """Whether either side is chatter around the other: "Big news, moved to Leeds, still unpacking"."""
        first, second = self._senses(left.text), self._senses(right.text)
        opener = before == ", " and left.role == "text" and not _DEPENDS.match(left.text)
        if opener and first.of("remark") > 0.7 and second.lasting > 0.5:
            return True
        idle = second.of("remark") > 0.7 or (
            second.lasting < 0.3 and "and" not in before and first.lasting > 0.5
        )
        stands = " " in right.text and not (_DEPENDS.match(right.text) or right.text.istitle())
        return idle and stands and ":" not in before

    def _clauses(self, piece: str, depth: int = 0) -> list[Clause]:
        """One clause, unless an instruction runs into the fact that it is about."""
        parted = (
            (_parted_by_grammar(piece) or self._parted_by_meaning(piece)) if depth < _MOST_TRIES else None
        )
        if parted is None:
            return [clause_of(piece, self._senses, self._plain)]
        if parted.instruction.role == "keep" and parted.rest.lower().startswith("to "):
            # A reminder keeps its verb.
            return [parted.instruction, Clause(f"Remember {parted.rest}", "text")]
        others = self._clauses(self._trimmed(parted.rest), depth + 1) if parted.rest else []
        return [parted.instruction, *others] if parted.leads else [*others, parted.instruction]

    def _parted_by_meaning(self, piece: str) -> _Parted | None:
        if len(piece) > LONGEST or not cues(piece) & _INSTRUCTION_CUES:
            return None
        if commands.order_in(piece) or commands.is_figure_of_speech(piece):
            return None
        best, parted = 0.55, None
        for words, rest, leads in _halves(piece):
            likely = self._senses(words).of("keep", "withhold", "only_here", "for_today")
            plain = (
                self._senses(words).of("keep") > 0.85 and "KEEP" in cues(words) and f"{words} that " in piece
            )
            if likely > best and (plain or self._senses(rest).lasting >= 0.3):
                clause = clause_of(words, self._senses, self._plain)
                if clause.role in ("keep", "withhold", "scope", "for_today"):
                    best, parted = likely, _Parted(clause, rest.rstrip("?"), leads)
        return parted


def _leads_up_to_a_clause(text: str, before: str) -> bool:
    """As "On Fridays", "If I move" and the "My wife" of "My wife and I" do."""
    fronted = _DEPENDS.match(text) and not _HAS_A_VERB.search(text.partition(" ")[2])
    conditional = text.lower().startswith(("if ", "when", "unless "))
    return bool(fronted or conditional or (before == " and " and not _HAS_A_VERB.search(text)))


def _parted_by_grammar(piece: str) -> _Parted | None:
    head, tail = piece[:LONGEST], piece[LONGEST:]
    if commands.order_in(head):
        return None
    # "Remember it in this chat only" names no fact, and is a limit.
    if (told := commands.remember_in(head)) and (told.fact or not cues(head) & {"CHAT", "DAY", "ONLY"}):
        return _Parted(Clause("", "keep", firm=told.firm), told.fact + tail, leads=True)
    if tail or is_question(piece) or not (scoped := commands.scope_in(piece)):
        return None
    reach, words, rest = scoped
    leads, only = piece.startswith(words), "ONLY" in cues(words)
    if reach != "today":
        return _Parted(Clause("", "scope", scope=reach, firm=True), rest, leads)
    # "That's all for today" and "I'm away until tomorrow" limit nothing.
    return _Parted(Clause(words, "for_today", firm=only), rest, leads) if leads or only else None


def _halves(piece: str) -> Iterator[tuple[str, str, bool]]:
    """What may be an instruction, the rest, and whether the instruction comes first."""
    plain = masked(piece)
    for cuts, leads in ((_AFTER_AN_INSTRUCTION, True), (_BEFORE_AN_INSTRUCTION, False)):
        for cut in islice(cuts.finditer(plain), _MOST_TRIES):
            left, right = piece[: cut.start()], piece[cut.end() :]
            words, rest = (left, right) if leads else (right, left)
            if " " in rest and " " in words and not (_UNFINISHED.search(words) or rest.startswith("about ")):
                yield words, rest, leads


def _pieces(sentence: str) -> Iterator[tuple[str, str]]:
    """Each stretch between separators, with the separator before it."""
    before, start = "", 0
    for separator in islice(_SEPARATOR.finditer(masked(sentence)), _MOST_PIECES):
        if separator.start() > start:
            yield before, sentence[start : separator.start()]
        before, start = separator[0].replace(")", "") or " ", separator.end()
    if sentence[start:]:
        yield before, sentence[start:]
