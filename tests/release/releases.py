"""The recorded releases. Each is a folder here, written by scripts/record-release and never edited.

surface/            its protocol, commands, Python names, JSON outputs, routes, feed and metrics
sqlite/, postgres/  a store, who is in it, what each of them was shown, and how its live games end
replays/, packs/    files, and what it read in them
bots/               the bot files that it wrote
clients/            a terminal's data folder, a browser's storage, and the store of the server that they used
"""

import json
import shutil
from pathlib import Path
from typing import NamedTuple


class Release(NamedTuple):
    folder: Path

    def read(self, name):
        return json.loads((self.folder / name).read_bytes())

    def files(self, pattern):
        return sorted(self.folder.glob(pattern))

    def unpack(self, name, to):
        shutil.unpack_archive(self.folder / name, to)
        return to


RELEASES = [Release(each.parent) for each in sorted(Path(__file__).parent.glob("*/surface"))]
