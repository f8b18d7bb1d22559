package pyexpat

import (
	"github.com/subpy/subpy/internal/algo/expat"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Feeder runs a parser for an interpreter. It is the part of the parser's client that handles no events.
//
//py:state
type Feeder struct {
	XML    *expat.Parser  `walk:"more" copy:"shared"` // until its owner calls CopyFor
	Thread *object.Thread // the one that is parsing
}

func (f *Feeder) walkMore(w *object.Walker) {
	if f.XML != nil {
		w.Charge(f.XML.Size())
	}
}

// CopyFor gives a template's copy a parser of its own.
func (f *Feeder) CopyFor(c *object.Copier, client expat.Client) {
	switch {
	case f.XML == nil:
	case f.XML.CanClone():
		f.XML = f.XML.Clone(client, c.Error)
		c.Thread().Charge(f.XML.Size())
	default:
		c.Refuse("in the middle of an XML document")
	}
}

// Input borrows the bytes of a bytes-like object. A str gives its UTF-8, which overrides the document's encoding.
func (f *Feeder) Input(t *object.Thread, input object.Value) (_ []byte, err error) {
	if s, ok := object.AsStr(input); ok {
		if f.XML.SetEncoding("UTF-8"); s.IsASCII() {
			return object.ViewBytes(s.Text()), nil
		}
		if input, err = t.Encode(s, "utf-8", "strict"); err != nil {
			return nil, err
		}
	}
	return t.ToBytes(input)
}

// Feed is [expat.Parser.Parse], on a thread.
func (f *Feeder) Feed(t *object.Thread, data []byte, final bool) error {
	f.Thread = t
	defer func() { f.Thread = nil }()
	return f.XML.Parse(data, final)
}

// Poll is part of [expat.Client].
func (f *Feeder) Poll() error { return f.Thread.Poll() }

// Reserve is part of [expat.Client].
func (f *Feeder) Reserve(bytes int) error {
	err := f.Thread.Reserve(bytes)
	if err == nil {
		f.Thread.Charge(bytes)
	}
	return err
}

// Charset is part of [expat.Client].
func (f *Feeder) Charset(name string) (*[256]rune, error) {
	t, all := f.Thread, make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	decoded, err := t.Decode(t.AdoptBytes(all).Value(), name, "replace")
	if err != nil {
		return nil, err
	}
	s, ok := object.AsStr(decoded)
	if !ok || s.Len() != len(all) {
		return nil, t.ValueErrorf("multi-byte encodings are not supported")
	}
	var charset [256]rune
	for i := range charset {
		charset[i] = s.RuneAt(i)
	}
	return &charset, nil
}
