import os
import re
import subprocess
import sys

import pytest

from memory_manager.demo.hosting.toolchain import QUIET_REFLEX
from tests.docs.pages import ROOT, program_in

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]
COMPILE = "app._compile(dry_run=True, use_rich=False)\nprint(*sorted(app._pages))"


def run_snippets(page, folder, then=""):
    (folder / "host.py").write_text(f"{program_in(page)}\n{then}", encoding="utf-8")
    command = [sys.executable, "host.py"]
    done = subprocess.run(command, cwd=folder, env=os.environ | QUIET_REFLEX, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_the_readme_snippets_recall_a_fact_and_make_an_app(tmp_path):
    printed = run_snippets("README.md", tmp_path, then=COMPILE)
    assert (printed[0], printed[-1]) == ("Northfield Dental has 25 seats", "404 settings")


def test_the_embedding_snippets_make_an_app(tmp_path):
    assert run_snippets("docs/embedding.md", tmp_path, then=COMPILE)[-1] == "404 answer chat settings"


def test_the_walkthrough_makes_an_app(tmp_path):
    assert run_snippets("docs/walkthrough.md", tmp_path, then=COMPILE)[-1] == "404 index"


@pytest.mark.parametrize(
    "page",
    [
        "components",
        "conversations",
        "erasure",
        "import-export",
        "mcp",
        "overview",
        "search",
        "sharing",
        "theming",
    ],
)
def test_a_pages_snippets_run(page, tmp_path):
    run_snippets(f"docs/{page}.md", tmp_path)


def test_the_store_snippets_do_what_they_say(tmp_path):
    assert run_snippets("docs/store.md", tmp_path, then="print(sam.browse().items[0].text)") == ["Plan: Pro"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_inside_the_project_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor
