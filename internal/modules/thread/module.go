// Package thread is the module _thread. A Python thread is a goroutine that competes for its interpreter's turn.
package thread

import (
	"math"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/signals"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _thread.
var Module = &object.ModuleDef{
	Name:      "_thread",
	Doc:       "Threads and locks, on which module threading is built.",
	Functions: functions,
	Types:     []*object.Type{lockType, rlockType, localType, handleType, exceptHookArgs},
	Constants: func(add func(string, object.Value)) {
		add("LockType", lockType.Value())
		add("error", object.RuntimeError.Value())
		add("TIMEOUT_MAX", object.Float(math.MaxInt64/1_000_000_000))
		add("_NAME_MAXLEN", object.Int(maxNameLength))
	},
}

const maxNameLength = 15

//py:state
type state struct {
	starting  []*start  // threads that have yet to take the turn
	joinable  []*handle // threads that shutdown waits for
	count     int
	stackSize int
	closing   bool
}

var stateKey = object.NewStateKey[state]()

// threadState is what each thread has of its own.
//
//py:state
type threadState struct {
	name  string
	ended bool
}

var threadStateKey = object.NewStateKey[threadState]()

// Shutdown waits for the threads that are not daemons, as an interpreter does before it ends, and then forbids new ones.
func Shutdown(t *object.Thread) (err error) {
	if threading := t.Interp.Modules.GetStr(names.threading); !threading.IsAbsent() {
		_, err = t.CallMethod(threading, names._shutdown)
	}
	stateKey.Get(t).closing = true
	return err
}

// Wait waits for the goroutines of all the threads that Python code started. Call it without the turn, after aborting it.
func Wait(in *object.Interp) { in.Goroutines.Wait() }

func identOf(t *object.Thread) int64 { return t.Interp.ThreadIdent(t.Sched) }

//py:function get_ident()
//py:function get_native_id()
func getIdent(t *object.Thread) int64 { return identOf(t) }

//py:function _get_main_thread_ident()
func mainIdent(t *object.Thread) int64 { return identOf(t.Interp.Threads[0]) }

//py:function _is_main_interpreter()
func isMainInterpreter(t *object.Thread) bool { return !t.Interp.Options.IsChild }

//py:function daemon_threads_allowed()
func daemonsAllowed(t *object.Thread) bool { return !t.Interp.Options.NoDaemonThreads }

//py:function _count()
func count(t *object.Thread) int { return stateKey.Get(t).count }

//py:function exit()
//py:function exit_thread()
func exit(t *object.Thread) error { return t.Raise(t.NewException(object.SystemExit)) }

//py:function interrupt_main(signum=2, /)
func interruptMain(t *object.Thread, signal int32) error {
	if signal < 1 || signal >= signals.Limit {
		return t.ValueErrorf("signal number out of range")
	}
	if receiver := t.Interp.Host.Signals; receiver.OwnsProcess() || receiver.Action(syscall.Signal(signal)) == signals.Catch {
		receiver.Post(syscall.Signal(signal))
	} else if syscall.Signal(signal) == syscall.SIGINT {
		t.Interp.Threads[0].Interrupt()
	}
	return t.Sched.Checkpoint() // in the main thread, the call itself raises
}

// stackSize only remembers the size, since the stack of a goroutine grows as needed.
//
//py:function stack_size(size=0, /)
func stackSize(t *object.Thread, size int) (int, error) {
	const smallest = 32 << 10
	switch {
	case size < 0:
		return 0, t.ValueErrorf("size must be 0 or a positive value")
	case size > 0 && size < smallest:
		return 0, t.ValueErrorf("size not valid: %d bytes", size)
	}
	s := stateKey.Get(t)
	size, s.stackSize = s.stackSize, size
	return size, nil
}

//py:function _get_name()
func getName(t *object.Thread) string { return threadStateKey.OfThread(t).name }

//py:function set_name(name)
func setName(t *object.Thread, name *object.Str) {
	threadStateKey.OfThread(t).name = name.Substring(t, 0, min(name.Len(), maxNameLength)).Text()
}

var exceptHookArgs = object.NewStructSequence("_thread._ExceptHookArgs", []string{"exc_type", "exc_value", "exc_traceback", "thread"}, 4)

//py:function _excepthook(args, /)
func exceptHook(t *object.Thread, args object.Value) error {
	if !args.Is(exceptHookArgs) {
		return t.TypeErrorf("_thread.excepthook argument type must be ExceptHookArgs")
	}
	fields := object.StructFields(args)
	if exc, ok := object.AsException(fields[1]); ok && fields[0] != object.SystemExit.Value() {
		t.Sched.Note("uncaught", exc)
	}
	thread := fields[3]
	file, err := t.LookupAttr(t.Interp.Sys.Value(), names.stderr)
	if file.IsAbsent() && !thread.IsNone() && err == nil {
		file, err = t.GetAttr(thread, names._stderr)
	}
	if fields[0] == object.SystemExit.Value() || file.IsAbsent() {
		return err
	}
	name, err := t.LookupAttr(thread, names.name)
	if err != nil {
		return err
	}
	text, err := t.StrText(name.Or(object.Int(identOf(t))))
	if err == nil {
		_, err = t.CallMethod(file, names.write, t.Text("Exception in thread "+text+":\n"))
	}
	if err == nil {
		_, err = t.CallImported("traceback", names.print_exception, fields[0], fields[1], fields[2], object.None, file)
	}
	if err == nil {
		_, err = t.CallMethod(file, names.flush)
	}
	return err
}
