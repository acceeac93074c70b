"""Collects what a bot prints, decision by decision."""

import os
import secrets
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

from furtif.bots.faults import printable

KEPT = 8192
"""Bytes of one decision's output: its start and its end."""
_CHUNK = 1 << 16


def write_all(pipe: int, data: bytes) -> None:
    """A bot shares the pipe, and may have made it non-blocking, as Node.js does."""
    while data:
        try:
            data = data[os.write(pipe, data) :]
        except BlockingIOError:
            time.sleep(0.001)


class PrintCollector:
    """A pipe to give a bot as its standard error. With `echo`, all of it also goes to our own."""

    def __init__(self, echo: bool) -> None:
        read_end, self.pipe = os.pipe()
        self._echo, self._mark = echo, b"\0" + secrets.token_hex(8).encode()
        self._taken: SimpleQueue[bytes] = SimpleQueue()
        self._kept, self._dropped = bytearray(), 0
        self._closing, self._is_closed = threading.Lock(), False
        threading.Thread(target=self._read, args=(read_end,), daemon=True).start()

    def take(self) -> str:
        """What was printed since the last call. A mark sent through the pipe comes out after all of that."""
        with self._closing:
            if self._is_closed:
                return ""
            write_all(self.pipe, self._mark)
        while True:
            with suppress(Empty):  # Windows notices Ctrl+C only between waits
                return printable(self._taken.get(timeout=0.25).decode(errors="replace"))

    def close(self) -> None:
        """Another thread may be about to `take`."""
        with self._closing:
            self._is_closed = True
            os.close(self.pipe)

    def _read(self, read_end: int) -> None:
        held = b""
        while chunk := os.read(read_end, _CHUNK):
            *finished, rest = (held + chunk).split(self._mark)
            for each in finished:
                self._keep(each)
                if self._dropped:
                    self._kept[KEPT // 2 : KEPT // 2] = f"\n[{self._dropped:,} bytes left out]\n".encode()
                self._taken.put(bytes(self._kept))
                self._kept, self._dropped = bytearray(), 0
            cut = rest.rfind(b"\0", -len(self._mark))  # a read may end in the middle of the mark
            held = rest[cut:] if cut >= 0 else b""
            self._keep(rest[: len(rest) - len(held)])
        os.close(read_end)

    def _keep(self, data: bytes) -> None:
        self._kept += data
        if (excess := len(self._kept) - KEPT) > 0:
            del self._kept[KEPT // 2 : KEPT // 2 + excess]
            self._dropped += excess
        if self._echo and data:
            # Not sys.stderr, whose lock a thread must not hold at exit; not os.write, for Windows' console.
            with suppress(OSError), open(2, "wb", buffering=0, closefd=False) as errors:
                while data:
                    data = data[errors.write(data) or len(data) :]
