package runtime_test

import (
	_ "embed"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

// format1 stands for the archives that users already have, so it must never be made again.
//
//go:embed testdata/format1.zip
var format1 []byte

func TestArchiveOfTheFirstFormatStillRuns(t *testing.T) {
	archive, err := loader.OpenArchive(format1)
	if err != nil {
		t.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Archive: archive})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(t.Context(), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := interp.Call[string](t.Context(), in, "greet:hello", "Ada"); got != "Hello, Ada" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
