package io

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

// A newlineMode is the newline argument of a text stream.
type newlineMode uint8

const (
	translateNewlines newlineMode = iota // None
	keepNewlines                         // ""
	onlyLF
	onlyCR
	onlyCRLF
)

var newlineSpellings = [...]string{keepNewlines: "", onlyLF: "\n", onlyCR: "\r", onlyCRLF: "\r\n"}

func toNewlineMode(t *object.Thread, v object.Value) (newlineMode, error) {
	if v.IsNone() {
		return translateNewlines, nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return 0, t.TypeErrorf("newline must be str or None, not %s", v.TypeName())
	}
	i := slices.Index(newlineSpellings[keepNewlines:], s.Text())
	if i < 0 {
		return 0, t.ValueErrorf("illegal newline value: %s", s)
	}
	return keepNewlines + newlineMode(i), nil
}

func (m newlineMode) value(t *object.Thread) object.Value {
	if m == translateNewlines {
		return object.None
	}
	return t.Text(newlineSpellings[m])
}

// isUniversal reports whether any of the three line endings ends a line that is read.
func (m newlineMode) isUniversal() bool { return m <= keepNewlines }

// forWriting returns text with the line endings that are written.
func (m newlineMode) forWriting(text string) string {
	if m > onlyLF {
		return strings.ReplaceAll(text, "\n", newlineSpellings[m])
	}
	return text
}

// lineEnd returns the offset just after the first line ending in text that was read, or -1.
func (m newlineMode) lineEnd(text string) int {
	var i int
	switch m {
	case keepNewlines:
		if i = indexBreak(text); i >= 0 && strings.HasPrefix(text[i:], "\r\n") {
			i++
		}
	case onlyCR:
		i = strings.IndexByte(text, '\r')
	case onlyCRLF:
		if i = strings.Index(text, "\r\n"); i >= 0 {
			i++
		}
	default:
		i = strings.IndexByte(text, '\n')
	}
	if i < 0 {
		return -1
	}
	return i + 1
}

// indexBreak is strings.IndexAny for "\r\n", without the set that that builds on each call.
func indexBreak(text string) int {
	for i, c := range []byte(text) {
		if c <= '\r' && (c == '\r' || c == '\n') {
			return i
		}
	}
	return -1
}

// firstLine returns text up to and with its first line ending, if it has one.
func (m newlineMode) firstLine(text string) string {
	if end := m.lineEnd(text); end >= 0 {
		return text[:end]
	}
	return text
}

// A newlineFilter notes the line endings in text that arrives in pieces, and never splits \r\n.
type newlineFilter struct {
	translate             bool // all endings become \n
	heldCR                bool
	sawCR, sawLF, sawCRLF bool
}

func (f *newlineFilter) filter(text string, final bool) string {
	if f.heldCR && (text != "" || final) {
		text, f.heldCR = "\r"+text, false
	}
	if !final && strings.HasSuffix(text, "\r") {
		text, f.heldCR = text[:len(text)-1], true
	}
	if strings.IndexByte(text, '\r') < 0 {
		f.sawLF = f.sawLF || strings.IndexByte(text, '\n') >= 0
		return text
	}
	pairs := strings.Count(text, "\r\n")
	f.sawCRLF = f.sawCRLF || pairs > 0
	f.sawCR = f.sawCR || strings.Count(text, "\r") > pairs
	f.sawLF = f.sawLF || strings.Count(text, "\n") > pairs
	if f.translate {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

func (f *newlineFilter) reset() { *f = newlineFilter{translate: f.translate} }

// seen returns the attribute newlines: None, the one ending seen, or a tuple of them.
func (f *newlineFilter) seen(t *object.Thread) object.Value {
	var endings []object.Value
	for i, saw := range [...]bool{f.sawCR, f.sawLF, f.sawCRLF} {
		if saw {
			endings = append(endings, t.Text([...]string{"\r", "\n", "\r\n"}[i]))
		}
	}
	switch len(endings) {
	case 0:
		return object.None
	case 1:
		return endings[0]
	}
	return t.Pack(endings...)
}

//py:type _io.IncrementalNewlineDecoder subclassable
//py:doc Wraps an incremental decoder, or None, to note line endings and perhaps translate them.
type newlineDecoder struct {
	object.Header
	decoder textDecoder // its object is null until __init__
}

//py:new IncrementalNewlineDecoder(*args, **kwargs)
func newNewlineDecoder(t *object.Thread, cls *object.Type, _ object.Args) object.Value {
	return t.NewInstance(cls)
}

//py:init (decoder, translate, errors='strict')
func (d *newlineDecoder) init(decoder object.Value, translate bool, _ object.Value) {
	d.decoder = textDecoder{object: decoder, universal: true, newlines: newlineFilter{translate: translate}}
}

func (d *newlineDecoder) check(t *object.Thread) error {
	if d.decoder.object.IsNull() {
		return t.ValueErrorf("IncrementalNewlineDecoder.__init__() not called")
	}
	return nil
}

//py:method decode(input, final=False)
//py:doc Decode the next piece of input. A final carriage return waits for more, unless final is true.
func (d *newlineDecoder) decode(t *object.Thread, input object.Value, final bool) (string, error) {
	if err := d.check(t); err != nil {
		return "", err
	}
	return d.decoder.decodeByObject(t, input, final)
}

//py:method getstate()
//py:doc Return the undecoded bytes and an integer of flags.
func (d *newlineDecoder) getState(t *object.Thread) (object.Value, error) {
	if err := d.check(t); err != nil {
		return object.Null, err
	}
	state, err := d.decoder.state(t)
	return t.Pack(t.NewBytes(state.input).Value(), t.Uint(state.flags)), err
}

//py:method setstate(state, /)
//py:doc Restore a state that getstate returned.
func (d *newlineDecoder) setState(t *object.Thread, v object.Value) error {
	if err := d.check(t); err != nil {
		return err
	}
	state, err := toDecoderState(t, v)
	if err != nil {
		return err
	}
	return d.decoder.setState(t, state)
}

//py:method reset()
//py:doc Return to the initial state.
func (d *newlineDecoder) reset(t *object.Thread) error {
	if err := d.check(t); err != nil {
		return err
	}
	return d.decoder.reset(t)
}

//py:getter newlines
func (d *newlineDecoder) getNewlines(t *object.Thread) (object.Value, error) {
	return d.decoder.newlines.seen(t), d.check(t)
}
