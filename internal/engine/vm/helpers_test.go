package vm_test

import (
	"testing"

	"github.com/subpy/subpy/internal/actor"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/settings"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A session runs source in one namespace. It is used with the turn, off the test's goroutine, so it must not call Fatal.
type session struct {
	*testing.T
	thread  *object.Thread
	globals *object.Dict
}

// inSession calls use in a new interpreter, which has no standard library.
func inSession(t *testing.T, use func(session)) {
	t.Helper()
	rt, err := actor.NewRuntime(actor.RuntimeConfig{})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	a, err := rt.Start(actor.Config{Options: settings.Embedded()})
	if err == nil {
		err = a.Do(t.Context(), func(thread *object.Thread) error {
			s := session{t, thread, thread.NewDict()}
			thread.Hold(s.globals.Value())
			use(s)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// run reports whether source ran without an exception.
func (s session) run(source string) bool {
	s.Helper()
	code, err := frontend.Compile(s.thread, s.thread.Text(source), frontend.Options(s.thread, "<test>", syntax.ModeExec))
	if err == nil {
		_, err = vm.Exec(s.thread, code, s.globals, object.Null, nil)
	}
	if err != nil {
		s.Errorf("%s\n%v", source, err)
	}
	return err == nil
}

func (s session) global(name string) object.Value { return s.globals.GetStr(s.thread.NewStr(name)) }
