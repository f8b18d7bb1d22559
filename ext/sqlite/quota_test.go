package sqlite_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func withScratch(scratch *interp.Scratch) interp.Config {
	return interp.Config{Mounts: []interp.Mount{{At: "/data", FS: scratch, Writable: true}}}
}

func TestInterpretersShareADatabaseInAScratch(t *testing.T) {
	rt, config := newRuntime(t), withScratch(interp.NewScratch(1<<20))
	judge := start(t, rt, config)
	run(t, judge, `
db, other = sqlite3.connect('/data/a.db'), sqlite3.connect('/data/a.db', timeout=0)
assert db.execute('pragma journal_mode = wal').fetchone() == ('delete',)
db.execute('create table t(n)')
db.execute('insert into t values (-1)')
assert os.path.exists('/data/a.db-journal')
with raises(sqlite3.OperationalError, 'locked'): other.execute('begin immediate')
db.rollback()`)
	var writers errgroup.Group
	for range 3 {
		in := start(t, rt, config)
		writers.Go(func() error {
			return in.Exec(t.Context(), `
db = sqlite3.connect('/data/a.db', timeout=600)
for _ in range(100):
    db.execute('begin immediate')
    db.execute('insert into t values (?)', db.execute('select count(*) from t').fetchone())
    db.commit()`)
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatalf("%+v", err)
	}
	const check = "assert [n for n, in sqlite3.connect('/data/a.db').execute('select n from t')] == list(range(300))"
	run(t, judge, check)
	config.Mounts[0].Writable = false
	run(t, start(t, rt, config), check)
}

func TestWALInAScratchNeedsExclusiveLocking(t *testing.T) {
	rt, folder, scratch := newRuntime(t), t.TempDir(), interp.NewScratch(1<<20)
	run(t, start(t, rt, withData(t, folder)), `
sqlite3.connect('/data/a.db').executescript('pragma journal_mode = wal; create table t as select 1').connection.close()`)
	if err := scratch.WriteFile("a.db", must(os.ReadFile(folder+"/a.db"))); err != nil {
		t.Fatal(err)
	}
	run(t, start(t, rt, withScratch(scratch)), `
with raises(sqlite3.OperationalError, 'unable to open'): sqlite3.connect('/data/a.db').execute('select * from t')
db = sqlite3.connect('/data/a.db')
db.executescript('pragma locking_mode = exclusive; insert into t values (2)')
assert db.execute('select * from t, pragma_journal_mode').fetchall() == [(1, 'wal'), (2, 'wal')]`)
}

func TestFullMountLosesNoCommittedRow(t *testing.T) {
	const quota = 256 << 10
	rt := newRuntime(t)
	configs := map[string]interp.Config{"memory": withScratch(interp.NewScratch(quota))}
	for _, mode := range journalModes {
		configs[mode] = withData(t, t.TempDir())
		configs[mode].Mounts[0].Quota = quota
	}
	for mode, config := range configs {
		in := start(t, rt, config)
		err := in.Exec(t.Context(), `
db = sqlite3.connect('/data/a.db')
db.executescript('pragma journal_mode = `+strings.Replace(mode, "memory", "delete", 1)+`; pragma synchronous = off; create table t(data)')
for committed in range(100):
    with db: db.execute('insert into t values (randomblob(5000))')`)
		if limit, ok := errors.AsType[*interp.LimitError](err); !ok || limit.Limit != "Quota" {
			t.Errorf("%s: got %v, want the limit Quota", mode, err)
		}
		run(t, in, "assert db.execute('select count(*), integrity_check from t, pragma_integrity_check').fetchone() == (committed, 'ok')")
	}
}

// BenchmarkScratch prints the times of bench/files.py, which needs SQLite.
func BenchmarkScratch(b *testing.B) {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	mounts := []interp.Mount{{At: "/tmp", FS: interp.NewScratch(1 << 30), Writable: true}}
	in := must(rt.NewInterpreter(b.Context(), interp.Config{Mounts: mounts, Stdout: os.Stdout}))
	for b.Loop() {
		if err := in.Exec(b.Context(), string(must(os.ReadFile("../../bench/files.py")))); err != nil {
			b.Fatal(err)
		}
	}
}
