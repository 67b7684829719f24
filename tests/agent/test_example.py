import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/streaming_chat"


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
