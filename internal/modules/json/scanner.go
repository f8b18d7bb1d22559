package json

import (
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _json.Scanner
//py:doc Called with a str and an index, returns the JSON value there and the index after it.
type scanner struct {
	object.Header
	strict        bool         `py:"strict"`
	objectHook    object.Value `py:"object_hook"`
	pairsHook     object.Value `py:"object_pairs_hook"`
	parseFloat    object.Value `py:"parse_float"`
	parseInt      object.Value `py:"parse_int"`
	parseConstant object.Value `py:"parse_constant"`
}

//py:new Scanner(context)
func newScanner(t *object.Thread, cls *object.Type, context object.Value) (*scanner, error) {
	s := object.New[scanner](t, cls)
	defer t.Release(t.Hold(s.Value()))
	strict, err := t.GetAttr(context, names.strict)
	if err == nil {
		s.strict, err = t.Truth(strict)
	}
	read := func(field *object.Value, name *object.Str) {
		if err == nil {
			*field, err = t.GetAttr(context, name)
		}
	}
	read(&s.objectHook, names.object_hook)
	read(&s.pairsHook, names.object_pairs_hook)
	read(&s.parseFloat, names.parse_float)
	read(&s.parseInt, names.parse_int)
	read(&s.parseConstant, names.parse_constant)
	return s, err
}

var scanSignature = object.Signature{Name: "scan_once", Params: []string{"string", "idx"}, Positional: 2, Required: 0b11}

//py:slot Scanner.Call
func callScanner(t *object.Thread, self object.Value, args object.Args) (object.Value, error) {
	var bound [2]object.Value
	if _, _, err := scanSignature.Bind(t, bound[:], args.Values, args.Keywords); err != nil {
		return object.Null, err
	}
	start, err := t.ToInt(bound[1])
	if err != nil {
		return object.Null, err
	}
	document, err := textArgument(t, bound[0])
	switch {
	case err != nil:
		return object.Null, err
	case start < 0:
		return object.Null, t.ValueErrorf("idx cannot be negative")
	case start >= document.Len():
		return object.Null, t.Raise(t.NewException(object.StopIteration, object.Int(start)))
	}
	s, space := object.Unchecked[scanner](self), workspaceKey.Get(t)
	space.documents++
	p := parser{cursor: newCursor(t, document, start, s.strict), options: s, space: space, pending: space.takeList(t)}
	defer space.returnList(p.pending)
	defer t.Release(t.Hold(self, p.pending.Value()))
	v, err := p.value()
	if err != nil {
		return object.Null, err
	}
	return t.Pack(v, p.index(p.at)), nil
}

// A parser reads one value.
type parser struct {
	cursor
	options *scanner
	space   *workspace
	// pending stacks the members of unfinished arrays and objects, so that each is allocated once, at its final size.
	pending *object.List
	keys    map[string]object.Value // those for which space has no room
}

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) acceptWord(word string) bool {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return false
	}
	p.at += len(word)
	return true
}

func (p *parser) skipSpace() {
	for c := p.peek(); c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r'); c = p.peek() {
		p.at++
	}
}

func (p *parser) value() (object.Value, error) {
	switch start, c := p.at, p.peek(); {
	case c == '"':
		p.at++
		return p.stringValue()
	case c == '[':
		return p.array()
	case c == '{':
		return p.object()
	case p.isDigitAt(start), c == '-' && p.isDigitAt(start+1):
		return p.number()
	case p.acceptWord("null"):
		return object.None, nil
	case p.acceptWord("true"):
		return object.Bool(true), nil
	case p.acceptWord("false"):
		return object.Bool(false), nil
	case p.acceptWord("NaN"), p.acceptWord("Infinity"), p.acceptWord("-Infinity"):
		return p.t.Call(p.options.parseConstant, p.copyOf(p.text[start:p.at]))
	}
	return object.Null, p.t.Raise(p.t.NewException(object.StopIteration, p.index(p.at)))
}

