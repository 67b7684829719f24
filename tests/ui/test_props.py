import re
from pathlib import Path

import pytest
import reflex as rx
from pydantic import BaseModel

import memory_manager_ui
from memory_manager_ui import MemoryRow, memory_item, memory_manager

PACKAGE = Path(memory_manager_ui.__file__).parent
DOCS = Path(__file__).parents[2] / "docs"
COMPONENTS = [
    "memory_manager",
    "memory_item",
    "memory_list",
    "recalled_drawer",
    "memory_saved_chip",
    "memory_history",
    "memory_usages",
    "deleted_memories",
    "past_conversations",
    "past_answer",
]
INTERNAL_PROPS = {"part", "slot_names", "row_slots", "extra_views", "fields"}


def test_rows_may_be_pydantic_models():
    class Fact(BaseModel):
        id: str
        text: str

    assert "billed in GBP" in str(memory_manager(memories=[Fact(id="a", text="billed in GBP")]))


def test_the_markup_is_compiled_once_however_many_panels_there_are():
    assert len(str(memory_manager(memories=[], on_delete=rx.noop()))) < 1000


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: memory_manager(on_undo=rx.noop()), "no event on_undo. It has: .*on_undo_delete"),
        (lambda: memory_manager([{"id": "a"}]), "keywords only"),
        (lambda: memory_item("Some text"), "text="),
        (lambda: memory_item(), "text="),
    ],
)
def test_a_mistaken_call_says_what_to_write(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_every_prop_event_and_row_key_is_documented():
    documented = set(re.findall(r"`(\w+)[`(=]", (DOCS / "components.md").read_text(encoding="utf-8")))
    for name in COMPONENTS:
        component = getattr(memory_manager_ui, name).__self__
        own = component.get_fields().keys() - rx.Component.get_fields().keys() - INTERNAL_PROPS
        assert {name, *own} - documented == set()
    assert MemoryRow.__annotations__.keys() - documented == set()


def test_the_documented_variables_are_exactly_those_in_the_styles():
    def variables(*paths: Path) -> set[str]:
        return {
            name
            for path in paths
            for name in re.findall(r"--mm-[a-z-]*[a-z]", path.read_text(encoding="utf-8"))
        }

    assert variables(*PACKAGE.rglob("*.css")) == variables(DOCS / "theming.md")


def test_every_features_stylesheet_is_loaded():
    loaded = re.findall(r'@import "(.*)"', (PACKAGE / "styles.css").read_text(encoding="utf-8"))
    assert {PACKAGE / path for path in loaded} == set(PACKAGE.glob("*/**/*.css"))
