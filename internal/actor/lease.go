package actor

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/internal/engine/object"
)

// outside is what the host is doing for an actor. Any goroutine may use it.
type outside struct {
	mu      sync.Mutex
	callers []*caller // the threads that are in a CallOut, oldest first
	leases  map[*Lease]struct{}
	cause   error // why the actor has ended

	errandBytes atomic.Int64
}

func (o *outside) enter(c *caller) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.callers = append(o.callers, c)
}

func (o *outside) leave(c *caller) {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.Index(o.callers, c)
	o.callers = slices.Delete(o.callers, i, i+1)
}

// endLeases ends those that there are, and any later one.
func (o *outside) endLeases(cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for lease := range o.leases {
		lease.cancel(cause)
	}
	o.leases, o.cause = nil, cause
}

// Rejoin returns a context for a callback that is given none. That is ctx, from the Go function that got the callback, while that
// runs. Afterwards, any other that the actor is waiting for may be the one that calls it, and the request must not queue behind that.
func (a *Actor) Rejoin(ctx context.Context) context.Context {
	if c, _ := ctx.Value(callerKey{}).(*caller); c != nil && !c.hasEnded() {
		return ctx
	}
	if c := a.outside.anyCaller(); c != nil {
		return context.WithValue(context.Background(), callerKey{}, c)
	}
	return context.Background()
}

func (o *outside) anyCaller() *caller {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, c := range slices.Backward(o.callers) {
		if !c.hasEnded() {
			return c
		}
	}
	for lease := range o.leases {
		if c := lease.waiting.Load(); c != nil && c.errand != nil && !c.hasEnded() && !c.errand.worksFor.HasEnded() {
			return c
		}
	}
	return nil
}

// A Lease is the context of the host's work that goes on while Python does, such as an iterator. It ends when its last user
// releases it, when the call that made it is stopped, or when the interpreter is closed. Any goroutine may use it.
type Lease struct {
	context.Context
	cancel  context.CancelCauseFunc
	actor   *Actor
	users   atomic.Int32
	waiting atomic.Pointer[caller]
}

// NewLease returns a lease with one user.
func NewLease(t *object.Thread) *Lease {
	l := &Lease{actor: Owning(t)}
	l.Context, l.cancel = context.WithCancelCause(t.Sched.LastingContext())
	l.users.Store(1)
	o := &l.actor.outside
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.cause != nil:
		l.cancel(o.cause)
	case o.leases == nil:
		o.leases = map[*Lease]struct{}{l: {}}
	default:
		o.leases[l] = struct{}{}
	}
	return l
}

// Value is that of the call's context, but for the caller.
func (l *Lease) Value(key any) any {
	if key == (callerKey{}) {
		return l.waiting.Load()
	}
	return l.Context.Value(key)
}

// Join has requests that are made with l served as those made with ctx are, which comes from CallOut or Start.
func (l *Lease) Join(ctx context.Context) { l.waiting.Store(callerOf(ctx)) }

// Retain adds a user.
func (l *Lease) Retain() { l.users.Add(1) }

// Release takes a user away. If that was the last, the lease ends for cause.
func (l *Lease) Release(cause error) {
	if l.users.Add(-1) == 0 {
		l.cancel(cause)
		o := &l.actor.outside
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.leases, l)
	}
}

// Aborted returns a channel that is closed when the interpreter begins to close.
func (a *Actor) Aborted() <-chan struct{} { return a.aborted }
