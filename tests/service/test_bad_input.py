from datetime import UTC, datetime, timedelta, timezone

import pytest

from memory_manager import InvalidInput, Knowledge, MemoryStore, NewMemory, Source

NAIVE = datetime(2026, 10, 5)  # noqa: DTZ001
BAD_TEXTS = [
    ("", "blank"),
    (" \n\t\u200b\u00a0", "blank"),
    ("secret" * 3_334, "limit is 20,000"),
    ("secret\0", "NUL"),
    ("secret\ud800", "surrogate"),
    (None, "string"),
    (b"secret", "string"),
]


def test_every_bad_call_names_its_cause_quotes_nothing_and_changes_nothing(store, dana):
    kept = dana.remember("Kept")
    calls = [
        *((lambda t=text: dana.remember(t), cause) for text, cause in BAD_TEXTS),
        *((lambda t=text: dana.edit(kept.id, t), cause) for text, cause in BAD_TEXTS),
        *((lambda t=text: dana.remember_many(["Fine", t]), "Item 2") for text, _ in BAD_TEXTS),
        (lambda: dana.remember_many("secret"), "list"),
        (lambda: dana.remember_many([NewMemory(text="secret", expires_at=NAIVE)]), "naive"),
        (lambda: dana.remember("secret", expires_at=NAIVE), "naive"),
        (lambda: dana.remember("secret", expires_at="2026-10-05"), "datetime"),
        (
            lambda: dana.remember("x", expires_at=datetime.max.replace(tzinfo=timezone(-timedelta(hours=1)))),
            "range",
        ),
        (lambda: dana.remember("secret", source=Source(label="a", at=NAIVE)), "naive"),
        (lambda: dana.remember("secret", source="secret\0"), "NUL"),
        (lambda: dana.remember("secret", source=7), "source"),
        (lambda: dana.remember("secret", category=" "), "category is blank"),
        (lambda: dana.remember("secret", audience="world"), "me, team, org"),
        (lambda: dana.remember("secret", scope="conversation"), "conversation="),
        (lambda: dana.remember("secret", scope="account", audience="org"), '"me" only'),
        (lambda: dana.remember("secret", team="design"), "team"),
        (lambda: dana.remember("secret", agent_only=True), "agent="),
        (lambda: dana.update(kept.id, expires_at=NAIVE), "naive"),
        (lambda: dana.edit(kept.id, "secret", version="1"), "whole number"),
        (lambda: dana.get(""), "non-empty"),
        (lambda: dana.get("secret\0"), "NUL"),
        (lambda: dana.recall("secret\0"), "NUL"),
        (lambda: dana.recall("secret", k=-1), "k must"),
        (lambda: dana.recall("secret", min_score=float("nan")), "min_score"),
        (lambda: dana.recall("secret", exclude=kept.id), "list"),
        (lambda: dana.recall("Kept", response_id=""), "response_id"),
        (lambda: dana.attach_knowledge("r1", [Knowledge(text="secret", score=7)]), "score"),
        (lambda: dana.browse(limit=0), "limit"),
        (lambda: dana.browse(scope=""), "scope"),
        *((lambda c=c: dana.browse(cursor=c), "cursor") for c in ("", "secret", "W10=", "NQ==", "é", 3)),
        (lambda: store.as_user(""), "user"),
        (lambda: store.as_user(7), "string"),
        (lambda: store.as_user("dana", workspace=" "), "workspace"),
        (lambda: store.workspace("acme").add_member("dana", teams="design"), "list"),
    ]
    before = store.revisions([dana])
    for call, cause in calls:
        with pytest.raises(InvalidInput, match=cause) as refusal:
            call()
        assert "secret" not in str(refusal.value)
    assert store.revisions([dana]) == before
    assert dana.browse().items == [kept]


def test_values_at_the_limits_are_accepted(dana):
    last = datetime.max.replace(tzinfo=UTC)
    memory = dana.remember("語" * 20_000, category="語" * 200, expires_at=last)
    assert dana.get(memory.id).expires_at == last
    assert len(dana.recall("語" * 50_000, k=10**30, min_score=0)) == 1
    assert dana.browse(limit=10**30).total == len(dana.history(memory.id, limit=10**30)) == 1


def test_the_longest_names_fit_every_index(store):
    def name(start):
        return "".join(chr(0x20000 + (start + 7919 * n * n) % 40_000) for n in range(200))

    store.workspace(name(1)).add_member(name(2), teams=[name(3)])
    handle = store.as_user(name(2), name(1), conversation=name(4))
    handle.remember("Likes tea", key=name(5))
    assert handle.recall("tea", response_id=name(6))
    assert handle.attach_knowledge(name(6), [Knowledge(text="Tea")])


def test_a_naive_clock_is_refused(open_store):
    with pytest.raises(InvalidInput, match="clock"):
        open_store(clock=lambda: NAIVE).as_user("dana").remember("Tea")


@pytest.mark.parametrize("location", ["", None, "mysql://localhost/app"])
def test_a_database_that_cannot_be_one_is_refused(location):
    with pytest.raises(InvalidInput):
        MemoryStore(location)
