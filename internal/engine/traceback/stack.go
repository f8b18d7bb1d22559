package traceback

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// These bound the stacks of a whole capture, since any number of exceptions can share one traceback.
const (
	maxCalls      = 1 << 21 // twice the deepest stack
	maxFrames     = 10_000
	maxTableBytes = 32 << 20 // of bytecode whose positions are decoded
	maxName       = 4096
)

// A run is a call, and the number that follow it from the same instruction.
type run struct {
	*vm.Traceback
	repeats int
}

func (c *capturer) stack(tb *vm.Traceback) (s Stack) {
	var runs []run
	calls := 0
	for ; tb != nil && c.calls < maxCalls; tb = tb.Next {
		if last := len(runs) - 1; last >= 0 && runs[last].Frame.Code() == tb.Frame.Code() && runs[last].Offset() == tb.Offset() && tb.Offset() >= 0 {
			runs[last].repeats++
		} else {
			runs = append(runs, run{Traceback: tb})
		}
		calls++
		c.calls++
	}
	// The innermost frames say most. Half of what is left is saved for the exceptions to come.
	for room := max((maxFrames-c.frames)/2, 1); len(runs) > room; runs = runs[1:] {
		s.omitted += 1 + runs[0].repeats
	}
	if len(runs) > 0 {
		c.frames += len(runs)
		s.Frames = make([]Frame, len(runs))
	}
	for i := len(runs) - 1; i >= 0; i-- {
		s.Frames[i] = c.frame(runs[i])
	}
	if limit := c.t.Interp.Sys.Get(names.tracebacklimit); limit.IsSmallInt() && limit.SmallInt() <= int64(calls-s.omitted) {
		s.hidden, s.omitted = calls-s.omitted-int(max(limit.SmallInt(), 0)), 0
	}
	return s
}

func (c *capturer) frame(r run) Frame {
	code := r.Frame.Code()
	f := Frame{File: name(code.Filename), Function: name(code.Name()), Repeats: r.repeats, source: c.sourceOf(code)}
	if c.tableBytes > maxTableBytes {
		f.Position = onLine(-1)
		return f
	}
	c.tableBytes += max(r.Offset(), 0)
	f.Position = r.Position()
	return f
}

func name(s *object.Str) string {
	if len(s.Text()) > maxName {
		return shorten(s.Text(), shortText)
	}
	return s.Text()
}

// CaptureStack copies a traceback, which may be nil.
func CaptureStack(t *object.Thread, tb *vm.Traceback) Stack { return (&capturer{t: t}).stack(tb) }
