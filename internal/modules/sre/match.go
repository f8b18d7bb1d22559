package sre

import (
	"fmt"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type re.Match generic
//py:doc The result of a successful match.
type match struct {
	object.Header
	pattern     *pattern     `py:"re"`
	subject     object.Value `py:"string"`
	spans       []span       // of the whole match, then of each group
	pos, endPos int32        // byte offsets
	lastGroup   int32
	inline      [4]span
}

// A span is a pair of byte offsets, both -1 for a group that did not match.
type span struct{ start, end int32 }

func newMatch(t *object.Thread, c *cursor, e *engine) *match {
	m := &match{
		Header: t.Header(matchType), pattern: c.pattern, subject: c.subject.value,
		pos: int32(c.start), endPos: int32(c.end), lastGroup: int32(e.LastGroup()),
	}
	if count := c.pattern.groups + 1; count <= len(m.inline) {
		m.spans = m.inline[:count]
	} else {
		m.spans = make([]span, count)
		t.Charge(object.SliceSize(m.spans))
	}
	for group := range m.spans {
		start, end := e.Span(group)
		m.spans[group] = span{int32(start), int32(end)}
	}
	return m
}

// Span gives a match the same face as an engine.
func (m *match) Span(group int) (start, end int) {
	return int(m.spans[group].start), int(m.spans[group].end)
}

// index converts a byte offset to an index of the subject.
func (m *match) index(offset int32) int {
	if s, ok := object.AsStr(m.subject); ok && offset > 0 {
		return s.RuneIndex(int(offset))
	}
	return int(offset)
}

// groupNumber converts the number or name of a group.
func (m *match) groupNumber(t *object.Thread, key object.Value) (group int, err error) {
	switch {
	case key.IsSmallInt():
		group = int(key.SmallInt())
	case key.HasIndex():
		group, err = t.ToSize(key, nil)
	case m.pattern.groupIndex.Len() == 0:
		group = -1
	default:
		group = -1
		if key, err = m.pattern.groupIndex.Get(t, key); key.IsSmallInt() {
			group = int(key.SmallInt())
		}
	}
	if err == nil && uint(group) >= uint(len(m.spans)) {
		err = t.Errorf(object.IndexError, "no such group")
	}
	return group, err
}

func (m *match) text(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	group, err := m.groupNumber(t, key)
	if err != nil {
		return object.Null, err
	}
	s, err := subjectOf(t, m.subject)
	start, end := m.Span(group)
	return s.group(t, start, end, fallback), err
}

//py:slot GetItem
func (m *match) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	return m.text(t, key, object.None)
}

//py:method group(*groups)
//py:doc Return the text of a group, by default the whole match, or a tuple for several.
func (m *match) group(t *object.Thread, keys []object.Value) (object.Value, error) {
	switch len(keys) {
	case 0:
		return m.getItem(t, object.Int(0))
	case 1:
		return m.getItem(t, keys[0])
	}
	texts := t.NewTuple(keys...)
	defer t.Release(t.Hold(texts.Value()))
	for i, key := range keys {
		text, err := m.getItem(t, key)
		if err != nil {
			return object.Null, err
		}
		texts.Items[i] = text
	}
	return texts.Value(), nil
}

//py:method groups(default=None)
//py:doc Return the text of every group, with default for those that did not match.
func (m *match) groups(t *object.Thread, fallback object.Value) (*object.Tuple, error) {
	s, err := subjectOf(t, m.subject)
	texts := t.MakeTuple(len(m.spans) - 1)
	for i := range texts.Items {
		start, end := m.Span(i + 1)
		texts.Items[i] = s.group(t, start, end, fallback)
	}
	return texts, err
}

//py:method groupdict(default=None)
//py:doc Return the text of the named groups by name, with default for those that did not match.
func (m *match) groupDict(t *object.Thread, fallback object.Value) (*object.Dict, error) {
	texts := t.NewDictSized(m.pattern.groupIndex.Len())
	defer t.Release(t.Hold(texts.Value()))
	for name, group := range m.pattern.groupIndex.All() {
		text, err := m.text(t, group, fallback)
		if err == nil {
			err = texts.Set(t, name, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (m *match) spanOf(t *object.Thread, key object.Value) (span, error) {
	group, err := m.groupNumber(t, key)
	if err != nil {
		return span{}, err
	}
	return m.spans[group], nil
}

func (m *match) indexes(t *object.Thread, s span) object.Value {
	return t.Pack(object.Int(m.index(s.start)), object.Int(m.index(s.end)))
}

//py:method start(group=0, /)
//py:doc Return where a group starts, or -1.
func (m *match) start(t *object.Thread, key object.Value) (int, error) {
	s, err := m.spanOf(t, key)
	return m.index(s.start), err
}

//py:method end(group=0, /)
//py:doc Return where a group ends, or -1.
func (m *match) end(t *object.Thread, key object.Value) (int, error) {
	s, err := m.spanOf(t, key)
	return m.index(s.end), err
}

//py:method span(group=0, /)
//py:doc Return where a group starts and ends, or (-1, -1).
func (m *match) startAndEnd(t *object.Thread, key object.Value) (object.Value, error) {
	s, err := m.spanOf(t, key)
	return m.indexes(t, s), err
}

//py:getter regs
func (m *match) allSpans(t *object.Thread) *object.Tuple {
	all := t.MakeTuple(len(m.spans))
	for i, s := range m.spans {
		all.Items[i] = m.indexes(t, s)
	}
	return all
}

//py:getter pos
func (m *match) getPos() int { return m.index(m.pos) }

//py:getter endpos
func (m *match) getEndPos() int { return m.index(m.endPos) }

//py:getter lastindex
func (m *match) lastIndex() object.Value {
	if m.lastGroup == 0 {
		return object.None
	}
	return object.Int(m.lastGroup)
}

//py:getter lastgroup
func (m *match) lastGroupName() object.Value {
	if all := m.pattern.groupNames.Items; m.lastGroup > 0 && int(m.lastGroup) < len(all) {
		return all[m.lastGroup]
	}
	return object.None
}

//py:slot Repr
func (m *match) repr(t *object.Thread) (string, error) {
	whole, err := m.getItem(t, object.Int(0))
	if err != nil {
		return "", err
	}
	text, err := t.ReprText(whole)
	start, end := m.index(m.spans[0].start), m.index(m.spans[0].end)
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", start, end, textops.Unicode.Prefix(text, 50)), err
}
