package dbapi

import (
	"strconv"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// A session is an open database. It stands apart from its Connection so that it ends even if a subclass has its own __del__.
//
// Threads take turns to use it. SQLite runs with the interpreter's turn, and hands that on from time to time.
//
//py:type sqlite3._Session
type session struct {
	object.Header
	conn *core.Conn `walk:"more" copy:"more"` // nil once it has been released
	name string

	lock    ceval.Lock     `walk:"opaque" copy:"reset"`
	user    *object.Thread `walk:"shared" copy:"reset"` // who has the lock
	failure error          // why the call in hand must end
	raised  error          // what it has ended with, kept alive while its user leaves

	// What could not be done while the session was in use is done as its user leaves.
	isClosed bool
	dropped  []*lease

	cache     *simplelru.LRU[string, *statement] `walk:"more" copy:"reset"` // nil if nothing is cached
	leases    leaseCounts
	callbacks callbacks
}

func openSession(t *object.Thread, name string, timeout time.Duration, cacheSize int) (*session, error) {
	collector.BeforeObserving(t)
	s, module := object.New[session](t, sessionType), stateKey.Get(t)
	defer t.Release(t.Hold(s.Value()))
	if module.shared == nil {
		module.shared = new(vfs.Store)
	}
	s.name = name
	s.cache, _ = simplelru.NewLRU(cacheSize, func(_ string, evicted *statement) { evicted.uncache() }) // a size of 0 gives nil
	var err error
	s.conn, err = core.New(core.Config{Host: t.Interp.Host, Client: s, Store: module.shared, MaxMemory: t.Interp.Heap.Limit()})
	if err == nil {
		err = s.use(t, func() error { return s.conn.Open(name, timeout) })
	}
	if err != nil {
		defer t.Release(t.HoldError(err))
		s.close(t)
		return nil, raise(t, err)
	}
	t.Watch(s.Value(), object.RunsCode)
	return s, nil
}

func (s *session) walkMore(w *object.Walker) {
	if s.conn != nil {
		w.Charge(s.conn.Size())
	}
	if s.cache != nil && !w.IsSearch() {
		for _, cached := range s.cache.Values() {
			w.Value(cached.Value())
		}
	}
}

func (s *session) relinkMore(c *object.Copier) {
	if s.isOpen() {
		c.Refuse("an open connection to the SQLite database " + strconv.Quote(s.name))
	}
	s.conn = nil
}

func (s *session) isOpen() bool { return s != nil && !s.isClosed && s.conn != nil && s.conn.IsOpen() }

// use calls f, which may use s.conn but must run no Python code itself, and raises its error.
func (s *session) use(t *object.Thread, f func() error) error {
	defer t.Release(t.Hold(s.Value()))
	if s.user != t {
		if err := s.lock.Lock(t.Sched); err != nil {
			return err
		}
		s.user = t
		defer s.leave(t)
	} else if s.conn.IsSealed() {
		return t.Errorf(programmingError, "A finalizer cannot use a database that is waiting for a file or a lock.")
	}
	if s.isClosed || s.conn == nil {
		return errClosed(t)
	}
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	outer := s.failure
	t.HoldError(outer)
	s.failure = nil
	err := s.conn.Run(f)
	metQuota := s.conn.QuotaExplains(err) && s.failure == nil
	if s.failure != nil {
		err = s.failure
	}
	if s.failure, s.isClosed = outer, s.isClosed || !s.conn.IsOpen(); err == nil {
		return nil
	}
	if stop := t.Sched.Err(); stop != nil { // SQLite has seen only a file that failed, or a callback
		return stop
	}
	s.raised = raise(t, err)
	if exc, ok := s.raised.(*object.Exception); ok && metQuota {
		s.raised = exc.Wrapping(host.ErrQuota)
	}
	return s.raised
}

// leave does what was put off, and lets the next thread in.
func (s *session) leave(t *object.Thread) {
	if s.conn != nil && (s.isClosed || len(s.dropped) > 0) {
		_ = s.conn.Run(s.tidy) // after a crash there is nothing left to tidy
	}
	if s.conn != nil && !s.conn.IsOpen() {
		s.isClosed, s.conn, s.cache, s.dropped, s.callbacks = true, nil, nil, nil, callbacks{}
		stateKey.Get(t).writingLeases -= s.leases.writing
		t.Untrack(s.Value())
	}
	s.user, s.failure, s.raised = nil, nil, nil
	s.lock.Unlock()
}

func (s *session) tidy() error {
	for len(s.dropped) > 0 && s.conn.IsOpen() {
		_ = s.dropped[0].end(s.user) // nobody is left to tell
		s.dropped = object.DropFront(s.dropped, 1)
	}
	if s.isClosed {
		s.conn.Close()
	}
	return nil
}

// tidySoon does what has been put off: now, or else when the session's user leaves. It never waits.
func (s *session) tidySoon(t *object.Thread) {
	if s.lock.TryLock(t.Sched) {
		defer t.Release(t.Hold(s.Value()))
		s.user = t
		s.leave(t)
	}
}

func (s *session) close(t *object.Thread) {
	s.isClosed = true
	s.tidySoon(t)
}

//py:slot Finalize
func (s *session) finalize(t *object.Thread) error {
	s.noteEnd(t)
	s.close(t)
	return nil
}

// noteEnd lets the collector learn whether others could tell that a dropped session has ended.
func (s *session) noteEnd(t *object.Thread) {
	if s.isOpen() && s.conn.HasFiles() && s.conn.InTransaction() {
		collector.BeforeObserving(t)
	}
}

// exec runs statements that have no parameters.
func (s *session) exec(t *object.Thread, script string) error {
	return s.use(t, func() error { return s.conn.Exec(script) })
}

// Thread implements vfs.Owner.
func (s *session) Thread() *ceval.Thread { return s.user.Sched }

// Allocate implements vfs.Owner.
func (s *session) Allocate(bytes int) bool {
	if s.user.Reserve(bytes) != nil {
		return false
	}
	s.user.Charge(bytes)
	return true
}

// FreeLocks implements vfs.Owner.
func (s *session) FreeLocks() bool { return collector.FreeLocks(s.user) }

// RetryIfShort implements vfs.Owner.
func (s *session) RetryIfShort(open func() error) error { return collector.RetryIfShort(s.user, open) }

// Fail implements core.Client.
func (s *session) Fail(err error) {
	if s.failure == nil {
		s.failure = err
	}
}

// HasFailed implements core.Client.
func (s *session) HasFailed() bool { return s.failure != nil }
