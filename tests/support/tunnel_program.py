"""The processes of the stand-ins in tunnels.py: `tunnel_program.py ROLE CONTROL_PORT ARGUMENT...`.

Each tells the test how it was run, then does as it is told, in lines of JSON.
"""

import json
import os
import socket
import sys
import threading
from contextlib import suppress


def pump(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def carry(listener, port):
    while True:
        near, _ = listener.accept()
        far = socket.create_connection(("127.0.0.1", port))
        for ends in ((near, far), (far, near)):
            ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=pump, args=ends, daemon=True).start()


def main(role, control_port, *arguments):
    control = socket.create_connection(("127.0.0.1", int(control_port))).makefile("rw")
    started = {"role": role, "pid": os.getpid(), "arguments": arguments, "environment": dict(os.environ)}
    print(json.dumps({**started, "folder": os.getcwd()}), file=control, flush=True)  # noqa: PTH109
    for order, *values in map(json.loads, control):
        if order == "write":
            stream, text = values
            os.write(stream, text.encode(errors="surrogateescape"))
        elif order == "carry":
            listener = socket.create_server(("127.0.0.1", 0))
            threading.Thread(target=carry, args=(listener, *values), daemon=True).start()
            print(listener.getsockname()[1], file=control, flush=True)
        elif order == "become":
            os.execv(values[0], values)
    os._exit(1)


main(*sys.argv[1:])
