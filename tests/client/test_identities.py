import asyncio

import pytest

from furtif.client.address import Address
from furtif.client.identities import Identity, IdentityError, server_key


async def player(site, home, name, host="127.0.0.1"):
    url = f"{host}:{site.settings.port}"
    async with Identity(home, server_key(Address.parse(url)), name).connected(url) as client:
        return client.player


async def test_a_name_is_one_player_on_one_server_however_both_are_written(site, tmp_path):
    zoe = await player(site, tmp_path, "Zoé")
    assert await player(site, tmp_path, "Zoe\u0301", host="localhost") == zoe
    assert await player(site, tmp_path, "../Bob") != zoe
    assert len(list((tmp_path / "identities").iterdir())) == 2
    assert Identity(tmp_path, "elsewhere:8470", "Zoé").load() is None


@pytest.mark.parametrize("stale", [False, True])
async def test_first_runs_at_the_same_moment_make_one_player(site, tmp_path, stale):
    if stale:
        Identity(tmp_path, f"localhost:{site.settings.port}", "Zoé").save("from a server that was wiped")
    players = await asyncio.gather(*(player(site, tmp_path, "Zoé") for _ in range(3)))
    assert players == [each.id for each in await site.store.players("Zoé", 9)] * 3


async def test_a_server_that_was_wiped_gives_a_new_identity(site, tmp_path):
    before = await player(site, tmp_path, "Zoé")
    site.folder = tmp_path / "empty"
    await site.restart()
    assert before != await player(site, tmp_path, "Zoé") == await player(site, tmp_path, "Zoé")


def test_format_1_opens(tmp_path):
    (tmp_path / "identities").mkdir()
    saved = '{"format": 1, "server": "localhost:8470", "name": "Zo\\u00e9", "token": "secret"}'
    (tmp_path / "identities" / "33036d70c928d52c440ad4dafdc3436b.json").write_text(saved)
    assert Identity(tmp_path, server_key(Address.parse("127.0.0.1")), "Zoé").load() == "secret"


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 2}', "newer")]
)
def test_a_file_that_cannot_be_read_is_reported(tmp_path, content, cause):
    identity = Identity(tmp_path, "localhost:8470", "Zoé")
    identity.save("secret")
    identity.path.write_text(content)
    with pytest.raises(IdentityError, match=cause):
        identity.load()
