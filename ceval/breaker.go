// Package ceval decides which thread of an interpreter runs, and when it must stop.
//
// Each interpreter has one [Turn], its global lock. A [Thread] is a goroutine that competes for
// the turn, and only the holder touches the interpreter's objects. The holder tests the [Breaker]
// often and calls [Thread.Checkpoint] when it has tripped. It never blocks except through
// [Thread.Wait] and [Thread.Blocking], so cancellation and a [Scheduler] see every wait.
package ceval

import "sync/atomic"

// An Event is a reason to leave the evaluation loop. Events combine as a bit mask.
type Event uint32

// The events that a [Handler] receives, in the order it receives them.
const (
	// Signal says that a signal handler is due. It also interrupts a wait.
	Signal Event = 1 << iota
	// Collect asks for a walk of the heap.
	Collect
	// AsyncException says that an exception is waiting to be raised.
	AsyncException
	// Review asks whether objects have been dropped whose end others would notice. It also interrupts a wait.
	Review
)

// The events that this package handles itself.
const (
	pendingCall Event = 1 << (iota + 16)
	yield             // another thread has waited a whole switch interval
	abort             // never cleared
	solo              // never cleared: only one thread may pass a checkpoint
	cancel            // the thread's context may be done
	tick              // the running thread is to settle with the Meter
	directed          // some thread has events of its own
)

const (
	handlerEvents = Signal | Collect | AsyncException | Review
	wakingEvents  = Signal | Review
)

// A Breaker is the set of events that an interpreter has yet to handle.
// Any goroutine may use it.
type Breaker struct {
	bits atomic.Uint32
}

// Tripped reports whether the running thread should call [Thread.Checkpoint].
// It is one atomic load.
func (b *Breaker) Tripped() bool { return b.bits.Load() != 0 }

// Trip has the events handled by whichever thread reaches a checkpoint next.
// To reach one thread, even a waiting one, use [Thread.Interrupt].
func (b *Breaker) Trip(e Event) { b.set(e & handlerEvents) }

func (b *Breaker) set(e Event) { b.bits.Or(uint32(e)) }

func (b *Breaker) has(e Event) bool { return Event(b.bits.Load())&e != 0 }

// take clears e and reports whether it was set.
func (b *Breaker) take(e Event) bool {
	if !b.has(e) {
		return false
	}
	b.bits.And(^uint32(e))
	return true
}
