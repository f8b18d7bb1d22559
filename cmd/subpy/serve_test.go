package main

import (
	"net/http/httptest"
	"testing"
)

func TestServeReportsMistakes(t *testing.T) {
	taken := httptest.NewServer(nil)
	defer taken.Close()
	files := map[string]string{"web.py": "number = 1", "lib/broken.py": "1 / 0"}
	files["busy.py"] = "import threading; app = print; threading.Thread(target=threading.Event().wait, daemon=True).start()"
	for _, c := range []struct {
		args []string
		want outcome
	}{
		{[]string{"web"}, outcome{status: 2, stderr: "expected one MODULE:APP"}},
		{[]string{"web:app", "--memory", "lots"}, outcome{status: 2, stderr: "expected a size"}},
		{[]string{"web:app", "--ws-max", "-1"}, outcome{status: 2, stderr: "expected a count"}},
		{[]string{"web:app", "--ws-origin", "["}, outcome{status: 1, stderr: "not a valid pattern"}},
		{[]string{"absent:app"}, outcome{status: 1, stderr: "No module named 'absent'"}},
		{[]string{"web:app"}, outcome{status: 1, stderr: "has no attribute 'app'"}},
		{[]string{"web:number"}, outcome{status: 1, stderr: "not callable"}},
		{[]string{"busy:app", "--isolate"}, outcome{status: 1, stderr: "cannot make a template"}},
		{[]string{"broken:app"}, outcome{status: 1, stderr: `broken.py", line 1`}},
		{[]string{"web:app", "--addr", taken.Listener.Addr().String()}, outcome{status: 1, stderr: "address already in use"}},
	} {
		args := append([]string{"serve", "--addr", "127.0.0.1:0"}, c.args...)
		call{files: files, env: []string{"PYTHONPATH=lib"}, args: args}.check(t, c.want)
	}
}

func TestServeGivesAWorkerWhatAModuleGets(t *testing.T) {
	const report = `import os, socket, subprocess, sys
socket.socket(type=socket.SOCK_DGRAM).close()
print(sys.path[0] == os.getcwd(), os.path.relpath(sys.path[1]), sys.path[2:], sys.flags, sys.warnoptions, sys.executable)
print(os.path.relpath(sys.prefix), os.environ["COLOUR"], subprocess.check_output(["echo", "hi"]), open("env/pyvenv.cfg").read())`
	c := call{
		files: map[string]string{"web.py": report, "env/pyvenv.cfg": "home = /"},
		env:   []string{"PYTHONPATH=lib", "PYTHONOPTIMIZE=1", "PYTHONDEVMODE=1", "VIRTUAL_ENV=env", "COLOUR=red"},
		args:  []string{"-m", "web"},
	}
	module := c.run(t)
	if module.status != 0 {
		t.Fatal(module.stderr)
	}
	c.args = []string{"serve", "--addr", "127.0.0.1:0", "--workers", "1", "web:app"}
	c.check(t, outcome{stdout: module.stdout, stderr: "has no attribute 'app'", status: 1})
}
