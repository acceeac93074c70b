"""Records a release in a new folder of tests/release, for the tests there to hold later code to.

It clones the commit, installs it, and has that code write the stores, replays, packs, identities and browser
storage. It needs what scripts/test installs: PostgreSQL, Mosquitto and Chromium.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from contextlib import AsyncExitStack
from pathlib import Path

import furtif.client
from scripts.topology import Topology
from tests.release import product, showing, stories, surface
from tests.release.releases import Release

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def write_json(path, value, depth):
    """One line for each value at that depth: short, and still of use in a diff."""

    def text(value, level):
        if level == depth or not (value and isinstance(value, dict)):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        lines = (
            f"{' ' * (level + 1)}{text(key, depth)}: {text(each, level + 1)}" for key, each in value.items()
        )
        return "{\n" + ",\n".join(lines) + f"\n{' ' * level}}}"

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text(value, 0) + "\n", "utf-8")


def archive(folder, to):
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.make_archive(to.with_suffix(""), "zip", folder)


async def record_packs(release, checkout, scratch):
    folder = release.folder / "packs"
    folder.mkdir()
    (own,) = checkout.glob("server/**/bell.toml")
    shutil.copyfile(own, folder / "own.toml")
    await product.furtif("pack", "new", folder / "starter.toml")
    french = (
        (folder / "starter.toml").read_text("utf-8").replace("Mon aventure", "L’été à Noël… « Œuvre » à 5 €")
    )
    escaped = "".join(each if each.encode("cp1252", "ignore") else f"\\U{ord(each):08X}" for each in french)
    windows = french.replace("\n", "\r\n")
    forms = {
        "utf8": french.encode(),
        "utf8_bom": windows.encode("utf-8-sig"),
        "utf16_le": f"\ufeff{windows}".encode("utf-16-le"),
        "utf16_be": f"\ufeff{windows}".encode("utf-16-be"),
        "cp1252": escaped.replace("\n", "\r\n").encode("cp1252"),
        "crlf": windows.encode(),
        "cr": french.replace("\n", "\r").encode(),
        "decomposed": unicodedata.normalize("NFD", french).encode(),
    }
    for form, data in forms.items():
        (folder / f"french_{form}.toml").write_bytes(data)
    async with product.serving(scratch, "--packs", folder) as server:
        read = {
            file.stem: await showing.show_pack(server, file.stem) for file in release.files("packs/*.toml")
        }
    assert all(read[f"french_{form}"] == read["french_utf8"] for form in forms)
    shown = {"own": read["own"], "starter": read["starter"], "french": read["french_utf8"]}
    write_json(folder / "shown.json", shown, 2)


async def record_stores(release, scratch, postgres, broker):
    node = ["--database", postgres.url, "--mqtt", broker.url]
    for name, flags in {"sqlite": [], "postgres": node}.items():
        data, flags = scratch / name, ["--password", product.PASSWORD, *flags]
        async with product.serving(data, *flags, "--packs", release.folder / "packs") as server:
            cast, replays = await stories.fill_a_server(server)
        if name == "sqlite":
            archive(data, release.folder / "sqlite/data.zip")
            (release.folder / "replays").mkdir()
            for label, file in replays.items():
                (release.folder / f"replays/{label}.replay.json").write_bytes(file)
        else:
            dump = scratch / "dump" / "dump.sql"
            dump.parent.mkdir()
            pg_dump = Path(postgres.command[0]).resolve().with_name("pg_dump")
            options = ["--schema=furtif", "--no-owner", "--inserts", f"--file={dump}"]
            subprocess.run([pg_dump, *options, postgres.url], check=True)
            archive(dump.parent, release.folder / "postgres/data.zip")
        async with product.serving(data, *flags) as server:
            shown = await showing.show_store(server, cast)
            endings = await showing.play_to_the_end(server, cast)
        write_json(release.folder / name / "cast.json", cast, 2)
        write_json(release.folder / name / "shown.json", shown, 4)
        write_json(release.folder / name / "endings.json", endings, 2)


async def record_replays(release, scratch):
    folder, losses = release.folder / "replays", scratch / "losses"
    await product.furtif("arena", "easy", "normal", "--games", 10, "--jobs", 1, "--losses", losses)
    shutil.copyfile(min(losses.iterdir()), folder / "arena-loss.replay.json")
    async with product.serving(scratch / "data") as server:
        shown = {
            file.name: await showing.show_replay(server, file)
            for file in release.files("replays/*.replay.json")
        }
    write_json(folder / "shown.json", shown, 3)


async def record_clients(release, scratch):
    folder, home = release.folder / "clients", scratch / "home"
    (release.folder / "bots").mkdir()
    for game in ("rest", "royaumes"):
        await product.furtif("bot", "new", release.folder / f"bots/{game}.py", "--game", game)
    solo = await stories.play_alone(home)
    async with product.serving(scratch / "server") as server:
        await stories.visit_from_a_terminal(server, home, release.folder / "bots/rest.py")
        browser = await stories.visit_from_a_browser(server)
    archive(home, folder / "home.zip")
    archive(scratch / "server", folder / "server.zip")
    async with product.serving(home / "solo/1") as server:
        write_json(folder / "solo.json", {"cast": solo, "shown": await showing.show_store(server, solo)}, 5)
    write_json(folder / "browser.json", browser, 2)


async def record(release, checkout):
    async with AsyncExitStack() as stack:
        topology = Topology(stack)
        postgres, broker = await topology.postgres(), await topology.broker()

        def scratch():
            return Path(stack.enter_context(tempfile.TemporaryDirectory()))

        for part, described in (await surface.describe(scratch(), broker.url, is_recording=True)).items():
            write_json(release.folder / f"surface/{part}.json", described, 2 if part == "protocol" else 4)
        await record_packs(release, checkout, scratch())
        await record_stores(release, scratch(), postgres, broker)
        await record_replays(release, scratch())
        await record_clients(release, scratch())


def git(checkout, *arguments):
    return subprocess.check_output(["git", "-C", checkout, *arguments], text=True).strip()


def record_with_its_own_python(checkout):
    """The SDK and the command are then the release's, while this script and its helpers are ours."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [checkout / ".venv/bin/python", "-m", __spec__.name, "--checkout", checkout]
    environment = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    sys.exit(subprocess.run(command, cwd=ROOT, env=environment).returncode)


