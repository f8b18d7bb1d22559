// Package signal is the module _signal. Only the interpreter that owns the process gets the process's signals.
// One that Go has started may set handlers too, which run for the signals that it sends itself.
package signal

import (
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/collector"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/host/signals"
	"github.com/subpy/subpy/internal/modules/preexec"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_signal",
	Doc:       "Signal handlers, which the module signal exports.",
	Functions: preexec.Guard("signal", functions, childFunctions, "strsignal valid_signals siginterrupt"),
	Types:     []*object.Type{infoType},
	Constants: addConstants,
	Init:      initModule,
}

// The handlers that are not functions.
var (
	defaultAction = object.Int(0)
	ignoreAction  = object.Int(1)
)

func addConstants(add func(string, object.Value)) {
	for sig := syscall.Signal(1); sig < signals.Limit; sig++ {
		if name := unix.SignalName(sig); name != "" {
			add(name, object.Int(int(sig)))
		}
	}
	add("SIGIOT", object.Int(int(syscall.SIGIOT)))
	add("NSIG", object.Int(signals.Limit))
	add("SIG_DFL", defaultAction)
	add("SIG_IGN", ignoreAction)
	add("SIG_BLOCK", object.Int(signals.Block))
	add("SIG_UNBLOCK", object.Int(signals.Unblock))
	add("SIG_SETMASK", object.Int(signals.SetMask))
	add("ITIMER_REAL", object.Int(int(signals.RealTimer)))
	add("ITIMER_VIRTUAL", object.Int(int(signals.VirtualTimer)))
	add("ITIMER_PROF", object.Int(int(signals.ProfileTimer)))
	add("ItimerError", ItimerError.Value())
}

//py:state
type state struct {
	handlers       []object.Value // by number; null stands for what the process started with
	raiseInterrupt object.Value   // default_int_handler
	handled        int            // how many handlers have run
}

var stateKey = object.NewStateKey[state]()

// Install makes t the thread that runs signal handlers, and has SIGINT raise KeyboardInterrupt in it.
// It does nothing unless the interpreter owns the process.
func Install(t *object.Thread) {
	receiver := t.Interp.Host.Signals
	if !receiver.OwnsProcess() {
		return
	}
	s := becomeMain(t)
	receiver.TakeOver()
	threadKey.OfThread(t).mask = signals.KernelMask()
	settle(t)
	if receiver.Action(syscall.SIGINT) != signals.Ignore && receiver.SetAction(syscall.SIGINT, signals.Catch) == nil {
		s.handlers[syscall.SIGINT] = s.interruptHandler(t)
	}
}

func becomeMain(t *object.Thread) *state {
	s := stateKey.Get(t)
	if s.handlers == nil {
		s.handlers = make([]object.Value, signals.Limit)
		s.attach(t)
	}
	return s
}

func (s *state) attach(t *object.Thread) {
	t.OnSignal = s
	t.Interp.Host.Signals.SetMain(t.Sched)
}

// AfterCopy puts into effect the handlers that a template's copy has inherited.
func AfterCopy(t *object.Thread) {
	s := stateKey.Get(t)
	if s.handlers == nil {
		return
	}
	s.attach(t)
	for sig, handler := range s.handlers {
		if !handler.IsNull() {
			action, _ := actionOf(t, handler) // both worked for the template
			_ = t.Interp.Host.Signals.SetAction(syscall.Signal(sig), action)
		}
	}
}

// requireMain fails unless t may set handlers.
func requireMain(t *object.Thread, function string) (*state, error) {
	if t.Interp.Options.IsChild || t != t.Interp.Threads[0] {
		return nil, t.ValueErrorf("%s only works in main thread of the main interpreter", function)
	}
	return becomeMain(t), nil
}

// runHandlers runs those that are due, if t is the thread for that.
func runHandlers(t *object.Thread) error {
	if t.OnSignal == nil {
		return nil
	}
	return t.OnSignal.HandleSignals(t)
}

// interruptHandler exists before the module does, and must be the very function that the module has.
func (s *state) interruptHandler(t *object.Thread) object.Value {
	if s.raiseInterrupt.IsNull() {
		s.raiseInterrupt = t.NewBuiltin(&interruptFunctions[0], object.Null).Value()
	}
	return s.raiseInterrupt
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Set(t, names.default_int_handler, stateKey.Get(t).interruptHandler(t))
	return nil
}

//py:function interrupt.default_int_handler(signalnum, frame, /)
//py:doc Raise KeyboardInterrupt. This is the first handler of SIGINT.
func defaultIntHandler(t *object.Thread, _ int32, _ object.Value) error {
	return t.Raise(t.NewException(object.KeyboardInterrupt))
}

// HandleSignals implements object.SignalHandler.
func (s *state) HandleSignals(t *object.Thread) error {
	Settle(t)
	for {
		sig, ok := t.Interp.Host.Signals.Next()
		if !ok {
			return nil
		}
		handler := s.handlers[sig]
		if handler.IsNull() || !handler.IsCallable() {
			continue // it was replaced after the signal arrived
		}
		frame := object.None
		if f := vm.CurrentFrame(t, 0); f != nil {
			frame = f.Value()
		}
		s.handled++
		if _, err := t.Call(handler, object.Int(int(sig)), frame); err != nil {
			return err
		}
	}
}

// number is a valid signal number.
type number syscall.Signal

