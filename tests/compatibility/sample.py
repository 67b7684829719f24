"""Writes a small store with every kind of record, and what it shows: `python -m tests.compatibility.sample`.

Run it when the format's version rises. The files of a format that was released must never change.
"""

import json
import logging
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic_core import to_jsonable_python

from memory_manager import EarlierVersion, HashedEmbedder, Knowledge, MemoryStore, NewMemory, NotFound, Source
from memory_manager.agent import Archivist
from memory_manager.service.conversations import notices, refusals
from memory_manager.service.runtime.handles import writing
from memory_manager.storage import migrations
from tests.quotes.talking import Chat

FOLDER = Path(__file__).parent
START = datetime(2026, 1, 5, 9, 0, tzinfo=UTC)
END = START + timedelta(days=400)
PEOPLE = ("dana", "sam", "kim", "lee", "paused")
AGENT = "Milky"


def open_sample(location, clock=lambda: END, **options):
    return MemoryStore(location, HashedEmbedder(32), clock, visitor_limit=2, **options)


def _own_facts(dana):
    source = Source(label="Call notes", url="https://example.com/calls/1")
    seats = dana.remember("Northfield Dental has 25 seats", category="Customers", source=source)
    dana.recall("Northfield Dental seats", k=1, response_id="r1", label="renewal prep")
    dana.attach_knowledge(
        "r1", [Knowledge(text="Seats are billed yearly", document="Prices", page=3, score=0.5)]
    )
    dana.edit(seats.id, "Northfield Dental has 40 seats")
    dana.update(seats.id, category="Accounts", expires_at=END + timedelta(days=30))
    dana.record_preloaded("r2", dana.recall("Northfield Dental seats", k=1))
    dana.remember("Zoë 住在东京 🗼\nوتتكلم العربية", scope="account")
    dana.remember("Stand-ups are at nine", scope="channel", metadata={"room": "Küche", "days": [1, 3]})

    deleted, restored, erased, merged = dana.remember_many(["Likes tea", "Likes rowing", "A secret", "Rows"])
    dana.recall("tea", k=1, response_id="r2")
    dana.remove_from_reply("r2", deleted.id)
    dana.delete(deleted.id)
    dana.delete(restored.id)
    dana.restore(restored.id)
    dana.erase(erased.id)
    dana.edit(merged.id, restored.text)
    dana.remember("The trial is running", expires_at=START + timedelta(days=1))
    dana.remember("Has a cold this week", lifetime="short")

    dana.remember_many([NewMemory(text=f"The plan is {plan}", key="plan") for plan in ("Starter", "Pro")])
    first, second = dana.remember_many(
        [NewMemory(text=f"Works from {c}", key="city") for c in ("Oslo", "Rome")]
    )
    dana.keep_both(first.id, second.id)
    dana.import_memories([NewMemory(text="Drives a van", earlier=[EarlierVersion(text="Drives a car")])])
    dana.undo_import(dana.import_memories(["Imported by mistake"]).id)


def _shared_facts(store, dana):
    acme = store.workspace("acme")
    for user in ("dana", "sam", "kim", "lee", "gone"):
        acme.add_member(user, name=user.title(), teams=["sales"], moderator=user == "dana")
    sam, kim, lee, gone = (store.as_user(user, "acme") for user in ("sam", "kim", "lee", "gone"))
    fridays = dana.remember("Renewals close on Fridays")
    dana.set_audience(fridays.id, "team")
    dana.transfer(fridays.id, "sam")
    dana.claim(fridays.id)
    sam.retract(sam.remember("Discounts need no approval", audience="org").id)
    dana.approve(kim.retract(sam.remember("Lunch is free", audience="org").id).id)
    store.as_user("dana", "acme", agent=AGENT).offer([NewMemory(text="Quotes last a month", audience="org")])

    sam.approve(kim.claim(sam.remember("Trials last a month", audience="org").id).id)

    kim.remember("Demos run from the staging site", audience="team")
    acme.remove_member("kim")
    acme.add_member("kim", teams=["sales"])
    kim.retract(fridays.id)
    lee.remember("Invoices go out monthly", audience="org")
    lee.remember("Leads are scored weekly", audience="team")
    acme.remove_member("lee")

    handed_on = gone.remember("Support answers within a day")
    gone.set_audience(handed_on.id, "org")
    gone.transfer(handed_on.id, "dana")
    gone.remember("Erased with its owner")
    store.erase_user("gone")


def _conversations(store, sam):
    archivist = Archivist(store, agent=AGENT)
    # Enough talk for a reflection.
    for number, user in enumerate(["dana", "kim", "sam"] * 4):
        visitor = store.as_user(user, "acme")
        context = archivist.prepare(visitor, "How do renewals work?", conversation=f"q{number}")
        archivist.observe(context, "They close on Fridays", wait=True)
        archivist.end(visitor, conversation=f"q{number}", wait=True)
    for number, message in enumerate(["I live in Lisbon", "My name is Sam", "I work at Kite", "Hello"]):
        context = archivist.prepare(sam, message, conversation=f"c{number}", response_id=f"a{number}")
        archivist.observe(context, "Noted", wait=True)
        context.memories.set_note("step", f"At step {number}")
        context.memories.remember(f"Only for chat n{number}", scope="conversation", lifetime="conversation")
        if number < 3:
            archivist.end(sam, conversation=f"c{number}", wait=True)
    sam.update_conversation("c0", name="Moving", archived=True)


