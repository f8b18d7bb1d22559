package core

import (
	"testing"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// The module crowded is the core, in an interpreter that has room for two more greenlets.
func init() {
	crowded := &object.ModuleDef{Name: "crowded", Functions: Module.Functions, Types: Module.Types}
	crowded.Init = func(t *object.Thread, _ *object.Module) error {
		stateKey.Get(t).goroutines = maxGoroutines - 2
		return nil
	}
	modules.Register(modules.Extension{Module: crowded})
}

func TestNumberOfStartedGreenletsIsBounded(t *testing.T) {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	in, err := rt.NewInterpreter(t.Context(), interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := in.Exec(t.Context(), `
from crowded import greenlet, getcurrent
first, second, third = (greenlet(getcurrent().switch) for _ in range(3))
first.switch(), second.switch()
try: third.switch()
except RuntimeError as refusal: assert "can't start new greenlet" in str(refusal)
assert not third and not third.dead
first.switch()
assert third.switch('room') == 'room'`); err != nil {
		t.Error(err)
	}
}
