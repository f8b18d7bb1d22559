package runtime_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func TestIDsRiseAndAreNeverReused(t *testing.T) {
	rt := newRuntime(t)
	newInterpreter(t, rt, interp.Config{}).Close()
	newInterpreter(t, rt, interp.Config{})
	main, err := rt.Main()
	if again, _ := rt.Main(); err != nil || again != main {
		t.Fatalf("got %v and %v, %v", main, again, err)
	}
	newInterpreter(t, rt, interp.Config{})
	if got := rt.IDs(); !slices.Equal(got, []int64{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestDestroyIsRefusedWhileAReferenceIsHeld(t *testing.T) {
	rt := newRuntime(t)
	in := newInterpreter(t, rt, interp.Config{})
	found, first, err := rt.Lookup(in.ID())
	if found != in || err != nil {
		t.Fatalf("got %v, %v", found, err)
	}
	_, second, _ := rt.Lookup(in.ID())
	first()
	first()
	if err := rt.Destroy(in.ID()); !errors.Is(err, runtime.ErrInUse) {
		t.Errorf("with a reference, got %v", err)
	}
	second()
	if err := rt.Destroy(in.ID()); err != nil {
		t.Errorf("with none, got %v", err)
	}
	_, _, err = rt.Lookup(in.ID())
	if !errors.Is(err, runtime.ErrNotFound) || !errors.Is(rt.Destroy(in.ID()), runtime.ErrNotFound) || !errors.Is(in.Exec(t.Context(), ""), interp.ErrClosed) {
		t.Errorf("it is still there: %v", err)
	}
}