// members reads an array or object from its opening bracket, and pushes the contents on pending.
func (p *parser) members(closing byte, kind string) error {
	if err := p.t.Enter(); err != nil {
		return err
	}
	defer p.t.Leave()
	p.at++
	if p.skipSpace(); p.accept(closing) {
		return nil
	}
	for {
		if err := p.t.Poll(); err != nil {
			return err
		}
		if closing == '}' {
			if err := p.key(); err != nil {
				return err
			}
		}
		v, err := p.value()
		if err != nil {
			return err
		}
		p.pending.Append(p.t, v)
		if p.skipSpace(); p.accept(closing) {
			return nil
		}
		comma := p.at
		if !p.accept(',') {
			return p.fail("Expecting ',' delimiter", comma)
		}
		if p.skipSpace(); p.peek() == closing {
			return p.fail("Illegal trailing comma before end of "+kind, comma)
		}
	}
}

// key reads a key and its colon, and pushes the key on pending.
func (p *parser) key() error {
	if !p.accept('"') {
		return p.fail("Expecting property name enclosed in double quotes", p.at)
	}
	text, err := p.stringText()
	if err != nil {
		return err
	}
	p.pending.Append(p.t, p.sharedKey(text))
	if p.skipSpace(); !p.accept(':') {
		return p.fail("Expecting ':' delimiter", p.at)
	}
	p.skipSpace()
	return nil
}

// sharedKey returns the one str for all equal keys.
func (p *parser) sharedKey(text string) object.Value {
	if key := p.space.recent(p.t, text); key != nil {
		return key.Value()
	}
	key, ok := p.keys[text]
	if !ok {
		if p.keys == nil {
			p.keys = map[string]object.Value{}
		}
		key = p.copyOf(text)
		p.keys[object.Unchecked[object.Str](key).Text()] = key
	}
	return key
}

// take pops what has been pushed on pending since it had some length.
func (p *parser) take(base int) []object.Value {
	items := p.pending.Items[base:]
	p.pending.Items = p.pending.Items[:base]
	return items
}

func (p *parser) array() (object.Value, error) {
	base := len(p.pending.Items)
	if err := p.members(']', "array"); err != nil {
		return object.Null, err
	}
	return p.t.NewListCopy(p.take(base)).Value(), nil
}

func (p *parser) object() (object.Value, error) {
	t, base := p.t, len(p.pending.Items)
	if err := p.members('}', "object"); err != nil {
		return object.Null, err
	}
	items := p.take(base)
	if !p.options.pairsHook.IsNone() {
		pairs := t.MakeList(len(items) / 2)
		for i := range pairs.Items {
			pairs.Items[i] = t.Pack(items[2*i], items[2*i+1])
		}
		return t.Call(p.options.pairsHook, pairs.Value())
	}
	d := t.NewDictSized(len(items) / 2)
	for i := 0; i < len(items); i += 2 {
		d.SetStr(t, object.Unchecked[object.Str](items[i]), items[i+1])
	}
	if !p.options.objectHook.IsNone() {
		return t.Call(p.options.objectHook, d.Value())
	}
	return d.Value(), nil
}

func (p *parser) isDigitAt(i int) bool { return i < len(p.text) && p.text[i]-'0' <= 9 }

// digitsFrom moves past the digits at i, if there are any.
func (p *parser) digitsFrom(i int) {
	for ; p.isDigitAt(i); i++ {
		p.at = i + 1
	}
}

func (p *parser) number() (object.Value, error) {
	start := p.at
	if p.accept('-'); !p.accept('0') {
		p.digitsFrom(p.at)
	}
	integerEnd := p.at
	if p.peek() == '.' {
		p.digitsFrom(p.at + 1)
	}
	if c := p.peek(); c == 'e' || c == 'E' {
		exponent := p.at + 1
		if exponent < len(p.text) && (p.text[exponent] == '+' || p.text[exponent] == '-') {
			exponent++
		}
		p.digitsFrom(exponent)
	}
	text, parse := p.text[start:p.at], p.options.parseFloat
	if p.at == integerEnd {
		if parse = p.options.parseInt; parse == object.IntType.Value() {
			if n, err := strconv.Atoi(text); err == nil {
				return object.Int(n), nil
			}
		}
	} else if parse == object.FloatType.Value() {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return object.Float(f), nil
		}
	}
	return p.t.Call(parse, p.copyOf(text))
}
