// Package preexec runs the preexec_fn of subprocess. No Python code can run in a forked Go process, so the function
// runs in the parent, before the child starts. Meanwhile its calls to the operating system change the child's
// [process.Command], and those that cannot are refused.
package preexec

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/process"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

//py:state
type state struct {
	child   *process.Command `walk:"shared" copy:"reset"` // nil unless the thread is in a preexec_fn
	refused string           // the first call that could not be honoured
}

var stateKey = object.NewStateKey[state]()

// Child returns the child whose preexec_fn t is running, or nil.
func Child(t *object.Thread) *process.Command { return stateKey.OfThread(t).child }

// Refuse fails a call that cannot be made for a child. The child does not start, even if the error is caught.
func Refuse(t *object.Thread, what string) error {
	if s := stateKey.OfThread(t); s.refused == "" {
		s.refused = what
	}
	return refusal(t, what)
}

func refusal(t *object.Thread, what string) error {
	return t.Errorf(object.NotImplementedError, "%s is not supported in preexec_fn, which runs before the child exists", what)
}

// Guard returns a module's functions with a check for preexec_fn. There, one gives way to its namesake
// in forChild. Without one it is refused, unless it is among the harmless names, which spaces separate.
func Guard(module string, functions, forChild []object.FuncDef, harmless string) []object.FuncDef {
	guarded, exempt := slices.Clone(functions), strings.Fields(harmless)
	for i := range functions {
		usual := &functions[i]
		if slices.Contains(exempt, usual.Name) {
			continue
		}
		guarded[i].Call = func(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
			child := Child(t)
			if child == nil {
				return usual.Call(t, self, args, keywords)
			}
			at := indexOf(forChild, usual.Name)
			if at < 0 {
				return object.Null, Refuse(t, module+"."+usual.Name)
			}
			child.Handover.CatchUp()
			return forChild[at].Call(t, self, args, keywords)
		}
	}
	return guarded
}

// Queries returns stand-ins for those of functions that only ask about a path, and whose names spaces separate.
// Each asks in the parent, if the path means the same there. Importing a module needs them.
func Queries(module string, functions []object.FuncDef, queries string) (standIns []object.FuncDef) {
	for _, name := range strings.Fields(queries) {
		usual := functions[indexOf(functions, name)].Call
		ask := func(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
			if len(args) == 0 || !meansTheSame(t, args[0]) {
				return object.Null, Refuse(t, module+"."+name+" of this file")
			}
			return usual(t, self, args, keywords)
		}
		standIns = append(standIns, object.FuncDef{Name: name, Call: ask})
	}
	return standIns
}

func indexOf(functions []object.FuncDef, name string) int {
	return slices.IndexFunc(functions, func(def object.FuncDef) bool { return def.Name == name })
}

// meansTheSame reports whether v is a path that leads to the same file in the parent as in the child.
func meansTheSame(t *object.Thread, v object.Value) bool {
	name, err := t.FSEncode(v)
	return err == nil && !process.NamesOwnProcess(name) && (path.IsAbs(name) || !Child(t).HasMoved())
}

// Run calls function for a child, and reports whether it returned. The error is for the parent to raise.
func Run(t *object.Thread, function object.Value, child *process.Command) (succeeded bool, err error) {
	environ, err := t.ImportAttr("posix", names.environ)
	if err != nil {
		return false, err
	}
	defer t.Release(t.Hold(environ))
	saved, err := t.CallMethod(environ, names.copy)
	if err != nil {
		return false, err
	}
	t.Hold(saved)
	before := child.Vars.All()
	refused, failure := rehearse(t, function, child)
	t.HoldError(failure)
	if err := restoreEnviron(t, environ, saved, before, child.Vars.All()); err != nil {
		return false, err
	}
	switch {
	case refused != "":
		return false, refusal(t, refused)
	case failure != nil && !object.Matches(failure, object.ExceptionType) && !object.Matches(failure, object.SystemExit):
		return false, failure // such as a stop, which is the parent's
	}
	return failure == nil, nil
}

func rehearse(t *object.Thread, function object.Value, child *process.Command) (refused string, err error) {
	in, s, handlers := t.Interp, stateKey.OfThread(t), t.OnSignal
	hook := t.NewBuiltin(&hookFunctions[0], object.Null).Value()
	in.AuditHooks = append(slices.Clip(in.AuditHooks), hook)
	s.child, t.OnSignal, child.Stage = child, nil, process.Preexec // the parent's signal handlers must wait
	defer func() {
		in.AuditHooks = slices.DeleteFunc(slices.Clone(in.AuditHooks), func(other object.Value) bool { return other == hook })
		*s, t.OnSignal = state{}, handlers
		in.Host.Signals.Remind()
	}()
	_, err = t.Call(function)
	return s.refused, err
}

// restoreEnviron takes out of os.environ what the function changed for the child.
func restoreEnviron(t *object.Thread, environ, saved object.Value, before, after []string) error {
	for _, entry := range slices.Concat(before, after) {
		if slices.Contains(before, entry) && slices.Contains(after, entry) {
			continue
		}
		name, _, _ := strings.Cut(entry, "=")
		key := t.NewBytes(name).Value()
		t.Hold(key)
		old, err := t.CallMethod(saved, names.get, key)
		if err == nil && old.IsNone() {
			_, err = t.CallMethod(environ, names.pop, key, object.None)
		} else if err == nil {
			err = t.SetItem(environ, key, old)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// screen is an audit hook, for what reaches the operating system other than through a guarded function.
//
//py:function hook.preexec_fn(event, args, /)
func screen(t *object.Thread, event string, args *object.Tuple) error {
	child := Child(t)
	switch {
	case child == nil:
	case event == "open" && len(args.Items) == 3:
		if !opensAlike(t, child, args.Items[0], args.Items[2]) {
			return Refuse(t, "opening this file with open")
		}
	case strings.HasPrefix(event, "socket."), strings.HasPrefix(event, "_thread.start"), event == "cpython.PyInterpreterState_New":
		return Refuse(t, event)
	}
	return nil
}

// opensAlike reports whether it comes to the same if the parent opens a file.
func opensAlike(t *object.Thread, child *process.Command, file, flags object.Value) bool {
	if !flags.IsSmallInt() || !meansTheSame(t, file) {
		return false
	}
	h := t.Interp.Host
	name, _ := t.FSEncode(file) // it has just been
	return name == os.DevNull || child.Identity == h.Process.Identity() &&
		(flags.SmallInt()&unix.O_CREAT == 0 || child.View.CurrentUmask() == h.Files.CurrentUmask())
}
