package sqlite_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

func TestDeadlineStopsWhatWouldNeverEnd(t *testing.T) {
	in := start(t, newRuntime(t), withData(t, t.TempDir()))
	run(t, in, `
import itertools
db, holder = sqlite3.connect('/data/a.db', timeout=1e9), sqlite3.connect('/data/a.db')
db.execute('create table t(a)')
ENDLESS = 'with recursive n(i) as (select 1 union all select i + 1 from n) select '
def spin(*_):
    while True: pass
db.create_function('spin', 0, spin)
db.create_collation('spin', spin)`)
	for name, source := range map[string]string{
		"query":     "db.execute(ENDLESS + 'max(i) from n')",
		"script":    "db.executescript(ENDLESS + 'i from n')",
		"many":      "db.executemany('delete from t where 0', itertools.repeat(()))",
		"function":  "db.execute('select spin()')",
		"collation": "db.execute(\"select 'a' < 'b' collate spin\")",
		"lock":      "holder.execute('begin immediate'); db.execute('delete from t')",
		"backup":    "holder.execute('begin immediate'); sqlite3.connect(':memory:').backup(db)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if err := in.Exec(ctx, source); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", name, err)
		}
		cancel()
		run(t, in, "holder.rollback(); db.rollback(); db.execute('insert into t values (1)'); db.commit()")
	}
}

const quadraticSearch = `
def search():
    db.execute('insert into t values (1)')
    started()
    db.execute("select instr(printf('%.*c', 20000000, 'a'), printf('%.*cb', 10000000, 'a'))")
db = sqlite3.connect('/data/a.db', check_same_thread=False)
db.execute('create table t(a)')`

func TestFunctionThatIgnoresInterruptionCostsItsConnection(t *testing.T) {
	for name, source := range map[string]string{
		"in the call": "search()",
		"in a thread": "import threading; (thread := threading.Thread(target=search)).start(); thread.join()",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			config := withData(t, t.TempDir())
			config.Modules = []*interp.Module{must(interp.NewModule("clock", map[string]any{
				"started": func() { time.AfterFunc(500*time.Millisecond, cancel) },
			}))}
			in := start(t, newRuntime(t), config)
			run(t, in, "from clock import started"+quadraticSearch)
			if err := in.Exec(ctx, source); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			run(t, in, "db.close(); assert sqlite3.connect('/data/a.db').execute('delete from t').rowcount == 0")
		})
	}
}

func TestSQLitesMemoryCountsTowardTheLimit(t *testing.T) {
	rt := newRuntime(t)
	for name, source := range map[string]string{
		"value":       "db.execute('select length(randomblob(100000000))')",
		"table":       "db.execute('create table t as ' + MUCH)",
		"temporary":   "sqlite3.connect('').execute('create table t as ' + MUCH)",
		"shared":      "sqlite3.connect('file:a?mode=memory&cache=shared').execute('create table t as ' + MUCH)",
		"sort":        "db.execute(MUCH + ' order by random()')",
		"rows":        "db.execute(MUCH).fetchall()",
		"connections": "[sqlite3.connect(':memory:') for _ in range(1000)]",
		"cursors":     "[db.execute('values (1), (2)') for _ in range(1000000)]",
		"full text":   "db.executescript('create virtual table t using fts5(a); insert into t select hex(randomblob(99)) from generate_series(1)')",
	} {
		t.Run(name, func(t *testing.T) {
			in := start(t, rt, interp.Config{Limits: interp.Limits{Memory: 16 << 20}})
			run(t, in, "db = sqlite3.connect(':memory:'); MUCH = 'select randomblob(10000) from generate_series(1, 10000)'")
			err := in.Exec(t.Context(), source)
			if _, ok := errors.AsType[*interp.LimitError](err); !ok {
				t.Errorf("got %v", err)
			}
			run(t, in, "db.close(); assert len(sqlite3.connect(':memory:').execute('select zeroblob(4000000)').fetchone()[0]) == 4000000")
		})
	}
}

func TestDroppedConnectionsAndCursorsDoNotPileUp(t *testing.T) {
	config := withData(t, t.TempDir())
	config.Limits = interp.Limits{Memory: 16 << 20, OpenFiles: 16}
	run(t, start(t, newRuntime(t), config), `
for _ in range(300): sqlite3.connect('/data/a.db').execute('select * from sqlite_master')
db = sqlite3.connect(':memory:')
for _ in range(10000): db.execute('values (1), (2)').fetchone()`)
}

func TestClosingAnInterpreterReleasesItsDatabases(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		folder, rt := t.TempDir(), newRuntime(t)
		first := start(t, rt, withData(t, folder))
		run(t, first, `
import threading
db = sqlite3.connect('/data/a.db', check_same_thread=False)
db.executescript('pragma journal_mode = `+mode+`; create table t(a); begin; insert into t values (1)')
started = threading.Event()
db.create_function('start', 0, started.set)
sql = 'with recursive n(i) as (select start() union all select 1 from n) select max(i) from n'
threading.Thread(target=db.execute, args=[sql], daemon=True).start()
started.wait()`)
		if err := first.Close(); err != nil {
			t.Error(err)
		}
		run(t, start(t, rt, withData(t, folder)), "assert sqlite3.connect('/data/a.db', timeout=0).execute('delete from t').rowcount == 0")
	}
}

func TestCPULimitStopsAQuery(t *testing.T) {
	queries := []string{"with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"}
	if runtime.GOOS == "linux" { // elsewhere only a deadline stops a function that ignores interruption
		queries = append(queries, "select instr(printf('%.*c', 2000000, 'a'), printf('%.*cb', 1000000, 'a'))")
	}
	for _, query := range queries {
		in := start(t, newRuntime(t), interp.Config{Limits: interp.Limits{CPU: 400 * time.Millisecond}})
		err := in.Exec(t.Context(), `sqlite3.connect(':memory:').execute("`+query+`")`)
		if limit, ok := errors.AsType[*interp.LimitError](err); !ok || limit.Limit != "CPU" {
			t.Errorf("%s: got %v", query, err)
		}
	}
}
