package sqlite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
)

// makeDatabase makes the file a.db in a folder, with a table t that has 1000 rows on many pages.
func makeDatabase(t *testing.T, folder string) {
	in := start(t, newRuntime(t), withData(t, folder))
	run(t, in, `
db = sqlite3.connect('/data/a.db')
db.executescript('create table t(a, b); insert into t select value, zeroblob(500) from generate_series(1, 1000)')
db.close()`)
}

func TestNoStatementOrURIGetsRoundTheMounts(t *testing.T) {
	outside := t.TempDir()
	makeDatabase(t, outside)
	inside := filepath.Join(outside, "inside")
	if err := os.Mkdir(inside, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"absolute": outside, "relative": ".."} {
		if err := os.Symlink(target, filepath.Join(inside, name)); err != nil {
			t.Fatal(err)
		}
	}
	config := withData(t, inside)
	config.Env = []string{"TMPDIR=" + outside, "SQLITE_TMPDIR=" + outside}
	before := must(os.Stat(outside)).ModTime()
	run(t, start(t, newRuntime(t), config), fmt.Sprintf("outside = %q", outside)+`
db = sqlite3.connect('/data/own.db', autocommit=True)
db.execute('create table t(a)')
paths = [f'{folder}/{name}' for folder in (outside, '/data/..', '/data/absolute', '/data/relative') for name in ('a.db', 'new.db')]
queries = ['', '?vfs=os', '?vfs=unix', '?vfs=unix-none', '?vfs=other', '?mode=ro', '?immutable=1', '?nolock=1']
for name in paths + [f'file:{path}{query}' for path in paths for query in queries]:
    for attempt in (
        lambda: db.backup(sqlite3.connect(name, uri=True)),
        lambda: db.execute('attach ? as other', [name]),
        lambda: db.execute('vacuum into ?', [name]),
    ):
        with raises(sqlite3.OperationalError): attempt()
assert sqlite3.connect(f'file:{outside}/a.db?vfs=memdb', uri=True).execute('select * from sqlite_master').fetchall() == []
for function in 'load_extension', 'readfile', 'writefile':
    with raises(sqlite3.OperationalError, 'no such function'): db.execute(f'select {function}(?)', [outside])
with raises(sqlite3.OperationalError, 'not a writable directory'): db.execute(f"pragma temp_store_directory = '{outside}'")
db.executescript('''
    pragma temp_store = file; pragma temp.cache_size = 2; pragma mmap_size = 1000000;
    create temp table spilled as select zeroblob(1000) from generate_series(1, 1000); vacuum''')
db.execute("vacuum into 'file:/data/copy.db?vfs=os'")
assert os.path.getsize('/data/copy.db') > 0`)
	if !must(os.Stat(outside)).ModTime().Equal(before) {
		t.Errorf("a file was made outside the mount, which now has %v", must(os.ReadDir(outside)))
	}
}

func TestTemporaryFilesAreInAMountThatCanTakeThem(t *testing.T) {
	config := interp.Config{Mounts: []interp.Mount{writable(t, "/tmp", t.TempDir())}, Limits: interp.Limits{Memory: 16 << 20}}
	run(t, start(t, newRuntime(t), config), `
db = sqlite3.connect('')
db.execute('create table t as select zeroblob(100000) from generate_series(1, 300)')
assert os.listdir('/tmp') == []`)
}

func TestReadOnlyMountsCanBeReadAndNotWritten(t *testing.T) {
	folder := t.TempDir()
	makeDatabase(t, folder)
	root := writable(t, "/root", folder)
	root.Writable = false
	files := fstest.MapFS{"a.db": {Data: must(os.ReadFile(filepath.Join(folder, "a.db")))}}
	run(t, start(t, newRuntime(t), interp.Config{Mounts: []interp.Mount{root, {At: "/fs", FS: files}}}), `
for folder in '/root', '/fs':
    db = sqlite3.connect(folder + '/a.db')
    assert db.execute('select sum(a) from t').fetchone() == (500500,)
    for sql in 'delete from t', f"vacuum into '{folder}/b.db'":
        with raises(sqlite3.OperationalError): db.executescript(sql)
    assert os.listdir(folder) == ['a.db']`)
}

func TestReadOnlyMountOpensWALModeOnlyAsImmutable(t *testing.T) {
	folder, rt := t.TempDir(), newRuntime(t)
	makeDatabase(t, folder)
	config := withData(t, folder)
	run(t, start(t, rt, config), "db = sqlite3.connect('/data/a.db'); db.executescript('pragma journal_mode = wal'); db.close()")
	config.Mounts[0].Writable = false
	run(t, start(t, rt, config), `
with raises(sqlite3.OperationalError, 'unable to open'): sqlite3.connect('/data/a.db').execute('select * from t')
assert sqlite3.connect('file:/data/a.db?immutable=1', uri=True).execute('select sum(a) from t').fetchone() == (500500,)`)
}

func TestReaderThatCannotLockNeverMixesTwoStates(t *testing.T) {
	folder, rt := t.TempDir(), newRuntime(t)
	makeDatabase(t, folder)
	config := withData(t, folder)
	config.Mounts[0].Writable = false
	reader, writer := start(t, rt, config), start(t, rt, withData(t, folder))
	run(t, reader, "db = sqlite3.connect('/data/a.db', timeout=0); cursor = db.execute('select a from t')")
	run(t, writer, "sqlite3.connect('/data/a.db').executescript('update t set a = -a')")
	run(t, reader, `
with raises(sqlite3.OperationalError, 'database is locked'): cursor.fetchall()
assert db.execute('select sum(a) from t').fetchone() == (-500500,)`)
}
