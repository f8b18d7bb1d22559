package sre

import (
	"math"
	"strings"

	"github.com/subpy/subpy/internal/algo/sre"
	"github.com/subpy/subpy/internal/engine/object"
)

// A template is a parsed replacement. Its parts alternate: a literal, a group number, a literal, and so on.
//
//py:type _sre.SRE_Template
type template struct {
	object.Header
	parts []object.Value
}

//py:function template(pattern, template, /)
func newTemplate(t *object.Thread, _ object.Value, parts *object.List) (*template, error) {
	if len(parts.Items)%2 == 0 {
		return nil, t.TypeErrorf("invalid template")
	}
	for i := 1; i < len(parts.Items); i += 2 {
		if group := parts.Items[i]; !group.IsInt() {
			return nil, t.TypeErrorf("an integer is required")
		} else if !group.IsSmallInt() || group.SmallInt() < 0 {
			return nil, t.TypeErrorf("invalid template")
		}
	}
	return &template{t.Header(templateType), t.NewTuple(parts.Items...).Items}, nil
}

// parseTemplate has re parse a replacement, which it caches and so needs to be hashable.
func (p *pattern) parseTemplate(t *object.Thread, replacement object.Value) (*template, error) {
	s, err := subjectOf(t, replacement)
	if err != nil {
		return nil, err
	}
	if strings.IndexByte(s.data, '\\') < 0 {
		return &template{t.Header(templateType), []object.Value{replacement}}, nil
	}
	parsed, err := t.CallImported("re", names._compile_template, p.Value(), s.slice(t, 0, len(s.data)))
	if err != nil {
		return nil, err
	}
	tp, ok := asTemplate(parsed)
	if !ok {
		return nil, t.Errorf(object.RuntimeError, "the result of compiling a replacement string is %s", parsed.TypeName())
	}
	return tp, nil
}

// spanSource is a match, or an engine that holds one.
type spanSource interface {
	Span(group int) (start, end int)
}

func (tp *template) expand(out *output, p *pattern, s *subject, spans spanSource) (err error) {
	for i := 0; i < len(tp.parts) && err == nil; i++ {
		if i%2 == 0 {
			err = out.addValue(tp.parts[i])
			continue
		}
		group := int(tp.parts[i].SmallInt())
		if group > p.groups {
			return out.t.Errorf(object.IndexError, "no such group")
		}
		if start, end := spans.Span(group); start >= 0 {
			err = out.add(s.data[min(start, len(s.data)):min(end, len(s.data))])
		}
	}
	return err
}

//py:method expand(template)
//py:doc Return template with its escapes and references to groups replaced.
func (m *match) expand(t *object.Thread, replacement object.Value) (object.Value, error) {
	tp, err := m.pattern.parseTemplate(t, replacement)
	if err != nil {
		return object.Null, err
	}
	s, err := subjectOf(t, m.subject)
	if err != nil {
		return object.Null, err
	}
	out := output{t: t, text: s.isText()}
	err = tp.expand(&out, m.pattern, &s, m)
	return out.result(), err
}

//py:method sub(repl, string, count=0)
//py:doc Return string with the matches replaced by a template, or by what a function makes of each.
func (p *pattern) sub(t *object.Thread, replacement, v object.Value, limit int) (object.Value, error) {
	result, _, err := p.substitute(t, replacement, v, limit)
	return result, err
}

//py:method subn(repl, string, count=0)
//py:doc Like sub, but also return the number of replacements.
func (p *pattern) subn(t *object.Thread, replacement, v object.Value, limit int) (object.Value, error) {
	result, count, err := p.substitute(t, replacement, v, limit)
	if err != nil {
		return object.Null, err
	}
	return t.Pack(result, object.Int(count)), nil
}

func (p *pattern) substitute(t *object.Thread, replacement, v object.Value, limit int) (result object.Value, count int, err error) {
	if !replacement.IsCallable() {
		tp, err := p.parseTemplate(t, replacement)
		if err != nil {
			return object.Null, 0, err
		}
		replacement = tp.Value()
	}
	var c cursor
	if err := c.open(t, p, v, 0, math.MaxInt); err != nil {
		return object.Null, 0, err
	}
	if err := c.pin(t); err != nil {
		return object.Null, 0, err
	}
	if c.pinned != nil {
		defer t.Release(t.Hold(c.pinned.Value()))
		defer c.unpin(t)
	}
	e, out, done := borrowEngine(t), output{t: t, text: c.subject.isText()}, 0
	defer e.giveBack()
	for ; limit == 0 || count < limit; count++ {
		if found, err := c.advance(e, sre.Search); err != nil {
			return object.Null, 0, err
		} else if !found {
			break
		}
		if err := c.replaceMatch(&out, e, done, replacement); err != nil {
			return object.Null, 0, err
		}
		done = c.input.Pos
	}
	if count == 0 {
		return c.subject.slice(t, 0, c.end), 0, nil
	}
	err = out.add(c.subject.data[done:])
	return out.result(), count, err
}

// replaceMatch adds the text from done up to the match in e, and then the replacement for that.
func (c *cursor) replaceMatch(out *output, e *engine, done int, replacement object.Value) (err error) {
	t := out.t
	if out.buffer == nil {
		if out.buffer, err = t.GrowBuffer(nil, c.end+c.end/8+16); err != nil {
			return err
		}
	}
	start, _ := e.Span(0)
	if err := out.add(c.subject.data[done:start]); err != nil {
		return err
	}
	if tp, ok := asTemplate(replacement); ok {
		return tp.expand(out, c.pattern, &c.subject, e)
	}
	piece, err := t.Call(replacement, newMatch(t, c, e).Value())
	if err != nil || piece.IsNone() {
		return err
	}
	return out.addValue(piece)
}
