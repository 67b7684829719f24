"""Lists the public API, a name a line. `python -m tests.compatibility.public_api` saves the list.

A signature keeps its arguments' names, order and kind. `name=` is one that may be left out.
"""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path
from typing import get_args, get_origin, get_type_hints, is_typeddict

import pydantic
import reflex as rx
import typer

from memory_manager.cli.app import PROGRAM, app
from memory_manager_ui import Labels

SNAPSHOT = Path(__file__).with_name("public-api.txt")
PACKAGES = (
    "memory_manager",
    "memory_manager.state",
    "memory_manager.agent",
    "memory_manager.transfer",
    "memory_manager_ui",
)
# A host receives these and never constructs one.
_RESULTS = ("Memories", "Workspace", "Context", "Caution", "ImportReport", "ImportRow", "PastImport")
_INNER_PROPS = {"part", "slot_names", "row_slots", "extra_views"}


def describe():
    lines = []
    for package in PACKAGES:
        module = import_module(package)
        for name in module.__all__:
            lines += _lines(f"{package}.{name}", getattr(module, name))
    lines += (f"memory_manager_ui.Labels key {key}" for key in Labels())
    lines += _commands(PROGRAM, typer.main.get_command(app))
    return sorted(set(lines))


def _lines(path, thing):
    component = getattr(thing, "__self__", None)
    if inspect.isclass(component) and issubclass(component, rx.Component):
        yield path
        yield from (f"{path} prop {prop}" for prop in _props(component))
    elif inspect.isclass(thing):
        yield from _class(path, thing)
    elif inspect.isroutine(thing):
        yield signature(path, thing)
    else:
        yield path


def _props(component):
    for name in component.get_fields():
        if name not in rx.Component.get_fields() and name not in _INNER_PROPS:
            yield name
            if name.startswith("on_"):
                sent = inspect.signature(component.get_event_triggers()[name]).parameters
                yield f"{name} sends {len(sent)}"
    yield from (*component.component_slots, *component.per_row_slots)
    named = inspect.signature(component.create).parameters.values()
    yield from (parameter.name for parameter in named if parameter.kind is parameter.KEYWORD_ONLY)


def _is_ours(cls):
    return cls.__module__.startswith("memory_manager")


def _class(path, cls):
    yield path
    if issubclass(cls, Exception):
        yield from (f"{path} is a {base.__name__}" for base in cls.__mro__[1:-3])
    if issubclass(cls, pydantic.BaseModel):
        fields = list(cls.model_fields)
    elif is_typeddict(cls):
        fields = list(cls.__annotations__)
    elif dataclasses.is_dataclass(cls):
        fields = [field.name for field in dataclasses.fields(cls)]
    else:
        fields = list(inspect.get_annotations(cls))
    yield from (f"{path}.{name}" for name in fields if not name.startswith("_"))
    if issubclass(cls, pydantic.BaseModel):
        yield from (
            f"{path}.{n} is optional" for n, field in cls.model_fields.items() if not field.is_required()
        )
    if "__init__" in vars(cls) and cls.__name__ not in _RESULTS and not cls.__dict__.get("_is_protocol"):
        yield signature(f"{path}.__init__", cls)
    for name in {name for base in filter(_is_ours, cls.__mro__) for name in vars(base)}:
        if not name.startswith(("_", "model_")) and name not in fields:
            member = getattr(cls, name)
            yield signature(f"{path}.{name}", member) if inspect.isroutine(member) else f"{path}.{name}"


def signature(path, function):
    plain = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD and (options := _unpacked(parameter.annotation)):
            plain += (inspect.Parameter(name, parameter.KEYWORD_ONLY, default=None) for name in options)
        elif parameter.name != "self":
            default = parameter.empty if parameter.default is parameter.empty else None
            plain.append(parameter.replace(annotation=parameter.empty, default=default))
    awaited = " awaited" if inspect.iscoroutinefunction(function) else ""
    return f"{path}{awaited}{inspect.Signature(plain)}".replace("=None", "=")


def _unpacked(annotation):
    """The keys of `Unpack[SomeTypedDict]`."""
    inner = get_args(annotation) if get_origin(annotation) else ()
    return list(get_type_hints(inner[0])) if inner and is_typeddict(inner[0]) else []


def _commands(path, command):
    """A command reads as a function: its arguments are positional, and its flags are keywords."""
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    flags = [(flag, p) for p in command.params if p not in arguments for flag in (*p.opts, *p.secondary_opts)]
    words = [f"{p.name}{'' if p.required else '='}" for p in arguments]
    words += ["/", "*", *(f"{flag}{'' if p.required else '='}" for flag, p in flags)]
    yield f"{path}({', '.join(words)})"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{path} {name}", inner)


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(describe()) + "\n", "utf-8")
