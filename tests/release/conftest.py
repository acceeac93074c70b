import pytest

pytest.register_assert_rewrite("tests.release.product", "tests.release.showing")

from tests.release.releases import RELEASES  # noqa: E402


@pytest.fixture(params=RELEASES, ids=lambda release: release.folder.name)
def release(request):
    return request.param
