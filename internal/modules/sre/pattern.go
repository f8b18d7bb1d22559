package sre

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/sre"
	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type re.Pattern weakref generic
//py:doc A compiled regular expression.
type pattern struct {
	object.Header
	source     object.Value `py:"pattern"`
	flags      int32        `py:"flags"`
	groups     int          `py:"groups"`
	groupIndex *object.Dict
	groupNames *object.Tuple
	code       []uint32 `copy:"shared"`

	// A pattern has one of these, unless its source is None, as in re.Scanner: that serves for both.
	forText, forBytes *sre.Program `walk:"more" copy:"shared"`
}

func (p *pattern) walkMore(w *object.Walker) { w.Charge(p.programSize()) }

func (p *pattern) programSize() (size int) {
	for _, program := range [...]*sre.Program{p.forText, p.forBytes} {
		if program != nil {
			size += program.Size()
		}
	}
	return size
}

//py:function compile(pattern, flags, code, groups, groupindex, indexgroup)
func compile(t *object.Thread, source object.Value, flags int32, code *object.List, groups int, groupIndex *object.Dict, groupNames *object.Tuple) (*pattern, error) {
	p := &pattern{Header: t.Header(patternType), source: source, flags: flags, groups: groups, groupIndex: groupIndex, groupNames: groupNames}
	var err error
	if p.code, err = codeWords(t, code.Items); err != nil {
		return nil, err
	}
	if !source.IsNone() {
		if _, err = subjectOf(t, source); err != nil {
			return nil, err
		}
	}
	if source.IsNone() || source.IsA(object.StrType) {
		p.forText, err = sre.Compile(p.code, groups, true)
	}
	if err == nil && !source.IsA(object.StrType) {
		p.forBytes, err = sre.Compile(p.code, groups, false)
	}
	if err != nil {
		return nil, t.Errorf(object.RuntimeError, "%v", err)
	}
	t.Charge(p.programSize())
	return p, nil
}

func codeWords(t *object.Thread, items []object.Value) ([]uint32, error) {
	const compiledSize = 128 // bytes for each word, at worst
	if err := t.ReserveItems(len(items), compiledSize); err != nil {
		return nil, err
	}
	words := make([]uint32, len(items))
	for i, item := range items {
		if !item.IsInt() {
			return nil, t.TypeErrorf("an integer is required")
		}
		word, large := item.IntParts()
		if large != nil || word < 0 || word > math.MaxUint32 {
			return nil, t.Errorf(object.OverflowError, "regular expression code size limit exceeded")
		}
		words[i] = uint32(word)
	}
	return words, nil
}

func (p *pattern) programFor(t *object.Thread, text bool) (*sre.Program, error) {
	switch {
	case text && p.forText != nil:
		return p.forText, nil
	case text:
		return nil, t.TypeErrorf("cannot use a bytes pattern on a string-like object")
	case p.forBytes == nil:
		return nil, t.TypeErrorf("cannot use a string pattern on a bytes-like object")
	}
	return p.forBytes, nil
}

