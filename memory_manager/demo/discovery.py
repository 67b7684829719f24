"""Finds the pages that a package of page modules holds."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import reflex as rx


@dataclass(frozen=True, kw_only=True)
class DemoPage:
    """A page of the demo. `title` is its link in the navigation, where `order` places it.

    A page that is not `listed` is reached only by links from other pages.
    `seed` adds the page's sample data. It runs at every start, so it must be safe to repeat.
    """

    route: str
    title: str
    content: Callable[[], rx.Component]
    order: int = 50
    listed: bool = True
    seed: Callable[[], None] = lambda: None


def modules_in(package: ModuleType) -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]


def pages_in(package: ModuleType) -> list[DemoPage]:
    return sorted((module.PAGE for module in modules_in(package)), key=lambda page: page.order)
