"""Each integration's example and page, run as a reader would."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest

from memory_manager import MemoryStore
from tests.docs.pages import ROOT
from tests.docs.test_manual import run_snippets
from tests.integrations.hosts import script, served


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def program(path, *arguments):
        monkeypatch.setattr(sys, "argv", [path, *arguments])
        runpy.run_path(str(ROOT / "examples" / path))
        return capsys.readouterr().out.splitlines()

    return program


def test_the_tools_example_remembers_and_recalls(run, provider):
    script(provider, ("remember", {"text": "Lives in Lisbon"}), ("recall", {"query": "Where do they live?"}))
    assert run("tools/chat.py", "Hello") == ["Done.", "Recalled: Lives in Lisbon", "Saved: Lives in Lisbon"]


def test_the_langgraph_example_answers_with_the_persons_correction(run):
    assert run("langgraph/graph.py", "I live in Lisbon") == ["Noted."]
    with MemoryStore(".data/memory.db") as store:
        dana = store.as_user("dana")
        dana.edit(dana.browse().items[0].id, "I live in Porto")
        assert run("langgraph/graph.py", "Where do I live?") == ["I live in Porto"]
        assert dana.browse().items[0].uses == 1


@pytest.mark.long
def test_node_drives_the_http_example_with_a_generated_client(tmp_path, monkeypatch):
    left_out = shutil.ignore_patterns(".*", "node_modules", "dist", "package-lock.json")
    folder = shutil.copytree(ROOT / "examples/http", tmp_path / "http", ignore=left_out)
    shutil.copy(ROOT / ".npmrc", folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MEMORY_TOKEN", "a token")

    def npm(*arguments, **variables):
        environment = os.environ | {"REDOCLY_TELEMETRY": "off"} | variables
        done = subprocess.run(["npm", *arguments], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.splitlines()

    npm("install")
    with served(runpy.run_path("server.py")["app"]) as url:
        npm("run", "generate", "--", f"{url}/openapi.json")
        recalled, learned, relied_on, left = npm("start", "--silent", MEMORY_URL=url)
    assert recalled == "Recalled: Northfield Dental has 40 seats"
    fact = learned.removeprefix("Learned: ")
    assert ("peanuts" in fact, relied_on, left) == (True, f"Relied on: {fact}", f"Left: {fact}")


IN_REFLEX = """
from starlette.testclient import TestClient
app._compile = lambda **_: None
client = TestClient(app())
tokens["a token"] = "dana"
for headers in ({}, {"Authorization": "Bearer a token"}):
    print(client.post("/api/memory/memories", json={"text": "Likes tea"}, headers=headers).status_code)
print(client.get("/ping").status_code, store.as_user("dana").count())
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("page", "then", "printed"),
    [
        ("tools", "", ["Done."]),
        ("langgraph", "", ["Likes tea", "Likes green tea"]),
        ("http", IN_REFLEX, ["401", "201", "200 1"]),
    ],
    ids=["tools", "langgraph", "http"],
)
def test_a_pages_snippets_run(page, then, printed, provider, tmp_path):
    script(provider)
    assert run_snippets(f"docs/{page}.md", tmp_path, then)[-len(printed) :] == printed
