"""However a text is made, eight times as much of it takes about eight times the work. Lists have a limit."""

import io
import json
import os
import random
import time
from contextlib import suppress
from itertools import count, repeat

import pytest

from memory_manager import InvalidInput, MemoryManagerError
from memory_manager.agent import Archivist
from memory_manager.domain import validation
from memory_manager.transfer import export_memories, limits, preview_import

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

MARKS = "\u0301\u0316"
WORD, NAME, NUMBER = "\x01", "\x02", "\x03"
"""Each stands for another one every time."""
PIECES = [
    *" \n\t.,;:!?'\"`*_-#>|/\\@$%&=+([{<)]}“§",
    *("a", "A", "1", "é", "模", "ก", "🙂", "\u200d", "\u0f73", MARKS),
    *("I ", "my ", "is ", "not ", "and ", "but ", "no ", "to ", "Ann ", "25 ", "May ", "forget ", "http://"),
    *(WORD, NAME, NUMBER),
]
OPENINGS = ["a", "I live in ", "Remember that ", "What is ", "Forget ", "My password is ", "- "]
TRIES = int(os.environ.get("GROWTH_TRIES", "12"))


def shapes(seed):
    """An opening and a motif to repeat: the marks, many words, and then motifs of one to three pieces."""
    chance = random.Random(seed)
    yield "a", MARKS
    yield "I like ", WORD
    for _ in range(TRIES):
        yield chance.choice(OPENINGS), "".join(chance.choices(PIECES, k=chance.randint(1, 3)))


def text_of(opening, motif, length):
    chance, pieces, size = random.Random(0), [opening], 0
    while size < length:
        word = "".join(chance.choices("bcdfghklmnprstaeiou", k=6)) + " "
        pieces.append(motif.replace(WORD, word).replace(NAME, word.title()).replace(NUMBER, f"{size} "))
        size += len(pieces[-1])
    return "".join(pieces) + "z"


def keep(memories, text):
    memories.remember(f"{text} 25")
    memories.edit(memories.remember("Short").id, f"{text} 40")
    export_memories(memories, format="markdown")


def search(memories, text):
    memories.remember(text)
    memories.recall(text, response_id="r1")
    memories.browse(text)
    memories.explain(text)


def chat(memories, text):
    archivist = Archivist(memories.store, agent="helper", past_conversations=True)
    archivist.observe(archivist.prepare(memories, text, conversation="c1"), text, wait=True)
    memories.past_turns(text)


def importing(name, write):
    def preview(memories, text):
        file = io.BytesIO(write(text).encode())
        file.name = name
        preview_import(memories, file)

    return preview


FILES = {
    "notes": importing("notes.md", lambda text: f"# {text}\n\n- {text}\n"),
    "entries": importing(
        "entries.md", lambda text: f"---\nid: {text}\n---\n- Tom\n  - {text}\n§\n{text}\n- a\n"
    ),
    "lines": importing("lines.txt", lambda text: f"{text}\n{text}\n"),
    "table": importing(
        "table.csv", lambda text: 'memory,category,date\n"{0}","{0}","{0}"\n'.format(text.replace('"', '""'))
    ),
    "json": importing("all.json", lambda text: json.dumps([{"memory": text, "created_at": text, text: 1}])),
}
ENTRY_POINTS = {"keep": keep, "search": search, "chat": chat, **FILES}


@pytest.mark.long
@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_work_grows_with_a_texts_length_and_not_with_its_square(store, name):
    """By this thread's processor time, which a busy machine hardly changes. A square would be 64 times."""
    people = count()

    def work(opening, motif, length):
        memories = store.as_user(f"person{next(people)}")
        text = text_of(opening, motif, length)
        started = time.thread_time()
        with suppress(MemoryManagerError):
            ENTRY_POINTS[name](memories, text)
        return time.thread_time() - started

    def is_steep(shape):
        # A file's field is read before its length is refused, so it can be far longer than any other text.
        lengths = [2_400, 20_000] if name in FILES and "\n" not in shape[1] else [2_400]
        return any(all(work(*shape, 8 * n) > 20 * work(*shape, n) + 0.05 for _ in range(3)) for n in lengths)

    work("To load what is loaded once", ".", 1)
    assert [shape for shape in shapes(name) if is_steep(shape)] == []


def test_a_list_may_be_as_long_as_an_import_and_an_endless_one_is_refused(store, dana):
    assert len(validation.several(range(limits.MAX_ROWS), "items")) == 500_000
    endless = repeat("x")
    archivist = Archivist(store, agent="helper")
    for call in (
        *(dana.remember_many, dana.offer, dana.import_memories, dana.preview_import, store.revisions),
        *(dana.delete_many, dana.restore_many, dana.erase_many, dana.dismiss_news),
        *(dana.restore_quotes, dana.erase_quotes),
        lambda ids: dana.update_many(ids, pinned=True),
        lambda ids: dana.recall("x", exclude=ids),
        lambda chunks: dana.attach_knowledge("r1", chunks),
        lambda _: dana.discard_trail(*["r1"] * 500_001),
        lambda teams: store.workspace().add_member("dana", teams=teams),
        lambda ids: export_memories(dana, ids=ids),
        lambda history: archivist.prepare(dana, "Hello", conversation="c1", history=history),
    ):
        with pytest.raises(InvalidInput, match="the limit is 500,000 items"):
            call(endless)
