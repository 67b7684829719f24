"""Backend-only Reflex servers, and a front door that serves the static files and balances the sockets."""

import contextlib
import functools
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil

from memory_manager.demo.hosting.toolchain import QUIET_REFLEX
from tests.servers import free_port

WORKERS = 2


class Backend:
    """`reflex run --env prod --backend-only`, as on a machine of its own."""

    def __init__(self, built_site, folder, *, with_page_list, **environment):
        folder.mkdir()
        shutil.copy(built_site / "rxconfig.py", folder)
        # With the build's list, Reflex evaluates only the pages that made a state. Without it, all.
        if with_page_list:
            shutil.copytree(built_site / ".web/backend", folder / ".web/backend")
        self.port, self.log = free_port(), folder / "server.log"
        options = f"--env prod --backend-only --backend-host 127.0.0.1 --backend-port {self.port}"
        with self.log.open("wb") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "reflex", "run", *options.split()],
                cwd=folder,
                env=os.environ | QUIET_REFLEX | {"GRANIAN_WORKERS": str(WORKERS), **environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def wait_until_ready(self):
        deadline = time.monotonic() + 180
        while True:
            assert self._process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 5) as probe:
                probe.sendall(b"GET /ping HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
                if b" 200 " in probe.recv(100):
                    return
            time.sleep(0.1)

    def processes(self):
        return psutil.Process(self._process.pid).children(recursive=True)

    def kill(self):
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


class _Door(SimpleHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            if self.connection.recv(11, socket.MSG_PEEK | socket.MSG_WAITALL) == b"GET /_event":
                self._tunnel()
            else:
                super().handle()

    def _tunnel(self):
        with socket.create_connection(("127.0.0.1", self.server.backend.port)) as backend:
            other_end = {backend: self.connection, self.connection: backend}
            while True:
                for ready in select.select(list(other_end), [], [])[0]:
                    if not (data := ready.recv(65_536)):
                        return
                    other_end[ready].sendall(data)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def front_door(built_site, backend):
    """New sockets go to `.backend`."""
    handler = functools.partial(_Door, directory=built_site / ".web/build/client")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as door:
        door.backend, door.url = backend, f"http://127.0.0.1:{door.server_port}"
        threading.Thread(target=door.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield door
        finally:
            door.shutdown()
