"""Child processes that take their own children with them."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any


def kill_session(process: subprocess.Popen[Any]) -> None:
    """Kill a process that was started with `start_new_session=True`, and whatever it started."""
    if sys.platform == "win32":
        process.kill()
        return
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
