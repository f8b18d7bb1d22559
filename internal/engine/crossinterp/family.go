// Package crossinterp copies values between interpreters, and holds the queues and channels that carry them.
// It also declares how the modules built on it reach other interpreters, which package actor implements.
package crossinterp

import (
	"errors"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// A Family is an interpreter that Go started, its root, and those that Python code started from it.
// Any goroutine may use it.
type Family interface {
	// Members returns the root, and then the others in order of id.
	Members() []Member
	// Member returns the one that Python code knows by an id, or nil.
	Member(id int64) Member
	// Start returns a new member, with the rights of t's interpreter.
	Start(t *object.Thread, p *Profile) (Member, error)
	Exchange() *Exchange
}

// A Member is an interpreter, as the others of its family see it.
type Member interface {
	ID() int64
	IsRunning() bool
	// Profile returns nil for a root.
	Profile() *Profile
	// Family may be called only with the member's turn.
	Family() Family
	// Run has the member's main thread call job, while from waits. No Python object may leave job.
	// An error is either from's own, as when it is interrupted, or a *Refusal.
	Run(from *object.Thread, job func(*object.Thread)) error
	// Destroy ends the member as Python ends, while from waits. It fails as Run does.
	Destroy(from *object.Thread) error
	// IncRef counts a script's reference. With require, the member from now on ends with its last one.
	IncRef(require bool)
	// DecRef gives one back, if scripts hold any. If that ends the member, from waits.
	DecRef(from *object.Thread) error
	// Panicked retires the member after a bug in subpy, and returns the error that its requests now get.
	Panicked(bug any, stack []byte) error
}

// A Refusal says why a member could not be started, entered or destroyed.
type Refusal struct{ Reason error }

func (r *Refusal) Error() string { return r.Reason.Error() }

// ErrRunning is the reason for refusing a member that is busy.
var ErrRunning = errors.New("interpreter already running")

// A Profile is what _interpreters records of an interpreter that it made.
type Profile struct {
	Config       Config
	RequiresRefs bool // from the start, it ends with its last reference
}

// Config holds the settings of _interpreters.new_config.
type Config struct {
	UseMainObmalloc, AllowFork, AllowExec, AllowThreads, AllowDaemonThreads, CheckExtensions bool

	GIL string
}

//py:state
type membership struct {
	self Member `walk:"shared" copy:"reset"`
}

var membershipKey = object.NewStateKey[membership]()

// Install tells a new interpreter which member it is.
func Install(t *object.Thread, self Member) { membershipKey.Get(t).self = self }

// Self returns t's interpreter.
func Self(t *object.Thread) Member { return membershipKey.Get(t).self }

// ExchangeOf returns the exchange of t's family.
func ExchangeOf(t *object.Thread) *Exchange { return Self(t).Family().Exchange() }

// VisibleID returns the id by which Python code knows m. Every root is 0, the main interpreter.
func VisibleID(m Member) int64 {
	if m.Profile() == nil {
		return 0
	}
	return m.ID()
}

// ParseID converts the id of a kind of thing, such as "queue".
func ParseID(t *object.Thread, v object.Value, kind string) (int64, error) {
	if !v.HasIndex() {
		return 0, t.TypeErrorf("%s ID must be an int, got %s", kind, v.TypeName())
	}
	id, err := t.ToInt64(v)
	if err == nil && id < 0 {
		err = t.ValueErrorf("%s ID must be a non-negative int, got %d", kind, id)
	}
	return id, err
}

// MainGlobals returns the namespace of the module __main__.
func MainGlobals(t *object.Thread) (*object.Dict, error) {
	main, ok := object.AsModule(t.Interp.Modules.GetStr(names.__main__).Or(object.None))
	if !ok {
		return nil, t.Errorf(object.RuntimeError, "sys.modules has no module __main__")
	}
	return main.Dict(t), nil
}

// AllowsThreads reports whether the config of t's interpreter lets it start threads.
func AllowsThreads(t *object.Thread) bool {
	p := Self(t).Profile()
	return p == nil || p.Config.AllowThreads
}

// AllowsExec reports whether the config of t's interpreter lets it replace the process.
func AllowsExec(t *object.Thread) bool {
	p := Self(t).Profile()
	return p == nil || p.Config.AllowExec
}
