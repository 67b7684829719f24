import ast

import memory_manager_ui
from tests.ui.signatures import STUB, stub


def test_the_signatures_that_editors_read_are_current():
    assert STUB.read_text(encoding="utf-8") == stub(), "Run: python -m tests.ui.signatures"


def test_an_editor_sees_every_public_name():
    body = ast.parse(STUB.read_text(encoding="utf-8")).body
    exported = {alias.asname for node in body if isinstance(node, ast.ImportFrom) for alias in node.names}
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    assert exported - {None} | defined == set(memory_manager_ui.__all__)
