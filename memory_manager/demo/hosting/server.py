"""A built app, served by a child process on loopback."""

import contextlib
import http.client
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Self

from memory_manager.demo.hosting.errors import LaunchFailed
from memory_manager.demo.hosting.processes import kill_session
from memory_manager.demo.hosting.toolchain import QUIET_REFLEX

LOOPBACK = "127.0.0.1"
_STOP_SECONDS = 8


def claim_port(port: int) -> int:
    """Check that nothing listens on `port` and return it. For 0, return any free port."""
    if not 0 <= port <= 65535:
        raise LaunchFailed(f"{port} is not a port. Choose one from 1 to 65535 with --port.")
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except PermissionError:
        raise LaunchFailed(f"You may not listen on port {port}. Choose another with --port.") from None
    except OSError:
        raise LaunchFailed(
            f"Port {port} is in use. Stop what uses it, or choose another with --port."
        ) from None


class Server:
    """Serves a folder from `build`. As a context manager it starts, and stops with all its workers."""

    def __init__(
        self,
        folder: Path,
        *,
        port: int = 0,
        environment: Mapping[str, str] | None = None,
        output: IO[bytes] | None = None,
    ) -> None:
        self.port = claim_port(port)
        self.url = f"http://{LOOPBACK}:{self.port}"
        self._folder = folder
        self._environment = dict(environment or {})
        self._output = output
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def start(self) -> None:
        """Return once the app answers."""
        # Reflex accepts any origin by default, which would let any website that the person visits read
        # their memories through this port.
        origins = {"REFLEX_CORS_ALLOWED_ORIGINS": f"{self.url},http://localhost:{self.port}"}
        self._process = process = subprocess.Popen(
            [sys.executable, "-m", "memory_manager.demo.hosting.worker", str(self.port)],
            cwd=self._folder,
            env=os.environ | QUIET_REFLEX | origins | self._environment,
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,
        )
        try:
            while not self._answers():
                if process.poll() is not None:
                    raise LaunchFailed("The server stopped before it answered. Its output says why.")
                time.sleep(0.05)
        except BaseException:
            self.stop()
            raise

    def wait(self) -> None:
        """Block for as long as the server runs."""
        if self._process and (status := self._process.wait()) != 0:
            raise LaunchFailed(f"The server stopped with status {status}.")

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        with process:
            process.terminate()
            try:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_STOP_SECONDS)
            finally:
                kill_session(process)

    def _answers(self) -> bool:
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=1)
        try:
            connection.request("GET", "/ping")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
