"""The lowest versions that pyproject.toml allows work, and none of its bounds holds another package back."""

import json
import os
import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from memory_manager import MiniLMEmbedder
from memory_manager.demo.hosting.toolchain import QUIET_REFLEX
from tests.docs.pages import ROOT

pytestmark = pytest.mark.long

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
BASE = PROJECT["dependencies"]
EXTRAS = [
    line
    for name in ("postgres", "models", "mcp", "langgraph", "http")
    for line in PROJECT["optional-dependencies"][name]
]
USING_EXTRAS = [
    "tests/cli/test_mcp.py::test_only_the_list_claims_to_be_read_only_and_it_is",
    "tests/integrations/test_http.py::test_an_agent_stores_finds_changes_and_deletes[postgresql]",
    "tests/integrations/test_http.py::test_each_failure_has_its_status_and_changes_nothing",
    "tests/integrations/test_langgraph.py::test_an_async_graph_puts_at_once_and_leaves_a_trail",
    "tests/integrations/test_tools.py::test_a_framework_calls_every_tool[with_pydantic_ai-sqlite]",
]


def run(*command, cwd=ROOT, given=(), **variables):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        input="\n".join(given),
        env=os.environ | QUIET_REFLEX | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, **options):
    return run(sys.executable, "-m", "uv", *arguments, **options)


def resolved(requirements, *options, **variables):
    pins = uv(
        "pip", "compile", "-", "--no-annotate", "--no-header", *options, given=requirements, **variables
    )
    return {name: Version(version) for name, version in re.findall(r"^([\w.-]+)==(\S+)", pins, re.MULTILINE)}


def lowest_environment(folder, requirements, *tools):
    """Each of ours at its bound, and what they need in turn at its newest. Returns its Python."""
    pins = resolved(requirements, "--resolution", "lowest-direct", "--only-binary", ":all:")
    uv("venv", "--python", sys.executable, folder)
    exact = [f"{name}=={version}" for name, version in pins.items()]
    uv("pip", "install", "--python", folder, *exact, *tools, "-e", ROOT)
    return folder / "bin/python", pins


def not_at_their_bound(requirements, pins):
    bounds = {
        requirement.name: next(
            Version(part.version) for part in requirement.specifier if part.operator == ">="
        )
        for requirement in map(Requirement, requirements)
    }
    return {name: str(pins[name]) for name, bound in bounds.items() if pins[name] != bound}


@pytest.mark.parametrize(
    "peer",
    [
        "sentence-transformers",
        "transformers",
        "fastembed",
        "litellm",
        "langchain",
        "llama-index",
        "openai-agents",
    ],
)
def test_a_peer_resolves_to_the_same_release_beside_us(peer):
    assert resolved([peer, *BASE])[peer] == resolved([peer])[peer]


@pytest.mark.parametrize(
    "platform",
    ["aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc"],
)
def test_every_dependency_has_a_wheel(platform):
    options = ("--only-binary", ":all:", "--python-platform", platform, "--python-version", "3.11")
    assert "faiss-cpu" in resolved([*BASE, *EXTRAS], *options, MACOSX_DEPLOYMENT_TARGET="14.0")


oldest_python = pytest.mark.skipif(sys.version_info >= (3, 12), reason="Old releases have no newer wheels.")


@oldest_python
def test_the_lowest_dependencies_run_and_embed_as_the_newest_do(tmp_path):
    python, pins = lowest_environment(tmp_path / "lowest", BASE)
    assert not_at_their_bound(BASE, pins) == {}
    text = "Café 東京, " + "and so on " * 50 + "to the end. " * 50
    *_, vector = run(python, ROOT / "tests/packaging/smoke.py", text, cwd=tmp_path).splitlines()
    assert np.dot(json.loads(vector), MiniLMEmbedder().embed([text])[0]) > 0.995


@oldest_python
def test_the_lowest_extras_run(tmp_path):
    python, pins = lowest_environment(tmp_path / "lowest", [*BASE, *EXTRAS], "pytest", "hypothesis", "psutil")
    assert not_at_their_bound(EXTRAS, pins) == {}
    run(python, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp", tmp_path / "run", *USING_EXTRAS)