func toNumber(t *object.Thread, v object.Value) (number, error) {
	n, err := t.ToInt32(v)
	if err == nil && (n < 1 || n >= signals.Limit) {
		err = t.ValueErrorf("signal number out of range")
	}
	return number(n), err
}

//py:function getsignal(signalnum, /)
//py:doc Return the handler of a signal: a callable, SIG_DFL or SIG_IGN.
func getSignal(t *object.Thread, sig number) object.Value {
	handlers := stateKey.Get(t).handlers
	switch {
	case handlers != nil && !handlers[sig].IsNull():
		return handlers[sig]
	case t.Interp.Host.Signals.Action(syscall.Signal(sig)) == signals.Ignore:
		return ignoreAction
	}
	return defaultAction
}

func actionOf(t *object.Thread, handler object.Value) (signals.Action, error) {
	switch {
	case handler == defaultAction:
		return signals.Default, nil
	case handler == ignoreAction:
		return signals.Ignore, nil
	case handler.IsCallable():
		return signals.Catch, nil
	}
	return 0, t.TypeErrorf("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
}

//py:function signal(signalnum, handler, /)
//py:doc Set the handler of a signal, and return the old one. A handler is called with the number and a frame.
func setSignal(t *object.Thread, signum, handler object.Value) (object.Value, error) {
	s, err := requireMain(t, "signal")
	if err != nil {
		return object.Null, err
	}
	sig, err := toNumber(t, signum)
	if err != nil {
		return object.Null, err
	}
	action, err := actionOf(t, handler)
	if err != nil {
		return object.Null, err
	}
	if err := runHandlers(t); err != nil {
		return object.Null, err
	}
	old := getSignal(t, sig)
	if err := t.Interp.Host.Signals.SetAction(syscall.Signal(sig), action); err != nil {
		return object.Null, t.OSError(err)
	}
	s.handlers[sig] = handler
	return old, nil
}

//py:function raise_signal(signalnum, /)
//py:doc Send a signal to the calling thread.
func raiseSignal(t *object.Thread, sig int32) error { return send(t, t, syscall.Signal(sig)) }

//py:function pthread_kill(thread_id, signalnum, /)
//py:doc Send a signal to a thread.
func killThread(t *object.Thread, ident int64, sig int32) error {
	if err := t.Audit("signal.pthread_kill", object.Int(ident), object.Int(sig)); err != nil {
		return err
	}
	at := slices.IndexFunc(t.Interp.Threads, func(other *object.Thread) bool { return t.Interp.ThreadIdent(other.Sched) == ident })
	if at < 0 {
		return t.OSError(syscall.ESRCH)
	}
	return send(t, t.Interp.Threads[at], syscall.Signal(sig))
}

// send sends a signal to a thread. Unless that blocks or awaits it, the handler runs in the main thread.
func send(t, target *object.Thread, sig syscall.Signal) error {
	collector.BeforeObserving(t)
	receiver, s := t.Interp.Host.Signals, threadKey.OfThread(target)
	switch {
	case sig < 0 || sig >= signals.Limit:
		return t.OSError(syscall.EINVAL)
	case sig == 0:
	case (s.mask | s.awaited).Has(sig):
		s.pending |= signals.Only(sig)
		target.Sched.Wake()
	case receiver.MayRaise(sig):
		receiver.Deliver(sig)
	default:
		return t.OSError(syscall.EPERM)
	}
	return runHandlers(t)
}

// Settle delivers a signal that the process has just been sent, unless every thread blocks it.
func Settle(t *object.Thread) {
	if t.Interp.Host.Signals.Held() != 0 {
		settle(t)
	}
}

//py:function pause()
//py:doc Wait until a signal has been handled.
func pause(t *object.Thread) error {
	s := stateKey.Get(t)
	before := s.handled
	return t.Sched.Wait(ceval.Wait{What: "signal"}, func() bool { return s.handled != before })
}

// siginterrupt has nothing to change: every wait runs handlers, and then goes on.
//
//py:function siginterrupt(signalnum, flag, /)
func siginterrupt(_ number, _ int32) {}

//py:function set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)
//py:doc Have the number of each signal written to a non-blocking descriptor, and return the old one.
func setWakeupFD(t *object.Thread, fd int32, _ bool) (int, error) {
	if _, err := requireMain(t, "set_wakeup_fd"); err != nil {
		return 0, err
	}
	if fd != -1 {
		if blocking, err := t.Interp.Host.Descriptors.Blocking(int(fd)); err != nil {
			return 0, t.OSError(err)
		} else if blocking {
			return 0, t.ValueErrorf("the fd %d must be in non-blocking mode", fd)
		}
	}
	return t.Interp.Host.Signals.SetWakeupFD(int(fd)), nil
}

//py:function strsignal(signalnum, /)
//py:doc Return the description of a signal, or None if it has none.
func strsignal(t *object.Thread, sig number) object.Value {
	if unix.SignalName(syscall.Signal(sig)) == "" {
		return object.None
	}
	text := []byte(syscall.Signal(sig).String())
	text[0] &^= 'a' - 'A' // Go's table is C's, in lower case
	return t.Text(string(text))
}

//py:function valid_signals()
//py:doc Return the set of signal numbers.
func validSignals(t *object.Thread) (*object.Set, error) { return setValue(t, signals.Valid) }
