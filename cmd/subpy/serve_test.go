package main

import (
	"net/http/httptest"
	"testing"
)

func TestServeReportsMistakes(t *testing.T) {
	taken := httptest.NewServer(nil)
	defer taken.Close()
	files := map[string]string{"web.py": "number = 1", "lib/broken.py": "1 / 0"}
	for _, c := range []struct {
		args []string
		want outcome
	}{
		{[]string{"web"}, outcome{status: 2, stderr: "expected one MODULE:APP"}},
		{[]string{"web:app", "--memory", "lots"}, outcome{status: 2, stderr: "expected a size"}},
		{[]string{"absent:app"}, outcome{status: 1, stderr: "No module named 'absent'"}},
		{[]string{"web:app"}, outcome{status: 1, stderr: "has no attribute 'app'"}},
		{[]string{"web:number"}, outcome{status: 1, stderr: "not callable"}},
		{[]string{"broken:app"}, outcome{status: 1, stderr: `broken.py", line 1`}},
		{[]string{"web:app", "--addr", taken.Listener.Addr().String()}, outcome{status: 1, stderr: "address already in use"}},
	} {
		args := append([]string{"serve", "--addr", "127.0.0.1:0"}, c.args...)
		call{files: files, env: []string{"PYTHONPATH=lib"}, args: args}.check(t, c.want)
	}
}
