"""Random steps by several people, after each of which everyone sees exactly what the model allows.

Set SHARING_RUNS to a larger number for a longer search.
"""

import itertools
import os
from collections import Counter
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from memory_manager import NotAllowed, NotFound, Source
from memory_manager.service.conversations.quotes import search
from tests.quotes.talking import Chat, record
from tests.sharing.model import Fact, Version, Who, World
from tests.sharing.quote_model import AGENTS, Quote, Quotes
from tests.sharing.views import audience_of, check_every_read_path, check_quotes

PEOPLE = ("ana", "ben", "cho", "mod")
TEAMS = ("design", "legal")
AUDIENCES = ("me", *TEAMS, "org")
TOPICS = ("seats", "billing")
MOST_FACTS = 8
STEPS = {
    "teach": 1,
    "edit": 2,
    "set_audience": 4,
    "transfer": 2,
    "claim": 2,
    "retract": 3,
    "decide": 4,
    "withdraw": 1,
    "remove": 1,
    "restore": 2,
    "answer": 2,
    "remove_quote": 1,
    "switch_quotes": 1,
    "leave": 2,
    "join": 3,
    "wait": 2,
}
RUNS = int(os.environ.get("SHARING_RUNS", "0"))


def as_arguments(audience):
    return {"audience": "team", "team": audience} if audience in TEAMS else {"audience": audience}


