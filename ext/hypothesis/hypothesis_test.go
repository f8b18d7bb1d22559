package hypothesis_test

import (
	_ "embed"
	"testing"
	"testing/fstest"

	_ "github.com/subpy/subpy/ext/hypothesis"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

//go:embed testdata/floats.py
var script string

func TestFloatsAreCountedAndSteppedAtEachWidth(t *testing.T) {
	lib, err := stdlib.Load()
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	installed := fstest.MapFS{
		"hypothesis/__init__.py":                {},
		"hypothesis-6.170.1.dist-info/METADATA": {Data: []byte("Name: hypothesis\nVersion: 6.170.1\n")},
	}
	in, err := rt.NewInterpreter(t.Context(), interp.Config{Path: []string{"/site"}, Mounts: []interp.Mount{{At: "/site", FS: installed}}})
	if err != nil {
		t.Fatal(err)
	}
	if err := in.Exec(t.Context(), script); err != nil {
		t.Error(err)
	}
}
