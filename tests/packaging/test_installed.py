"""The distribution works once installed in a clean environment, from a wheel and from a git URL."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import Page, expect

from memory_manager import MemoryStore
from memory_manager.demo.hosting.server import claim_port
from memory_manager.demo.hosting.toolchain import build_environment
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.harness import Visit, received, row_of
from tests.browser.harness.servers import ROOT

pytestmark = pytest.mark.long

NOT_INHERITED = ("PYTHONPATH", "MEMORY_MANAGER_MODEL")
SHIPPED = ("memory_manager", "components", "assets", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def run(*command: object, cwd: Path | None = None) -> None:
    done = subprocess.run(
        [str(part) for part in command], cwd=cwd, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


def uv(*arguments: object) -> None:
    run(sys.executable, "-m", "uv", *arguments)


def install(folder: Path, *requirements: object) -> Path:
    """Make a clean environment with these requirements, and return its folder of programs."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "-c", ROOT / "constraints.txt", *requirements)
    return folder / "bin"


@contextlib.contextmanager
def running(
    command: list[object], cwd: Path, log: Path, **variables: str
) -> Iterator[subprocess.Popen[bytes]]:
    environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED} | variables
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            cwd=cwd,
            env=environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(process: subprocess.Popen[bytes], log: Path, found):
    deadline = time.monotonic() + 300
    while not (result := found()):
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
    return result


def printed_url(process: subprocess.Popen[bytes], log: Path) -> str:
    return wait_for(process, log, lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]


def answers(url: str) -> bool:
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=1):
            return True
    except OSError:
        return False


def assert_styled(page: Page, text: str) -> None:
    expect(row_of(page, text).locator(".mm-row")).to_have_css("padding-top", "12px")


@pytest.fixture(scope="module")
def repository(tmp_path_factory) -> Path:
    """The working tree as it is now, committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, symlinks=True)
        else:
            shutil.copy(ROOT / name, folder / name)
    git = [
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]):
        run(*git, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository: Path, tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_wheel(wheel: Path, tmp_path_factory) -> Path:
    return install(tmp_path_factory.mktemp("from_wheel"), wheel, "reflex-local-auth")


@pytest.fixture
def visit(browser) -> Iterator[Visit]:  # noqa: F811
    visit = Visit(browser)
    yield visit
    visit.close()
    assert not visit.problems, visit.problems


def test_the_wheel_holds_two_packages_with_every_file_of_theirs(wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = {
        path.relative_to(package.parent).as_posix()
        for package in (ROOT / "memory_manager", ROOT / "components/memory_manager_ui")
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assets = {
        f"memory_manager/demo/assets/{path.name}" for path in ROOT.glob("assets/[!.]*") if path.is_file()
    }
    assert shipped == sources | assets


def log_in(page: Page, name: str) -> None:
    page.get_by_text("Register", exact=True).click()
    page.get_by_placeholder("Confirm Password").fill("a long password")
    page.get_by_placeholder("Username").fill(name)
    page.get_by_placeholder("Password", exact=True).fill("a long password")
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("button", name="Sign in").wait_for()
    page.get_by_placeholder("Username").fill(name)
    page.get_by_placeholder("Password", exact=True).fill("a long password")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text(f"Signed in as {name}")).to_be_visible()


def test_the_example_host_shows_each_login_its_own_memory(from_wheel, visit, tmp_path):
    host = shutil.copytree(
        ROOT / "examples/local_auth", tmp_path / "host", ignore=shutil.ignore_patterns(".*")
    )
    port, log = claim_port(0), tmp_path / "host.log"
    command = [from_wheel / "reflex", "run", "--env", "prod", "--frontend-port", port]
    with running(command, host, log, **build_environment()) as process:
        wait_for(process, log, lambda: answers(f"http://127.0.0.1:{port}/ping"))
        page = visit(f"http://127.0.0.1:{port}/")
        log_in(page, "dana")
        page.get_by_label("Call note").fill("Northfield Dental has 25 seats")
        page.get_by_role("button", name="Save note").click()
        expect(page.get_by_text("Noted.")).to_be_visible()
        page.get_by_role("button", name="Memory settings").click()
        assert_styled(page, "25 seats")
        ours, hosts = row_of(page, "25 seats").evaluate(
            "(row, names) => names.map((name) => getComputedStyle(row).getPropertyValue(name))",
            ["--mm-accent", "--accent-11"],
        )
        assert ours == hosts != ""
        page.get_by_role("button", name="Edit: Northfield").click()
        page.get_by_role("dialog").get_by_role("textbox").fill("Northfield Dental has 40 seats")
        page.keyboard.press("Enter")
        expect(row_of(page, "40 seats")).to_contain_text("Edited by you")

        page.get_by_role("button", name="Close", exact=True).click()
        page.get_by_role("button", name="Log out").click()
        page.get_by_role("button", name="Sign in").wait_for()
        received(page, clear=True)
        log_in(page, "sam")
        page.get_by_role("button", name="Memory settings").click()
        expect(page.get_by_role("dialog")).to_contain_text("0 memories")
        assert "Northfield" not in received(page) + page.content()
    saved_state = b"".join(path.read_bytes() for path in (host / ".states").glob("*"))
    assert saved_state
    assert b"Northfield" not in saved_state


def test_the_demo_runs_in_any_folder_and_leaves_only_its_database(from_wheel, visit, tmp_path):
    folder, log = tmp_path / "a folder", tmp_path / "demo.log"
    folder.mkdir()
    command = [from_wheel / "memory-manager", "demo", "--port", claim_port(0)]
    with running(command, folder, log) as process:
        page = visit(printed_url(process, log))
        assert_styled(page, "25 seats")
        icon = page.evaluate("fetch(document.querySelector('link[rel=icon]').href).then((got) => got.text())")
        assert icon == (ROOT / "assets/favicon.svg").read_text(encoding="utf-8")
        children = psutil.Process(process.pid).children(recursive=True)
        sockets = [socket for child in children for socket in child.net_connections()]
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        assert len({socket.laddr.port for socket in sockets if socket.status == "LISTEN"}) == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert not psutil.wait_procs(children, timeout=5)[1]
    assert [path.name for path in folder.iterdir()] == [".data"]
    assert "Traceback" not in log.read_text()


def test_serve_shows_one_persons_panel_after_an_install_from_git(repository, visit, tmp_path):
    programs = install(tmp_path / "from_git", f"git+{repository.as_uri()}")
    with MemoryStore(tmp_path / "team.db") as store:
        store.as_user("dana", workspace="acme").remember("Kite & Co is billed in GBP")
        store.as_user("sam", workspace="acme").remember("Sam works from Lisbon")
    log = tmp_path / "serve.log"
    options = ["--db", "team.db", "--user", "dana", "--workspace", "acme", "--port", claim_port(0)]
    with running([programs / "memory-manager", "serve", *options], tmp_path, log) as process:
        page = visit(printed_url(process, log))
        assert_styled(page, "billed in GBP")
        assert "Lisbon" not in received(page)
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        assert process.wait(30) == 0
        assert not psutil.wait_procs(children, timeout=5)[1]
