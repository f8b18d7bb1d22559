"""os.sendfile copies to files, pipes and sockets, and shutil and socket build on it."""

import errno
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DATA = bytes(range(256)) * 20_000
Path("source").write_bytes(DATA)
print(Path(shutil.copyfile("source", "copy")).read_bytes() == DATA)


def outcome(*args):
    try:
        return os.sendfile(*args)
    except OSError as error:
        return errno.errorcode[error.errno]


with open("source", "rb", buffering=0) as source, open("part", "wb") as part:
    source.seek(65)
    print(os.sendfile(part.fileno(), source.fileno(), None, 3), source.tell(), Path("part").read_bytes())
    r, w = os.pipe()
    print(os.sendfile(w, source.fileno(), None, 2), source.tell(), os.read(r, 9))
    print(
        outcome(w, source.fileno(), len(DATA), 5), outcome(w, source.fileno(), 0, 0), outcome(w, source.fileno(), -1, 5)
    )
    print(outcome(r, source.fileno(), 0, 5), outcome(w, part.fileno(), 0, 5), outcome(part.fileno(), r, 0, 5))
    for timeout in None, 60:
        near, far = socket.socketpair()
        with far, far.makefile("rb") as incoming, ThreadPoolExecutor() as pool:
            received = pool.submit(incoming.read)
            with near:
                near.settimeout(timeout)
                print(near.sendfile(source, 10), source.tell())
            print(received.result() == DATA[10:])
