"""A private Linux desktop: a virtual screen, a session bus, a window manager and an empty home."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from memory_manager.demo.hosting.processes import kill_session

Found = TypeVar("Found")


def until(look: Callable[[], Found], describe: Callable[[], str], seconds: float = 30) -> Found:
    """The first truthy result of `look`. `describe` words the failure."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.03)
    return found


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on the path. `make test-browsers` installs it."
    return path


class Desktop:
    def __init__(self, **variables: str) -> None:
        # Not under pytest's folder, whose path is too long for a socket.
        self.home = Path(tempfile.mkdtemp(prefix="desktop-"))
        self._processes: list[subprocess.Popen] = []
        self._log = (self.home / "desktop.log").open("ab")
        self.environment = {
            "PATH": os.pathsep.join(["/usr/bin", os.environ["PATH"]]),
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home),
            "GSETTINGS_BACKEND": "memory",
            # WebKit reports this language as "C", which Intl refuses.
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            **variables,
        }

    def open(self) -> None:
        screen = self._first_line(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"
        )
        self.environment["DISPLAY"] = f":{screen}"
        bus = self._first_line("dbus-daemon", "--session", "--nofork", "--print-address")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus
        self.start("openbox")
        until(lambda: self.run("xdotool", "get_num_desktops").returncode == 0, self.log)

    def start(self, name: str, *arguments: str, **options) -> subprocess.Popen:
        """The program and its children end with the desktop."""
        process = subprocess.Popen(
            [program(name), *arguments],
            env=self.environment,
            cwd=self.home,
            start_new_session=True,
            **{"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log, **options},
        )
        self._processes.append(process)
        return process

    def run(self, name: str, *arguments: str) -> subprocess.CompletedProcess:
        command = [program(name), *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=30)

    def write(self, path: str, text: str) -> None:
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def log(self) -> str:
        return (self.home / "desktop.log").read_text(errors="replace")

    def close(self) -> None:
        for process in reversed(self._processes):
            kill_session(process)
        self._log.close()
        shutil.rmtree(self.home, ignore_errors=True)

    def _first_line(self, name: str, *arguments: str) -> str:
        line = self.start(name, *arguments, stdout=subprocess.PIPE).stdout.readline().decode().strip()
        assert line, self.log()
        return line
