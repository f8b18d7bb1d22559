package descriptor

import (
	"sync"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
)

// LingerGrace is how long anyone waits unasked for a closed file to finish.
const LingerGrace = 250 * time.Millisecond

// A Sender takes data from a script at once, and delivers it later.
type Sender interface {
	// HasUnsent reports whether it holds data that it still hopes to deliver.
	HasUnsent() bool
}

// unfinished is the work that outlasts a script's call to write or close.
type unfinished struct {
	progress ceval.WaitList

	mu        sync.Mutex
	senders   map[Sender]struct{}
	lingering int // files that are closed, and still hold something of the embedding program's
	isAwaited bool
	hasLost   bool // since it was awaited
}

// AddSender makes the table wait for s in [Table.AwaitDelivery] and [Table.CloseAll], until remove is called.
func (tb *Table) AddSender(s Sender) (remove func()) {
	u := &tb.relays.unfinished
	u.change(func() {
		if u.senders == nil {
			u.senders = map[Sender]struct{}{}
		}
		u.senders[s] = struct{}{}
	})
	return func() { u.change(func() { delete(u.senders, s) }) }
}

// NoteDelivery says that a sender has got rid of some data.
func (tb *Table) NoteDelivery() { tb.relays.progress.WakeAll() }

// NoteLoss says that a sender has given up on some data.
func (tb *Table) NoteLoss() { tb.relays.change(func() { tb.relays.hasLost = tb.relays.isAwaited }) }

// HasLostData reports whether the table is closed, and data that was awaited then or before did not get through.
func (tb *Table) HasLostData() bool {
	tb.mu.Lock()
	isClosed := tb.closed
	tb.mu.Unlock()
	tb.relays.mu.Lock()
	defer tb.relays.mu.Unlock()
	return isClosed && tb.relays.hasLost
}

// AwaitDelivery waits until no sender has unsent data.
func (tb *Table) AwaitDelivery(t *ceval.Thread) error {
	tb.relays.change(func() { tb.relays.isAwaited = true })
	return tb.relays.progress.Wait(t, ceval.Wait{What: "io"}, tb.relays.isDelivered)
}

// Linger counts a closed file against the limit, for [Table.AwaitRoom], until end is called.
func (tb *Table) Linger() (end func()) {
	u := &tb.relays.unfinished
	u.change(func() { u.lingering++ })
	return func() { u.change(func() { u.lingering-- }) }
}

// AwaitRoom fails with EMFILE if the open and lingering files fill the limit. Most linger for an instant, so it waits a little.
func (tb *Table) AwaitRoom(t *ceval.Thread) error {
	if tb.Full() {
		return syscall.EMFILE
	}
	u := &tb.relays.unfinished
	err := u.progress.Wait(t, ceval.Wait{What: "io", Deadline: t.Deadline(LingerGrace)}, func() bool {
		open := tb.Count()
		u.mu.Lock()
		defer u.mu.Unlock()
		return open+u.lingering < tb.limit
	})
	if err == ceval.ErrTimeout {
		return syscall.EMFILE
	}
	return err
}

func (u *unfinished) change(edit func()) {
	u.mu.Lock()
	edit()
	u.mu.Unlock()
	u.progress.WakeAll()
}

func (u *unfinished) isDelivered() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	for s := range u.senders {
		if s.HasUnsent() {
			return false
		}
	}
	return true
}
