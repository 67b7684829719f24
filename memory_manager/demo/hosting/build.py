"""Production builds, kept in the cache under a fingerprint of their sources."""

import hashlib
import importlib.metadata
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from memory_manager.demo.hosting.errors import LaunchFailed
from memory_manager.demo.hosting.processes import kill_session
from memory_manager.demo.hosting.toolchain import build_environment
from memory_manager.search.cache import cache_folder

_RXCONFIG = """\
import reflex as rx

from memory_manager.demo.hosting.any_port import AnyPortPlugin

config = rx.Config(
    app_name={name!r},
    app_module_import={module!r},
    state_manager_mode="memory",
    show_built_with_reflex=False,
    frontend_compression_formats=[],
    plugins=[AnyPortPlugin()],
    disable_plugins=[rx.plugins.SitemapPlugin],
)
"""
_INTERFACE_PACKAGES = ("memory_manager.demo", "memory_manager.state", "memory_manager_ui")
_UNUSED_BUILD_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Site:
    """A Reflex app to build: the module that holds its `app`, and any sources outside this distribution."""

    name: str
    module: str
    sources: tuple[Path, ...] = ()


def build(site: Site, *, on_start: Callable[[], None] = lambda: None) -> Path:
    """Return a folder that `Server` can serve, building it unless these sources were built before.

    A finished build is never written again, so a running server is not disturbed by a newer one.
    """
    workshop = cache_folder() / "workshops" / site.name
    workshop.mkdir(parents=True, exist_ok=True)
    builds = cache_folder() / "builds"
    with FileLock(workshop.with_suffix(".lock")):
        finished = builds / f"{site.name}-{_fingerprint(site)}"
        if not finished.exists():
            on_start()
            _compile(site, workshop)
            _keep(workshop, finished)
            _drop_unused(builds)
        os.utime(finished)
    return finished


def _fingerprint(site: Site) -> str:
    versions = [importlib.metadata.version(name) for name in ("reflex", "reflex-memory-manager")]
    digest = hashlib.sha256(f"{site.module} {versions}".encode())
    for folder in (*map(_folder_of, _INTERFACE_PACKAGES), *site.sources):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(str(path.relative_to(folder)).encode() + b"\0" + path.read_bytes())
    for path in _assets():
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def _assets() -> list[Path]:
    """The files of a checkout's `assets/`, which the wheel carries inside the demo."""
    demo = _folder_of("memory_manager.demo")
    folder = demo / "assets" if (demo / "assets").is_dir() else demo.parents[1] / "assets"
    return sorted(path for path in folder.glob("*") if path.is_file())


def _folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise LaunchFailed(f"The package {package} is missing. Reinstall reflex-memory-manager.")
    return Path(spec.origin).parent


def _compile(site: Site, workshop: Path) -> None:
    (workshop / "rxconfig.py").write_text(_RXCONFIG.format(name=site.name, module=site.module))
    # Reflex copies assets only when they look newer, and they may now come from another installation.
    for copied in ("assets", ".web/public"):
        shutil.rmtree(workshop / copied, ignore_errors=True)
    (workshop / "assets").mkdir()
    for path in _assets():
        shutil.copy(path, workshop / "assets")
    with subprocess.Popen(
        [sys.executable, "-m", "reflex", "export", "--frontend-only", "--no-zip"],
        cwd=workshop,
        env=os.environ | build_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as export:
        try:
            output, _ = export.communicate()
        except BaseException:
            kill_session(export)
            raise
    if export.returncode != 0:
        log = workshop / "build.log"
        log.write_text(output, encoding="utf-8")
        last_lines = "\n".join(output.strip().splitlines()[-30:])
        raise LaunchFailed(f"The interface could not be built. The whole output is in {log}\n{last_lines}")


def _keep(workshop: Path, finished: Path) -> None:
    partial = finished.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    for part in (".web/build/client", ".web/backend"):
        shutil.copytree(workshop / part, partial / part)
    shutil.copy(workshop / "rxconfig.py", partial)
    partial.rename(finished)


def _drop_unused(builds: Path) -> None:
    for folder in builds.iterdir():
        if time.time() - folder.stat().st_mtime > _UNUSED_BUILD_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
