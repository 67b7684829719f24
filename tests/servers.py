"""Private database servers on loopback, started for the tests and stopped after them."""

import os
import resource
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_program(name):
    """In CI a missing server is a failure; elsewhere the tests that need it are skipped."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    found = str(debian[-1]) if debian else shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


class Postgres:
    def __init__(self, folder, fsync=False):
        self._fsync = fsync
        self.port = free_port()
        self._data = str(folder / "data")
        # PostgreSQL refuses to run as root.
        self._options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            self._options["user"] = "nobody"
        self._run(
            "initdb",
            "--username=test",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
            "--wal-segsize=1",
        )

    def _run(self, program, *arguments, **options):
        command = [find_program(program), "-D", self._data, *arguments]
        subprocess.run(command, check=True, **self._options, **options)

    def start(self, largest_file=None):
        """With `largest_file`, the server cannot grow a file past that many bytes, as on a full disk."""
        settings = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories= -c fsync={self._fsync}"
        limit = largest_file and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2))
        self._run("pg_ctl", "--wait", "--log", f"{self._data}/log", "-o", settings, "start", preexec_fn=limit)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "--wait", "--mode", mode, "stop")

    def url(self, name="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def empty_database(self):
        """A schema of its own, which is far quicker to make than a database."""
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE SCHEMA {name}")
        yield f"{self.url()}?options=-csearch_path%3D{name}"


@contextmanager
def postgres_server(fsync=False):
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        server = Postgres(Path(folder), fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop("immediate")


@contextmanager
def _listening(command, port, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        else:
            pytest.fail(f"{command[0]} did not start")
        yield
    finally:
        process.terminate()
        process.wait()


@contextmanager
def redis_server():
    """Yields its URL."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="redis-") as folder:
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with _listening(command, port, cwd=folder):
            yield f"redis://127.0.0.1:{port}"


@contextmanager
def pgbouncer(postgres):
    """Yields the URL of an empty database, pooled by transaction over three connections that take turns."""
    port, name = free_port(), f"pooled_{uuid.uuid4().hex}"
    postgres.execute(f"CREATE DATABASE {name}")
    with tempfile.TemporaryDirectory(prefix="pgbouncer-") as folder:
        os.chmod(folder, 0o755)
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\nserver_login_retry = 0\n"
        )
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        with _listening([find_program("pgbouncer"), "--quiet", "pgbouncer.ini"], port, cwd=folder, **user):
            yield f"postgresql://test@127.0.0.1:{port}/{name}"
