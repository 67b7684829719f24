import pytest

from tests.browser.components.parent import Panel


@pytest.fixture
def open_panel(visit):
    return lambda variant="", **options: Panel(visit(f"/test/controlled{variant}", **options))


@pytest.fixture
def panel(open_panel) -> Panel:
    return open_panel()
