"""The launcher: its errors, what it imports, and the life of the server that it starts."""

import contextlib
import http.client
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from memory_manager import MemoryManagerError
from memory_manager.demo.hosting.build import Site, build
from memory_manager.demo.launch import run_demo
from memory_manager.demo.settings import Settings
from tests.browser.conftest import built_site, site  # noqa: F401
from tests.browser.harness.servers import ROOT, TEST_SITE


def test_importing_the_launcher_imports_neither_reflex_nor_the_components():
    check = "import sys, memory_manager.demo.launch; print(*{name.split('.')[0] for name in sys.modules})"
    imported = subprocess.run(
        [sys.executable, "-c", check], capture_output=True, text=True, check=True
    ).stdout
    assert "memory_manager" in imported.split()
    assert not {"reflex", "reflex_base", "memory_manager_ui"} & set(imported.split())


def test_a_busy_port_is_named_before_anything_is_built_or_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_MANAGER_CACHE", str(tmp_path / "cache"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(MemoryManagerError, match=f"Port {port} is in use.*--port"):
            run_demo(db=tmp_path / "demo.db", port=port)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("port", [-1, 65536])
def test_a_number_that_is_no_port_is_refused(port, tmp_path):
    with pytest.raises(MemoryManagerError, match="not a port"):
        run_demo(db=tmp_path / "demo.db", port=port)


@pytest.mark.parametrize(
    ("given", "passed_on"),
    [
        ("data/memory.db", "{here}/data/memory.db"),
        ("sqlite:///data/memory.db", "sqlite:///{here}/data/memory.db"),
        ("sqlite:////srv/memory.db", "sqlite:////srv/memory.db"),
        ("postgresql://localhost/memory", "postgresql://localhost/memory"),
    ],
)
def test_the_database_is_found_from_the_folder_where_the_command_was_typed(given, passed_on):
    assert Settings(db=given).to_environment()["MEMORY_MANAGER_APP_DB"] == passed_on.format(here=Path.cwd())


@pytest.mark.usefixtures("built_site")
def test_a_second_start_reuses_the_build():
    first = build(TEST_SITE)
    assert build(TEST_SITE, on_start=lambda: pytest.fail("It was built again")) == first


def test_a_failed_build_shows_its_cause():
    with pytest.raises(MemoryManagerError, match=r"(?s)could not be built.*no_such_app"):
        build(Site(name="missing", module="no_such_app"))


def test_a_page_from_another_origin_may_not_open_the_socket(site):  # noqa: F811
    def status_for(origin: str) -> int:
        connection = http.client.HTTPConnection("127.0.0.1", site.server.port, timeout=10)
        upgrade = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
        }
        connection.request("GET", "/_event/?EIO=4&transport=websocket", headers={"Origin": origin, **upgrade})
        with contextlib.closing(connection):
            return connection.getresponse().status

    assert status_for(site.url) == 101
    assert status_for("https://elsewhere.example") == 403


def test_the_server_ends_when_its_launcher_is_killed_outright(built_site, tmp_path):  # noqa: F811
    script = (
        "import sys; from memory_manager.demo.hosting.server import Server\n"
        "with Server(sys.argv[1], environment={'MEMORY_MANAGER_APP_DB': sys.argv[2]}) as server:\n"
        "    print('up', flush=True); server.wait()"
    )
    command = [sys.executable, "-c", script, built_site, tmp_path / "demo.db"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as launcher:
        assert b"up\n" in iter(launcher.stdout.readline, b"")
        children = psutil.Process(launcher.pid).children(recursive=True)
        launcher.kill()
    assert children
    _, alive = psutil.wait_procs(children, timeout=20)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
