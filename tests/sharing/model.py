"""The sharing rules in plain Python, with no SQL, caches or ledger. It imports nothing from the store.

A command changes the model and returns True, or changes nothing and returns False. Time is in hours.
"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

WINDOW = 7 * 24


class Who(NamedTuple):
    user: str
    workspace: str


class Version(NamedTuple):
    """`audience` is "me", "org" or the name of a team."""

    text: str
    source: str
    owner: str | None
    audience: str


class Ask(NamedTuple):
    kind: str
    by: str | None
    audience: str | None = None


@dataclass(eq=False)
class Fact:
    workspace: str
    topic: str
    teacher: str | None
    versions: list[Version]
    id: str = ""
    gone: str | None = None
    """None while it lives; then "by_owner", "by_others" (moderated or pruned) or "erased"."""
    ownerless: bool = False
    window_ends: int | None = None
    asks: set[Ask] = field(default_factory=set)
    uses: int = 0
    has_key: bool = True

    text = property(lambda self: self.versions[-1].text)
    source = property(lambda self: self.versions[-1].source)
    owner = property(lambda self: self.versions[-1].owner)
    audience = property(lambda self: self.versions[-1].audience)

    def add_version(self, keep_source=True, **changes):
        if not keep_source:
            changes["source"] = ""
        self.versions.append(self.versions[-1]._replace(**changes))

    def end(self, how):
        self.gone = how
        self.asks.clear()


class World:
    def __init__(self):
        self.now = 0
        self.teams: dict[Who, set[str]] = {}
        self.moderators: set[Who] = set()
        self.facts: list[Fact] = []
        self.answers: dict[Who, dict[str, list[tuple[Fact, Version]]]] = {}
        self.unlabelled: set[str] = set()
        """The answers whose question was erased."""

    # What each person may see.

    def audiences(self, who):
        return {"org", *self.teams[who]} if who in self.teams else set()

    def addressed(self, who, fact):
        if who.workspace != fact.workspace:
            return False
        return fact.owner == who.user if fact.audience == "me" else fact.audience in self.audiences(who)

    def reads(self, who, fact):
        return fact.gone is None and self.addressed(who, fact)

    def owns(self, who, fact):
        return fact.owner == who.user and self.addressed(who, fact)

    def moderates(self, who, fact):
        return who in self.moderators and who.workspace == fact.workspace and fact.audience != "me"

    def readable(self, who):
        return [fact for fact in self.facts if self.reads(who, fact)]

    def readers(self, fact):
        if fact.audience == "me":
            return {fact.owner}
        return {who.user for who in self.teams if self.addressed(who, fact)}

    def traces(self, who, fact):
        return self.reads(who, fact) or self.owns(who, fact) or self.restores(who, fact)

    def restores(self, who, fact):
        if fact.gone == "by_others":
            return self.moderates(who, fact)
        return fact.gone == "by_owner" and self.owns(who, fact)

    def sees_version(self, who, fact, version):
        if version.owner == who.user or version.audience in self.audiences(who):
            return True
        return self.moderates(who, fact) and version.audience == fact.audience

    def in_drawer(self, who, response_id):
        return [
            (fact, version)
            for fact, version in self.answers.get(who, {}).get(response_id, [])
            if (self.reads(who, fact) or self.owns(who, fact))
            and fact.gone != "erased"
            and self.sees_version(who, fact, version)
        ]

    def answers_that_used(self, who, fact):
        return {name for name, used in self.answers.get(who, {}).items() if any(f is fact for f, _ in used)}

    def label(self, response_id):
        return None if response_id in self.unlabelled else response_id

    def disagreements(self, who):
        keyed = [fact for fact in self.readable(who) if fact.has_key]
        return [(a, b) for a, b in combinations(keyed, 2) if a.topic == b.topic]

    def decides(self, who, fact, ask):
        return self.owns(who, fact) or (ask.kind != "widen" and self.moderates(who, fact))

    def queue(self, who):
        return [
            (fact, ask)
            for fact in self.facts
            for ask in fact.asks
            if self.decides(who, fact, ask) or Who(ask.by, fact.workspace) == who
        ]

    def actions(self, who, fact):
        if not self.owns(who, fact):
            return {"claim", "request_retract"}
        return {"edit", "delete", "erase", "retract"} | {
            *(["set_audience"] if who in self.teams else []),
            *(["transfer"] if fact.audience != "me" else []),
        }

    # What each person may do.

    def teach(self, who, fact, *, by_agent=False):
        wanted = fact.audience
        if wanted != "me" and wanted not in self.audiences(who):
            return False
        if by_agent and wanted != "me":
            fact.versions = [fact.versions[0]._replace(audience="me")]
            fact.asks.add(Ask("widen", who.user, wanted))
        self.facts.append(fact)
        return True

    def _may_change(self, who, fact):
        return fact.gone is None and self.owns(who, fact)

    def edit(self, who, fact, text):
        if not self._may_change(who, fact):
            return False
        fact.add_version(text=text)
        return True

    def delete(self, who, fact):
        if not self._may_change(who, fact):
            return False
        fact.end("by_owner")
        return True

    def erase(self, who, fact):
        if not self.owns(who, fact):
            return False
        self._erase(fact)
        return True

    def _erase(self, fact):
        fact.end("erased")
        for who in self.answers:
            self.unlabelled |= self.answers_that_used(who, fact)

    def set_audience(self, who, fact, audience, keep_source, *, by_agent=False):
        if not self._may_change(who, fact) or audience not in {"me", *self.audiences(who)}:
            return False
        if by_agent and _is_wider(audience, fact.audience):
            return False
        fact.add_version(keep_source, audience=audience)
        self._settle()
        return True

    def transfer(self, who, fact, to, keep_source):
        if not self._may_change(who, fact) or fact.audience == "me" or to not in self.readers(fact):
            return False
        if to != who.user:
            self._hand_over(fact, to, keep_source)
        return True

    def claim(self, who, fact):
        if not self.reads(who, fact) or self.owns(who, fact):
            return False
        if fact.window_ends is None:
            fact.asks.add(Ask("claim", who.user))
        else:
            self._hand_over(fact, who.user)
        return True

    def retract(self, who, fact):
        if not self.reads(who, fact):
            return False
        if self.owns(who, fact):
            fact.end("by_owner")
        else:
            fact.asks.add(Ask("retract", who.user))
        return True

    def decide(self, who, fact, ask, approve, keep_source):
        if not self.decides(who, fact, ask):
            return False
        fact.asks.remove(ask)
        if (ask.kind, approve) in {("retract", True), ("adopt", False)}:
            fact.end("by_owner" if self.owns(who, fact) else "by_others")
        elif approve and ask.kind == "widen":
            self.set_audience(who, fact, ask.audience, keep_source)
        elif approve:
            self._hand_over(fact, ask.by or who.user, keep_source)
        return True

    def withdraw(self, who, fact, ask):
        if Who(ask.by, fact.workspace) != who:
            return False
        fact.asks.remove(ask)
        return True

    def restore(self, who, fact):
        if not self.restores(who, fact):
            return False
        fact.gone, fact.ownerless, fact.window_ends = None, False, None
        if fact.owner not in self.readers(fact) and self.reads(who, fact):
            self._hand_over(fact, who.user)
        self._settle()
        return True

    def answer(self, who, response_id):
        used = [(fact, fact.versions[-1]) for fact in self.readable(who)]
        self.answers.setdefault(who, {})[response_id] = used
        for fact, _ in used:
            fact.uses += 1

    # What the host and the clock do.

    def join(self, who, teams, moderator):
        self.teams[who] = set(teams)
        (self.moderators.add if moderator else self.moderators.discard)(who)
        self._settle()

    def leave(self, who):
        self.teams.pop(who, None)
        self.moderators.discard(who)
        self._settle()

    def erase_person(self, user):
        for fact in self.facts:
            fact.has_key &= all(version.owner != user for version in fact.versions)
        for fact in self.facts:
            if fact.owner == user:
                self._erase(fact)
            if fact.teacher == user:
                fact.teacher = None
            fact.versions = [v._replace(owner=None) if v.owner == user else v for v in fact.versions]
        self.answers = {who: answers for who, answers in self.answers.items() if who.user != user}
        for who in [who for who in self.teams if who.user == user]:
            self.leave(who)

    def wait(self, hours):
        self.now += hours
        self._settle()

    def _hand_over(self, fact, to, keep_source=True):
        fact.add_version(keep_source, owner=to)
        self._settle()

    def _settle(self):
        """Work out afresh which facts have no owner, which have run out, and which requests still stand."""
        for fact in (fact for fact in self.facts if fact.gone is None):
            if fact.window_ends is not None and fact.window_ends <= self.now:
                fact.end("by_others")
                continue
            if fact.owner in self.readers(fact):
                fact.ownerless, fact.window_ends = False, None
            elif not fact.ownerless:
                fact.ownerless = True
                if fact.audience == "org":
                    fact.asks.add(Ask("adopt", None))
                else:
                    fact.window_ends = self.now + WINDOW
            fact.asks = {ask for ask in fact.asks if self._stands(fact, ask)}

    def _stands(self, fact, ask):
        if ask.kind == "adopt":
            return fact.ownerless
        author = Who(ask.by, fact.workspace)
        if ask.kind == "widen":
            joinable = ask.audience in self.audiences(author)
            return self.owns(author, fact) and joinable and _is_wider(ask.audience, fact.audience)
        return self.reads(author, fact) and not self.owns(author, fact)


def _is_wider(new, old):
    return new not in ("me", old) and old != "org"
