import pytest

from tests.support.cluster import ClusterSite


@pytest.fixture
async def site(tmp_path, backing, database_url):
    site = ClusterSite(tmp_path, database_url, backing.broker.url)
    await site.start()
    yield site
    await site.close()
