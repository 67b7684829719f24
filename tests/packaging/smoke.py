"""Uses each dependency once, in whatever environment runs it. Last, it prints its argument's vector."""

import io
import json
import sys

import openpyxl
import reflex as rx

from memory_manager import MemoryStore, MiniLMEmbedder
from memory_manager.agent import Archivist, memory_tools
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.cli.app import run
from memory_manager.search.model_files import Supply
from memory_manager.state import memory_panel

store = MemoryStore("memory.db")
dana = store.as_user("dana")
sheet, book = io.BytesIO(), openpyxl.Workbook()
for row in (["text", "date"], ["Owns a sailing boat", "3 March 2021"]):
    book.active.append(row)
book.save(sheet)
options = ["--db", "memory.db", "--user", "dana"]
for name, data in {
    "a.xlsx": sheet.getvalue(),
    "b.json": b"[{text: 'Has a dog',}]",
    "d.md": b"# Home\n\nKeeps bees on the\nroof.\n\n```sh\nmake honey\n```\n",
    "c.txt": "Prefers the café in Málaga".encode("cp1252"),
}.items():
    with open(name, "wb") as file:
        file.write(data)
    assert run(["import", name, *options]) == 0
assert (run(["list", *options]), run(["list", "--nonsense"])) == (0, 2)
assert [dana.browse(word).total for word in ("sailing", "dog", "Málaga", "bees roof", "honey")] == [
    1,
    1,
    1,
    1,
    0,
]

dana.remember_many(f"Invoice {n} was paid" for n in range(300))
assert store.status().search == "hybrid"
assert dana.recall("Which pet?", min_score=0)[0].memory.text == "Has a dog"
assert (
    "Has a dog" in Archivist(store, agent="Milky").prepare(dana, "What is my dog?", conversation="c").prompt
)
assert CloseReader(Supply()).read("I sold the van", "I drive a van").whole["outdates"] > 0.5
assert "Has a dog" in memory_tools(dana)[1]("dog")


def current(state: rx.State):
    return dana


memory_panel(memories=current).render()
print(json.dumps(MiniLMEmbedder().embed(sys.argv[1:])[0].tolist()))
