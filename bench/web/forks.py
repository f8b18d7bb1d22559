"""Measure forks of a CPython that has loaded and warmed an application, and print one number.

usage: forks.py serve MODULE COUNT      seconds to fork, serve a request and exit
       forks.py aserve MODULE COUNT     the same for an ASGI application, with a new event loop
       forks.py size MODULE REQUESTS    bytes that a fork has to itself after that many requests; it needs Linux
       forks.py alone MODULE REQUESTS   the same for this process, with no fork
"""

import gc
import importlib
import os
import re
import sys
import time
from collections.abc import Callable

import client  # type: ignore[import-not-found, unused-ignore]


def in_fork(work: Callable[[], object]) -> None:
    if (pid := os.fork()) == 0:
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        sys.exit("a fork failed")


def serve(request: Callable[[], object], count: int) -> None:
    start = time.perf_counter()
    for _ in range(count):
        in_fork(request)
    print((time.perf_counter() - start) / count)


def size(requests: int) -> None:
    for _ in range(requests):
        client.request()
    with open("/proc/self/smaps_rollup", "rb") as file:
        rollup = file.read()
    print(1024 * int(re.findall(rb"Private_Dirty:\s*(\d+)", rollup)[0]), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("serve", "aserve", "size", "alone"):
        sys.exit(__doc__)
    caller = importlib.import_module("async_client") if sys.argv[1] == "aserve" else client
    caller.load(sys.argv[2])
    gc.freeze()  # as a server that forks should
    if sys.argv[1] == "size":
        in_fork(lambda: size(int(sys.argv[3])))
    elif sys.argv[1] == "alone":
        size(int(sys.argv[3]))
    else:
        serve(caller.request, int(sys.argv[3]))
