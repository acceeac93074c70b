"""`furtif pack`, and `--packs`."""

from furtif.cli.playing import practising
from furtif.client import connect
from furtif.games.royaumes.packs import shipped, starter
from furtif.terminal.entering import Practice
from furtif.terminal.words import Words
from tests.support.packs import WHOLE_PACK
from tests.support.process import furtif, serving


def test_a_new_pack_checks_and_is_never_written_over(tmp_path):
    assert furtif("pack", "new", cwd=tmp_path).returncode == 0
    checked = furtif("pack", "check", tmp_path / "adventure.toml")
    assert (checked.returncode, "all is well" in checked.stdout) == (0, True)
    again = furtif("pack", "new", cwd=tmp_path)
    assert (again.returncode, "already exists" in again.stderr) == (1, True)


def test_a_mistake_a_flaw_and_a_missing_file_each_fail_the_check(tmp_path):
    path = tmp_path / "mine.toml"
    assert "cannot be read" in furtif("pack", "check", path).stdout
    furtif("pack", "new", path)
    text = path.read_text("utf-8")
    for new, told in (('itesm = ["key"]', "did you mean 'items'?"), ("", "'key' is needed")):
        path.write_text(text.replace('items = ["key"]', new, 1), "utf-8")
        checked = furtif("pack", "check", path)
        assert (checked.returncode, checked.stderr) == (1, "")
        assert checked.stdout.startswith(f"{path}: line ")
        assert told in checked.stdout


def test_the_check_speaks_french_and_a_note_does_not_fail_it(tmp_path):
    path = tmp_path / "mienne.toml"
    assert "Pour y jouer" in furtif("pack", "new", path, "--lang", "fr").stdout
    path.write_text(path.read_text("utf-8") + '[coeur.cards.0]\ntitle = "Départ"\nheal = 2\n', "utf-8")
    checked = furtif("pack", "check", path, "--lang", "fr")
    assert checked.returncode == 0
    assert "coeur.cards.0.heal : note : la carte 0 ne fait rien au départ" in checked.stdout
    assert "Mon aventure : tout va bien. 18 cartes" in checked.stdout


async def test_playing_says_when_the_file_has_changed_since_the_saved_game(tmp_path):
    path = tmp_path / "mine.toml"

    async def news(text, afresh=False):
        path.write_text(text, "utf-8")
        async with practising("Ana", Words("en"), tmp_path, Practice("royaumes", afresh=afresh), path) as app:
            return [each.plain for each in app._first.news]

    assert await news(starter()) == await news(starter() + "# a comment") == []
    edited = starter().replace("heal = 3", "heal = 4")
    assert "--new" in (await news(edited))[0]
    assert await news(edited, afresh=True) == []


def test_simulating_reports_wins_length_and_every_card(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(WHOLE_PACK.replace('"A meal"', '"[red]"'), "utf-8")
    report = furtif("pack", "check", path, "--simulate", "--games", 2).stdout
    for part in ("bot wins on expert", "median moves", "dangers entered", "random wins", "visits", "deaths"):
        assert part in report
    assert report.count("[red]") == report.count("The boss") == 4


async def test_a_server_offers_its_folder_of_packs_and_leaves_out_a_broken_one(tmp_path):
    furtif("pack", "new", tmp_path / "Mon Été.TOML")
    (tmp_path / "broken.toml").write_text("format = ")
    (tmp_path / "folder.toml").mkdir()
    with serving(tmp_path / "data", "--packs", tmp_path) as (process, address):
        assert "leaving out" in (line := process.stderr.readline())
        assert "broken.toml: line 1" in line
        async with connect(address, "Ana") as client:
            assert [pack.id for pack in client.games["royaumes"].packs] == ["bell", "mon_ete"]
            room = await client.create("royaumes", pack="mon_ete")
            await room.start()
            assert room.state.view.story.title.fr == "Mon aventure"
    assert (
        "cannot read the packs folder"
        in furtif("serve", "--packs", tmp_path / "none", "--data", tmp_path).stderr
    )


def test_simulating_reports_options_endings_and_a_careless_player_from_the_seed_asked_for(tmp_path):
    path = tmp_path / "bell.toml"
    path.write_bytes(shipped("bell"))
    first, other = (
        furtif("pack", "check", path, "--simulate", "--games", 1, "--first-seed", seed).stdout
        for seed in (0, 7)
    )
    for part in ("Sell the king's letter", "ending 3", "median decisions", "watching over 10 turns"):
        assert part in first
    assert first != other
