"""The rules for quotes in plain Python, with no caches. It imports nothing from the store."""

from collections.abc import Sequence
from dataclasses import dataclass

from tests.sharing.model import Fact, Who

AGENTS = ("milky", "rex")
AUDIBLE, UNRECALLED, REMOVED, BARRED = range(4)


@dataclass(eq=False)
class Quote:
    id: str
    who: Who
    agent: str
    turn: str
    rests_on: list[tuple[Fact, str]]
    """The facts that it taught or relied on, each with its text at the time."""
    question: "Quote | None" = None
    drawn_on: Sequence["Quote"] = ()
    state: str = ""
    """The last thing that was done to it: "delete", "restore" or "erase"."""


class Quotes:
    def __init__(self, world):
        self.world = world
        self.all: list[Quote] = []
        self.off: set[Who] = set()

    def is_erased(self, quote):
        return any(
            each.state == "erase" or any(fact.gone == "erased" for fact, _ in each.rests_on)
            for each in filter(None, (quote, quote.question, *quote.drawn_on))
        )

    def of(self, who):
        return [quote for quote in self.all if quote.who == who and not self.is_erased(quote)]

    def recallable(self, who, agent):
        audible = [quote for quote in self.of(who) if quote.agent == agent and self.silence(quote) == AUDIBLE]
        return [] if who in self.off else audible

    def silence(self, quote):
        causes = [REMOVED if quote.state == "delete" or self.is_erased(quote) else AUDIBLE]
        for fact, text in quote.rests_on:
            if not (self.world.reads(quote.who, fact) or self.world.owns(quote.who, fact)):
                causes.append(BARRED)
            causes.append(REMOVED if fact.gone else UNRECALLED if text != fact.text else AUDIBLE)
        if quote.question is None:
            return min(max(causes), REMOVED)
        causes += (min(self.silence(basis), UNRECALLED) for basis in quote.drawn_on)
        return max(*causes, self.silence(quote.question))

    def erase_person(self, user):
        self.off = {who for who in self.off if who.user != user}
        for quote in self.all:
            if quote.who.user == user:
                quote.state = "erase"
