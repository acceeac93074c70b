import pytest

from tests.terminal.machines import NoNamespaces, World


@pytest.fixture
def world(tmp_path):
    try:
        made = World(tmp_path)
    except NoNamespaces as reason:
        pytest.skip(f"network namespaces cannot be made here: {reason}")
    with made:
        yield made
