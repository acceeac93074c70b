"""`furtif play` in a pseudo-terminal, on one of the machines."""

import codecs
import json
import os
import re
import select
import time

from tests.support.process import FURTIF

COLUMNS, LINES = 80, 24
_PIECE = re.compile(r"\x1b\[(\d+);(\d+)H|\x1b\[[^@-~]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|([^\x1b])")


class Console:
    def __init__(self, machine, *arguments, encoding="utf-8"):
        self._data = machine.data
        self._terminal, inner = os.openpty()
        machine.world.callback(os.close, self._terminal)
        flags = ["--name", "Zoé", "--lang", "en", "--data", machine.data]
        size = {"COLUMNS": str(COLUMNS), "LINES": str(LINES), "TERM": "xterm-256color"}
        self._encoding = encoding
        command = [*machine.inside, *FURTIF, "play", *flags, *arguments]
        self.process = machine.world.start(
            command,
            stdin=inner,
            stdout=inner,
            stderr=inner,
            env=os.environ | size | {"PYTHONIOENCODING": encoding},
        )
        os.close(inner)
        self._decode = codecs.getincrementaldecoder(encoding)().decode
        self._unread, self._row, self._column = "", 0, 0
        self._cells = [[" "] * COLUMNS for _ in range(LINES)]

    @property
    def screen(self):
        return "\n".join(map("".join, self._cells))

    @property
    def identities(self):
        """The servers for which one is saved."""
        return {json.loads(file.read_bytes())["server"] for file in self._data.glob("identities/*.json")}

    def press(self, keys):
        os.write(self._terminal, keys if isinstance(keys, bytes) else keys.encode(self._encoding))

    def sees(self, *texts):
        self.until(lambda: all(text in self.screen for text in texts))

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            waiting, _, _ = select.select([self._terminal], [], [], max(0, deadline - time.monotonic()))
            assert waiting, f"never came about:\n{self.screen}"
            try:
                self._draw(self._decode(os.read(self._terminal, 65536)))
            except OSError:
                raise AssertionError(f"the client ended:\n{self.screen}") from None

    def _draw(self, output):
        """As much of a terminal as Textual needs: it moves the cursor, and writes."""
        text, at = self._unread + output, 0
        while piece := _PIECE.match(text, at):
            at = piece.end()
            row, column, character = piece.groups()
            if row:
                self._row, self._column = int(row) - 1, int(column) - 1
            elif character == "\r":
                self._column = 0
            elif character == "\n":
                self._row += 1
            elif character and self._row < LINES and self._column < COLUMNS:
                self._cells[self._row][self._column] = character
                self._column += 1
        self._unread = text[at:]
