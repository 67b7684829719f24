import pytest


@pytest.fixture(scope="package")
def _host_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("host")


@pytest.fixture(autouse=True)
def _outside_the_checkout(_host_folder, monkeypatch):
    """Creating a component copies its assets into the current directory."""
    monkeypatch.chdir(_host_folder)
