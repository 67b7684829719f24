"""The test site, built once for all workers and served from subprocesses."""

import os
from pathlib import Path

from memory_manager.demo.hosting.build import Site, build
from memory_manager.demo.hosting.errors import LaunchFailed
from memory_manager.demo.hosting.server import Server

ROOT = Path(__file__).parents[3]
TEST_SITE = Site(name="test_site", module="tests.browser.site.app", sources=(ROOT / "tests/browser/site",))


def build_test_site() -> Path:
    """The demo, the gallery and every module in tests/browser/site/pages."""
    # The build and every server import the site from here.
    os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "components")])
    return build(TEST_SITE)


class RunningApp:
    """One server over one database."""

    def __init__(self, site: Path, folder: Path, db: str | None = None, **environment: str) -> None:
        self.db = db or str(folder / "memory.db")
        self._log = folder / "server.log"
        self._output = self._log.open("ab")
        variables = {
            "MEMORY_MANAGER_APP_DB": self.db,
            "MEMORY_MANAGER_MODEL": "",
            "PYTHONUNBUFFERED": "1",
            **environment,
        }
        self.server = Server(site, environment=variables, output=self._output)
        self.url = self.server.url
        self.start()

    def start(self) -> None:
        try:
            self.server.start()
        except LaunchFailed as error:
            raise AssertionError(self.log()) from error

    def restart(self) -> None:
        self.server.stop()
        self.start()

    def log(self) -> str:
        """All that the server has printed."""
        return self._log.read_text(errors="replace")

    def close(self) -> None:
        self.server.stop()
        self._output.close()
