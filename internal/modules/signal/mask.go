package signal

import (
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/signals"
)

// threadState is what the kernel would keep for a thread.
//
//py:state
type threadState struct {
	mask    signals.Set
	awaited signals.Set // by sigwait
	pending signals.Set `copy:"reset"` // sent to this thread, and blocked
}

var threadKey = object.NewStateKey[threadState]()

// Mask returns the signals that a thread blocks.
func Mask(t *object.Thread) signals.Set { return threadKey.OfThread(t).mask }

// InheritMask gives a new thread the mask of the one that starts it.
func InheritMask(t, parent *object.Thread) {
	if mask := Mask(parent); mask != 0 {
		threadKey.OfThread(t).mask = mask
	}
}

// A Set is an argument that lists signals.
type Set signals.Set

// ToSet converts an iterable of signal numbers.
func ToSet(t *object.Thread, v object.Value) (set Set, _ error) {
	for item, err := range t.Items(v) {
		if err != nil {
			return 0, err
		}
		n, err := t.ToSize(item, nil)
		if err != nil {
			return 0, err
		}
		if n < 1 || n >= signals.Limit {
			return 0, t.ValueErrorf("signal number %d out of range [1; %d]", n, signals.Limit-1)
		}
		set |= Set(signals.Only(syscall.Signal(n)) & signals.Changeable)
	}
	return set, nil
}

func setValue(t *object.Thread, set signals.Set) (*object.Set, error) {
	result := t.NewSet()
	for sig := range set.All() {
		if err := result.Add(t, object.Int(int(sig))); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// settle tells the receiver of the threads' masks, and delivers the signals that some thread no longer blocks.
func settle(t *object.Thread) {
	var masked, awaited signals.Set
	blockedByAll := signals.Valid
	for _, thread := range t.Interp.Threads {
		s := threadKey.OfThread(thread)
		masked, awaited, blockedByAll = masked|s.mask, awaited|s.awaited, blockedByAll&s.mask
	}
	receiver, own := t.Interp.Host.Signals, threadKey.OfThread(t)
	receiver.SetMasked(masked | awaited)
	for sig := range (own.pending &^ (own.mask | own.awaited)).All() {
		own.pending &^= signals.Only(sig)
		receiver.Deliver(sig)
	}
	for {
		sig, _ := receiver.Take(^(blockedByAll | awaited))
		if sig == 0 {
			return
		}
		receiver.Deliver(sig)
	}
}

func changeMask(t *object.Thread, mask *signals.Set, how int32, set Set) error {
	switch how {
	case signals.Block:
		*mask |= signals.Set(set)
	case signals.Unblock:
		*mask &^= signals.Set(set)
	case signals.SetMask:
		*mask = signals.Set(set)
	default:
		return t.OSError(syscall.EINVAL)
	}
	return nil
}

//py:function pthread_sigmask(how, mask, /)
//py:doc Change the set of signals that the calling thread blocks, and return the old one.
func setMask(t *object.Thread, how int32, set Set) (*object.Set, error) {
	old := Mask(t)
	if err := changeMask(t, &threadKey.OfThread(t).mask, how, set); err != nil {
		return nil, err
	}
	settle(t)
	if err := runHandlers(t); err != nil {
		return nil, err
	}
	return setValue(t, old)
}

//py:function sigpending()
//py:doc Return the signals that have arrived and that the calling thread blocks.
func pending(t *object.Thread) (*object.Set, error) {
	settle(t)
	s := threadKey.OfThread(t)
	return setValue(t, (s.pending|t.Interp.Host.Signals.Held())&s.mask)
}

// await takes one of some signals in place of its action.
func await(t *object.Thread, wanted Set, deadline time.Time) (sig syscall.Signal, fromSelf bool, err error) {
	receiver, s := t.Interp.Host.Signals, threadKey.OfThread(t)
	outer := s.awaited // a handler can wait in the middle of a wait
	s.awaited |= signals.Set(wanted)
	settle(t)
	err = receiver.Waiters.Wait(t.Sched, ceval.Wait{What: "signal", Deadline: deadline}, func() bool {
		if own := s.pending & signals.Set(wanted); own != 0 {
			sig, fromSelf = own.First(), true
			s.pending &^= signals.Only(sig)
		} else {
			sig, fromSelf = receiver.Take(signals.Set(wanted))
		}
		return sig != 0
	})
	s.awaited = outer
	settle(t)
	return sig, fromSelf, err
}

//py:function sigwait(sigset, /)
//py:doc Wait for one of some signals, and return its number.
func waitForNumber(t *object.Thread, wanted Set) (int, error) {
	sig, _, err := await(t, wanted, time.Time{})
	return int(sig), err
}

var infoType = object.NewStructSequence("signal.struct_siginfo",
	[]string{"si_signo", "si_code", "si_errno", "si_pid", "si_uid", "si_status", "si_band"}, 7)

func awaitInfo(t *object.Thread, wanted Set, deadline time.Time) (object.Value, error) {
	sig, fromSelf, err := await(t, wanted, deadline)
	if err == ceval.ErrTimeout {
		return object.None, nil
	}
	zero := object.Int(0)
	if process := &t.Interp.Host.Process; fromSelf {
		return t.NewStructSequence(infoType,
			object.Int(int(sig)), zero, zero, object.Int(process.PID()), object.Int(process.Identity().UID), zero, zero), err
	}
	unknown := object.None // Go passes on only the number
	return t.NewStructSequence(infoType, object.Int(int(sig)), unknown, zero, unknown, unknown, unknown, unknown), err
}

//py:function sigwaitinfo(sigset, /)
//py:doc Wait for one of some signals, and describe it.
func waitForInfo(t *object.Thread, wanted Set) (object.Value, error) {
	return awaitInfo(t, wanted, time.Time{})
}

//py:function sigtimedwait(sigset, timeout, /)
//py:doc Wait for one of some signals, and describe it. Return None if none comes in time.
func waitInTime(t *object.Thread, wanted Set, timeout object.Seconds) (object.Value, error) {
	if timeout < 0 {
		return object.Null, t.ValueErrorf("timeout must be non-negative")
	}
	return awaitInfo(t, wanted, t.Sched.Deadline(time.Duration(timeout)))
}
