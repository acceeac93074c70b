"""The public surface only grows."""

from tests.release.comparing import breaks
from tests.release.releases import RELEASES
from tests.release.surface import PARTS, describe


async def test_nothing_that_a_release_offered_is_gone_or_narrower(tmp_path, backing):
    assert RELEASES
    present = await describe(tmp_path, backing.broker.url)
    found = [
        f"since {release.folder.name}, in {part}: {each}"
        for release in RELEASES
        for part in PARTS
        for each in breaks(release.read(f"surface/{part}.json"), present[part])
    ]
    assert not found, "\n".join(found)
