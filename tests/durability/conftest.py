import pytest

from tests.servers import postgres_server


@pytest.fixture(scope="package")
def own_postgres():
    """A server that these tests may stop and reconfigure."""
    with postgres_server() as server:
        yield server
