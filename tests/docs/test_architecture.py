"""The architecture page names the code as it is."""

import ast
import re

import pytest
import reflex as rx
from reflex.istate.proxy import StateProxy
from reflex_base.vars.base import ComputedVar
from reflex_components_core.core.cond import Cond

from tests.docs.pages import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
STORE, UI = ROOT / "memory_manager", ROOT / "components/memory_manager_ui"
SOURCES = [path for root in (STORE, UI) for path in sorted(root.rglob("*.py*")) if path.suffix != ".pyc"]
REFLEX_MEMBERS = {name for cls in (rx.State, rx.Var, ComputedVar, Cond, StateProxy) for name in dir(cls)}


def section(heading):
    return PAGE.partition(f"\n## {heading}")[2].partition("\n## ")[0]


def quoted(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def listed_internals():
    return quoted("\n".join(re.findall(r"^\|([^|]*)", section("Reflex internals"), re.MULTILINE)))


def internals_in(source):
    """What it imports from below Reflex's top level, and the private members of Reflex's that it names."""
    if not re.search(r"^ *(from|import) reflex", source, re.MULTILINE):
        return
    below, members = re.compile(r"reflex[._]"), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names if below.match(alias.name))
            case ast.ImportFrom(module=str(module), names=names) if below.match(module):
                yield from (alias.name for alias in names)
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                members.add(name)
            case ast.ClassDef(body=body):
                members.update(part.name for part in body if hasattr(part, "name"))
    yield from (name for name in members & REFLEX_MEMBERS if re.match(r"_[a-z]", name))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("import reflex as rx\nfrom reflex import Var\nself._person", []),
        ("import reflex.istate.dynamic", ["reflex.istate.dynamic"]),
        ("def late():\n    from reflex_base.constants import Bun as B", ["Bun"]),
        ("from reflex.state import StateUpdate", ["StateUpdate"]),
        ("import reflex as rx\nvalue._get_all_var_data()", ["_get_all_var_data"]),
        ("import reflex as rx\nclass Ours(rx.State):\n    def _serialize(self): ...", ["_serialize"]),
        ("record._replace(text=text)", []),
    ],
)
def test_an_internal_is_noticed_however_it_is_reached(source, found):
    assert list(internals_in(source)) == found


def test_every_reflex_internal_in_the_source_is_listed():
    listed = listed_internals()
    unlisted = {
        f"{path.relative_to(ROOT)}: {name}"
        for path in SOURCES
        for name in internals_in(path.read_text(encoding="utf-8"))
        if name not in listed
    }
    assert not unlisted, "Add these to 'Reflex internals' in docs/architecture.md"


def test_every_listed_internal_is_still_used():
    source = "\n".join(path.read_text(encoding="utf-8") for path in SOURCES)
    assert not {name for name in listed_internals() if not re.search(rf"\b{name}\b", source)}


@pytest.mark.parametrize("heading", ["An edit", "A chat turn"])
def test_a_diagram_names_functions_that_exist(heading):
    steps = re.findall(r"([\w/]+\.(?:py|js)): (\w+)", section(heading))
    assert steps
    for file, name in steps:
        source = "".join((root / file).read_text("utf-8") for root in (STORE, UI) if (root / file).exists())
        assert re.search(rf"\b(def|class|function) {name}\b", source), f"{file}: {name}"


def test_every_file_that_the_page_names_exists():
    named = {name for name in quoted(PAGE) if re.fullmatch(r"[\w/]+\.(py|js|css)", name)}
    assert not {name for name in named if not any(next(root.rglob(name), None) for root in (STORE, UI))}


@pytest.mark.parametrize(
    ("heading", "package"),
    [
        ("Packages", STORE),
        ("The service", STORE / "service"),
        ("The agent", STORE / "agent"),
        ("The components", UI),
    ],
)
def test_a_table_has_every_folder_of_its_package(heading, package):
    named = {name.rpartition(".")[2] for name in quoted(section(heading))}
    assert {path.parent.name for path in package.glob("*/__init__.py")} <= named
