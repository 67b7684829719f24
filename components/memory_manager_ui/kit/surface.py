"""The base of every component, and the parts' way to its labels, props, events and slots."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

import reflex as rx
from reflex_base.event import no_args_event_spec, passthrough_event_spec

from memory_manager_ui import assets
from memory_manager_ui.kit.script import Model, Value, as_var, call, expression, use
from memory_manager_ui.kit.spelling import warn_of_misspelt
from memory_manager_ui.labels import Labels, require_key

_MODULE = "kit/surface.js"
_SET_BY_US = {"part", "slot_names", "row_slots", "extra_views", "fields"}

# What `rx.EventHandler[spec]` evaluates to, in a spelling that mypy accepts.
Event = Annotated[rx.EventHandler, no_args_event_spec]
StringEvent = Annotated[rx.EventHandler, passthrough_event_spec(str)]
TwoStringEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, str)]
ThreeStringEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, str, str)]
FlagEvent = Annotated[rx.EventHandler, passthrough_event_spec(bool)]
DictEvent = Annotated[rx.EventHandler, passthrough_event_spec(dict[str, Any])]
DictStringEvent = Annotated[rx.EventHandler, passthrough_event_spec(dict[str, Any], str)]
DictFlagEvent = Annotated[rx.EventHandler, passthrough_event_spec(dict[str, Any], bool)]
StringDictEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, dict[str, Any])]
StringFlagEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, bool)]


class _FromSurfaceModule(rx.Component):
    library = assets.importable(_MODULE)


class _LabelsProvider(_FromSurfaceModule):
    tag = "LabelsProvider"
    labels: rx.Var[Any]


class _Message(_FromSurfaceModule):
    tag = "Message"
    name: rx.Var[Any]
    values: rx.Var[Any]


class _Slot(_FromSurfaceModule):
    tag = "Slot"
    name: rx.Var[Any]
    row: rx.Var[Any]


class Surface(_FromSurfaceModule):
    """Subclass it with props and events as fields, and return a `part` from `draw`."""

    tag = "Surface"
    alias = "MemorySurface"

    part_name: ClassVar[str]
    """The root's `data-mm-part`."""
    component_slots: ClassVar[tuple[str, ...]] = ()
    """Keyword arguments that take a component. Positional children fill the slot named "children"."""
    per_row_slots: ClassVar[tuple[str, ...]] = ()
    """Keyword arguments that take a function from a row to a component."""

    # The words to show.
    labels: rx.Var[Any]
    # "radix" follows the enclosing Radix theme's colours, radius and font.
    theme: rx.Var[str]
    # When this changes, drafts and everything else held in the browser are dropped.
    reset_key: rx.Var[Any]

    part: rx.Var[str]
    slot_names: rx.Var[list[str]]

    @classmethod
    def draw(cls) -> rx.Component:
        raise NotImplementedError

    @classmethod
    def keywords(cls) -> list[str]:
        """What a host may pass, beside style props and those of any Reflex component."""
        own = cls.get_fields().keys() - rx.Component.get_fields().keys() - _SET_BY_US
        return [*own, *cls.component_slots, *cls.per_row_slots]

    @classmethod
    def create(cls, *children: Any, **props: Any) -> Any:
        assets.copy_into(Path.cwd())
        slots: dict[str, Any] = props.pop("slots", {})
        slots |= {name: props.pop(name, None) for name in cls.component_slots}
        slots["children"] = rx.fragment(*children) if children else None
        filled = {name: rx.fragment(content) for name, content in slots.items() if content is not None}
        cls.misspelt_among(props)
        return super().create(
            cls.draw(),
            *filled.values(),
            part=cls.part_name,
            slot_names=list(filled) or None,
            **props,
        )

    @classmethod
    def misspelt_among(cls, props: Mapping[str, object]) -> list[str]:
        """Warns of each, and refuses an unknown event."""
        cls._refuse_unknown_events(props)
        unknown = props.keys() - cls.get_fields().keys() - cls.get_event_triggers().keys()
        return warn_of_misspelt(sorted(unknown), known=[*cls.keywords(), "id", "key", "class_name", "style"])

    @classmethod
    def _refuse_unknown_events(cls, props: Mapping[str, object]) -> None:
        # Reflex would accept a DOM event such as on_click, which the root does not forward.
        known = {*cls.get_fields(), "on_mount", "on_unmount"}
        if unknown := [name for name in props if name.startswith("on_") and name not in known]:
            events = ", ".join(sorted(name for name in known if name.startswith("on_")))
            raise ValueError(f"{cls.__name__} has no event {unknown[0]}. It has: {events}.")

    def add_imports(self) -> dict[str, Any]:
        return {"": assets.importable("styles.css")}


def labels_provider(*children: rx.Component, labels: Labels | Value) -> rx.Component:
    """Sets the labels of every component inside."""
    assets.copy_into(Path.cwd())
    return _LabelsProvider.create(*children, labels=labels)


def _surface() -> Model:
    return use(_MODULE, "useSurface")


def props() -> Model:
    """The enclosing component's props."""
    return use(_MODULE, "useProps")


def wired(event: str) -> Value:
    """Whether the host gave `on_<event>`."""
    return getattr(Model(_surface().can), event)  # type: ignore[no-any-return]


def emit(event: str, *arguments: object) -> Value:
    """A handler that fires the enclosing component's `on_<event>`."""
    first, *rest = event.split("_")
    return call(_surface().emit, first + "".join(map(str.title, rest)), *arguments)


def _values(key: str | Value, values: Mapping[str, object]) -> dict[str, Value]:
    if isinstance(key, str):
        require_key(key)
    return {name: as_var(value) for name, value in values.items()}


def label(key: str | Value, /, **values: object) -> Value:
    """A label as a string, inside a `part`. `count`, `date` and `form` choose among its forms."""
    return expression("{}({}, {})", _surface().label, key, _values(key, values))


def message(key: str | Value, /, **values: object) -> rx.Component:
    """A label as a child. Unlike `label`, it also works in what a host passes to a slot."""
    return _Message.create(name=key, values=rx.Var.create(_values(key, values)))


def slot(name: str | Value, row: Value | None = None) -> rx.Component:
    return _Slot.create(name=name, row=row)
