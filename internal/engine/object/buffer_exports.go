package object

import (
	"slices"
	"sync/atomic"
)

// Exports records whether memoryviews rely on the size of an object. Its zero value is ready.
type Exports struct {
	pin *bufferPin `walk:"weak" copy:"deep"` // a heap walk reaches it only through a view or a writer
}

// A bufferPin is what all the views of one resizable object refer to.
//
//py:type managedbuffer
type bufferPin struct {
	Header
	views     int           // not yet released, though perhaps unreachable
	mayBeHeld bool          // by a thread that is writing; see ToWritable
	claims    *atomic.Int64 `walk:"shared" copy:"more"` // of other interpreters; see Claim
	passedOn  *Claim        `walk:"shared" copy:"more"` // ends with the last view
}

// InUse reports whether a memoryview of the object is still alive, as far as the collector will find out. If it misses one,
// that view keeps the old memory. It runs no Python code.
func (e *Exports) InUse(t *Thread) bool { return e.pin != nil && e.isPinned(t) }

func (e *Exports) isPinned(t *Thread) bool {
	if e.pin.isUsedElsewhere(t) || e.pin.views > 0 && t.Interp.Collector.MayBeReachable(t, e.pin.Value()) {
		return true
	}
	e.pin = nil
	return false
}

// isUsedElsewhere reports whether a thread is writing to the memory, or another interpreter shares it.
func (p *bufferPin) isUsedElsewhere(t *Thread) bool {
	p.mayBeHeld = p.mayBeHeld && slices.ContainsFunc(t.Interp.Threads, func(thread *Thread) bool {
		return slices.Contains(thread.held, p.Value())
	})
	return p.mayBeHeld || p.claims != nil && p.claims.Load() > 0
}

// MayBeInUse is InUse for memory that Go does not keep for a view. It misses none, whatever that costs.
func (e *Exports) MayBeInUse(t *Thread) bool {
	switch {
	case e.pin == nil:
		return false
	case e.pin.isUsedElsewhere(t):
		return true
	case e.pin.views == 0:
		return false
	}
	garbage, _, _ := t.Unreachable([]Value{e.pin.Value()}) // a stopped thread finds none
	return len(garbage) == 0
}

func (e *Exports) sharedPin(t *Thread) *bufferPin {
	if e.pin == nil {
		e.pin = &bufferPin{Header: t.Header(bufferPinType)}
	}
	return e.pin
}

// A Claim holds an object to its size on behalf of another interpreter. Any goroutine may end it.
type Claim struct {
	claims  *atomic.Int64
	isEnded atomic.Bool
}

// Claim returns a claim on the object behind the view, or nil if that cannot be resized.
func (m *MemoryView) Claim() *Claim {
	if m.pin == nil {
		return nil
	}
	if m.pin.passedOn != nil {
		return m.pin.passedOn.Another()
	}
	if m.pin.claims == nil {
		m.pin.claims = new(atomic.Int64)
	}
	return (&Claim{claims: m.pin.claims}).Another()
}

// Another returns a second claim on the same object. c may be nil, or have ended.
func (c *Claim) Another() *Claim {
	if c == nil {
		return nil
	}
	c.claims.Add(1)
	return &Claim{claims: c.claims}
}

// End gives the claim up. c may be nil, or have ended.
func (c *Claim) End() {
	if c != nil && !c.isEnded.Swap(true) {
		c.claims.Add(-1)
	}
}

// EndWithLastView arranges for c to end when every view of the exporter has been released.
func (e *Exports) EndWithLastView(t *Thread, c *Claim) { e.sharedPin(t).passedOn = c }
