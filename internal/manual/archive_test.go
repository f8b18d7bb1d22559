package manual

import (
	"path/filepath"
	"testing"

	"github.com/subpy/subpy/internal/tools/freeze"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

func TestArchiveRunsWithNoMounts(t *testing.T) {
	app, err := filepath.Abs("testdata/archive/app")
	check(t, err)
	// Compiling the library would take seconds. The test of examples/frozen does that.
	frozen, err := freeze.Freeze(freeze.Options{Entries: []string{"greeter"}, Path: []string{app}, Share: freeze.NoLibrary})
	check(t, err)
	ctx, data := t.Context(), frozen.Data

	archive, err := loader.OpenArchive(data)
	check(t, err)
	rt, err := runtime.New(runtime.Config{Archive: archive})
	check(t, err)
	defer rt.Close()

	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(t, err)
	greeting, err := interp.Call[string](ctx, in, "greeter:greet", "Ada")
	check(t, err)
	want(t, greeting, "Hello, Ada!")
}
