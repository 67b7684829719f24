"""Finds names that markup asks of the browser and that nothing there defines.

JavaScript reads a missing property as undefined, so such a name draws nothing and raises nothing.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest
import reflex as rx
from reflex_base.utils.format import to_camel_case

import memory_manager_ui
from memory_manager_ui.kit import script, surface
from memory_manager_ui.kit.script import Model, as_var

PACKAGE = Path(memory_manager_ui.__file__).parent
SCRIPTS = {
    path: re.sub(r"(?<!:)//.*|/\*(?s:.*?)\*/", "", path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.js"))
}
_DECLARATION = re.compile(
    r"^(?:export )?(?:function|const) (\w+).*?(?=^(?:export|function|const) |\Z)", re.M | re.S
)
_OBJECT_KEY = re.compile(r"[{,]\s*(\w+)(?=\s*[:,}]|\([^()]*\) \{)")
_HOOK_RESULT = re.compile(r"(use[A-Z]\w*)_[0-9a-f]{6}")
# A hook that reads a context, and the function that fills it.
_PROVIDERS = {"useSurface": "useSurfaceValue"}

DECLARATIONS: dict[str, str] = defaultdict(str)
for _source in SCRIPTS.values():
    for _found in _DECLARATION.finditer(_source):
        DECLARATIONS[_found[1]] += _found[0]


def _reached(names: Iterable[str], leads_to: Callable[[str], Iterable[str]]) -> set[str]:
    """The declarations that `names` lead to, directly or not."""
    reached, waiting = set(), set(names)
    while waiting := (waiting & DECLARATIONS.keys()) - reached:
        reached |= waiting
        waiting = {name for known in waiting for name in leads_to(DECLARATIONS[known])}
    return reached


def _mentioned(code: str) -> list[str]:
    return re.findall(r"\w+", code)


def _handed_on(code: str) -> list[str]:
    """The functions whose result `code` returns, or spreads into its own."""
    names = re.findall(r"(?:\.\.\.|return |=> )(\w+)", code)
    return [*names, *(made for name, made in re.findall(r"const (\w+) = (\w+)\(", code) if name in names)]


def _keys(declarations: Iterable[str]) -> set[str]:
    # What a function takes out of its props and arguments is not what it offers.
    bodies = (re.sub(r"const \{[^=]*\} =", "", DECLARATIONS[name]) for name in declarations)
    return {key for body in bodies for key in _OBJECT_KEY.findall(body)}


def _inlined(part: Callable[..., rx.Component]) -> Callable[..., rx.Component]:
    def place(*children, **props):
        values = {name: as_var(value) for name, value in props.items()}
        return part.__wrapped__(*([rx.fragment(*children)] if children else []), **values)

    return place


def is_part(thing: object) -> bool:
    return getattr(getattr(thing, "__code__", None), "co_qualname", "") == "part.<locals>.place"


class Bridge:
    """Draws markup with every part in line, and notes each name that it reads."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, *more_modules: dict) -> None:
        self.undrawn: set[str] = set()
        # Markup that components share may name what only some of them have.
        self._found: dict[str, bool] = defaultdict(bool)
        self._asked: list[tuple[str, str, str]] = []
        self._called: set[str] = set()
        read = Model.__getattr__
        monkeypatch.setattr(Model, "__getattr__", lambda model, name: self._read(read, model, name))
        spies = {
            surface.emit: self._noting_event(surface.emit),
            surface.wired: self._noting_event(surface.wired),
            script.imported: self._noting_function(script.imported),
        }
        ours = [vars(module) for name, module in sys.modules.items() if name.startswith("memory_manager_ui.")]
        for module in (*ours, *more_modules):
            for name, thing in list(module.items()):
                if is_part(thing):
                    monkeypatch.setitem(module, name, self._noting_part(thing))
                elif any(thing is real for real in spies):
                    monkeypatch.setitem(module, name, spies[thing])

    def draw(self, component: type[surface.Surface], *slots: Callable[[], rx.Component]) -> None:
        self._asked, self._called = [], set()
        for markup in (component.draw, *slots):
            (self._noting_part(markup) if is_part(markup) else markup)()
        fields = {to_camel_case(name) for name in component.get_fields()}
        anywhere = _keys(_reached(self._called, _mentioned)) | {"length"}
        for place, owner, name in self._asked:
            if owner in ("useProps", "event"):
                known = fields
            else:
                known = _keys(_reached([owner], _handed_on)) if owner else anywhere
            self._found[f"{place} {name}"] |= to_camel_case(name) in known

    def misspelt(self) -> list[str]:
        return sorted(name for name, found in self._found.items() if not found)

    def _ask(self, owner: str, name: str) -> None:
        caller = sys._getframe(2)
        while caller.f_code.co_filename == __file__:
            caller = caller.f_back
        self._asked.append((f"{caller.f_code.co_filename}:{caller.f_lineno}", owner, name))

    def _read(self, read, model: Model, name: str):
        value, owner = read(model, name), str(as_var(model))
        if not owner.endswith("?.can"):
            hook = _HOOK_RESULT.fullmatch(owner)
            self._ask(_PROVIDERS.get(hook[1], hook[1]) if hook else "", name)
        return value

    def _noting_event(self, real):
        def spy(event: str, *arguments):
            self._ask("event", f"on_{event}")
            return real(event, *arguments)

        return spy

    def _noting_function(self, real):
        def spy(module: str, function: str, *arguments):
            exported = re.search(rf"export \w+ {function}\b", SCRIPTS.get(PACKAGE / module, ""))
            self._found[f"{module} {function}"] = bool(exported)
            self._called.add(function)
            return real(module, function, *arguments)

        return spy

    def _noting_part(self, part):
        name = f"{part.__module__}.{part.__name__}"
        self.undrawn.add(name)

        def spy(*children, **props):
            self.undrawn.discard(name)
            return _inlined(part)(*children, **props)

        return spy
