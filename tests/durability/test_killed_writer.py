"""SIGKILL at a random moment, fifty times."""

import itertools
import os
import random
import select
import time

from memory_manager import NewMemory
from tests.durability.workers import PATIENCE, Worker

KILLS = 50


def writes(person):
    """Yields after each acknowledged write."""
    for batch in itertools.count():
        facts = [f"Fact {name}{batch}" for name in "abc"]
        edited, deleted, erased = person.remember_many(NewMemory(text=t, source="Call") for t in facts)
        yield
        person.edit(edited.id, f"Edited a{batch}")
        yield
        person.recall(f"Edited a{batch}", k=1, response_id=f"r{batch}")
        yield
        person.delete(deleted.id)
        yield
        person.erase(erased.id)
        yield


def expected_after(count):
    """Each live text with its number of uses."""
    state = {}
    for number in range(count):
        batch, step = divmod(number, 5)
        if step == 0:
            state |= {f"Fact {name}{batch}": 0 for name in "abc"}
        elif step == 1:
            state[f"Edited a{batch}"] = state.pop(f"Fact a{batch}")
        elif step == 2:
            state[f"Edited a{batch}"] = 1
        else:
            del state[f"Fact {'b' if step == 3 else 'c'}{batch}"]
    return state


def observed(person):
    return {memory.text: memory.uses for memory in person.browse(limit=1_000).items}


def kill_a_writer(open_store, user, chance):
    """Returns how many writes it had acknowledged."""
    hearing, telling = os.pipe()

    def write():
        person = open_store().as_user(user)
        for _ in writes(person):
            os.write(telling, b".")

    writer = Worker(write)
    os.close(telling)
    with os.fdopen(hearing, "rb", buffering=0) as acknowledgements:
        # By count and then by time, so that every kind of write is hit however slow the machine is.
        heard = b""
        for _ in range(chance.randint(1, 5)):
            assert select.select([acknowledgements], [], [], PATIENCE)[0]
            heard += acknowledgements.read(1) or writer.result()
        time.sleep(chance.uniform(0, 0.015))
        writer.kill()
        return len(heard + acknowledgements.readall())


def test_every_acknowledged_write_survives_and_none_is_half_done(open_store):
    chance, survivors = random.Random(6), {}
    store = open_store()
    for run in range(KILLS):
        user = f"writer {run}"
        acknowledged = kill_a_writer(open_store, user, chance)
        if run % 5 == 0:
            store.close()
            store = open_store()
        # This waits for a COMMIT that PostgreSQL was still reading, and proves that no lock was left behind.
        store.as_user(user).resume()
        survivors[user] = observed(store.as_user(user))
        assert survivors[user] in (expected_after(acknowledged), expected_after(acknowledged + 1))

    assert store.check() == []
    assert store.maintain().embedded == 0
    assert {user: observed(store.as_user(user)) for user in survivors} == survivors