class SharedMemory(RuleBasedStateMachine):
    """Runs share one database, each with people and workspaces of its own."""

    runs = itertools.count()

    def __init__(self, store, other_process, clock, outcomes):
        super().__init__()
        self.store, self.other_process, self.clock, self.outcomes = store, other_process, clock, outcomes
        self.start, self.world, self.serial = clock.now, World(), itertools.count(100)
        self.quotes = Quotes(self.world)
        run = next(self.runs)
        self.acme = [Who(f"{name}{run}", f"acme{run}") for name in PEOPLE]
        self.everyone = [*self.acme, Who(self.acme[0].user, f"globex{run}")]

    @initialize(random=st.randoms(use_true_random=True))
    def found_the_workspaces(self, random):
        self.random, self.deck = random, []
        ana, ben, cho, mod, ana_elsewhere = self.everyone
        for who, teams in ((ana, ["design"]), (ben, ["design"]), (cho, ["legal"])):
            self.add_member(who, teams, moderator=False)
        self.add_member(mod, [], moderator=True)
        self.add_member(ana_elsewhere, ["design"], moderator=True)
        for step in ("teach",) * 4 + ("answer", "edit") * 3:
            getattr(self, step)()

    # One rule deals from a deck, because Hypothesis leaves rules out at random and deep states need them all.
    @rule()
    def take_a_step(self):
        if not self.deck:
            self.deck = self.random.sample(list(STEPS), counts=list(STEPS.values()), k=sum(STEPS.values()))
        shared = [fact for fact in self.world.facts if not fact.gone and fact.audience != "me"]
        step = "teach" if len(shared) < 2 and len(self.world.facts) < MOST_FACTS else self.deck.pop()
        for _ in range(4):
            self.refused = False
            getattr(self, step)()
            if not self.refused:
                break
        note(f"After {step}: {self.world.teams}, {self.world.facts}")

    @invariant()
    def everyone_sees_what_the_model_allows(self):
        for who in self.everyone:
            check_every_read_path(self.other_process.as_user(*who), self.world, who, self.start)
        # Not everyone each time, so that an index also has several steps to catch up with at once.
        for who in self.random.sample(self.everyone, 2):
            check_quotes(self.other_process.as_user(*who), self.quotes, who)

    def teardown(self):
        if hasattr(self, "random") and self.world.facts:
            user = self.random.choice(self.world.facts).teacher
            self.world.erase_person(user)
            self.quotes.erase_person(user)
            self.store.erase_user(user)
            self.everyone_sees_what_the_model_allows()

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, likely, anything):
        """Mostly something that should work, and now and then anything at all."""
        return self.random.choice(likely if likely and self.chance(0.8) else anything)

    def someone_and_a_fact(self, may):
        pairs = list(itertools.product(self.everyone, self.world.facts))
        return self.pick([pair for pair in pairs if may(*pair)], pairs)

    def owns_live(self, who, fact):
        return self.world.owns(who, fact) and not fact.gone

    def reads_anothers(self, who, fact):
        return self.world.reads(who, fact) and not self.world.owns(who, fact)

    def attempt(self, name, allowed, who, act, *, by_agent=False):
        self.outcomes[name, allowed] += 1
        self.refused = not allowed
        with nullcontext() if allowed else pytest.raises((NotAllowed, NotFound)):
            return act(self.store.as_user(*who, agent="milky" if by_agent else None))

    def wording(self, topic):
        return f"The {topic} wording is number {next(self.serial)}"

    def teach(self):
        if len(self.world.facts) >= MOST_FACTS:
            return self.set_audience()
        who, topic = self.pick(self.acme[:3], self.everyone), self.random.choice(TOPICS)
        audience = self.pick(["me", "org", *sorted(self.world.teams.get(who, ())) * 2], AUDIENCES)
        version = Version(self.wording(topic), f"call{next(self.serial)}", who.user, audience)
        fact, by_agent = Fact(who.workspace, topic, who.user, [version]), self.chance(0.25)
        source = Source(label=version.source, url=f"/{version.source}")
        details = {"category": topic, "key": topic, "source": source, **as_arguments(audience)}
        allowed = self.world.teach(who, fact, by_agent=by_agent)
        memory = self.attempt(
            "teach", allowed, who, lambda m: m.remember(version.text, **details), by_agent=by_agent
        )
        fact.id = memory.id if memory else ""
        if memory and self.chance(0.5):
            self.talk(who, f"turn{next(self.serial)}", teaches=[(fact, memory)])
        return None if self.world.facts else self.teach()

    def edit(self):
        who, fact = self.someone_and_a_fact(self.owns_live)
        text = self.wording(fact.topic)
        self.attempt("edit", self.world.edit(who, fact, text), who, lambda m: m.edit(fact.id, text))

    def set_audience(self):
        who, fact = self.someone_and_a_fact(self.owns_live)
        audience = self.pick(sorted({"me", *self.world.audiences(who)} - {fact.audience}), AUDIENCES)
        keep, by_agent = self.chance(0.7), self.chance(0.15)
        allowed = self.world.set_audience(who, fact, audience, keep, by_agent=by_agent)
        details = {"keep_source": keep, **as_arguments(audience)}
        self.attempt(
            "set_audience", allowed, who, lambda m: m.set_audience(fact.id, **details), by_agent=by_agent
        )

    def transfer(self):
        who, fact = self.someone_and_a_fact(lambda w, f: self.owns_live(w, f) and f.audience != "me")
        to = self.pick(sorted(self.world.readers(fact) - {who.user, None}), [w.user for w in self.acme])
        keep, by_agent = self.chance(0.7), self.chance(0.1)
        allowed = not by_agent and self.world.transfer(who, fact, to, keep)
        self.attempt(
            "transfer", allowed, who, lambda m: m.transfer(fact.id, to, keep_source=keep), by_agent=by_agent
        )

    def claim(self):
        in_a_window = any(fact.window_ends and not fact.gone for fact in self.world.facts) and self.chance(
            0.5
        )
        who, fact = self.someone_and_a_fact(
            lambda w, f: self.reads_anothers(w, f) and (f.window_ends or not in_a_window)
        )
        name = "claim" if fact.window_ends is None else "claim in a window"
        self.attempt(name, self.world.claim(who, fact), who, lambda m: m.claim(fact.id))

    def retract(self):
        who, fact = self.someone_and_a_fact(self.reads_anothers if self.chance(0.7) else self.owns_live)
        self.attempt("retract", self.world.retract(who, fact), who, lambda m: m.retract(fact.id))

    def someone_and_a_request(self, may):
        """The request's id is found through anyone who can see it."""
        ids = {
            (r.memory.id, (r.kind, r.requester, audience_of(r))): r.id
            for who in self.everyone
            for r in self.store.as_user(*who).requests()
        }
        choices = [
            (who, fact, ask)
            for who in self.everyone
            for fact in self.world.facts
            for ask in sorted(fact.asks, key=str)
            if (fact.id, ask) in ids
        ]
        if not choices:
            return None
        who, fact, ask = self.pick([choice for choice in choices if may(*choice)], choices)
        return who, fact, ask, ids[fact.id, ask]

    def decide(self):
        if not (found := self.someone_and_a_request(self.world.decides)):
            return self.claim() if self.chance(0.4) else self.retract()
        who, fact, ask, request_id = found
        approve, keep = self.chance(0.7), self.chance(0.7)
        allowed = self.world.decide(who, fact, ask, approve, keep)
        act = (
            (lambda m: m.approve(request_id, keep_source=keep))
            if approve
            else (lambda m: m.decline(request_id))
        )
        return self.attempt(f"decide {ask.kind}", allowed, who, act)

    def withdraw(self):
        if found := self.someone_and_a_request(lambda who, fact, ask: ask.by == who.user):
            who, fact, ask, request_id = found
            self.attempt(
                "withdraw", self.world.withdraw(who, fact, ask), who, lambda m: m.withdraw(request_id)
            )

    def remove(self):
        who, fact = self.someone_and_a_fact(self.owns_live)
        if self.chance(0.3):
            self.attempt("erase", self.world.erase(who, fact), who, lambda m: m.erase(fact.id))
        elif not fact.gone:
            self.attempt("delete", self.world.delete(who, fact), who, lambda m: m.delete(fact.id))

    def restore(self):
        who, fact = self.someone_and_a_fact(self.world.restores)
        if not fact.gone:
            return self.wait()
        name = f"restore {fact.gone}"
        return self.attempt(name, self.world.restore(who, fact), who, lambda m: m.restore(fact.id))

    def answer(self):
        who, name = self.pick(self.acme, self.everyone), f"answer{next(self.serial)}"
        self.world.answer(who, name)
        self.store.as_user(*who).recall("wording", k=100, min_score=0, response_id=name, label=name)
        self.talk(who, name)

    def talk(self, who, name, teaches=()):
        """The reply relies on its trail, and now and then on an earlier quote."""
        agent, person = self.pick(AGENTS[:1], AGENTS), self.store.as_user(*who)
        chat, recallable = Chat(person, agent, conversation=name), self.quotes.recallable(who, agent)
        drawn_on = self.random.sample(recallable, min(len(recallable), self.random.randrange(2)))
        wanted = {quote.id for quote in drawn_on}
        hits = search.find(chat.handle, "anything", k=100, min_score=0)
        # A reply draws on the best matches for a message that looks back.
        best = [hit.model_copy(update={"score": 1.0}) for hit in hits if hit.memory.id in wanted]
        record(chat.handle, name, best)
        chat.say(
            f"Remind me: asked{name}",
            f"told{name}",
            teaches=[memory for _, memory in teaches],
            response_id=name,
        )
        if who not in self.quotes.off:
            turn, used = person.past_turn(name), self.world.answers.get(who, {}).get(name, [])
            taught = [(fact, fact.text) for fact, _ in teaches]
            question = Quote(turn.question.id, who, agent, name, taught)
            relied = [(fact, version.text) for fact, version in used]
            self.quotes.all += [question, Quote(turn.answer.id, who, agent, name, relied, question, drawn_on)]

    def remove_quote(self):
        if kept := [quote for quote in self.quotes.all if not self.quotes.is_erased(quote)]:
            quote = self.random.choice(kept)
            who = self.pick([quote.who], self.everyone)
            verb = "erase" if self.chance(0.25) else "restore" if quote.state == "delete" else "delete"
            self.attempt(f"{verb} quote", who == quote.who, who, lambda m: getattr(m, verb)(quote.id))
            quote.state = verb if who == quote.who else quote.state
            if quote.state == "erase" and quote.question is None:
                self.world.unlabelled.add(quote.turn)

    def switch_quotes(self):
        who = self.pick(sorted(self.quotes.off), self.everyone)
        self.quotes.off ^= {who}
        self.store.as_user(*who).keep_conversations(who not in self.quotes.off)

    def add_member(self, who, teams, moderator):
        self.world.join(who, teams, moderator)
        self.store.workspace(who.workspace).add_member(who.user, teams=teams, moderator=moderator)

    def leave(self):
        who, _ = self.someone_and_a_fact(
            lambda w, f: self.owns_live(w, f) and f.audience != "me" and w not in self.world.moderators
        )
        if who in self.world.teams and self.chance(0.3):
            return self.add_member(who, [], moderator=who in self.world.moderators)
        self.world.leave(who)
        return self.store.workspace(who.workspace).remove_member(who.user)

    def join(self):
        who = self.pick([who for who in self.everyone if who not in self.world.teams], self.everyone)
        teams = [team for team in TEAMS if self.chance(0.6)]
        self.add_member(who, teams, moderator=who.user.startswith("mod") or self.chance(0.15))

    def wait(self):
        left = [f.window_ends - self.world.now for f in self.world.facts if f.window_ends and not f.gone]
        hours = self.pick([*left, *left, *(hours - 1 for hours in left)], [1, 72, 200])
        self.world.wait(hours)
        self.clock.advance(hours=hours)
        if self.chance(0.4):
            self.store.maintain()


def test_everyone_sees_exactly_what_the_rules_allow_after_every_step(store, open_store, clock, database):
    writer = open_store(judge=lambda older, newer: None)
    outcomes = Counter()
    run_state_machine_as_test(
        lambda: SharedMemory(writer, store, clock, outcomes),
        settings=settings(
            max_examples=RUNS or (1 if database.startswith("postgresql") else 6),
            stateful_step_count=32,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    for step in ("teach", "edit", "set_audience", "retract"):
        assert outcomes[step, True], f"No {step} was allowed, so the search is not reaching the rules."
