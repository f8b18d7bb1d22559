import datetime
import sqlite3
import warnings
from contextlib import closing

from checks import raises, subpy_only


def memory(**options):
    return closing(sqlite3.connect(":memory:", **options))


def one(db, sql, *parameters):
    [[value]] = db.execute(sql, parameters)
    return value


def test_values_come_back_as_they_went_in():
    values = (None, 0, -(2**63), 2**63 - 1, 1.5, float("inf"), "", "a\0é😀", b"", b"\0\xff", "x" * 300_000)
    with memory() as db:
        assert db.execute("select " + ",".join("?" * len(values)), values).fetchone() == values
        assert db.execute("select :b, :a, :b", {"a": True, "b": bytearray(b"x")}).fetchone() == (b"x", 1, b"x")
        assert one(db, "select sqlite_version()") == sqlite3.sqlite_version


def test_what_cannot_be_bound_or_read_is_refused():
    with memory() as db:
        for cls, text, sql, parameters in [
            (OverflowError, "SQLite INTEGER", "select ?", [2**63]),
            (UnicodeEncodeError, "surrogates", "select ?", ["\ud800"]),
            (sqlite3.ProgrammingError, "type 'object' is not supported", "select ?", [object()]),
            (sqlite3.ProgrammingError, "uses 1, and there are 0", "select ?", []),
            (sqlite3.ProgrammingError, "is a named parameter", "select :a", [1]),
            (sqlite3.ProgrammingError, "parameter :a", "select :a", {}),
            (sqlite3.ProgrammingError, "one statement at a time", "select 1; select 2", []),
            (sqlite3.ProgrammingError, "null character", "select 1\0", []),
            (sqlite3.OperationalError, "Could not decode to UTF-8", "select cast(x'ff' as text)", []),
        ]:
            with raises(cls, text):
                db.execute(sql, parameters).fetchall()


def test_errors_have_their_extended_codes():
    with memory() as db, raises(db.IntegrityError, "UNIQUE constraint failed: t.a") as caught:
        db.executescript("create table t(a unique); insert into t values (1), (1)")
    assert (caught.exception.sqlite_errorcode, caught.exception.sqlite_errorname) == (2067, "SQLITE_CONSTRAINT_UNIQUE")


def test_defaults_are_those_of_sqlite_itself():
    with memory() as db:
        assert [one(db, "pragma " + name) for name in ("foreign_keys", "trusted_schema", "synchronous")] == [0, 1, 2]
        assert one(db, 'select "no column"') == "no column"


def test_cursor_describes_and_counts():
    with memory() as db:
        db.execute("create table t(a)")
        assert db.executemany("insert into t values (?)", ([i] for i in range(5))).rowcount == 5
        cursor = db.execute("/* c */ insert into t values (5), (6) returning a")
        assert (cursor.lastrowid, cursor.fetchall(), cursor.rowcount) == (7, [(5,), (6,)], 2)
        assert cursor.execute("select * from t").fetchmany(2) == [(0,), (1,)]
        assert db.execute("select * from t").fetchall()[0] == (0,)
        assert next(cursor) == (2,)
        cursor.close()
        db.execute("alter table t add b")
        assert [column[0] for column in db.execute("select * from t").description] == ["a", "b"]


def test_statement_that_leaves_the_cache_goes_on_running():
    with memory(cached_statements=2) as db:
        cursor = db.execute("values (1), (2), (3)")
        assert [one(db, f"select {i}") for i in range(5)] == list(range(5))
        assert cursor.fetchall() == [(1,), (2,), (3,)]


def test_legacy_transactions_begin_before_changes():
    with memory(isolation_level="immediate") as db:
        db.execute("create table t(a)")
        db.set_trace_callback((seen := []).append)
        with db:
            db.execute("insert into t values (?)", [1])
        with raises(KeyError), db:
            db.execute("delete from t")
            raise KeyError
        assert seen == [
            "BEGIN IMMEDIATE",
            "insert into t values (1)",
            "COMMIT",
            "BEGIN IMMEDIATE",
            "delete from t",
            "ROLLBACK",
        ]


