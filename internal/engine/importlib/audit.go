package importlib

import (
	"fmt"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// The invariants that an audit checks.
const (
	BodyOnce  = "body-once"  // a module's body succeeds at most once, unless a script asks for it again
	OneFinder = "one-finder" // a path entry has one finder
	LocksFree = "locks-free" // no lock stays held
)

// A Violation is a broken invariant, and so a bug in subpy.
type Violation struct{ Invariant, Detail string }

// An audit is what Config.Audit records. It trusts no lock.
type audit struct {
	bodies     map[string]*bodyRun // the latest of each module
	violations []Violation
}

// A bodyRun is one run of a module's body.
type bodyRun struct {
	module    string
	thread    *ceval.Thread
	succeeded bool
	rivals    []*bodyRun // other threads' runs, whose module it displaced from sys.modules or which displaced its own
}

func (a *audit) note(invariant, format string, args ...any) {
	a.violations = append(a.violations, Violation{invariant, fmt.Sprintf(format, args...)})
}

// violate records a violation by the running thread, and tells a scheduler at once.
func (r *run) violate(invariant, format string, args ...any) {
	a := &r.sys.audit
	a.note(invariant, format, args...)
	r.t.Sched.Note("violation", a.violations[len(a.violations)-1])
}

// Violations returns those found since the last call, if the interpreter has Config.Audit.
// Any lock that is held counts as one, so no import may be in progress.
func Violations(t *object.Thread) []Violation {
	s := systemKey.Get(t)
	for _, name := range s.locks.Held() {
		s.audit.note(LocksFree, "the lock of module %s is still held", name)
	}
	if s.locks.Import.Owner() != nil {
		s.audit.note(LocksFree, "the import lock is still held")
	}
	found := s.audit.violations
	s.audit.violations = nil
	return found
}

// auditBodyStart is called just before a module enters sys.modules. It returns nil if there is no audit.
func (r *run) auditBodyStart(name object.Value) *bodyRun {
	text, isText := object.AsStr(name)
	if !r.sys.config.Audit || !isText {
		return nil
	}
	a, body := &r.sys.audit, &bodyRun{module: text.Text(), thread: r.t.Sched}
	// One thread may run a body twice as in CPython, when a finder imports the module that it was asked for.
	if last := a.bodies[body.module]; last != nil && last.thread != body.thread && !r.find(r.modules(), name).IsNull() {
		body.rivals, last.rivals = []*bodyRun{last}, append(last.rivals, body)
	}
	if a.bodies == nil {
		a.bodies = map[string]*bodyRun{}
	}
	a.bodies[body.module] = body
	return body
}

func (r *run) auditBodyEnd(body *bodyRun) {
	if body == nil {
		return
	}
	body.succeeded = !r.failed()
	for _, rival := range body.rivals {
		if body.succeeded && rival.succeeded {
			r.violate(BodyOnce, "the body of module %s succeeded in two threads", body.module)
		}
	}
	body.rivals = nil
}

// auditFinder is called just before a finder enters sys.path_importer_cache.
func (r *run) auditFinder(entry, entryFinder object.Value) {
	if !r.sys.config.Audit || entryFinder.Type().Value() != r.classes().directoryHook.class {
		return
	}
	other := r.find(r.setting(names.path_importer_cache), entry)
	if !other.IsNull() && other != entryFinder && other.Type() == entryFinder.Type() {
		r.violate(OneFinder, "the path entry %s was given two finders", r.text(entry))
	}
}