def _notices(store, dana):
    agent = store.as_user("dana", "acme", agent=AGENT)
    saved, moved, sold, unsure, said, stale = agent.remember_many(
        ["Has a cat", "Lives in Leeds", "Owns a Skoda", "Plays chess", "Audits are in June", "Is on hold"]
    )
    shared = dana.remember("Audits are in May", audience="team")
    dana.edit(moved.id, "Lives in Bristol")
    dana.delete(sold.id)
    agent.delete(stale.id)
    with writing(agent) as step:
        notices.add(step, "r1", "saved", saved.id)
        notices.add(step, "r1", "updated", moved.id, was=moved.version)
        notices.add(step, "r1", "removed", sold.id)
        notices.add(step, "r1", "asked", unsure.id)
        notices.add(step, "r2", "deleted_before", sold.id)
        notices.add(step, "r2", "paused")
        refusals.tell(step, "r2", "Card numbers are not kept.")
        notices.add(step, "r2", "offered", shared.id, said_id=said.id)
        notices.add(step, "r2", "offered_removal", shared.id)
    dana.act_on(dana.notices("r1")[0].id)
    dana.decline_notice(dana.notices("r2")[-1].id)


def _quotes(store, dana):
    chat = Chat(dana, AGENT, "quoted")
    kayak, piano = chat.handle.remember_many(["Paddles a red kayak", "Tunes pianos"])
    dana.update(piano.id, pinned=True)
    chat.say("I paddle a red kayak", "Kayaks are fun", teaches=[kayak], response_id="t1")
    chat.say("I tune pianos", "Pianos are heavy", teaches=[piano], response_id="t2")
    chat.say("Who do I tune pianos for?", "You tune pianos for schools", recalls=True, response_id="t3")
    dana.delete(kayak.id)
    dana.past_turns()
    store.as_user("kim", "acme").keep_conversations(False)


def write(path):
    now = START - timedelta(days=400)
    with open_sample(path, lambda: now, trail_retention=timedelta(days=500)) as store:
        dana = store.as_user("dana", "acme")
        dana.recall(dana.remember("Grows tomatoes").text, response_id="long ago")
        now = START
        _own_facts(dana)
        _shared_facts(store, dana)
        store.as_user("paused", "acme").pause()
        now = END
        store.maintain()
        _conversations(store, store.as_user("sam", "acme"))
        _notices(store, dana)
        _quotes(store, dana)
        dana.remember("Is travelling this week", lifetime="short")

    def unavailable(*_):
        raise RuntimeError("This leaves a memory that waits for its vector, and one for its comparison.")

    embedder = HashedEmbedder(32)
    embedder.embed = unavailable
    with MemoryStore(path, embedder, lambda: END, judge=unavailable) as store:
        store.as_user("dana", "acme").remember("Northfield Dental renews in March")


def shown(store):
    """Everything that the public API tells each person, as JSON. It changes none of it."""
    everything = {"users": store.users(), "members": store.workspace("acme").members()}
    everything["living"] = Archivist(store, agent=AGENT).living_memory("acme")
    for user in PEOPLE:
        person = store.as_user(user, "acme")
        live = person.browse(limit=500, include_archived=True, related=False).items
        deleted, conversations = person.recently_deleted(), person.conversations(include_archived=True)
        everything[user] = {
            "live": live,
            "deleted": deleted,
            "history": {},
            "usages": {memory.id: person.usages(memory.id) for memory in live if memory.uses},
            "replies": {reply: person.recalled_for(reply) for reply in ("r1", "r2", "a1", "a3")},
            "notices": {reply: person.notices(reply) for reply in ("r1", "r2", "a1", "a3")},
            "removed": person.removed_from_reply("r2"),
            "conflicts": [(pair.first.id, pair.second.id, pair.reason) for pair in person.conflicts()],
            "requests": [(asked.id, asked.kind, asked.memory.id) for asked in person.requests()],
            "news": person.sharing_news(),
            "paused": person.paused,
            "conversations": conversations,
            "past": [person.past_turns().items, person.past_turns(deleted=True).items],
            "keeps_conversations": person.keeps_conversations,
            "notes": [store.as_user(user, "acme", conversation=c.id).notes() for c in conversations],
        }
        for memory in (*live, *deleted):
            with suppress(NotFound):
                everything[user]["history"][memory.id] = person.history(memory.id)
    return to_jsonable_python(everything, exclude_none=True)


def main():
    logging.disable(logging.WARNING)
    name = f"format-{migrations.latest_version()}"
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / "sample.db")
        shutil.copyfile(path, FOLDER / f"{name}.db")
        with open_sample(path) as store:
            (FOLDER / f"{name}.json").write_text(json.dumps(shown(store), ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
