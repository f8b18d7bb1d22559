package loader_test

import (
	"bytes"
	"compress/flate"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/loader"
)

func TestFrozenTreeNamesModulesByTheirPaths(t *testing.T) {
	got, err := loader.FrozenTree(fstest.MapFS{
		"p/__init__.py":   {},
		"p/m.pyc":         {Data: append(loader.Header{}.Append(nil), "code"...)},
		"p/data/rate.txt": {},
		"p/" + pycName:    {},
		"p/.#m.py":        {},
		".venv/x.py":      {},
		"top.py":          {Data: []byte("x = 1")},
	})
	want := []loader.Frozen{{Name: "p", Package: true, Source: "\n"}, {Name: "p.m", Code: []byte("code")}, {Name: "top", Source: "x = 1"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFrozenTreeRefusesWhatWouldImportWrongly(t *testing.T) {
	for files, want := range map[string]string{
		"p/m.py":             `package p has no __init__.py (go:embed leaves that out without "all:")`,
		"m.py m/__init__.py": `"m" is given twice`,
		"m.py m/x.py":        "m is not a package",
		"m.pyc":              "m.pyc: it is not a .pyc file of Python 3.14: bad magic number",
		"__init__.py":        "does not name a module",
		"a.b.py":             "does not name a module",
	} {
		tree := fstest.MapFS{}
		for name := range strings.FieldsSeq(files) {
			tree[name] = &fstest.MapFile{}
		}
		if _, err := loader.FrozenTree(tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", files, err, want)
		}
	}
}

func TestFrozenCodeCannotExpandWithoutBound(t *testing.T) {
	var bomb bytes.Buffer
	w, _ := flate.NewWriter(&bomb, flate.BestSpeed)
	for zeros, i := make([]byte, 1<<20), 0; i < 80; i++ {
		_, _ = w.Write(zeros)
	}
	_ = w.Close()
	_, err := newLoader(fstest.MapFS{}, nil).LoadFrozen(t.Context(), &loader.Frozen{Name: "m", Code: bomb.Bytes(), Deflated: true}, "")
	if err == nil || !strings.Contains(err.Error(), "expands to more than") {
		t.Errorf("got %v", err)
	}
}
