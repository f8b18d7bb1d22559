package faulthandler

import (
	"fmt"
	"syscall"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/signals"
)

//py:function dump_traceback_later(timeout, repeat=False, file=None, exit=False)
//py:doc Dump every thread after timeout seconds, unless that is cancelled.
func dumpLater(t *object.Thread, timeout object.Seconds, repeat bool, file object.Value, exit bool) error {
	delay := time.Duration(timeout)
	if delay <= 0 {
		return t.ValueErrorf("timeout must be greater than 0")
	}
	to, err := newTarget(t, file, true)
	if err != nil {
		return err
	}
	Stop(t)
	s, turn := stateKey.Get(t), t.Turn
	var timer *time.Timer
	expire := func(running *ceval.Thread) error {
		t, ok := running.Handler().(*object.Thread)
		if !ok || s.timer != timer {
			return nil
		}
		to.dump(t, nil, timeoutHeading(delay))
		if exit {
			_, err := t.CallImported("posix", names._exit, object.Int(1))
			return err
		}
		if repeat && s.timer == timer {
			timer.Reset(delay)
		}
		return nil
	}
	timer = time.AfterFunc(delay, func() { _ = turn.AddPendingCall(expire) }) // a full queue loses the dump
	s.timer, s.watchdog = timer, to
	return nil
}

func timeoutHeading(d time.Duration) string {
	fraction := ""
	if micros := (d % time.Second).Microseconds(); micros != 0 {
		fraction = fmt.Sprintf(".%06d", micros)
	}
	return fmt.Sprintf("Timeout (%d:%02d:%02d%s)!\n", int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60, fraction)
}

// Stop cancels the timer, which would keep an interpreter alive after it has ended.
//
//py:function cancel_dump_traceback_later()
func Stop(t *object.Thread) {
	if s := stateKey.Get(t); s.timer != nil {
		s.timer.Stop()
		s.timer, s.watchdog = nil, target{}
	}
}

// A trigger is a signal handler that dumps the stacks.
//
//py:type faulthandler.trigger
type trigger struct {
	object.Header
	to       target
	chain    bool
	previous object.Value
}

//py:slot Call
func (tr *trigger) fire(t *object.Thread, call object.Args) (object.Value, error) {
	args := call.Positional()
	if len(args) != 2 {
		return object.Null, t.TypeErrorf("a signal handler takes a number and a frame")
	}
	tr.to.dump(t, t, "")
	return object.None, tr.passOn(t, args[0], args[1])
}

// passOn does what the signal did before, if that was asked for.
func (tr *trigger) passOn(t *object.Thread, signal, frame object.Value) (err error) {
	switch {
	case !tr.chain:
	case tr.previous.IsCallable():
		_, err = t.Call(tr.previous, signal, frame)
	default:
		if _, err := t.CallImported("_signal", names.signal, signal, tr.previous); err != nil {
			return err
		}
		if _, err := t.CallImported("_signal", names.raise_signal, signal); err != nil {
			return err
		}
		_, err = t.CallImported("_signal", names.signal, signal, tr.Value())
	}
	return err
}

//py:function register(signum, file=None, all_threads=True, chain=False)
//py:doc Dump the stacks whenever a signal arrives.
func register(t *object.Thread, signal int32, file object.Value, allThreads, chain bool) error {
	to, err := newTarget(t, file, allThreads)
	if err != nil {
		return err
	}
	tr := object.New[trigger](t, triggerType)
	tr.to, tr.chain = to, chain
	defer t.Release(t.Hold(tr.Value()))
	if _, err := unregister(t, signal); err != nil {
		return err
	}
	tr.previous, err = t.CallImported("_signal", names.signal, object.Int(signal), tr.Value())
	return err
}

//py:function unregister(signum, /)
//py:doc Undo register, and report whether it had been called.
func unregister(t *object.Thread, signal int32) (bool, error) {
	switch syscall.Signal(signal) {
	case syscall.SIGSEGV, syscall.SIGFPE, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL:
		return false, t.Errorf(object.RuntimeError, "signal %d cannot be registered, use enable() instead", signal)
	}
	if signal < 1 || signal >= signals.Limit {
		return false, t.ValueErrorf("signal number out of range")
	}
	handler, err := t.CallImported("_signal", names.getsignal, object.Int(signal))
	if err != nil {
		return false, err
	}
	tr, ok := asTrigger(handler)
	if ok {
		_, err = t.CallImported("_signal", names.signal, object.Int(signal), tr.previous)
	}
	return ok, err
}
