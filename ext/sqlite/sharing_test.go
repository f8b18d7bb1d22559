package sqlite_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sync/errgroup"
)

var journalModes = []string{"delete", "wal"}

func TestInterpretersShareADatabase(t *testing.T) {
	for _, mode := range journalModes {
		folder, rt := t.TempDir(), newRuntime(t)
		judge := start(t, rt, withData(t, folder))
		run(t, judge, "sqlite3.connect('/data/a.db').executescript('pragma journal_mode = "+mode+"; create table t(n)').connection.close()")
		var writers errgroup.Group
		for range 3 {
			in := start(t, rt, withData(t, folder))
			writers.Go(func() error {
				return in.Exec(t.Context(), `
for _ in range(10):
    db = sqlite3.connect('/data/a.db', timeout=600)
    db.execute('pragma synchronous = off')
    for _ in range(10):
        db.execute('begin immediate')
        db.execute('insert into t values (?)', db.execute('select count(*) from t').fetchone())
        db.commit()
    db.close()`)
			})
		}
		if err := writers.Wait(); err != nil {
			t.Fatalf("%s: %+v", mode, err)
		}
		run(t, judge, "assert [n for n, in sqlite3.connect('/data/a.db').execute('select n from t')] == list(range(300))")
	}
}

// The small cache makes each transaction write to the database before it commits.
const endlessWriter = `
db = sqlite3.connect('/data/a.db')
db.executescript('pragma journal_mode = %s; pragma cache_size = 2; create table if not exists t(n, data)')
[[n]] = db.execute('select count(*) / 20 from t')
while True:
    n += 1
    with db: db.executemany('insert into t values (?, randomblob(2000))', [[n]] * 20)
    print(n, flush=True)`

func TestKillingAWriterLosesNoCommittedRow(t *testing.T) {
	if folder := os.Getenv("WRITER_FOLDER"); folder != "" {
		config := withData(t, folder)
		config.Stdout = os.Stdout
		run(t, start(t, newRuntime(t), config), fmt.Sprintf(endlessWriter, os.Getenv("WRITER_MODE")))
	}
	for _, mode := range journalModes {
		folder := t.TempDir()
		judge := start(t, newRuntime(t), withData(t, folder))
		for _, commits := range []int{1, 7, 60} {
			run(t, judge, "reported = "+killWriter(t, folder, mode, commits)+`
db = sqlite3.connect('/data/a.db')
assert db.execute('pragma integrity_check').fetchall() == [('ok',)]
found = db.execute('select n, count(*) from t group by n').fetchall()
assert len(found) >= reported and found == [(n + 1, 20) for n in range(len(found))], (reported, found)
db.close()`)
		}
	}
}

// killWriter starts this test again as a writer, kills that after some commits, and returns the last that it reported.
func killWriter(t *testing.T, folder, mode string, commits int) (last string) {
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	writer.Env = append(os.Environ(), "WRITER_FOLDER="+folder, "WRITER_MODE="+mode)
	lines := bufio.NewScanner(must(writer.StdoutPipe()))
	if err := writer.Start(); err != nil {
		t.Fatal(err)
	}
	for lines.Scan() {
		if last, commits = lines.Text(), commits-1; commits == 0 {
			_ = writer.Process.Kill() // Wait shows whether that worked
		}
	}
	if _ = writer.Wait(); writer.ProcessState.Exited() {
		t.Fatalf("the writer ended by itself: %s", last)
	}
	return last
}
