"""Processes and threads that write at the same moment."""

import random
import threading
from collections import Counter
from contextlib import suppress

import pytest

from memory_manager import NotAllowed, NotFound, StaleVersion
from tests.durability.contents import is_postgresql, texts
from tests.durability.workers import FORK, PATIENCE, in_processes, in_threads

PROCESSES, THREADS = 4, 3
WRITERS = PROCESSES * THREADS


@pytest.fixture
def all_at_once(open_store):
    """Calls `work(store, writer, together)` in each thread of each process. `together()` waits for all."""

    def run(work):
        barrier = FORK.Barrier(WRITERS, timeout=PATIENCE)

        def write(store, writer):
            try:
                barrier.wait()
                return work(store, writer, barrier.wait)
            except BaseException:
                barrier.abort()
                raise

        def process(number):
            store = open_store()
            return in_threads(THREADS, lambda thread: write(store, number * THREADS + thread))

        return [result for results in in_processes(PROCESSES, process) for result in results]

    return run


def test_every_acknowledged_write_is_there_and_is_recalled(store, all_at_once):
    people = [store.as_user(f"person {number}") for number in range(2)]
    for person in people:
        person.remember("Warms the index")
        person.recall("index")

    def work(store, writer, _):
        person = store.as_user(f"person {writer % 2}")
        return [person.remember(f"Note w{writer}n{number}") for number in range(6)]

    acknowledged = [memory for memories in all_at_once(work) for memory in memories]

    assert sum(person.count() for person in people) == 2 + WRITERS * 6
    for memory in acknowledged:
        assert store.as_user(memory.owner).recall(memory.text, k=1)[0].memory.id == memory.id


def test_identical_texts_leave_one_memory(dana, all_at_once):
    facts = [f"Invoice code c{number}" for number in range(5)]

    def work(store, writer, together):
        ids = []
        for fact in facts:
            together()
            ids.append(store.as_user("dana", "acme").remember(fact.upper() if writer % 2 else fact).id)
        return tuple(ids)

    assert len(set(all_at_once(work))) == 1
    assert sorted(text.lower() for text in texts(dana)) == [fact.lower() for fact in facts]


def test_of_many_edits_to_one_version_exactly_one_wins(dana, all_at_once):
    seats = dana.remember("Northfield Dental has some seats")

    def work(store, writer, together):
        won = {}
        for version in range(1, 6):
            together()
            with suppress(StaleVersion):
                text = f"Northfield Dental has {version}.{writer} seats"
                won[version] = store.as_user("dana", "acme").edit(seats.id, text, version=version).text
        return won

    wins = sorted(win for won in all_at_once(work) for win in won.items())

    assert [version for version, _ in wins] == [1, 2, 3, 4, 5]
    assert [entry.text for entry in dana.history(seats.id)] == [seats.text, *(text for _, text in wins)]


def test_one_answer_recorded_by_everyone_counts_once_and_separate_answers_all_count(dana, all_at_once):
    seats = dana.remember("Northfield Dental has 25 seats")

    def work(store, writer, _):
        for response_id in ("the same", f"answer {writer}"):
            store.as_user("dana", "acme").recall("Northfield Dental seats", response_id=response_id)

    all_at_once(work)

    assert dana.get(seats.id).uses == len(dana.usages(seats.id)) == 1 + WRITERS


def test_of_many_claims_on_a_leavers_fact_exactly_one_takes_it(store, dana, all_at_once):
    acme = store.workspace("acme")
    for user in ["dana", *(f"member {writer}" for writer in range(WRITERS))]:
        acme.add_member(user, teams=["sales"])
    fact = dana.remember("Renewals close on Fridays", audience="team", team="sales")
    acme.remove_member("dana")

    taken = all_at_once(lambda store, n, _: store.as_user(f"member {n}", "acme").claim(fact.id) is None)

    assert taken.count(True) == 1
    assert store.as_user("member 0", "acme").get(fact.id).owner == f"member {taken.index(True)}"


