"""Firefox, WebKitGTK and Orca against the Chromium tests' build. Only `make test-browsers` collects these."""

from collections.abc import Iterator
from contextlib import closing

import pytest

from tests.browser.conftest import (  # noqa: F401
    built_site,
    mine,
    person,
    site,
    site_store,
    workspace_name,
)
from tests.browser.panel.conftest import facts  # noqa: F401
from tests.engines.browsers import firefox, webkit
from tests.engines.desktop import Desktop
from tests.engines.tab import Tab


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request: pytest.FixtureRequest) -> Iterator[tuple]:
    with closing(Desktop(NO_AT_BRIDGE="1", GTK_A11Y="none")) as desktop:
        desktop.open()
        with request.param(desktop) as driver:
            driver.maximize_window()
            yield driver, desktop.home


@pytest.fixture
def tab(engine, site, person, workspace_name) -> Tab:  # noqa: F811
    return Tab(engine[0], site.url, person, workspace_name)
