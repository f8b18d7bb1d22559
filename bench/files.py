"""Times work on files in the folder for temporary files. It prints the best of three CPU times for each kind."""

import contextlib
import sqlite3
import tempfile
import time
from collections.abc import Callable


def write_small_files() -> None:
    for i in range(20_000):
        with open(f"file{i}", "w") as file:
            file.write("x" * 100)


def read_small_files() -> None:
    for i in range(20_000):
        with open(f"file{i}") as file:
            file.read()


def write_large_file() -> None:
    block = bytes(64 << 10)
    with open("large", "wb") as file:
        for _ in range(2048):
            file.write(block)


def read_large_file() -> None:
    with open("large", "rb") as file:
        while file.read(64 << 10):
            pass


def use_named_temporary_files() -> None:
    for _ in range(5000):
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"x")


def commit_in_sqlite() -> None:
    with contextlib.closing(sqlite3.connect("a.db")) as db:
        db.execute("create table t(n)")
        for i in range(3000):
            with db:
                db.execute("insert into t values (?)", (i,))


WORK = (
    write_small_files,
    read_small_files,
    write_large_file,
    read_large_file,
    use_named_temporary_files,
    commit_in_sqlite,
)

best: dict[Callable[[], None], float] = {}
for _ in range(3):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for work in WORK:
            start = time.process_time()
            work()
            best[work] = min(time.process_time() - start, best.get(work, float("inf")))
for work, seconds in best.items():
    print(f"{work.__name__:28}{seconds * 1000:5.0f} ms")
