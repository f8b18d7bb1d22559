import gc
import os
import sqlite3
import tempfile
from contextlib import ExitStack, closing, contextmanager

from checks import raises, subpy_only

ROWS = [(1,), (2,), (3,)]


@contextmanager
def database(mode="delete"):
    """Gives a function that connects to a new file, which has the table t."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as connections:

        def connect(**options):
            return connections.enter_context(closing(sqlite3.connect(connect.path, timeout=0, **options)))

        connect.path = os.path.join(folder, "a.db")
        with closing(sqlite3.connect(connect.path)) as db:
            db.executescript("pragma synchronous = off; pragma page_size = 512")
            assert db.execute(f"pragma journal_mode = {mode}").fetchone() == (mode,)
            db.executescript("create table t(a); insert into t values (1), (2), (3)")
        yield connect


def rows(db, table="t"):
    return db.execute(f"select * from {table}").fetchall()


def test_writer_keeps_out_writers_and_reader_keeps_out_commits():
    with database() as connect:
        first, second = connect(), connect()
        first.execute("delete from t")
        with raises(sqlite3.OperationalError, "database is locked"):
            second.execute("delete from t")
        second.rollback()
        reading = second.execute("select * from t")
        with raises(sqlite3.OperationalError, "database is locked"):
            first.commit()
        assert reading.fetchall() == ROWS
        first.commit()
        assert rows(second) == []


def test_connecting_reads_nothing():
    with database() as connect:
        connect().execute("begin exclusive")
        db = connect()
        with raises(sqlite3.OperationalError, "database is locked"):
            rows(db)


def test_in_wal_mode_a_reader_keeps_its_snapshot():
    with database("wal") as connect:
        first, second = connect(), connect()
        reading = second.execute("select * from t")
        with first:
            first.execute("update t set a = zeroblob(1_500_000)")  # enough for a third region of the index
        assert reading.fetchall() == ROWS
        assert second.execute("select sum(length(a)) from t").fetchone() == (4_500_000,)
        first.close()
        second.close()
        assert os.listdir(os.path.dirname(connect.path)) == ["a.db"]


def test_wal_mode_is_fully_durable_by_default():
    with database("wal") as connect, database("wal") as other:
        db = connect()
        db.execute("attach ? as other", [other.path])
        assert rows(db) == rows(db, "other.t")
        assert [db.execute(f"pragma {name}.synchronous").fetchone() for name in ("main", "other")] == [(2,), (2,)]


def test_journal_is_as_private_as_its_database_and_beside_it():
    with database() as connect:
        os.chmod(connect.path, 0o600)
        os.symlink("a.db", connect.path + ".link")
        with closing(sqlite3.connect(connect.path + ".link")) as db:
            db.execute("delete from t")
            assert os.stat(connect.path + "-journal").st_mode & 0o777 == 0o600


def test_database_that_has_lost_its_name_is_not_written():
    with database() as connect:
        db = connect()
        os.remove(connect.path)
        with raises(sqlite3.OperationalError, "readonly"):
            db.execute("delete from t")


@subpy_only  # CPython's waits for the garbage collector
def test_dropped_connection_gives_up_its_lock():
    for mode in ("delete", "wal"):
        with database(mode) as connect:
            db = connect()
            for _ in range(6):
                sqlite3.connect(connect.path, timeout=0).execute("delete from t")
                with db:
                    assert db.execute("update t set a = a").rowcount == 3


def test_dropped_connection_ends_after_those_who_use_it():
    class Committing(sqlite3.Connection):
        def __del__(self):
            self.commit()

    with database() as connect:
        db = connect()
        sqlite3.connect(connect.path, factory=Committing).execute("delete from t")
        gc.collect()
        assert rows(db) == []


def test_dropped_cursor_holds_nothing_up():
    with database() as connect:
        first, second = connect(), connect()
        for _ in range(6):
            first.execute("select * from t").fetchone()
            with second:
                second.execute("update t set a = a + 1")
        first.execute("select * from t").fetchone()
        first.execute("drop table t")


def test_dropped_cursor_keeps_no_snapshot():
    with database("wal") as connect:
        first, second = connect(), connect()
        for i in range(1, 7):
            assert first.execute("select * from t").fetchone() == (i,)
            with second:
                second.execute("update t set a = a + 1")


def test_dropped_cursor_and_blob_commit_what_they_wrote():
    with database() as connect:
        first, second = connect(autocommit=True), connect()
        first.execute("insert into t values (x'00'), (5) returning a")
        assert len(rows(first)) == 5
        first.blobopen("t", "a", 4).write(b"x")
        assert rows(second)[3:] == [(b"x",), (5,)]


def test_backup_between_files_and_memory():
    for mode in ("delete", "wal"):
        with database(mode) as source, database(mode) as target, closing(sqlite3.connect(":memory:")) as memory:
            steps = []
            source().backup(memory, pages=1, progress=lambda *step, steps=steps: steps.append(step))
            assert steps == [(sqlite3.SQLITE_OK, 1, 2), (sqlite3.SQLITE_DONE, 0, 2)]
            memory.executescript("delete from t where a > 1")
            memory.backup(target())
            assert rows(target()) == [(1,)]


def test_backup_waits_for_its_target():
    with database() as source, database() as target:
        holder, seen = target(), []
        holder.execute("delete from t")
        source().backup(target(), sleep=0, progress=lambda status, *_: (seen.append(status), holder.commit()))
        assert (seen, rows(holder)) == ([sqlite3.SQLITE_BUSY, sqlite3.SQLITE_DONE], ROWS)


def test_serialized_database_has_uncommitted_changes():
    with database() as connect, closing(sqlite3.connect(":memory:")) as memory:
        db = connect()
        db.execute("insert into t values (4)")
        memory.deserialize(db.serialize())
        db.rollback()
        assert (rows(db), rows(memory)) == (ROWS, [*ROWS, (4,)])


def test_deserializing_leaves_the_file_and_keeps_the_rest():
    with database() as connect, closing(sqlite3.connect(":memory:")) as memory:
        memory.executescript("pragma page_size = 1024; create table t(a, b); insert into t values (7, 8)")
        db = connect()
        db.executescript("create temp table kept as select 1; attach ':memory:' as other")
        assert rows(db) == ROWS
        for name in ("main", "other"):
            db.deserialize(memory.serialize(), name=name)
        with db:
            db.execute("insert into t select * from other.t")
        assert (rows(db), rows(db, "kept"), rows(connect())) == ([(7, 8)] * 2, [(1,)], ROWS)
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]


def test_connections_share_a_named_database_in_memory_until_the_last_closes():
    uri = "file:memorydb_default?mode=memory&cache=shared"
    with closing(sqlite3.connect(uri, uri=True)) as first, closing(sqlite3.connect(uri, uri=True)) as second:
        first.executescript("create table t(a); insert into t values (1), (2), (3)")
        first.execute("delete from t")
        first.rollback()
        with closing(sqlite3.connect(":memory:", uri=True)) as third:
            third.execute(f"attach database '{uri}' as literal")
            assert rows(second) == rows(third, "literal.t") == ROWS
            third.execute("detach literal")
            third.execute("attach ? as bound", [uri])
            assert rows(third, "bound.t") == ROWS
    with closing(sqlite3.connect(uri, uri=True)) as later:
        assert rows(later, "sqlite_master") == []


@subpy_only
def test_shared_memory_that_shrinks_ends_only_that_connection():
    with database("wal") as connect:
        db = connect()
        assert rows(db) == ROWS
        os.truncate(connect.path + "-shm", 0)
        with raises(sqlite3.InternalError, "the connection is closed"):
            rows(db)
        assert rows(connect()) == ROWS
