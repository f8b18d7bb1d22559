package manual

import (
	"bytes"
	"os"
	"testing"

	_ "github.com/subpy/subpy/ext/sqlite"
	"github.com/subpy/subpy/interp"
)

func TestSQLiteWritesADatabaseInAMount(t *testing.T) {
	ctx, rt, dir := t.Context(), newRuntime(t), t.TempDir()
	root, err := os.OpenRoot(dir)
	check(t, err)
	defer root.Close()
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Mounts: []interp.Mount{{At: "/data", Root: root, Writable: true}},
	})
	check(t, err)
	err = in.Exec(ctx, "import sqlite3; db = sqlite3.connect('/data/notes.db'); db.execute('CREATE TABLE notes (text)')")
	check(t, err)
	check(t, in.Close())

	data, err := root.ReadFile("notes.db")
	check(t, err)
	want(t, bytes.Contains(data, []byte("CREATE TABLE notes (text)")), true)
}
