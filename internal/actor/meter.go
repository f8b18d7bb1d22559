package actor

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// A meter tells any goroutine the size of an interpreter's heap. Only a walk can tell objects from garbage,
// and that takes as long as dozens of requests, so it walks only when someone asks.
type meter struct {
	size     atomic.Int64
	isWanted atomic.Bool // someone asked while the turn was taken

	mu sync.Mutex                    // held while a reader has the turn
	in atomic.Pointer[object.Interp] // nil before the first request has ended, and once the actor stops

	walked time.Time // guarded by the turn
}

// maxMeterAge is how long a walk is trusted if little has been allocated since. Objects may have been dropped meanwhile.
const maxMeterAge = time.Second

// read never waits for the turn.
func (m *meter) read() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if in := m.in.Load(); in != nil && !in.Turn.TryRun(func() { m.refresh(in) }) {
		m.isWanted.Store(true)
	}
	return m.size.Load()
}

// note is called with the turn, as a request ends.
func (m *meter) note(in *object.Interp) {
	if m.in.Load() == nil {
		m.in.Store(in)
	}
	if m.isWanted.Load() {
		m.refresh(in)
	} else {
		m.size.Store(in.Heap.Likely())
	}
}

func (m *meter) refresh(in *object.Interp) {
	heap := &in.Heap
	if heap.IsUncertain() || heap.Unmeasured() > 0 && time.Since(m.walked) > maxMeterAge {
		in.Measure()
		m.walked = time.Now()
	}
	m.isWanted.Store(false)
	m.size.Store(heap.Likely())
}

// stop returns once no reader can touch the interpreter. No request may end after it.
func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.in.Store(nil)
	m.size.Store(0)
}
