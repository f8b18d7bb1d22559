package traceback

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

// A script chooses the shape of an exception, and the copy counts against no limit. So these bound a whole capture.
const (
	maxExceptions = 1000
	maxText       = 1 << 20 // bytes, apart from the first message
	shortText     = 200     // bytes that any text may keep
	maxNotes      = 100     // of each exception
	maxScriptTime = 2 * time.Second
)

// Python prints no more of a group than this.
const (
	maxGroupWidth = 15
	maxGroupDepth = 10
)

type capturer struct {
	t       *object.Thread
	seen    map[*object.Exception]bool
	pending []link
	sources map[sourceKey]*source

	exceptions, text, calls, frames, tableBytes int // spent so far

	stopTimer func() // nil until a script's code may run
}

// A link is an exception whose cause, context and members are yet to be copied.
type link struct {
	from  *object.Exception
	to    *Exception
	depth int // in groups
}

// Capture copies an exception, with those that led to it and those that it groups.
func Capture(t *object.Thread, exc *object.Exception) *Exception {
	defer t.Release(t.Hold())
	c := capturer{t: t, seen: map[*object.Exception]bool{}}
	defer func() {
		if c.stopTimer != nil {
			c.stopTimer()
		}
	}()
	e := c.exception(exc, 0)
	for len(c.pending) > 0 {
		last := len(c.pending) - 1
		next := c.pending[last]
		c.pending = c.pending[:last]
		c.follow(next)
	}
	const exceptionSize, callSize = 512, 128
	e.Size = len(e.Message) + c.text + c.exceptions*exceptionSize + c.calls*callSize
	return e
}

// startTimer comes before anything that can run a script's code, such as a __str__ that never returns.
func (c *capturer) startTimer() {
	if c.stopTimer != nil {
		return
	}
	sched := c.t.Sched
	ctx, cancel := context.WithTimeout(sched.Context(), maxScriptTime)
	previous := sched.SetContext(ctx)
	c.stopTimer = func() {
		sched.SetContext(previous)
		cancel()
	}
}

func (c *capturer) exception(exc *object.Exception, depth int) *Exception {
	c.t.Hold(exc.Value())
	c.seen[exc] = true
	e := &Exception{Err: crossinterp.GoErrorOf(c.t, exc), Stack: c.stack(vm.TracebackOf(exc)), Ancestors: c.ancestors(exc.Type())}
	e.Class = e.Ancestors[0].Name
	if e.Message = c.message(exc); c.exceptions > 0 {
		e.Message = c.clip(e.Message)
	}
	e.notes = c.notes(exc)
	if fault, ok := object.AsSyntaxErrorObject(exc.Value()); ok {
		e.syntax = c.syntaxError(fault)
	}
	c.suggest(exc, e)
	c.exceptions++
	c.pending = append(c.pending, link{exc, e, depth})
	return e
}

func (c *capturer) follow(l link) {
	earlier := l.from.Cause
	if l.to.IsCause = earlier != nil && !c.seen[earlier]; !l.to.IsCause && !l.from.SuppressContext {
		earlier = l.from.Context
	}
	if earlier != nil && !c.seen[earlier] {
		if l.to.isChainCut = c.exceptions >= maxExceptions; !l.to.isChainCut {
			l.to.Earlier = c.exception(earlier, l.depth)
		}
	}
	group, ok := object.AsExceptionGroupObject(l.from.Value())
	if !ok || group.Exceptions == nil {
		return
	}
	members := group.Exceptions.Items
	l.to.groupSize = len(members)
	for _, member := range members[:min(len(members), maxGroupWidth)] {
		if exc, ok := object.AsException(member); ok && c.exceptions < maxExceptions && l.depth < maxGroupDepth {
			l.to.Members = append(l.to.Members, c.exception(exc, l.depth+1))
		}
	}
}

// clip returns as much of text as is left to spend.
func (c *capturer) clip(text string) string {
	if room := max(maxText-c.text, shortText); len(text) > room {
		text = shorten(text, room)
	}
	c.text += len(text)
	return text
}

// shorten cuts text, which must be longer than size. The result keeps none of it alive.
func shorten(text string, size int) string {
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "..."
}

func (c *capturer) ancestors(class *object.Type) []Ancestor {
	mro := class.MRO()
	ancestors := make([]Ancestor, 0, min(len(mro), 8))
	for i, base := range mro {
		if i > 0 && c.text > maxText && !base.IsShared() {
			continue
		}
		ancestors = append(ancestors, Ancestor{c.className(base), base.IsShared()})
	}
	if len(ancestors) == 0 { // a metaclass can give any order
		ancestors = append(ancestors, Ancestor{Name: c.className(class)})
	}
	return ancestors
}

func (c *capturer) className(class *object.Type) string {
	if len(class.ModuleName()) > maxText {
		return c.clip(class.QualName())
	}
	return c.clip(class.FullName())
}

func (c *capturer) message(exc *object.Exception) string {
	// The usual exception needs no code to run, so it keeps its message even in a thread that was stopped.
	if exc.Type().Lookup(names.__str__) == object.BaseException.Lookup(names.__str__) {
		switch {
		case exc.Args == nil || len(exc.Args.Items) == 0:
			return ""
		case len(exc.Args.Items) == 1:
			return c.str(exc.Args.Items[0], "exception")
		}
	}
	return c.str(exc.Value(), "exception")
}

// str returns str(v), or else says that it failed for what v is.
func (c *capturer) str(v object.Value, what string) string {
	if !v.Is(object.StrType) {
		c.startTimer()
	}
	c.t.Hold(v)
	text, err := c.t.StrText(v)
	if err != nil {
		return "<" + what + " str() failed>"
	}
	return text
}

func (c *capturer) repr(v object.Value) string {
	c.startTimer()
	c.t.Hold(v)
	text, err := c.t.ReprText(v)
	if err != nil {
		return "<__notes__ repr() failed>"
	}
	return c.clip(text)
}

func (c *capturer) notes(exc *object.Exception) (texts []string) {
	t := c.t
	if !exc.Type().HasPlainGetAttr() || !exc.Type().Lookup(names.__notes__).IsNull() {
		c.startTimer()
	}
	notes, err := t.LookupAttr(exc.Value(), names.__notes__)
	switch {
	case object.Matches(err, object.ExceptionType):
		return []string{"Ignored error getting __notes__: " + c.repr(t.Exception(err).Value())}
	case notes.IsAbsent():
		return nil
	case !notes.Type().Has(object.FlagSequence):
		return []string{c.repr(notes)}
	case !notes.Is(object.ListType):
		c.startTimer()
	}
	for note, err := range t.Items(notes) {
		if err != nil {
			break
		}
		if len(texts) == maxNotes || len(texts) > 0 && c.text > maxText {
			return append(texts, "...")
		}
		texts = append(texts, c.clip(c.str(note, "note")))
	}
	return texts
}
