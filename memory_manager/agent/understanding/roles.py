"""The part that one clause plays. The grammar knows the manual's commands, and meaning decides the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from memory_manager.agent.understanding import commands
from memory_manager.agent.understanding.changes.answers import is_bare
from memory_manager.agent.understanding.examples import Kind, Sense, Senses
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.patterns import traits_of
from memory_manager.agent.understanding.sentences import LONGEST, after, is_question, pattern, quotes_speech
from memory_manager.agent.understanding.topics import announced
from memory_manager.agent.understanding.vocabulary import ASIDES, FILLERS, cues, named_in
from memory_manager.domain.types import Scope
from memory_manager.search.words import keywords

Role = Literal[
    "text", "request", "filler", "order", "scope", "keep", "withhold", "for_today", "wrong", "joke", "frame"
]  # fmt: skip

SURE = 0.75
"""How likely a deletion must be for it to go ahead without a question."""

_ONLY_FILLER = pattern(rf"(?:(?:{FILLERS}|{ASIDES}|there|though|(?:would|will|could) you)\b\W*)*+|\W*")
_POLITELY = pattern(r"(?:can|could|would|will) (?:you|u) (?:please )?")
_FRAME = pattern(
    r"(?:let(?:['’]?s| us) )?(?:translate|proofread|rewrite|summari[sz]e|act as|pretend|imagine|role.?play"
    r"|suppos(?:e|ing)|assume|hypothetically|for example"
    r"|say(?= (?:that )?(?:i|im|we|my)\b)|how do (?:you|i) say)\b"
)
_TASK = pattern(r"(?:now )?(?:(?:give|find|make|write|help) me|suggest|recommend|draft|write an?)\b")
_DELETES = pattern(r"(?:delete|erase|get rid of|wipe|purge) ")
_LATER = pattern(r"\b(?:that|this|it|so) (?:once|as soon|after|when|at|by|tomorrow)\b")
_JOKE = pattern(r"(?:(?:just|only|i['’]m|i was) )*(?:kidding|joking|jk)\W*$")
_NARRATES = pattern(r"(?:i|we|it|they|he|she|let|been|\w+ing)\b")
_WHILE = pattern(r"(?:for|until|till?|while|during|temporar\w+|session|today|tonight)\b")
_ONWARD = pattern(r"(?:as of|as from|from|since|starting|effective|hencefor\w+)\b(?!.* (?:to|until|till?) )")
_SPARES = pattern(
    r"(?:\b(?:not|never|dont|no need to)|n['’]t) (?:(?!mind|sav|keep|stor|remember)\w+ ){0,3}?"
    r"(?:delet|remov|eras|wip|scrap|undo|chang|touch|los|forget)"
)
_OWN_FORGETTING = pattern(r"(?:i|we) (?:always |keep |often |just )?forg[eo]t(?:ting)?\b")
_REPORTED = pattern(r"(?!i\b).{1,40} (?:told|tells|asked|wants|said|says)(?: me| us)? to ")
_ANY_IT = pattern(r"^\W*\w+ it\W*$")
_OF_MEMORY = pattern(r"\b(?:forget|(?:you|u) have|the (?:thing|bit) about)\b")

# These overlap, and all of them mean that something is not to be kept.
_AGAINST: tuple[Kind, ...] = ("withhold", "take_back", "forget", "forget_all")
# How likely each instruction must be, given a word of one of these classes. Withholding needs least.
_INSTRUCTIONS: dict[Kind, tuple[float, set[str]]] = {
    **dict.fromkeys(_AGAINST, (0.27, {"MEMORY", "PRIVATE", "DELETE"})),
    "only_here": (0.35, {"CHAT"}),
    "for_today": (0.35, {"DAY"}),
    "keep": (0.45, {"KEEP", "MEMORY"}),
    "recall_all": (0.6, {"ME"}),
    "wrong": (0.45, {"THIS", "NOT", "I"}),
    "joke": (0.5, {"THIS", "NOT", "I", "ONLY"}),
    "frame": (0.45, {"THIS", "SAY", "IF", "CHAT"}),
}
_LONGEST_CONTEXT = 280
_WITHOUT_A_CUE = 0.6
_LIMITS: tuple[Kind, ...] = ("only_here", "for_today")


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


def contexts(clauses: Sequence[Clause]) -> dict[int, str]:
    """For each sentence, the run of sentences that it is read in."""
    runs: list[dict[int, str]] = []
    for number, whole in {clause.sentence: clause.whole[:LONGEST] for clause in clauses}.items():
        if not runs or sum(map(len, (whole, *runs[-1].values()))) > _LONGEST_CONTEXT:
            runs.append({})
        runs[-1][number] = whole
    return {number: " ".join(run.values()) for run in runs for number in run}


def clause_of(text: str, senses: Senses, plain: bool = False) -> Clause:
    if len(text) > LONGEST:
        return Clause(text, "withhold" if commands.withholds(text) else "text")
    if _ONLY_FILLER.fullmatch(text):
        return Clause(text, "filler")
    sense = senses(text)
    if known := _by_grammar(text, sense):
        return known
    stated = sense.vector is None and traits_of(text) is not None
    kind = None if stated else _instruction(text, sense)
    if kind in _AGAINST and _SPARES.search(text):
        return Clause(text, "filler")
    if kind not in _LIMITS and commands.is_figure_of_speech(text):
        kind = None
    valued = cues(text) & {"NAME", "NUMBER"} and " for " not in text
    if kind in ("wrong", "for_today") and valued and is_bare(text):
        return Clause(text, "text")
    if kind not in _LIMITS and commands.withholds(text):
        return Clause(text, "withhold", firm=not keywords(named_in(text)))
    if kind is not None and not (plain and _is_overruled(text, kind)):
        return _by_meaning(text, kind, sense)
    return Clause(text, "text") if stated and not is_question(text) else _text_or_request(text, senses)


def _is_overruled(text: str, kind: Kind) -> bool:
    """Whether what the examples took for an instruction is none, in a message that is beyond doubt."""
    if kind == "withhold":
        return cues(text).isdisjoint(("MEMORY", "PRIVATE", "KEEP", "SAY"))
    if kind == "for_today":
        return bool(_ONWARD.match(text))
    return kind in ("frame", "joke")


def _by_grammar(text: str, sense: Sense) -> Clause | None:
    order = commands.order_in(text)
    # "Forget that once we are done" names nothing.
    if order and not (_LATER.search(text) and sense.of(*_LIMITS, "withhold", "take_back") > 0.5):
        return Clause(text, "order", order, firm=True)
    # "Pretend I never said that" takes it back.
    if _FRAME.match(after(_POLITELY, text)) and sense.of("take_back") < 0.7:
        return Clause(text, "frame", firm=True)
    if announced(text):
        return Clause(text, "request")
    if _JOKE.match(text):
        return Clause(text, "joke", firm=True)
    if quotes_speech(text):
        return Clause(text, "request" if is_question(text) else "text")
    return None


def _text_or_request(text: str, senses: Senses) -> Clause:
    sense, bare = senses(text), after(_POLITELY, text).rstrip("?")
    if _DELETES.match(bare) and named_in(text):
        # Most likely about a draft or a file. If a memory has just those words, it is worth asking.
        return Clause(text, "request", Forget(named_in(text), sure=False))
    if _POLITELY.match(text) and senses(bare).lasting > 0.7 and senses(bare).attribute == "name":
        return Clause(bare, "text")
    one_off = _TASK.match(text) and not (sense.category == "style" and sense.lasting > 0.7)
    asks = is_question(text) or one_off or (sense.of("task", "subject") > 0.5 and sense.lasting < 0.3)
    return Clause(text, "request" if asks else "text")


def _instruction(text: str, sense: Sense) -> Kind | None:
    cued = cues(text)
    shares = {kind: sense.of(kind) for kind in _INSTRUCTIONS}
    shares[max(_AGAINST, key=shares.__getitem__)] = sense.of(*_AGAINST) if sense.lasting < 0.5 else 0
    kind = max(shares, key=shares.__getitem__)
    if kind == "keep":
        # In doubt, the instruction that keeps less.
        if "NOT" in cued and "DELETE" not in cued and sense.of("withhold") > 0.05:
            return "withhold"
        for limit in _LIMITS:
            if sense.of(limit) > 0.12 and cued & {"ONLY", *_INSTRUCTIONS[limit][1]}:
                return limit
        if _NARRATES.match(text) and "YOU" not in cued and shares[kind] < 0.9:
            return None
        if sense.vector is None and shares[kind] < SURE:
            return None
    if (
        kind in _LIMITS
        and sense.english
        and not cued & {"ONLY", "THIS", "NOT", "KEEP", "DELETE"}
        and not _WHILE.match(text)
    ):
        return None
    if kind in _AGAINST and _OWN_FORGETTING.match(text):
        return None
    least, wanted = _INSTRUCTIONS[kind]
    plain = cued & wanted or (kind in _AGAINST and "NOT" in cued and cued & {"KEEP", "THIS", "YOU"})
    return kind if shares[kind] >= (least if plain else _WITHOUT_A_CUE) else None


def _by_meaning(text: str, kind: Kind, sense: Sense) -> Clause:
    # "How do I delete that?" only asks.
    if (
        kind in ("take_back", "forget", "forget_all", "keep")
        and is_question(text)
        and not _POLITELY.match(text)
    ):
        # "Is it possible for you to erase my address?" is worth an offer.
        offers = kind == "forget" and "YOU" in cues(text) and sense.of("forget") >= SURE and named_in(text)
        return Clause(text, "request", Forget(named_in(text), sure=False) if offers else None)
    if kind in ("take_back", "forget", "forget_all"):
        return Clause(text, "order", _deletion(text, kind, sense))
    if kind == "recall_all":
        return Clause(text, "order", Recall(""))
    return (
        Clause(text, "scope", scope="conversation") if kind == "only_here" else Clause(text, cast(Role, kind))
    )


def _deletion(text: str, kind: Kind, sense: Sense) -> Forget | TakeBack:
    """Sure only when it was read by meaning, and is plainly about memory."""
    cued, named = cues(text), named_in(text)
    by_meaning = sense.vector is not None and not _REPORTED.match(text)
    of_memory = bool(cued & {"MEMORY", "SAY", "KEEP"} or _OF_MEMORY.search(text))
    points = "THIS" in cued and kind != "forget"
    if kind == "forget_all" and not (points or named):
        plain = of_memory and "ALL" in cued and sense.of("forget_all") >= SURE
        return Forget("", everything=True, sure=by_meaning and plain)
    if named and not points and (kind != "take_back" or " about " in text):
        plain = sense.of(*_AGAINST) >= 0.5 if of_memory else "MY" in cued and sense.kind == "forget"
        return Forget(named, sure=by_meaning and plain)
    return TakeBack(by_meaning and undoes(text, sense.of("take_back", "withhold"), SURE))


def undoes(text: str, likely: float, enough: float) -> bool:
    """An embedder hardly sees a "not", and takes "ship it" for "skip it", so the words must say so too."""
    cued = cues(text)
    if cued & {"DELETE", "PRIVATE", "MEMORY", "KEEP"} or {"NOT", "SAY"} <= cued:
        return likely >= enough
    return "NOT" not in cued and likely >= 0.95 and ("SAY" in cued or not _ANY_IT.search(text))
