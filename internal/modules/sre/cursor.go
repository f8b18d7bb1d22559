package sre

import (
	"errors"

	"github.com/subpy/subpy/internal/algo/sre"
	"github.com/subpy/subpy/internal/engine/object"
)

// A cursor finds successive matches of a pattern in part of a subject.
type cursor struct {
	pattern    *pattern
	subject    subject
	program    *sre.Program `walk:"shared" copy:"shared"`
	input      sre.Input    `walk:"shared" copy:"more"`
	start, end int          // the byte offsets of pos and endpos
	exhausted  bool
	pinned     *object.MemoryView // set by pin
}

func (c *cursor) open(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (err error) {
	s := &c.subject
	if *s, err = subjectOf(t, v); err != nil {
		return err
	}
	if c.program, err = p.programFor(t, s.isText()); err != nil {
		return err
	}
	c.pattern, c.start, c.end = p, s.offset(pos), s.offset(endPos)
	c.input = sre.Input{Subject: s.data[:c.end], Pos: c.start, ASCII: s.isText() && s.str.IsASCII()}
	c.exhausted = c.start > c.end
	return nil
}

// pin keeps a mutable subject from being resized while Python code runs between matches.
func (c *cursor) pin(t *object.Thread) (err error) {
	if v := c.subject.value; !c.subject.isText() && !v.Is(object.BytesType) {
		c.pinned, _, err = t.PinBytes(v)
	}
	return err
}

// relinkMore has the cursor read the copy of its subject, if that can change.
func (c *cursor) relinkMore(copier *object.Copier) {
	switch {
	case c.exhausted:
		c.subject.data, c.input.Subject = "", ""
	case c.pinned != nil:
		copier.Afterwards(func() {
			data, _ := copier.Thread().ToBytes(c.pinned.Value()) // it worked for the original
			c.subject.data = object.ViewString(data)
			c.input.Subject = c.subject.data[:c.end]
		})
	}
}

func (c *cursor) unpin(t *object.Thread) {
	if c.pinned != nil {
		c.pinned.Release(t)
		c.pinned = nil
	}
}

// advance reports whether there is another match, which e then holds.
func (c *cursor) advance(e *engine, mode sre.Mode) (bool, error) {
	if c.exhausted {
		return false, nil
	}
	c.input.Mode = mode
	found, err := e.Run(c.program, &c.input, e)
	switch {
	case found:
		start, end := e.Span(0)
		c.input.Pos, c.input.MustAdvance = end, start == end
		return true, e.thread.Poll()
	case err == nil:
		c.exhausted = true
	case errors.Is(err, sre.ErrTooManyChoices):
		err = e.thread.NoMemory()
	}
	return false, err
}

// nextMatch returns the next match, or nil.
func (c *cursor) nextMatch(t *object.Thread, mode sre.Mode) (m *match, err error) {
	e := borrowEngine(t)
	found, err := c.advance(e, mode)
	if found {
		m = newMatch(t, c, e)
	}
	e.giveBack()
	return m, err
}

// An engine is a matcher that answers to a thread.
type engine struct {
	sre.Matcher
	thread *object.Thread
	state  *threadState
}

// threadState keeps an engine between uses. A callback or a signal handler that finds it taken makes another.
//
//py:state
type threadState struct {
	idle *engine `walk:"more" copy:"reset"`
}

// walkMore drops the engine, whose stack may have grown large.
func (s *threadState) walkMore(w *object.Walker) {
	if !w.IsSearch() {
		s.idle = nil
	}
}

var threadKey = object.NewStateKey[threadState]()

func borrowEngine(t *object.Thread) *engine {
	state := threadKey.OfThread(t)
	e := state.idle
	if state.idle = nil; e == nil {
		e = &engine{thread: t, state: state}
	}
	return e
}

func (e *engine) giveBack() { e.state.idle = e }

// Poll implements sre.Host.
func (e *engine) Poll(grown int) error {
	if grown > 0 {
		e.thread.Charge(grown)
		if err := e.thread.Reserve(e.Memory()); err != nil {
			return err
		}
	}
	return e.thread.Poll()
}

// group returns what a group of the latest match holds, or fallback.
func (e *engine) group(s *subject, group int, fallback object.Value) object.Value {
	start, end := e.Span(group)
	return s.group(e.thread, start, end, fallback)
}

//py:type _sre.SRE_Scanner
type scanner struct {
	object.Header
	cursor  cursor
	running bool
}

//py:method scanner(string, pos=0, endpos=sys.maxsize)
func (p *pattern) scanner(t *object.Thread, v object.Value, pos, endPos int) (*scanner, error) {
	s := &scanner{Header: t.Header(scannerType)}
	if err := s.cursor.open(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	return s, s.cursor.pin(t)
}

func (s *scanner) step(t *object.Thread, mode sre.Mode) (*match, error) {
	if s.running {
		return nil, t.ValueErrorf("regular expression scanner already executing")
	}
	s.running = true
	m, err := s.cursor.nextMatch(t, mode)
	if s.running = false; s.cursor.exhausted {
		s.cursor.unpin(t)
	}
	return m, err
}

//py:method match()
func (s *scanner) match(t *object.Thread) (*match, error) { return s.step(t, sre.Match) }

//py:method search()
func (s *scanner) search(t *object.Thread) (*match, error) { return s.step(t, sre.Search) }

//py:getter pattern
func (s *scanner) pattern() *pattern { return s.cursor.pattern }

//py:type _sre.SRE_Iterator iterator
type matchIterator struct {
	object.Header
	scanner *scanner
}

//py:method finditer(string, pos=0, endpos=sys.maxsize)
//py:doc Iterate over the matches that do not overlap.
func (p *pattern) findIter(t *object.Thread, v object.Value, pos, endPos int) (*matchIterator, error) {
	s, err := p.scanner(t, v, pos, endPos)
	return &matchIterator{t.Header(matchIteratorType), s}, err
}

//py:slot Next
func (it *matchIterator) next(t *object.Thread) (object.Value, error) {
	m, err := it.scanner.search(t)
	if m == nil {
		return object.Null, err
	}
	return m.Value(), err
}
