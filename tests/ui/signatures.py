"""Writes the components' signatures for editors and type checkers: `python -m tests.ui.signatures`."""

import ast
import inspect
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import get_args

import memory_manager.state
import memory_manager_ui
from memory_manager_ui import MemoryRow
from memory_manager_ui.kit.surface import Surface

STUB = Path(memory_manager_ui.__file__).with_suffix(".pyi")
BOUND_STUB = Path(memory_manager.state.__file__).with_suffix(".pyi")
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
# The controlled component that takes a bound one's other props, where their names differ.
_DRAWN_BY = {"memory_panel": "memory_manager", "memory_chips": "memory_saved_chip"}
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


def _keywords(surface: type[Surface], besides: Iterable[str], rest: str = "style") -> list[str]:
    keywords = {key: _annotation(surface, key) for key in surface.keywords()}
    for parameter in inspect.signature(surface.create).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords[parameter.name] = _spelled(parameter.annotation)
    ordered = sorted(keywords.keys() - besides, key=lambda key: (key.startswith("on_"), key))
    return [*(f"{key}: {keywords[key]} = ..." for key in ordered), f"**{rest}: Any"]


def _function(name: str, surface: type[Surface]) -> str:
    positional = _POSITIONAL.get(name, "*")
    parameters = ", ".join([positional, *_keywords(surface, re.findall(r"(\w+):", positional))])
    return f'def {name}({parameters}) -> Component:\n    """{surface.__doc__}"""\n'


def _bound_function(name: str, function: Callable) -> str:
    """Its own arguments as they are written, then the props that it passes on."""
    own = ast.parse(inspect.getsource(function)).body[0].args
    own.kwarg, own.kw_defaults = None, [default and ast.Constant(...) for default in own.kw_defaults]
    written = re.sub(r"\bText\b", "rx.Var[str] | str", ast.unparse(own)).replace("rx.", "")
    passed_on = _keywords(SURFACES[_DRAWN_BY.get(name, name)], [one.arg for one in own.kwonlyargs], "props")
    return f'def {name}({", ".join([written, *passed_on])}) -> Component:\n    """{function.__doc__}"""\n'


def _stub(module: ModuleType, functions: dict[str, str], *more_imports: str) -> str:
    source = Path(module.__file__).read_text(encoding="utf-8")
    imports = (
        f"from {origin} import {name} as {name}"
        for origin, names in re.findall(r"^from (\S+) import (\([^)]*\)|.*)", source, re.MULTILINE)
        for name in re.findall(r"\w+", names)
        if name not in functions
    )
    text = "\n".join([_HEAD.format(imports="\n".join([*imports, *more_imports])), *functions.values()])
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", STUB]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout


def stub() -> str:
    return _stub(memory_manager_ui, {name: _function(name, surface) for name, surface in SURFACES.items()})


def bound_stub() -> str:
    names = [name for name in memory_manager.state.__all__ if _DRAWN_BY.get(name, name) in SURFACES]
    functions = {name: _bound_function(name, getattr(memory_manager.state, name)) for name in names}
    return _stub(memory_manager.state, functions, "from memory_manager_ui import Labels, PanelView")


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
    BOUND_STUB.write_text(bound_stub(), encoding="utf-8")
