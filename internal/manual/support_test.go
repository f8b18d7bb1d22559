package manual

import (
	"errors"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func check(t *testing.T, err error) {
	t.Helper()
	if failure, ok := errors.AsType[*interp.Error](err); ok {
		t.Fatal(failure.Traceback())
	} else if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("got %v, want %v", got, wanted)
	}
}

// newRuntime returns a runtime with the standard library, which ends with the test, along with its interpreters.
func newRuntime(t *testing.T) *runtime.Runtime {
	t.Helper()
	lib, err := stdlib.Load()
	check(t, err)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	return rt
}