def main():
    parser = argparse.ArgumentParser("scripts/record-release", description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("commit", nargs="?", help="a commit or a tag of this repository")
    source.add_argument("--checkout", type=Path, help="a clean clone in which scripts/test has run")
    arguments = parser.parse_args()
    checkout = arguments.checkout and arguments.checkout.resolve()
    try:
        commit = git(checkout or ROOT, "rev-parse", "--short=7", f"{arguments.commit or 'HEAD'}^{{commit}}")
    except subprocess.CalledProcessError:
        sys.exit("There is no such commit.")
    if (HERE / commit).exists():
        sys.exit(f"{commit} is recorded already. To record it again, delete tests/release/{commit}.")
    with tempfile.TemporaryDirectory() as temporary:
        if not checkout:
            checkout = Path(temporary).resolve() / "clone"
            git(ROOT, "clone", "--quiet", "--no-checkout", ".", checkout)
            git(checkout, "checkout", "--quiet", commit)
            subprocess.run([sys.executable, checkout / "scripts/environment.py", "dev"], check=True)
        if git(checkout, "status", "--porcelain"):
            sys.exit(f"{checkout} has changes, so it is not the release.")
        if Path(sys.prefix).resolve() != checkout / ".venv":
            record_with_its_own_python(checkout)
        if not Path(furtif.client.__file__).resolve().is_relative_to(checkout):
            sys.exit(f"{checkout}/.venv has a Furtif from elsewhere.")
        draft = Release(Path(temporary) / commit)
        asyncio.run(record(draft, checkout))
        shutil.copytree(draft.folder, HERE / commit, ignore=shutil.ignore_patterns("__pycache__"))
    print(f"Recorded tests/release/{commit}. Run scripts/test tests/release, then commit it.")


if __name__ == "__main__":
    main()
