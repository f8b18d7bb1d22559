//go:build conform

package conform

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSQLiteScriptsPassOnCPython(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("..")
	must(t, err)
	scripts, _ := filepath.Glob(root + "/ext/sqlite/testdata/*.py")
	newWorkspace(t, "").run(os.Getenv("CPYTHON"), append([]string{"-B", root + "/testdata/checks.py"}, scripts...)...)
}

// Each row has the number of rows before it, so a lost update or a stale read shows.
const countingWriter = `
import sqlite3
for _ in range(20):
    db = sqlite3.connect('a.db', timeout=600)
    db.executescript('pragma synchronous = off; pragma wal_autocheckpoint = 20')
    for _ in range(15):
        [[count, last]] = db.execute('select count(*), ifnull(max(n), -1) from t')
        assert count == last + 1
        with db: db.execute('insert into t select count(*), randomblob(3000) from t')
    db.close()`

func TestSubpyAndCPythonShareADatabase(t *testing.T) {
	t.Parallel()
	subpy, cpython := os.Getenv("SUBPY"), os.Getenv("CPYTHON")
	for _, mode := range []string{"delete", "wal"} {
		w := newWorkspace(t, "")
		query := func(program, sql string) string {
			return w.run(program, "-c", fmt.Sprintf("import sqlite3; print(*sqlite3.connect('a.db').execute(%q))", sql))
		}
		query(cpython, "pragma journal_mode = "+mode)
		query(subpy, "create table t(n unique, data)")
		var writers []*exec.Cmd
		for _, program := range []string{subpy, cpython, subpy, cpython} {
			writer := exec.CommandContext(t.Context(), program, "-c", countingWriter)
			writer.Dir, writer.Stderr = w.dir, t.Output()
			must(t, writer.Start())
			writers = append(writers, writer)
		}
		for _, writer := range writers {
			must(t, writer.Wait())
		}
		if got := query(cpython, "select count(*), max(n), (select * from pragma_integrity_check) from t"); got != "(1200, 1199, 'ok')\n" {
			t.Errorf("in mode %s, got %s", mode, got)
		}
	}
}

const createAdministrator = `
from django.contrib.auth.models import User
User.objects.create_superuser("ada", password="only for this test")`

func TestDjangosDefaultProjectServesItsAdminSite(t *testing.T) {
	if testing.Short() {
		t.Skip("hashing the passwords takes seconds")
	}
	subpy, w := os.Getenv("SUBPY"), newWorkspace(t, stack(t))
	w.run(subpy, "-m", "django", "startproject", "shop", ".")
	w.run(subpy, "manage.py", "migrate")
	w.run(subpy, "manage.py", "shell", "-c", createAdministrator)
	t.Chdir(w.dir)
	for _, kind := range []string{"wsgi", "asgi"} {
		server := startServer(t, subpy, "serve", "shop."+kind+":application", "--addr", "127.0.0.1:0", "--workers", "2")
		jar, _ := cookiejar.New(nil)
		b := browser{t, &http.Client{Jar: jar}}
		b.submit(server.url+"/admin/login/?next=/admin/", url.Values{"username": {"ada"}, "password": {"only for this test"}}, "Site administration")
		b.submit(server.url+"/admin/auth/group/add/", url.Values{"name": {kind}}, "was added successfully")
	}
	const groups = "import sqlite3; print(*sqlite3.connect('db.sqlite3').execute('select name from auth_group order by id'))"
	if got := w.run(os.Getenv("CPYTHON"), "-c", groups); got != "('wsgi',) ('asgi',)\n" {
		t.Errorf("the database has the groups %s", got)
	}
}

type browser struct {
	t      *testing.T
	client *http.Client
}

var csrfToken = regexp.MustCompile(`name="csrfmiddlewaretoken" value="(\w+)"`)

// submit fills in the form of a page, and expects some text on the next.
func (b browser) submit(address string, fields url.Values, want string) {
	b.t.Helper()
	form := b.load(http.MethodGet, address, "")
	token := csrfToken.FindStringSubmatch(form)
	if token == nil {
		b.t.Fatalf("%s has no form:\n%.2000s", address, form)
	}
	fields.Set("csrfmiddlewaretoken", token[1])
	if page := b.load(http.MethodPost, address, fields.Encode()); !strings.Contains(page, want) {
		b.t.Fatalf("%s led to a page without %q:\n%.2000s", address, want, page)
	}
}

func (b browser) load(method, address, body string) string {
	request, err := http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(body))
	must(b.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(request)
	must(b.t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(b.t, err)
	return string(page)
}
