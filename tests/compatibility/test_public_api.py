"""Whatever was public stays, and is called the same way. Additions pass."""

from typing import NamedTuple

import pytest

from tests.compatibility import public_api


class Argument(NamedTuple):
    position: int | None
    by_keyword: bool
    required: bool


def parse(line):
    name, _, inside = line.removesuffix(")").partition("(")
    words = inside.split(", ") if inside else []
    arguments, positional, by_keyword = {}, True, "/" not in words
    for word in words:
        if word == "/":
            by_keyword = True
        elif word.startswith("*"):
            positional = False
            if word != "*":
                arguments["**" if word.startswith("**") else "*"] = Argument(None, False, False)
        else:
            position = len(arguments) if positional else None
            arguments[word.removesuffix("=")] = Argument(position, by_keyword, not word.endswith("="))
    return name, arguments


def broken_promises(promised, present):
    now = dict(map(parse, present))
    for name, arguments in map(parse, promised):
        if name not in now:
            yield f"{name} is gone"
            continue
        for key, was in arguments.items():
            if (found := now[name].get(key)) is None:
                yield f"{name} lost {key}"
            elif was.position not in (None, found.position) or was.by_keyword > found.by_keyword:
                yield f"{name} takes {key} in another way"
        for key, found in now[name].items():
            if found.required and not (key in arguments and arguments[key].required):
                yield f"{name} now requires {key}"


def test_nothing_that_was_public_has_gone():
    promised = public_api.SNAPSHOT.read_text("utf-8").splitlines()

    assert list(broken_promises(promised, public_api.describe())) == []


def test_the_list_reaches_every_kind_of_name():
    assert {
        "memory_manager.Memories.edit(id, text, *, version=, source=)",
        "memory_manager.Memories.paused",
        "memory_manager.Memory.reader_count",
        "memory_manager.NotFound is a LookupError",
        "memory_manager_ui.MemoryRow.text",
        "memory_manager_ui.memory_manager prop on_query_change sends 1",
    } - set(public_api.SNAPSHOT.read_text("utf-8").splitlines()) == set()


@pytest.mark.parametrize(
    ("now", "complaints"),
    [
        ("edit(id, text, *, version=)", []),
        ("edit(id, text=, version=, *, source=, **more)", []),
        ("change(id, text, *, version=)", ["edit is gone"]),
        ("edit awaited(id, text, *, version=)", ["edit is gone"]),
        ("edit(id, text)", ["edit lost version"]),
        ("edit(id, words, *, version=)", ["edit lost text", "edit now requires words"]),
        ("edit(text, id, *, version=)", ["edit takes id in another way", "edit takes text in another way"]),
        ("edit(id, *, text, version=)", ["edit takes text in another way"]),
        ("edit(id, /, text, *, version=)", ["edit takes id in another way"]),
        ("edit(id, text, *, version)", ["edit now requires version"]),
    ],
)
def test_what_counts_as_a_broken_promise(now, complaints):
    assert list(broken_promises(["edit(id, text, *, version=)"], [now, "added()"])) == complaints
