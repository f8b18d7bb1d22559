import sqlite3
import threading
from contextlib import closing

from checks import raises, subpy_only

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"


def numbers(**options):
    db = sqlite3.connect(":memory:", **options)
    db.executescript("create table t(a); insert into t values (1), (2), (3)")
    return closing(db)


class Sum:
    def __init__(self):
        self.items = []

    def step(self, item):
        self.items.append(item)

    def inverse(self, item):
        self.items.remove(item)

    def value(self):
        return sum(self.items)

    finalize = value


def test_function_may_use_its_connection():
    with numbers() as db:
        db.create_function(
            "below", 2, lambda n, label: label + str(db.execute("select a from t where a < ?", [n]).fetchall())
        )
        assert db.execute("select below(a, 'é') from t").fetchall() == [("é[]",), ("é[(1,)]",), ("é[(1,), (2,)]",)]


def test_failure_of_a_function_fails_the_statement():
    with numbers() as db:
        for cls, function in [
            (sqlite3.OperationalError, lambda: 1 / 0),
            (sqlite3.OperationalError, object),
            (sqlite3.DataError, lambda: 2**64),
        ]:
            db.create_function("f", 0, function)
            with raises(cls):
                db.execute("select f()")


def test_aggregates_and_windows():
    with numbers() as db:
        db.create_aggregate("total_of", 1, Sum)
        db.create_window_function("moving", 1, Sum)
        assert db.execute("select total_of(a) from t group by a % 2").fetchall() == [(2,), (4,)]
        assert db.execute("select total_of(a) from t where 0").fetchall() == [(None,)]
        assert db.execute("select moving(a) over (order by a rows 1 preceding) from t").fetchall() == [(1,), (3,), (5,)]


def test_collation():
    with numbers() as db:
        db.create_collation("backwards", lambda a, b: (a < b) - (a > b))
        assert db.execute("select a from t order by cast(a as text) collate backwards").fetchall() == [(3,), (2,), (1,)]


@subpy_only
def test_collation_that_fails_leaves_no_index_out_of_order():
    for level in (None, ""):
        with numbers(isolation_level=level) as db:
            db.create_collation("picky", lambda a, b: 1 / 0 if "z" in (a, b) else (a > b) - (a < b))
            db.executescript(
                "create table w(a collate picky); create index i on w(a); insert into w values ('a'), ('b')"
            )
            with raises(ZeroDivisionError):
                db.execute("insert into w values ('z')")
            db.commit()
            assert db.execute("select * from w").fetchall() == [("a",), ("b",)]


def test_authorizer():
    with numbers() as db:
        verdicts = {
            (sqlite3.SQLITE_READ, "t"): sqlite3.SQLITE_IGNORE,
            (sqlite3.SQLITE_DELETE, "t"): sqlite3.SQLITE_DENY,
        }
        db.set_authorizer(lambda action, table, *_: verdicts.get((action, table), sqlite3.SQLITE_OK))
        assert db.execute("select a from t").fetchall() == [(None,)] * 3
        with raises(sqlite3.DatabaseError, "not authorized"):
            db.execute("delete from t")


def test_progress_handler_stops_a_statement():
    with numbers() as db:
        answers = iter([False, False, True])
        db.set_progress_handler(answers.__next__, 1000)
        with raises(sqlite3.OperationalError, "interrupted"):
            db.execute(ENDLESS)
        assert not list(answers)


def test_other_threads_run_during_a_statement_and_can_interrupt_it():
    with numbers() as db:
        started = threading.Event()
        db.create_function("start", 0, lambda: started.set() or 1)
        thread = threading.Thread(target=lambda: started.wait() and db.interrupt())
        thread.start()
        with raises(sqlite3.OperationalError, "interrupted"):
            db.execute(ENDLESS.replace("select 1", "select start()"))
        thread.join()


def test_connection_belongs_to_its_thread():
    def use():
        with raises(sqlite3.ProgrammingError, "same thread"):
            db.execute("select 1")
        refused.append(True)

    with numbers() as db:
        refused = []
        (thread := threading.Thread(target=use)).start()
        thread.join()
        assert refused


def test_threads_may_share_a_connection():
    def insert(n):
        for i in range(20):
            db.execute(f"insert into t select 1 from t where {n} + {i} >= 0 limit 1")

    with numbers(check_same_thread=False, autocommit=True) as db:
        threads = [threading.Thread(target=insert, args=[n]) for n in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert db.execute("select count(*) from t").fetchone() == (83,)


@subpy_only
def test_closing_from_a_callback_waits_for_the_statement():
    with numbers() as db:
        db.create_function("leave", 0, db.close)
        with raises(sqlite3.ProgrammingError, "closed database"):
            db.execute("select leave() from t").fetchall()
