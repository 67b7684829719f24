"""Many values under one key."""

from datetime import timedelta

import pytest

from memory_manager import NewMemory


def pairs(person):
    return {(conflict.first.text, conflict.second.text) for conflict in person.conflicts()}


def led_by(newest, *others):
    return {(other, newest) for other in others}


def test_two_hundred_values_are_each_paired_with_the_newest(dana):
    *older, newest = values = [f"The plan is p{number}" for number in range(200)]
    dana.remember_many([NewMemory(text=text, key="plan") for text in values[:-2]])
    for text in values[-2:]:
        dana.remember(text, key="plan")
    assert pairs(dana) == led_by(newest, *older)


@pytest.mark.parametrize("removal", ["delete", "erase", "delete_many"])
def test_when_the_newest_goes_the_next_takes_its_place(dana, removal):
    *_, gold, tin = (dana.remember(text, key="plan") for text in ("Free", "Basic", "Pro", "Gold", "Tin"))
    if removal == "delete_many":
        dana.delete_many([gold.id, tin.id])
    else:
        getattr(dana, removal)(tin.id)
        getattr(dana, removal)(gold.id)
    assert pairs(dana) == led_by("Pro", "Free", "Basic")
    if removal != "erase":
        dana.restore(tin.id)
        assert pairs(dana) == led_by("Tin", "Free", "Basic", "Pro")


def test_a_value_that_runs_out_sooner_stands_for_no_other(dana, clock):
    for text in ("Free", "Basic"):
        dana.remember(text, key="plan")
    dana.remember("Trial", key="plan", expires_at=clock() + timedelta(days=1))
    pro = dana.remember("Pro", key="plan")
    dana.update(pro.id, expires_at=clock() + timedelta(hours=1))
    clock.advance(days=2)
    assert pairs(dana) == led_by("Basic", "Free")


def test_a_value_stands_for_others_only_with_its_own_readers(store, dana):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    *_, pro = (dana.remember(text, key="plan", audience="org") for text in ("Free", "Basic", "Pro"))
    dana.remember("Gold", key="plan")
    sam = store.as_user("sam", "acme")
    assert pairs(sam) == led_by("Pro", "Free", "Basic")
    dana.set_audience(pro.id, "me")
    assert pairs(sam) == led_by("Basic", "Free")


def test_teammates_values_are_paired_with_the_newest_and_part_when_an_erasure_takes_a_key(store):
    people = []
    for user in ("ann", "bo", "cy", "di"):
        store.workspace("acme").add_member(user)
        people.append(store.as_user(user, "acme"))
    *_, gold = (
        person.remember(text, key="plan", audience="org")
        for person, text in zip(people, ("Free", "Basic", "Pro", "Gold"), strict=True)
    )
    assert pairs(people[0]) == led_by("Gold", "Free", "Basic", "Pro")

    people[3].transfer(gold.id, "ann")
    store.erase_user("di")
    assert pairs(people[0]) == led_by("Pro", "Free", "Basic")
    assert (store.maintain().conflicts_found, store.check()) == (0, [])


def test_a_fact_that_gets_its_key_later_is_paired(store, dana):
    dana.remember("Free")
    dana.remember("Pro", key="plan")
    dana.remember("Free", key="plan")
    assert pairs(dana) == led_by("Pro", "Free")

    dana.remember("Gold")
    dana.edit(dana.remember("Tin", key="plan").id, "Gold")
    assert store.maintain().merged == 1
    assert pairs(dana) == led_by("Gold", "Free", "Pro")
