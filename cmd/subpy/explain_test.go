package main

import (
	"regexp"
	"testing"

	"github.com/subpy/subpy/loader"
)

func TestExplainSaysWhereAnImportResolvesAndWhy(t *testing.T) {
	const code, pyc = "raise SystemExit(9)", "__pycache__/m.cpython-314.pyc"
	header := func(h loader.Header) string { return string(h.Append(nil)) }
	explain := func(args ...string) call {
		return call{args: append([]string{"explain"}, args...), env: []string{"PYTHONPATH=more:gone"}}
	}
	for _, c := range []struct {
		call
		status int
		want   string
	}{
		{explain("json").with("json.py", code), 0, `^json: source module .*json.py.*does not exist.*no such folder.*shadowed: \S*json/__init__.py`},
		{explain("-P", "json").with("json.py", code), 0, `^json: package `},
		{explain("os").with("os.py", code), 0, `^os: frozen.*shadowed: \S*os.py`},
		{explain("sys"), 0, `^sys: built in`},
		{explain("p.m").with("p/__init__.py", code).with("p.py", code).with("p/m.py", code), 0, `shadowed: \S*/p.py.*p.m: source module`},
		{explain("n.m").with("n/a.py", code).with("more/n/m.py", code), 0, `^n: namespace package.*used: \S*more/n/m.py`},
		{explain("m").with("m.py", code).with(pyc, header(loader.Header{})), 0, `is stale`},
		{explain("m").with("m.py", code).with(pyc, header(loader.Header{Flags: loader.HashBased})), 0, `is damaged`},
		{explain("m").with("m.so", ""), 1, `^m: C extension`},
		{explain("m.x").with("m.py", code), 1, `m is not a package`},
		{explain("absent"), 1, `^absent: not found`},
	} {
		if got := c.run(t); got.status != c.status || !regexp.MustCompile("(?s)"+c.want).MatchString(got.stdout) {
			t.Errorf("subpy %q: got %+v, want status %d and %s", c.args, got, c.status, c.want)
		}
	}
}
