"""What browser tests import. The fixtures are in tests/browser/conftest.py."""

from tests.browser.harness.checks import assert_accessible, assert_no_sideways_scroll, tab_to
from tests.browser.harness.rows import row_of
from tests.browser.harness.servers import RunningApp
from tests.browser.harness.tabs import Visit, sign_in
from tests.browser.harness.wire import add_latency, forge, losing, received, settle

__all__ = [
    "RunningApp",
    "Visit",
    "add_latency",
    "assert_accessible",
    "assert_no_sideways_scroll",
    "forge",
    "losing",
    "received",
    "row_of",
    "settle",
    "sign_in",
    "tab_to",
]
