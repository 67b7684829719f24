"""The manual's pages, as tests read them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def program_in(page: str) -> str:
    """A page's Python blocks, in order, as one module."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
