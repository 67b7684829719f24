import os
import re
import subprocess
import sys
from pathlib import Path

from memory_manager.demo.hosting.toolchain import QUIET_REFLEX

COMPILE = """
app._compile(dry_run=True, use_rich=False)
print(*sorted(app._pages))
"""


def test_the_snippets_in_the_embedding_page_make_an_app_that_compiles(tmp_path):
    page = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
    (tmp_path / "host.py").write_text(
        "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)) + COMPILE
    )
    done = subprocess.run(
        [sys.executable, "host.py"],
        cwd=tmp_path,
        env=os.environ | QUIET_REFLEX,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == "404 chat settings"
