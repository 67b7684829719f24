"""Writes the components' signatures for editors and type checkers: `python -m tests.ui.signatures`."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import memory_manager_ui
from memory_manager_ui import MemoryRow
from memory_manager_ui.kit.surface import Surface

STUB = Path(memory_manager_ui.__file__).with_suffix(".pyi")
SURFACES: dict[str, type[Surface]] = {
    name: thing.__self__ for name, thing in sorted(vars(memory_manager_ui).items()) if inspect.ismethod(thing)
}

_HEAD = """\
# Generated from the components' fields by `python -m tests.ui.signatures`.
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeAlias, TypeVar

from reflex import Component, Var
from reflex_base.event import EventType

{imports}

_T = TypeVar("_T")
_Prop: TypeAlias = _T | Var[Any] | None
# A handler may take fewer arguments than its event sends.
_Event: TypeAlias = EventType[()] | None
"""
_POSITIONAL = {
    "memory_item": "memory: Any = ..., *",
    "memory_list": "*children: Any",
    "past_answer": "*children: Any",
    "recalled_drawer": "*children: Any",
}
# Where the declared type is looser or stricter than what a host may pass.
_EXACT = {"labels": "_Prop[Labels]", "source": "Any", "last_used": "Any"} | {
    f"on_{name}_change": "_Event | EventType[str] | EventType[str | None]"
    for name in ("category", "scope", "agent")
}


def _spelled(annotation) -> str:
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    text = re.sub(r"Optional\[(.*)\]", r"\1", re.sub(r"(\w+\.)+", "", text))
    return text.removesuffix(" | None")


def _handler(surface: type[Surface], event: str) -> str:
    returned = inspect.signature(surface.get_event_triggers()[event]).return_annotation
    sent = [_spelled(get_args(var)[0]) for var in get_args(returned)]
    takes = (f"EventType[{', '.join(sent[: count + 1])}]" for count in range(len(sent)))
    return " | ".join(["_Event", *takes])


def _annotation(surface: type[Surface], name: str) -> str:
    if name in _EXACT:
        return _EXACT[name]
    if name in surface.component_slots:
        return "Component | None"
    if name in surface.per_row_slots:
        return "Callable[[Any], Component] | None"
    if name.startswith("on_"):
        return _handler(surface, name)
    if field := surface.get_fields().get(name):
        value = _spelled(get_args(field.annotated_type)[0])
    else:
        value = _spelled(MemoryRow.__annotations__["id" if name == "memory_id" else name])
    return value if value == "Any" else f"_Prop[{value}]"


def _function(name: str, surface: type[Surface]) -> str:
    positional = _POSITIONAL.get(name, "*")
    keywords = {key: _annotation(surface, key) for key in surface.keywords() if f"{key}:" not in positional}
    for parameter in inspect.signature(surface.create).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords[parameter.name] = _spelled(parameter.annotation)
    ordered = sorted(keywords, key=lambda key: (key.startswith("on_"), key))
    parameters = ", ".join(
        [positional, *(f"{key}: {keywords[key]} = ..." for key in ordered), "**style: Any"]
    )
    return f'def {name}({parameters}) -> Component:\n    """{surface.__doc__}"""\n'


def stub() -> str:
    source = Path(memory_manager_ui.__file__).read_text(encoding="utf-8")
    imports = (
        f"from {module} import {name} as {name}"
        for module, names in re.findall(r"^from (\S+) import (\([^)]*\)|.*)", source, re.MULTILINE)
        for name in re.findall(r"\w+", names)
        if name not in SURFACES
    )
    functions = (_function(name, surface) for name, surface in SURFACES.items())
    text = "\n".join([_HEAD.format(imports="\n".join(imports)), *functions])
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", STUB]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