def test_without_autocommit_a_transaction_is_always_open():
    with memory(autocommit=False) as db:
        db.execute("create table t(a)")
        db.rollback()
        assert db.in_transaction and one(db, "select count(*) from sqlite_master") == 0
        db.autocommit = True
        assert not db.in_transaction


def test_adapters_and_converters():
    sqlite3.register_adapter(datetime.timedelta, lambda delta: delta.days)
    sqlite3.register_converter("Days", lambda data: datetime.timedelta(int(data)))
    with memory(detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES) as db:
        db.execute("create table t(a days(3))")
        db.execute("insert into t values (?)", [datetime.timedelta(4)])
        cursor = db.execute('select a, 2 as "b [DAYS]", null as "c [days]" from t')
        assert cursor.fetchall() == [(datetime.timedelta(4), datetime.timedelta(2), None)]
        assert [column[0] for column in cursor.description] == ["a", "b", "c"]


def test_factories():
    with memory() as db:
        db.row_factory, db.text_factory = sqlite3.Row, bytearray
        row = db.execute("select 1 as Id, 'x' as name").fetchone()
        assert (row["ID"], row[-1], row[:1], dict(row)) == (1, bytearray(b"x"), (1,), {"Id": 1, "name": b"x"})
        first, same, renamed = (db.execute(f"select 1 as {name}").fetchone() for name in "aab")
        assert first == same != renamed and hash(first) == hash(same)


def test_json_full_text_and_rtree():
    with memory() as db:
        assert one(db, "select sum(value ->> 'n') from json_each(?)", '[{"n": 1}, {"n": 2}]') == 3
        db.executescript("""
            create virtual table notes using fts5(body, tokenize=porter);
            insert into notes values ('the cats are running'), ('a dog sleeps');
            create virtual table boxes using rtree(id, low, high);
            insert into boxes values (7, 1, 2), (8, 5, 6);
        """)
        assert (
            one(db, "select highlight(notes, 0, '[', ']') from notes('run') order by rank") == "the cats are [running]"
        )
        assert one(db, "select id from boxes where low > 3") == 8


def test_statements_as_deep_as_the_limits_allow():
    with memory() as db:
        assert one(db, "select " + "+".join(["1"] * 990)) == 990
        assert len(db.execute(" union all ".join(["select 1"] * 500)).fetchall()) == 500
        assert one(db, "select json(?)", deep := "[" * 999 + "]" * 999) == deep


@subpy_only
def test_overflowing_the_stack_ends_only_that_connection():
    def recurse(action=sqlite3.SQLITE_FUNCTION, *_):
        if action == sqlite3.SQLITE_FUNCTION:
            db.execute("select " + "~" * 900 + "f()")
        return sqlite3.SQLITE_OK

    with memory() as db, memory() as other:
        db.set_authorizer(recurse)  # which is asked from the bottom of the expression
        db.create_function("f", 0, int)
        with raises(sqlite3.InternalError, "the connection is closed"):
            recurse()
        assert one(other, "select 1") == 1


def test_blob_is_a_file_and_a_sequence():
    with memory() as db:
        db.executescript("create table t(a); insert into t values (zeroblob(6))")
        with db.blobopen("t", "a", 1) as blob:
            blob.write(b"abc")
            blob[3::2], blob[4] = b"df", ord("e")
            blob.seek(-2, 2)
            assert (blob.read(), blob[0], blob[1:5:2], len(blob)) == (b"ef", 97, b"bd", 6)
            with raises(ValueError, "longer than blob"):
                blob.write(b"g")
        assert one(db, "select a from t") == b"abcdef"


def test_complete_statement():
    assert all(map(sqlite3.complete_statement, [";", "a; /**/", "create temp trigger a begin b; end ;", "[a;];"]))
    assert not any(map(sqlite3.complete_statement, ["", "a", "a; /*", "';", "explain create trigger a begin b;"]))


def test_deprecated_ways_of_passing_arguments_warn():
    with (
        warnings.catch_warnings(record=True, action="always") as seen,
        closing(sqlite3.Connection(":memory:", 1)) as db,
    ):
        db.set_progress_handler(None, n=1)
        db.create_function("f", 1, func=len)
    assert [str(warning.message)[:35] for warning in seen if warning.category is DeprecationWarning] == [
        "Passing more than 1 positional argu",
        "Passing keyword arguments 'name', '",
    ]
