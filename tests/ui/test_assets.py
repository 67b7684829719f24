"""Scripts and styles reach the host's app without symlinks, which Windows refuses to most people."""

import json
import os
from pathlib import Path

import memory_manager
from memory_manager.demo.language import LANGUAGES
from memory_manager.state import memory_panel
from memory_manager_ui import Labels, assets
from memory_manager_ui.labels import catalog


def refuse(*_, **__):
    raise OSError("A required privilege is not held by the client")


def test_a_bound_component_is_made_while_every_symlink_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "symlink", refuse)
    imported = memory_panel(memories=lambda state: None)._get_all_imports()
    ours = [name.removeprefix("$/public/") for name in imported if name.startswith("$/public/")]
    assert any(name.endswith("attachment.js") for name in ours)
    assert [name for name in ours if not (tmp_path / "assets" / name).is_file()] == []


def test_a_host_gets_english_as_a_file_and_only_the_language_that_it_names_in_its_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = str(memory_panel(memories=lambda state: None, labels=Labels.for_locale("es")))
    assert {path.name for path in tmp_path.rglob("*.json")} == {"en.json"}
    carried = [code for code in LANGUAGES if json.dumps(catalog(code)["load_failed"]) in page]
    assert carried == ["es"]


def test_nothing_calls_the_function_that_links():
    roots = (Path(memory_manager.__file__).parent, Path(assets.__file__).parent)
    assert [path for root in roots for path in root.rglob("*.py") if "rx.asset(" in path.read_text()] == []


def test_a_link_or_an_old_copy_is_replaced_and_a_current_one_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "script.js").write_text("new")
    (linked := tmp_path / "linked.js").write_text("another installation's")
    copy = tmp_path / "assets" / assets.beside(str(source), source.name).removeprefix("$/public/")
    for spoil in (lambda: copy.symlink_to(linked), lambda: copy.write_text("old")):
        copy.unlink()
        spoil()
        assets.beside(str(source), source.name)
        assert (copy.read_text(), copy.is_symlink()) == ("new", False)
    before = copy.stat()
    assets.beside(str(source), source.name)
    assert (copy.stat().st_ino, linked.read_text()) == (before.st_ino, "another installation's")
