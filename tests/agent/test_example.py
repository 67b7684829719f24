import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/streaming_chat"


def test_the_example_gains_memory_in_under_twenty_lines():
    _, *lines = (EXAMPLE / "assistant/assistant.py").read_text().splitlines()
    marked = [line for line in lines if line.endswith("# memory")]
    assert 0 < len(marked) < 20
    assert [line for line in lines if ("memor" in line or "archivist" in line) and line not in marked] == []
    assert "memory_manager" not in (EXAMPLE / "assistant/model.py").read_text()


def test_the_example_builds_its_page(provider, tmp_path):
    quiet = {"REFLEX_TELEMETRY_ENABLED": "false", "REFLEX_CHECK_LATEST_VERSION": "false"}
    environment = {**os.environ, **quiet, "PYTHONPATH": str(EXAMPLE), "MODEL": "openai-chat:local-model"}
    program = "from assistant.assistant import index; index().render()"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)


def test_the_snippets_on_the_agents_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents.md").read_text(), re.DOTALL)
    names = {}
    exec("\n".join(snippets), names)
    with names["store"]:
        assert names["dana"].count() == 2
