package sqlite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/subpy/subpy/ext/sqlite"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRuntime(t *testing.T) *runtime.Runtime {
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	t.Cleanup(func() { _ = rt.Close() })
	return rt
}

// start returns an interpreter that has imported sqlite3, and raises from checks.py.
func start(t *testing.T, rt *runtime.Runtime, c interp.Config) *interp.Interpreter {
	t.Helper()
	c.Mounts, c.Path = append(c.Mounts, interp.Mount{At: "/checks", FS: os.DirFS("../../testdata")}), []string{"/checks"}
	in := must(rt.NewInterpreter(t.Context(), c))
	run(t, in, "import checks, os, sqlite3\nfrom checks import raises")
	return in
}

func run(t *testing.T, in *interp.Interpreter, source string) {
	t.Helper()
	if err := in.Exec(t.Context(), source); err != nil {
		t.Fatalf("%+v", err)
	}
}

// writable mounts a folder at a path.
func writable(t *testing.T, at, folder string) interp.Mount {
	root := must(os.OpenRoot(folder))
	t.Cleanup(func() { _ = root.Close() })
	return interp.Mount{At: at, Root: root, Writable: true}
}

// withData returns the configuration of an interpreter that has one folder, at /data.
func withData(t *testing.T, folder string) interp.Config {
	return interp.Config{Mounts: []interp.Mount{writable(t, "/data", folder)}}
}

func TestScripts(t *testing.T) {
	rt := newRuntime(t)
	for _, script := range must(filepath.Glob("testdata/*.py")) {
		for _, options := range [][]string{nil, {"walkalways"}} {
			t.Run(strings.Join(append([]string{filepath.Base(script)}, options...), "_"), func(t *testing.T) {
				var log strings.Builder
				in := start(t, rt, interp.Config{
					Stderr: &log, Options: interp.Options{X: options},
					Mounts: []interp.Mount{writable(t, "/tmp", t.TempDir()), {At: "/testdata", FS: os.DirFS("testdata")}},
				})
				counts, err := interp.Call[[]int](t.Context(), in, "checks:run_file", "/"+script)
				if _ = in.Close(); err != nil || counts[0] == 0 || counts[1] > 0 {
					t.Errorf("%v passed and failed, %v\n%s", counts, err, &log)
				}
			})
		}
	}
}

func TestOpenConnectionIsRefusedByTemplates(t *testing.T) {
	rt := newRuntime(t)
	in := start(t, rt, withData(t, t.TempDir()))
	run(t, in, "db = sqlite3.connect('/data/shop.db')")
	_, err := rt.NewTemplate(t.Context(), in)
	if err == nil || !strings.Contains(err.Error(), "__main__.db") || !strings.Contains(err.Error(), `database "/data/shop.db"`) {
		t.Errorf("got %v", err)
	}
}

func TestTemplatesCopyAdaptersRowsAndWhatIsClosed(t *testing.T) {
	rt := newRuntime(t)
	in := start(t, rt, interp.Config{})
	run(t, in, `
sqlite3.register_adapter(complex, repr)
URI = 'file:shared?mode=memory&cache=shared'
db = sqlite3.connect(URI, uri=True)
db.row_factory = sqlite3.Row
db.executescript("create table t(a); insert into t values ('x'), ('y')")
cursor, blob, statement = db.execute('select * from t'), db.blobopen('t', 'a', 1), db('select 1')
row = cursor.fetchone()
db.close()`)
	tpl := must(rt.NewTemplate(t.Context(), in))
	for range 2 {
		run(t, must(tpl.NewInterpreter(t.Context(), interp.Config{})), `
assert row['a'] == 'x' and cursor.connection is db
for use in db.commit, cursor.fetchone, blob.read:
    with raises(sqlite3.ProgrammingError, 'closed database'): use()
db.__init__(URI, uri=True)
db.execute('create table t(a)')
assert db.execute('select ?', [1j]).fetchall() == [('1j',)]`)
	}
}
