"""Times some uses of sqlite3, for docs/sqlite.md. Run it under each interpreter."""

import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing

ROWS = 100_000


def report(name: str, work: Callable[[], object]) -> None:
    best = float("inf")
    for _ in range(3):
        began = time.process_time()
        work()
        best = min(best, time.process_time() - began)
    print(f"{name:30} {best * 1000:8.1f} ms")


def fill(db: sqlite3.Connection) -> None:
    db.executescript("drop table if exists t; create table t(id integer primary key, name text, score real)")
    with db:
        db.executemany("insert into t values (?, ?, ?)", ((i, f"name {i % 1000}", i / 7) for i in range(ROWS)))


def look_up(db: sqlite3.Connection) -> None:
    for i in range(ROWS):
        db.execute("select * from t where id = ?", (i,)).fetchone()


def commit_often(db: sqlite3.Connection) -> None:
    for i in range(5000):
        with db:
            db.execute("update t set score = score + 1 where id = ?", (i,))


def connect_often(path: str) -> None:
    for _ in range(1000):
        with closing(sqlite3.connect(path)) as db:
            db.execute("select * from t where id = 1").fetchone()


def main() -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        db.create_function("double", 1, lambda x: 2 * x)
        report("insert with executemany", lambda: fill(db))
        report("fetchall", lambda: db.execute("select * from t").fetchall())
        report("look up by key", lambda: look_up(db))
        report(
            "group and sort", lambda: db.execute("select name, avg(score) from t group by name order by 2").fetchall()
        )
        report("call a Python function", lambda: db.execute("select sum(double(id)) from t").fetchall())
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(folder + "/a.db")) as db:
        fill(db)
        report("connect and query", lambda: connect_often(folder + "/a.db"))
        db.executescript("pragma journal_mode = wal; pragma synchronous = normal")
        report("commit in WAL mode", lambda: commit_often(db))


main()
