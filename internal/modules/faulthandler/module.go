// Package faulthandler is the module faulthandler. A dump needs the turn, so one that a timer or
// a signal asks for comes at the next checkpoint or wait.
package faulthandler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines faulthandler.
var Module = &object.ModuleDef{Name: "faulthandler", Doc: "Dumps of the Python stacks, for a program that is stuck or dying.", Functions: functions}

const (
	maxFrames     = 100
	maxNameLength = 500
)

// A target says where a dump goes and what it covers.
type target struct {
	file       object.Value // kept so that it stays open
	fd         int
	allThreads bool
}

//py:state
type state struct {
	onAbort  target // its file is null while disabled
	watchdog target
	timer    *time.Timer `walk:"opaque" copy:"reset"`
}

var stateKey = object.NewStateKey[state]()

func newTarget(t *object.Thread, file object.Value, allThreads bool) (_ target, err error) {
	if file.IsAbsent() {
		if file = t.Interp.Sys.Get(names.stderr); file.IsNull() {
			if file, err = t.ImportAttr("sys", names.stderr); err != nil {
				return target{}, err
			}
		}
		if file.IsNone() {
			return target{}, t.Errorf(object.RuntimeError, "sys.stderr is None")
		}
	}
	defer t.Release(t.Hold(file))
	number := file
	if !file.IsInt() {
		if number, err = t.CallMethod(file, names.fileno); err != nil {
			return target{}, err
		}
		_, _ = t.CallMethod(file, names.flush) // a dump is worth more than what was buffered
	}
	fd, err := t.ToInt32(number)
	if err == nil && fd < 0 {
		err = t.ValueErrorf("file is not a valid file descriptor")
	}
	return target{file, int(fd), allThreads}, err
}

// write drops errors, as there is nowhere left to report them.
func (to target) write(t *object.Thread, text string) {
	_, _ = t.Interp.Host.Descriptors.Write(t.Sched, to.fd, []byte(text))
}

// dump writes the stacks under a heading. current is the thread to mark as such, if any.
func (to target) dump(t, current *object.Thread, heading string) {
	if !to.allThreads {
		to.write(t, heading+"Stack (most recent call first):\n"+stack(t))
		return
	}
	var stacks []string
	for _, thread := range slices.Backward(t.Interp.Threads) {
		title := "Thread"
		if thread == current {
			title = "Current thread"
		}
		stacks = append(stacks, fmt.Sprintf("%s 0x%016x (most recent call first):\n%s", title, t.Interp.ThreadIdent(thread.Sched), stack(thread)))
	}
	to.write(t, heading+strings.Join(stacks, "\n"))
}

func stack(t *object.Thread) string {
	frame := vm.CurrentFrame(t, 0)
	if frame == nil {
		return "  <no Python frame>\n"
	}
	var text []byte
	for depth := 0; frame != nil; depth, frame = depth+1, frame.Back(t) {
		if depth == maxFrames {
			return string(text) + "  ...\n"
		}
		code := frame.Code().Value()
		text = fmt.Appendf(text, "  File \"%s\", line %d in %s\n", describe(t, code, names.co_filename), frame.Line(), describe(t, code, names.co_name))
	}
	return string(text)
}

// describe returns a name that a code object has, short and in ASCII.
func describe(t *object.Thread, code object.Value, attribute *object.Str) string {
	name, err := t.GetAttr(code, attribute)
	if err != nil {
		return "???"
	}
	text, _ := t.StrText(name) // it is a str
	quoted := strconv.QuoteToASCII(text)
	if text = quoted[1 : len(quoted)-1]; len(text) > maxNameLength {
		return text[:maxNameLength] + "..."
	}
	return text
}

//py:function dump_traceback(file=None, all_threads=True)
//py:doc Write the stack of every thread, or of this one.
func dumpNow(t *object.Thread, file object.Value, allThreads bool) error {
	to, err := newTarget(t, file, allThreads)
	if err == nil {
		to.dump(t, t, "")
	}
	return err
}

//py:function dump_c_stack(file=None)
//py:doc Say that there is no C stack.
func dumpCStack(t *object.Thread, file object.Value) error {
	to, err := newTarget(t, file, false)
	if err == nil {
		to.write(t, "Current thread's C stack trace (most recent call first):\n  <cannot get C stack on this system>\n")
	}
	return err
}

//py:function enable(file=None, all_threads=True, c_stack=True)
//py:doc Dump the stacks if os.abort is called. Go's runtime reports faults itself.
func enable(t *object.Thread, file object.Value, allThreads, _ bool) error {
	to, err := newTarget(t, file, allThreads)
	if err == nil {
		stateKey.Get(t).onAbort = to
	}
	return err
}

//py:function disable()
//py:doc Undo enable, and report whether it had been called.
func disable(t *object.Thread) bool {
	was := isEnabled(t)
	stateKey.Get(t).onAbort = target{}
	return was
}

//py:function is_enabled()
func isEnabled(t *object.Thread) bool { return !stateKey.Get(t).onAbort.file.IsNull() }

// ReportAbort dumps the stacks of an interpreter that is about to abort, if it asked for that.
func ReportAbort(t *object.Thread) {
	if isEnabled(t) {
		stateKey.Get(t).onAbort.dump(t, t, "Fatal Python error: Aborted\n\n")
	}
}
