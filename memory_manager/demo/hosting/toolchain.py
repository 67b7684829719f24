"""The environment in which Reflex builds and runs without reaching for the network."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from packaging.version import InvalidVersion, Version

from memory_manager.search.cache import cache_folder

QUIET_REFLEX = {
    "REFLEX_TELEMETRY_ENABLED": "false",
    "REFLEX_CHECK_LATEST_VERSION": "false",
    # Without an address, Reflex probes outside hosts to choose between IPv4 and IPv6.
    "REFLEX_HTTP_CLIENT_BIND_ADDRESS": "0.0.0.0",
    # Bun's switch for its crash reports.
    "DO_NOT_TRACK": "1",
}


def build_environment() -> dict[str, str]:
    """The variables to add for any `reflex` command that builds a frontend.

    Takes a recent Bun from PATH, else installs Bun's npm package. With neither, Reflex fetches Bun itself.
    """
    variables = dict(QUIET_REFLEX)
    npm = shutil.which("npm")
    if npm and not os.environ.get("NPM_CONFIG_REGISTRY"):
        # Told no registry, Reflex times several public ones to pick the fastest.
        variables["NPM_CONFIG_REGISTRY"] = _output_of(npm, "config", "get", "registry")
    if npm and not _is_recent_bun(shutil.which("bun")) and (bun := _bun_from_npm(npm)):
        variables["PATH"] = os.pathsep.join([str(bun.parent), os.environ.get("PATH", "")])
    return variables


def _bun_from_npm(npm: str) -> Path | None:
    from reflex_base.constants import Bun

    prefix = cache_folder() / f"bun-{Bun.VERSION}"
    prefix.mkdir(parents=True, exist_ok=True)
    programs = prefix / "node_modules" / ".bin"
    with FileLock(prefix / "install.lock"):
        if not _is_recent_bun(shutil.which("bun", path=programs)):
            quietly = ["--no-audit", "--no-fund", "--no-update-notifier"]
            _output_of(npm, "install", "--prefix", str(prefix), *quietly, f"bun@{Bun.VERSION}")
    bun = shutil.which("bun", path=programs)
    return Path(bun) if bun and _is_recent_bun(bun) else None


def _is_recent_bun(program: str | None) -> bool:
    from reflex_base.constants import Bun

    try:
        return program is not None and Version(_output_of(program, "--version")) >= Version(Bun.MIN_VERSION)
    except (InvalidVersion, OSError):
        return False


def _output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
