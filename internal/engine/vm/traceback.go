package vm

import (
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// Traceback is one entry of an exception's traceback. Next leads towards where it was raised.
//
//py:type traceback traceback
//py:doc One call on the way to where an exception was raised.
type Traceback struct {
	object.Header
	Next   *Traceback
	Frame  *Frame `py:"tb_frame"`
	offset int32  `py:"tb_lasti"`
	line   int32  // -1 until asked for
}

//py:new traceback(tb_next, tb_frame, tb_lasti, tb_lineno)
func constructTraceback(t *object.Thread, _ *object.Type, next object.Value, frame *Frame, offset, line int32) (*Traceback, error) {
	tb := &Traceback{Header: t.Header(TracebackType), Frame: frame, offset: offset, line: line}
	return tb, tb.setNext(t, next)
}

// Line returns tb_lineno, or -1 if there is none.
func (tb *Traceback) Line() int {
	if tb.line == -1 {
		tb.line = int32(tb.Frame.code.source().LineAt(int(tb.offset)))
	}
	return int(tb.line)
}

// Offset returns tb_lasti.
func (tb *Traceback) Offset() int { return int(tb.offset) }

// Position returns the source range of the instruction, or else tb_lineno with no columns.
func (tb *Traceback) Position() bytecode.Position {
	if at := tb.Frame.code.source().PositionAt(tb.Offset()); tb.offset >= 0 && at.Line >= 0 {
		return at
	}
	line := int32(tb.Line())
	return bytecode.Position{Line: line, EndLine: line, Col: -1, EndCol: -1}
}

//py:getter tb_lineno
func (tb *Traceback) getLine() object.Value { return orNone(tb.Line()) }

//py:getter tb_next
func (tb *Traceback) getNext() *Traceback { return tb.Next }

//py:setter tb_next
func (tb *Traceback) setNext(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return t.TypeErrorf("can't delete tb_next attribute")
	}
	next, ok := AsTraceback(v)
	if !ok && !v.IsNone() {
		return t.TypeErrorf("expected traceback object or None, got '%s'", v.TypeName())
	}
	for link := next; link != nil; link = link.Next {
		if link == tb {
			return t.ValueErrorf("traceback loop detected")
		}
	}
	tb.Next = next
	return nil
}

//py:method __dir__()
func (tb *Traceback) dir(t *object.Thread) *object.List {
	return t.NewList([]object.Value{names.tb_frame.Value(), names.tb_next.Value(), names.tb_lasti.Value(), names.tb_lineno.Value()})
}

// maxKeptSource bounds what KeepSource adds to an interpreter's memory. Longer source is mostly data.
const maxKeptSource = 256 << 10

// KeepSource lets tracebacks quote new, private code that has no file. The text lasts as long as any of the code.
func (c *Code) KeepSource(t *object.Thread, text string) {
	if u := c.body.unit; len(text) <= maxKeptSource {
		u.text = strings.Clone(text)
		u.size += len(text)
		t.Charge(len(text))
	}
}

// Source returns what KeepSource was given for c or the code around it, or "".
func (c *Code) Source() string { return c.body.unit.text }

// TracebackOf returns the outermost entry of an exception's traceback, or nil.
func TracebackOf(exc *object.Exception) *Traceback {
	if exc.Traceback.IsNull() {
		return nil
	}
	tb, _ := AsTraceback(exc.Traceback)
	return tb
}

// addTraceback records that exc has reached f.
func (f *Frame) addTraceback(t *object.Thread, exc *object.Exception) {
	tb := &Traceback{Header: t.Header(TracebackType), Next: TracebackOf(exc), Frame: f, offset: f.origin().Offset, line: -1}
	exc.Traceback = tb.Value()
	if exc.Unseen = exc.Unseen && tb.Next == nil && f.state&escaped == 0; exc.Unseen {
		f.state |= tracedBack
	} else {
		f.escape()
	}
}

// forgetTraceback is called when f has handled exc. After a plain "except KeyError:", it lets the stack reuse
// f, which would otherwise have to outlive its call, and so would all its callers.
func (f *Frame) forgetTraceback(exc *object.Exception) {
	if exc != nil && exc.Unseen && exc.Discarded {
		if tb := TracebackOf(exc); tb != nil && tb.Frame == f {
			exc.Traceback = object.Null
			f.state &^= tracedBack
		}
	}
}