func (p *pattern) first(t *object.Thread, v object.Value, pos, endPos int, mode sre.Mode) (*match, error) {
	var c cursor
	if err := c.open(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	return c.nextMatch(t, mode)
}

//py:method match(string, pos=0, endpos=sys.maxsize)
//py:doc Return the match that starts at pos, or None.
func (p *pattern) match(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	return p.first(t, v, pos, endPos, sre.Match)
}

//py:method fullmatch(string, pos=0, endpos=sys.maxsize)
//py:doc Return the match that reaches from pos to endpos, or None.
func (p *pattern) fullMatch(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	return p.first(t, v, pos, endPos, sre.FullMatch)
}

//py:method search(string, pos=0, endpos=sys.maxsize)
//py:doc Return the first match, or None.
func (p *pattern) search(t *object.Thread, v object.Value, pos, endPos int) (*match, error) {
	return p.first(t, v, pos, endPos, sre.Search)
}

//py:method findall(string, pos=0, endpos=sys.maxsize)
//py:doc Return the text of each match, or of its groups if the pattern has any.
func (p *pattern) findAll(t *object.Thread, v object.Value, pos, endPos int) (*object.List, error) {
	var c cursor
	if err := c.open(t, p, v, pos, endPos); err != nil {
		return nil, err
	}
	e, list, empty := borrowEngine(t), t.NewList(nil), c.subject.slice(t, 0, 0)
	defer e.giveBack()
	defer t.Release(t.Hold(list.Value()))
	for {
		if found, err := c.advance(e, sre.Search); !found || err != nil {
			return list, err
		}
		if p.groups <= 1 {
			list.Append(t, e.group(&c.subject, p.groups, empty))
			continue
		}
		groups := t.MakeTuple(p.groups)
		for i := range groups.Items {
			groups.Items[i] = e.group(&c.subject, i+1, empty)
		}
		list.Append(t, groups.Value())
	}
}

//py:method split(string, maxsplit=0)
//py:doc Return the text between the matches, and that of their groups.
func (p *pattern) split(t *object.Thread, v object.Value, limit int) (*object.List, error) {
	var c cursor
	if err := c.open(t, p, v, 0, math.MaxInt); err != nil {
		return nil, err
	}
	e, list, done := borrowEngine(t), t.NewList(nil), 0
	defer e.giveBack()
	defer t.Release(t.Hold(list.Value()))
	for count := 0; limit == 0 || count < limit; count++ {
		if found, err := c.advance(e, sre.Search); err != nil {
			return nil, err
		} else if !found {
			break
		}
		start, end := e.Span(0)
		list.Append(t, c.subject.slice(t, done, start))
		for group := 1; group <= p.groups; group++ {
			list.Append(t, e.group(&c.subject, group, object.None))
		}
		done = end
	}
	list.Append(t, c.subject.slice(t, done, c.end))
	return list, nil
}

//py:getter groupindex
func (p *pattern) getGroupIndex(t *object.Thread) object.Value {
	if p.groupIndex.Len() == 0 {
		return t.NewDict().Value()
	}
	return t.NewMappingProxy(p.groupIndex.Value())
}

//py:method Pattern.__copy__()
//py:method Match.__copy__()
func copyOf(self object.Value) object.Value { return self }

//py:method Pattern.__deepcopy__(memo, /)
//py:method Match.__deepcopy__(memo, /)
func deepCopyOf(self, _ object.Value) object.Value { return self }

//py:slot Hash
func (p *pattern) hash(t *object.Thread) (int64, error) {
	return t.Hash(t.Pack(p.source, object.Int(p.flags)))
}

//py:slot Compare
func (p *pattern) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	q, ok := asPattern(other)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	var err error
	equal := p.flags == q.flags && (p.forText == nil) == (q.forText == nil) && slices.Equal(p.code, q.code)
	if equal {
		equal, err = t.Equal(p.source, q.source)
	}
	return object.Bool(equal == (op == object.OpEq)), err
}

// flagNames are those of the bits of re.RegexFlag, from the lowest.
var flagNames = [...]string{1: "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"}

const flagLocale, flagUnicode, flagASCII = 1 << 2, 1 << 5, 1 << 8

//py:slot Repr
func (p *pattern) repr(t *object.Thread) (string, error) {
	flags := uint32(p.flags)
	if p.forBytes == nil && flags&(flagLocale|flagUnicode|flagASCII) == flagUnicode {
		flags &^= flagUnicode // the default
	}
	var shown []string
	for bit, name := range flagNames {
		if name != "" && flags&(1<<bit) != 0 {
			shown, flags = append(shown, "re."+name), flags&^(1<<bit)
		}
	}
	if flags != 0 {
		shown = append(shown, fmt.Sprintf("%#x", flags))
	}
	arguments, err := t.ReprText(p.source)
	if arguments = textops.Unicode.Prefix(arguments, 200); shown != nil {
		arguments += ", " + strings.Join(shown, "|")
	}
	return "re.compile(" + arguments + ")", err
}
