import pytest


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    """Creating a component links its assets into the current directory."""
    monkeypatch.chdir(tmp_path)
