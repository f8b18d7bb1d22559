// Package jsonparse turns JSON text straight into Python objects, with the limits and the error
// messages that users of jiter and pydantic know.
package jsonparse

import (
	"math"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// maxDepth is how many arrays and objects may surround a value.
const maxDepth = 200

// Options say how to parse. The zero value reads standard JSON, whole.
type Options struct {
	AllowInfNaN        bool
	CatchDuplicateKeys bool
	Cache              CacheMode
	Partial            PartialMode
	// Float, if it is set, makes the value of each number that is not an integer. It must not keep text.
	Float func(t *object.Thread, text string) (object.Value, error)
}

// Parse reads a document. The caller holds whatever owns text, and the result shares no memory
// with it. A fault in the document is a *SyntaxError, which the caller must turn into an exception.
func Parse(t *object.Thread, text string, options Options) (object.Value, error) {
	space := workspaceKey.Get(t)
	p := parser{t: t, text: text, Options: options, space: space, pending: space.takeList(t)}
	mark := t.Hold(p.pending.Value())
	v, err := p.value()
	t.Release(mark)
	space.returnList(p.pending)
	if err == nil && options.Partial == PartialOff {
		if p.skipSpace(); p.at < len(text) {
			err = p.fail(trailingCharacters, p.at)
		}
	}
	if err != nil {
		return object.Null, err
	}
	return v, nil
}

// Load is Parse, but raises ValueError for a fault in the document.
func Load(t *object.Thread, text string, options Options) (object.Value, error) {
	v, err := Parse(t, text, options)
	if fault, ok := err.(*SyntaxError); ok {
		return object.Null, t.ValueErrorf("%s", fault.Error())
	}
	return v, err
}

type parser struct {
	Options
	t     *object.Thread
	text  string
	at    int
	depth int
	space *workspace
	// pending stacks the members of unfinished arrays and objects, so that each is allocated once, at its final size.
	pending *object.List
	scratch []byte
}

// skipSpace returns the byte after any white space, or 0 at the end.
func (p *parser) skipSpace() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *parser) value() (object.Value, error) {
	c := p.skipSpace()
	if p.depth > maxDepth && p.at < len(p.text) {
		return object.Null, p.fail(tooDeep, p.at)
	}
	switch {
	case c == '"':
		return p.str(p.Cache == CacheAll, p.Partial == PartialTrailingStrings)
	case isDigit(c), c == '-':
		return p.number()
	case c == '{':
		return p.object()
	case c == '[':
		return p.array()
	case c == 't':
		return object.Bool(true), p.word("true")
	case c == 'f':
		return object.Bool(false), p.word("false")
	case c == 'n':
		return object.None, p.word("null")
	case c == 'N' && p.AllowInfNaN:
		return p.nonFinite(p.at, "NaN", math.NaN())
	case c == 'I' && p.AllowInfNaN:
		return p.nonFinite(p.at, "Infinity", math.Inf(1))
	}
	return object.Null, p.failOrEnd(expectedValue, endInValue, p.at)
}

func (p *parser) word(word string) error {
	for i := range len(word) {
		if at := p.at + i; at == len(p.text) || p.text[at] != word[i] {
			return p.failOrEnd(expectedWord, endInValue, at)
		}
	}
	p.at += len(word)
	return nil
}

func (p *parser) push(v object.Value) error {
	if !p.pending.TryAppend(v) {
		defer p.t.Release(p.t.Hold(v))
		if err := p.pending.Push(p.t, v); err != nil {
			return err
		}
	}
	return p.t.Poll()
}

// A container describes the syntax of arrays or of objects.
type container struct {
	closing          byte
	unclosed, astray reason
}

var (
	arraySyntax  = container{']', endInArray, expectedArrayComma}
	objectSyntax = container{'}', endInObject, expectedObjectComma}
)

// members reads an array or object from its opening bracket. The result is valid until the next push.
func (p *parser) members(syntax *container) ([]object.Value, error) {
	base := len(p.pending.Items)
	p.depth++
	err := p.pushMembers(syntax)
	p.depth--
	if fault, ok := err.(*SyntaxError); ok && p.Partial != PartialOff && fault.reason.meansCutShort() {
		err = nil
	}
	items := p.pending.Items[base:]
	if err == nil && len(items) > maxSpareItems {
		err = p.t.ReserveItems(len(items), object.ValueSize)
	}
	p.pending.Items = p.pending.Items[:base]
	return items, err
}

func (p *parser) pushMembers(syntax *container) error {
	p.at++
	if p.skipSpace() == syntax.closing {
		p.at++
		return nil
	}
	if p.at == len(p.text) {
		return p.fail(syntax.unclosed, p.at)
	}
	var seen map[string]struct{}
	if p.CatchDuplicateKeys {
		seen = map[string]struct{}{}
	}
	for {
		if syntax == &objectSyntax {
			if err := p.key(seen); err != nil {
				return err
			}
		}
		v, err := p.value()
		if err == nil {
			err = p.push(v)
		}
		if err != nil {
			return err
		}
		switch p.skipSpace() {
		case syntax.closing:
			p.at++
			return nil
		case ',':
			if p.at++; p.skipSpace() == syntax.closing {
				return p.fail(trailingComma, p.at)
			}
		default:
			return p.failOrEnd(syntax.astray, syntax.unclosed, p.at)
		}
	}
}

// key reads a key and its colon, and pushes the key. seen is nil unless duplicates are faults.
func (p *parser) key(seen map[string]struct{}) error {
	if p.skipSpace() != '"' {
		return p.failOrEnd(expectedKey, endInValue, p.at)
	}
	key, err := p.str(p.Cache != CacheNone, false)
	if err != nil {
		return err
	}
	if p.skipSpace() != ':' {
		return p.failOrEnd(expectedColon, endInObject, p.at)
	}
	p.at++
	if seen != nil {
		text := object.Unchecked[object.Str](key).Text()
		if _, isDuplicate := seen[text]; isDuplicate {
			return &SyntaxError{reason: duplicateKey, key: text, text: p.text, at: p.at}
		}
		seen[text] = struct{}{}
	}
	return p.push(key)
}

func (p *parser) array() (object.Value, error) {
	items, err := p.members(&arraySyntax)
	if err != nil {
		return object.Null, err
	}
	return p.t.NewListCopy(items).Value(), nil
}

func (p *parser) object() (object.Value, error) {
	items, err := p.members(&objectSyntax)
	if err != nil {
		return object.Null, err
	}
	d := p.t.NewDictSized(len(items) / 2)
	for i := 1; i < len(items); i += 2 { // a partial document may end with a key alone
		d.SetStr(p.t, object.Unchecked[object.Str](items[i-1]), items[i])
	}
	return d.Value(), nil
}
