package jiter_test

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

// judge returns whether a document is accepted, and fails unless its value is that of module json in every mode.
const judge = `
import json
from jiter.jiter import from_json

def accepts(document):
    try:
        partial = from_json(document, partial_mode='trailing-strings', catch_duplicate_keys=len(document) % 2 == 0)
    except ValueError:
        partial = ...
    try:
        value = from_json(document, allow_inf_nan=False)
    except ValueError as e:
        return str(e).startswith(('lone leading', 'unexpected end of hex', 'invalid unicode', 'recursion', 'number out')) and None
    assert repr(value) == repr(json.loads(document.decode())) and partial in (value, ...)
    return True
`

// With -fuzz, go test counts coverage in the whole engine, which makes each input very slow. Count it in the parser alone:
//
//	go test -c -gcflags=./ext/internal/jsonparse=-d=libfuzzer ./ext/jiter
//	./jiter.test -test.fuzz=. -test.fuzzminimizetime=0 -test.fuzzcachedir=DIR
func FuzzDocumentsAreReadAsOtherParsersDo(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, 0.1, true, null], "b": {}}`, `"plain text é \n\u00e9\ud83d\ude00"`, `[12345678901234567890, "cut`} {
		f.Add([]byte(seed))
	}
	must := func(err error) {
		if err != nil {
			f.Fatal(err)
		}
	}
	lib, err := stdlib.Load()
	must(err)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	must(err)
	defer rt.Close()
	site := interp.Mount{At: "/site", FS: fstest.MapFS{"jiter/__init__.py": {}}}
	in, err := rt.NewInterpreter(f.Context(), interp.Config{Path: []string{site.At}, Mounts: []interp.Mount{site}})
	must(err)
	must(in.Exec(f.Context(), judge))
	f.Fuzz(func(t *testing.T, document []byte) {
		// The verdict is None where jiter is stricter than package json.
		verdict, err := interp.Call[any](t.Context(), in, "__main__:accepts", append([]byte{}, document...))
		if err != nil || verdict != nil && verdict != json.Valid(document) {
			t.Errorf("%q: accepted is %v, error %v", document, verdict, err)
		}
	})
}
