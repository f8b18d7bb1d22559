// Package interpreters is the module _interpreters.
package interpreters

import (
	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_interpreters",
	Doc:       "Other interpreters in this process. Use concurrent.interpreters instead.",
	Functions: functions,
	Types:     []*object.Type{InterpreterError, InterpreterNotFoundError, crossinterp.NotShareableError, crossinterp.BufferViewType},
	Constants: func(add func(string, object.Value)) {
		for whence, name := range [...]string{"UNKNOWN", "RUNTIME", "LEGACY_CAPI", "CAPI", "XI", "STDLIB"} {
			add("WHENCE_"+name, object.Int(whence))
		}
	},
}

// The only two origins that an interpreter can have here.
const (
	whenceRuntime = 1
	whenceStdlib  = 5
)

//py:exception concurrent.interpreters.InterpreterError
//py:doc An operation on an interpreter failed.

//py:exception concurrent.interpreters.InterpreterNotFoundError base=InterpreterError
//py:doc No interpreter has the id.

// raise turns a refusal into its exception. Any other error passes through.
func raise(t *object.Thread, err error) error {
	if refusal, ok := err.(*crossinterp.Refusal); ok {
		if refusal.Reason == limits.Children {
			return t.Exceeded(limits.Children, InterpreterError, "too many interpreters")
		}
		return t.Errorf(InterpreterError, "%v", refusal)
	}
	return err
}

// A member is an interpreter that a script named by its id.
type member struct{ crossinterp.Member }

func toMember(t *object.Thread, v object.Value) (member, error) {
	id, err := crossinterp.ParseID(t, v, "interpreter")
	if err != nil {
		return member{}, err
	}
	m := crossinterp.Self(t).Family().Member(id)
	if m == nil {
		return member{}, t.Errorf(InterpreterNotFoundError, "unrecognized interpreter ID %d", id)
	}
	return member{m}, nil
}

func (m member) isMain() bool { return m.Profile() == nil }

// permit refuses an action on the main interpreter, if the caller wants only those that this module made.
func (m member) permit(t *object.Thread, restrict bool, action string) error {
	if restrict && m.isMain() {
		return t.Errorf(InterpreterError, "cannot %s unrecognized interpreter 0", action)
	}
	return nil
}

func summary(t *object.Thread, m crossinterp.Member) object.Value {
	return t.Pack(object.Int(crossinterp.VisibleID(m)), object.Int(whence(member{m})))
}

//py:function whence(id)
//py:doc Return the WHENCE constant for what made an interpreter.
func whence(m member) int {
	if m.isMain() {
		return whenceRuntime
	}
	return whenceStdlib
}

//py:function list_all(*, require_ready=False)
//py:doc Return (id, whence) for each interpreter.
func listAll(t *object.Thread, _ bool) *object.List {
	list := t.NewList(nil)
	for _, m := range crossinterp.Self(t).Family().Members() {
		list.Append(t, summary(t, m))
	}
	return list
}

//py:function get_current()
//py:doc Return (id, whence) for this interpreter.
func getCurrent(t *object.Thread) object.Value { return summary(t, crossinterp.Self(t)) }

//py:function get_main()
//py:doc Return (id, whence) for the main interpreter.
func getMain(t *object.Thread) object.Value {
	return summary(t, crossinterp.Self(t).Family().Member(0))
}

//py:function is_running(id, *, restrict=False)
//py:doc Return whether an interpreter's main thread is running code.
func isRunning(t *object.Thread, m member, restrict bool) (bool, error) {
	return m.isMain() || m.IsRunning(), m.permit(t, restrict, "check if running for")
}

//py:function is_shareable(obj)
//py:doc Return whether objects of this one's type can be sent without pickle.
func isShareable(t *object.Thread, v object.Value) bool { return crossinterp.IsShareable(t, v) }

//py:function create(config=None, *, reqrefs=False)
//py:doc Make an interpreter and return its id.
func create(t *object.Thread, settings object.Value, reqRefs bool) (int64, error) {
	config, err := parseConfig(t, settings)
	if err != nil {
		return 0, err
	}
	if !config.UseMainObmalloc && !config.CheckExtensions {
		return 0, t.Errorf(InterpreterError, "interpreter creation failed")
	}
	if err := t.Audit("cpython.PyInterpreterState_New"); err != nil {
		return 0, err
	}
	m, err := crossinterp.Self(t).Family().Start(t, &crossinterp.Profile{Config: config, RequiresRefs: reqRefs})
	if err != nil {
		return 0, raise(t, err)
	}
	return m.ID(), nil
}

//py:function destroy(id, *, restrict=False)
//py:doc Wait for an interpreter's threads, run its atexit handlers, and end it.
func destroy(t *object.Thread, m member, restrict bool) error {
	if err := m.permit(t, restrict, "destroy"); err != nil {
		return err
	}
	switch {
	case m.Member == crossinterp.Self(t):
		return t.Errorf(InterpreterError, "cannot destroy the current interpreter")
	case m.isMain(), m.IsRunning():
		return t.Errorf(InterpreterError, "interpreter running")
	}
	return raise(t, m.Destroy(t))
}

//py:function incref(id, *, implieslink=False, restrict=False)
//py:doc Count a reference to an interpreter.
func incRef(t *object.Thread, m member, link, restrict bool) error {
	if m.isMain() {
		return m.permit(t, restrict, "incref")
	}
	m.IncRef(link)
	return nil
}

//py:function decref(id, *, restrict=False)
//py:doc Give back a reference. The last one ends an interpreter that requires them.
func decRef(t *object.Thread, m member, restrict bool) error {
	if m.isMain() {
		return m.permit(t, restrict, "decref")
	}
	return m.DecRef(t)
}