def test_contradictions_written_at_the_same_instant_find_each_other(store, all_at_once):
    def work(store, writer, _):
        store.as_user(f"person {writer % 6}").remember(f"The plan is tier t{writer}", key="plan")

    all_at_once(work)

    assert [len(store.as_user(f"person {number}").conflicts()) for number in range(6)] == [1] * 6


def test_every_kind_of_write_on_shared_facts_at_once_ends_without_a_deadlock(store, all_at_once):
    users = [f"member {number}" for number in range(4)]
    for user in users:
        store.workspace("acme").add_member(user, teams=["sales"], moderator=user == users[0])
    facts = {
        user: [
            store.as_user(user, "acme").remember(f"Region r{n} of {user} is open", audience="org").id
            for n in range(3)
        ]
        for user in users
    }

    def work(store, writer, _):
        chance, done = random.Random(writer), Counter()
        user = users[writer % len(users)]
        me, acme = store.as_user(user, "acme"), store.workspace("acme")
        writes = {
            "remember": lambda: me.remember(f"Region r1 has {chance.randrange(99)} shops", audience="org"),
            "edit": lambda: me.edit(chance.choice(facts[user]), f"Region r2 has {chance.randrange(99)} vans"),
            "delete": lambda: me.delete(chance.choice(facts[user])),
            "restore": lambda: me.restore(chance.choice(facts[user])),
            "audience": lambda: me.set_audience(
                chance.choice(facts[user]), chance.choice(["me", "team", "org"])
            ),
            "transfer": lambda: me.transfer(chance.choice(facts[user]), chance.choice(users)),
            "retract": lambda: me.retract(chance.choice(facts[chance.choice(users)])),
            "approve": lambda: [me.approve(request.id) for request in me.requests()],
            "recall": lambda: me.recall("region", min_score=0, response_id=f"r{chance.randrange(3)}"),
            "discard": lambda: me.discard_trail("r0", "r1", "r2"),
            "rejoin": lambda: (acme.remove_member(user), acme.add_member(user, teams=["sales"])),
            "maintain": store.maintain,
        }
        for name in chance.sample(sorted(writes), len(writes)) + chance.sample(sorted(writes), 6):
            with suppress(NotFound, NotAllowed, ValueError):
                writes[name]()
                done[name] += 1
        return done

    done = sum(all_at_once(work), Counter())

    assert done.keys() >= {"remember", "edit", "delete", "recall", "discard", "rejoin", "maintain"}
    assert store.check() == []


def test_writers_that_never_pause_leave_turns_for_another_process(store, open_store):
    """The count is of commits and not of seconds, so a slow machine changes nothing."""
    commits, finished, busy = FORK.Value("i", 0), FORK.Event(), FORK.Barrier(3, timeout=PATIENCE)

    def hog(store):
        while not finished.is_set():
            with store._core.database.writing():
                finished.wait(0.005)
                with commits.get_lock():
                    commits.value += 1

    def process(number):
        store = open_store()
        busy.wait()
        if number:
            return in_threads(2, lambda _: hog(store))
        try:
            overtaken = []
            for _ in range(15):
                start = commits.value
                while commits.value == start:
                    finished.wait(0.001)
                with store._core.database.writing(alone=True):
                    overtaken.append(commits.value - start)
            return overtaken
        finally:
            finished.set()

    overtaken = sorted(in_processes(3, process)[0])

    assert overtaken[len(overtaken) // 2] <= 12


def test_more_threads_than_connections_can_each_take_a_second_connection(database, open_store):
    database_of = open_store(timeout=20)._core.database
    inside, most, counting = set(), [], threading.Lock()
    everyone = threading.Barrier(25)

    def work(number):
        everyone.wait()
        with database_of.reading():
            with counting:
                inside.add(number)
                most.append(len(inside))
            threading.Event().wait(0.05)
            with database_of.writing():
                inside.remove(number)

    in_threads(25, work)

    assert len(most) == 25
    assert max(most) <= 10 or not is_postgresql(database)
