"""How Python markup reads what the browser modules compute."""

import functools
import inspect
from collections.abc import Callable
from hashlib import sha256
from typing import Any

import reflex as rx
from reflex_base.utils.format import to_camel_case
from reflex_base.vars import VarData
from reflex_components_core.base.bare import Bare
from reflex_components_core.core.cond import Cond

from memory_manager_ui.assets import importable

Value = rx.Var[Any]
Markup = Callable[..., rx.Component]


class Model:
    """A JavaScript object. `model.can_edit` is a Var for its `canEdit`."""

    def __init__(self, value: Value) -> None:
        self._value = value

    def __getattr__(self, name: str) -> Value:
        if name.startswith("_"):
            raise AttributeError(name)
        return expression(f"{{}}?.{to_camel_case(name)}", self._value)


def as_var(value: object) -> Value:
    return value._value if isinstance(value, Model) else rx.Var.create(value)


def expression(template: str, *operands: object, needs: VarData | None = None) -> Value:
    """JavaScript, with an operand in place of each `{}`."""
    values = [as_var(operand) for operand in operands]
    data = VarData.merge(*(value._get_all_var_data() for value in values), needs)
    return rx.Var(_js_expr=template.format(*map(str, values)), _var_data=data)


def _invoke(function: str, arguments: tuple[object, ...]) -> str:
    return f"{function}({', '.join('{}' for _ in arguments)})"


def imported(module: str, function: str, *arguments: object) -> Value:
    """The result of a plain function of a module in this package, such as `row/row.js`."""
    needs = VarData(imports={importable(module): [rx.ImportVar(tag=function)]})
    return expression(_invoke(function, arguments), *arguments, needs=needs)


def use(module: str, hook: str, *arguments: object) -> Model:
    """The result of a React hook. It runs at the top of the enclosing `part`, so not on an item of `each`."""
    invocation = imported(module, hook, *arguments)
    name = f"{hook}_{sha256(str(invocation).encode()).hexdigest()[:6]}"
    data = VarData.merge(invocation._get_all_var_data(), VarData(hooks=[f"const {name} = {invocation!s};"]))
    return Model(rx.Var(_js_expr=name, _var_data=data))


def call(function: Value, *arguments: object) -> Value:
    """A handler that calls a browser function with these arguments."""
    return expression(f"(() => {_invoke('{}', arguments)})", function, *arguments)


def equals(value: object, other: object) -> Value:
    return expression("({} === {})", value, other)


def _branch(*children: Any) -> rx.Component:
    if not children:
        return Bare.create(rx.Var(_js_expr="null"))
    alone = len(children) == 1 and isinstance(children[0], rx.Component)
    return children[0] if alone else rx.fragment(*children)


def when(condition: object, *children: Any, otherwise: Any = None) -> rx.Component:
    """`children` while `condition` is truthy, which an empty list or string is not."""
    # rx.cond mounts two fragments even for a branch that draws nothing, and a row has some thirty branches.
    branches = [_branch(*children), _branch() if otherwise is None else _branch(otherwise)]
    return Cond._create(children=branches, cond=as_var(condition).bool())


def each(items: object, draw: Callable[[Model], rx.Component]) -> rx.Component:
    """Draws each item of a list, keyed by its `place` if it has one, else by its `key`."""

    def draw_keyed(item: Value) -> rx.Component:
        key = expression("({} ?? {})", Model(item).place, Model(item).key)
        return rx.fragment(draw(Model(item)), key=key)

    # Reflex names the loop variable after the parameter; nested loops need different ones.
    draw_keyed.__signature__ = inspect.signature(draw)  # type: ignore[attr-defined]
    return rx.foreach(as_var(items).to(list[Any]), draw_keyed)


def part(draw: Markup) -> Markup:
    """Compiles markup once, as a memoised React component. Parameters are `Value`s, passed by keyword."""
    memoised = rx.memo(draw)

    @functools.wraps(draw)
    def place(*children: Any, **props: object) -> rx.Component:
        values = {name: as_var(value) for name, value in props.items()}
        return memoised(*([rx.fragment(*children)] if children else []), **values)

    return place
