import ast

import pytest

import memory_manager.state
import memory_manager_ui
from tests.ui.signatures import BOUND_STUB, STUB, bound_stub, stub


@pytest.mark.parametrize(("path", "generate"), [(STUB, stub), (BOUND_STUB, bound_stub)])
def test_the_signatures_that_editors_read_are_current(path, generate):
    assert path.read_text(encoding="utf-8") == generate(), "Run: python -m tests.ui.signatures"


@pytest.mark.parametrize(("path", "module"), [(STUB, memory_manager_ui), (BOUND_STUB, memory_manager.state)])
def test_an_editor_sees_every_public_name(path, module):
    body = ast.parse(path.read_text(encoding="utf-8")).body
    exported = {alias.asname for node in body if isinstance(node, ast.ImportFrom) for alias in node.names}
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    assert exported - {None} | defined == set(module.__all__)
