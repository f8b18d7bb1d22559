package dbapi

import (
	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
)

// A lease is a statement that has rows left, or an open blob. It holds a lock on its database, so it must end when its
// Cursor or Blob is dropped. Those have no finalizer themselves, which keeps the usual cursor, read to its end, cheap.
//
//py:type sqlite3._Lease
type lease struct {
	object.Header
	session   *session // nil once it has ended
	statement *statement
	blob      *core.Blob `walk:"shared" copy:"reset"`
	isWriting bool
}

// leaseCounts tells a session when dropped leases could be noticed.
type leaseCounts struct {
	all, writing int
	reachable    int    // how many were left when dropped ones were last ended
	stamp        uint64 // of the databases, before the oldest began to read
}

func (s *session) newLease(t *object.Thread, isWriting bool) *lease {
	l := object.New[lease](t, leaseType)
	l.session, l.isWriting = s, isWriting
	s.leases.add(t, l, 1)
	t.Watch(l.Value(), object.RunsCode)
	return l
}

func (c *leaseCounts) add(t *object.Thread, l *lease, n int) {
	if c.all += n; l.isWriting {
		c.writing += n
		stateKey.Get(t).writingLeases += n
	}
	c.reachable = min(c.reachable, c.all)
}

func (l *lease) isHeld() bool { return l != nil && l.session != nil }

// end belongs inside session.use. Later calls do nothing.
func (l *lease) end(t *object.Thread) error {
	s := l.session
	if s == nil {
		return nil
	}
	l.session = nil
	s.leases.add(t, l, -1)
	if t.Untrack(l.Value()); l.blob != nil {
		return l.blob.Close()
	}
	return l.statement.release()
}

// release is end from outside session.use. From a finalizer that has interrupted SQLite, it is put off.
func (l *lease) release(t *object.Thread) error {
	switch {
	case !l.isHeld() || !l.session.isOpen():
		return nil
	case l.session.user == t && l.session.conn.IsSealed():
		l.drop(t)
		return nil
	}
	return l.session.use(t, func() error { return l.end(t) })
}

// drop ends the lease as soon as that needs no waiting.
func (l *lease) drop(t *object.Thread) {
	if s := l.session; s.isOpen() {
		s.dropped = append(s.dropped, l)
		s.tidySoon(t)
	}
}

//py:slot Finalize
func (l *lease) finalize(t *object.Thread) error {
	if l.isWriting && l.session.isOpen() {
		collector.BeforeObserving(t) // so that the collector learns that others could tell
	}
	l.drop(t)
	return nil
}

// endDroppedLeases ends those that CPython would have ended by now. It may run finalizers.
func (s *session) endDroppedLeases(t *object.Thread) {
	if s.leases.all > 0 || stateKey.Get(t).writingLeases > 0 {
		collector.FreeLocks(t)
		s.leases.reachable = s.leases.all
	}
}

// beforeRunning is endDroppedLeases for a statement, unless that could not tell. Finding one takes a walk of the heap.
func (s *session) beforeRunning(t *object.Thread, next *statement) error {
	const mostDropped = 64
	counts := &s.leases
	if stateKey.Get(t).writingLeases > 0 || counts.all > 2*counts.reachable+mostDropped { // a dropped writer has yet to commit
		s.endDroppedLeases(t)
		return nil
	}
	if counts.all == 0 {
		return nil
	}
	var mayTell bool
	err := s.use(t, func() error {
		switch {
		case !next.changesRows && !next.isQuery: // it may need the database to itself
			mayTell = true
		case s.conn.InTransaction():
		case next.changesRows: // a reader cannot wait to become a writer
			mayTell = s.conn.HasFiles()
		default: // it would see the database as it was
			mayTell = s.conn.Stamp() != counts.stamp
		}
		return nil
	})
	if err == nil && mayTell {
		s.endDroppedLeases(t)
	}
	return err
}

// noteSnapshot belongs inside session.use, before anything that may become a lease starts to read.
func (s *session) noteSnapshot() {
	if s.leases.all == 0 && !s.conn.InTransaction() {
		s.leases.stamp = s.conn.Stamp()
	}
}

// abandon is release after a failure that has already been reported. A stopped thread cannot wait, so it may be put off.
func (l *lease) abandon(t *object.Thread) {
	if l.release(t) != nil {
		l.drop(t)
	}
}
