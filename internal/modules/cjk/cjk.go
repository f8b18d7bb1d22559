// Package cjk has the East Asian encodings exactly as CPython has them. Those of golang.org/x/text
// follow the WHATWG instead, and differ in their repertoires and in what they take for an error.
//
// A codec's table is unpacked on first use, and then shared by the process.
package cjk

import (
	"sync"

	"github.com/subpy/subpy/codec"
	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// State is the shift state of a stream, laid out as Python's getstate shows it. Any value is safe.
type State [8]byte

// A step is the outcome of converting one character: the count of input units used if it is
// positive, and otherwise incomplete or invalid(n).
type step int

const incomplete step = 0

func invalid(units int) step { return step(-units) }

// A scheme is the structure of an encoding. Its methods convert the start of input that is not empty.
type scheme interface {
	encode(t *table, s *State, out []byte, text []rune, final bool) ([]byte, step)
	decode(t *table, s *State, data []byte) (character, step)

	initial(decoding bool) State
	// unshift returns to ASCII, and appends the bytes that say so.
	unshift(s *State, out []byte) []byte
}

// nothing is what an escape sequence decodes to.
var nothing = character{illegal}

// A Codec is one encoding.
type Codec struct {
	Name   string
	Family string // as in the name of Python's module: "jp" for _codecs_jp

	scheme scheme
	once   sync.Once
	table  *table
}

var codecs = [...]Codec{
	{Name: "gb2312", Family: "cn", scheme: plain{}},
	{Name: "gbk", Family: "cn", scheme: plain{}},
	{Name: "gb18030", Family: "cn", scheme: gb18030{}},
	{Name: "hz", Family: "cn", scheme: hz{}},
	{Name: "big5hkscs", Family: "hk", scheme: plain{}},
	{Name: "iso2022_jp", Family: "iso2022", scheme: iso2022{}},
	{Name: "iso2022_jp_1", Family: "iso2022", scheme: iso2022{}},
	{Name: "iso2022_jp_2", Family: "iso2022", scheme: iso2022{hasG2: true}},
	{Name: "iso2022_jp_2004", Family: "iso2022", scheme: iso2022{}},
	{Name: "iso2022_jp_3", Family: "iso2022", scheme: iso2022{}},
	{Name: "iso2022_jp_ext", Family: "iso2022", scheme: iso2022{}},
	{Name: "iso2022_kr", Family: "iso2022", scheme: iso2022{korean: true}},
	{Name: "cp932", Family: "jp", scheme: plain{}},
	{Name: "euc_jis_2004", Family: "jp", scheme: plain{}},
	{Name: "euc_jisx0213", Family: "jp", scheme: plain{}},
	{Name: "euc_jp", Family: "jp", scheme: plain{}},
	{Name: "shift_jis", Family: "jp", scheme: plain{}},
	{Name: "shift_jis_2004", Family: "jp", scheme: plain{}},
	{Name: "shift_jisx0213", Family: "jp", scheme: plain{}},
	{Name: "cp949", Family: "kr", scheme: plain{}},
	{Name: "euc_kr", Family: "kr", scheme: eucKR{}},
	{Name: "johab", Family: "kr", scheme: plain{}},
	{Name: "big5", Family: "tw", scheme: plain{}},
	{Name: "cp950", Family: "tw", scheme: plain{}},
}

// Lookup returns the codec with exactly the given name, or nil.
func Lookup(name string) *Codec {
	for i := range codecs {
		if codecs[i].Name == name {
			return &codecs[i]
		}
	}
	return nil
}

func (c *Codec) load() *table {
	if c.scheme == (hz{}) {
		return Lookup("gb2312").load()
	}
	c.once.Do(func() { c.table = loadTable(c.Name) })
	return c.table
}

// EncoderState returns the state in which encoding starts.
func (c *Codec) EncoderState() State { return c.scheme.initial(false) }

// DecoderState returns the state in which decoding starts.
func (c *Codec) DecoderState() State { return c.scheme.initial(true) }

// Unshift returns a stream to ASCII, and gives the bytes with which an encoder says so.
func (c *Codec) Unshift(s *State) []byte { return c.scheme.unshift(s, nil) }

// fault describes a failed step, with so many units of input left.
func (n step) fault(left int) (length int, reason string) {
	if n == incomplete {
		return left, "incomplete multibyte sequence"
	}
	return int(-n), "illegal multibyte sequence"
}

// Encode converts text. Unless final is set, it leaves a last code point that may combine with the
// next, and returns it as rest. An error from poll, which is called for each character, ends the work.
func (c *Codec) Encode(s *State, text string, final bool, h codec.Handler, poll func() error) (out []byte, rest string, err error) {
	return c.appendEncoded(make([]byte, 0, len(text)), s, text, final, h, poll)
}

func (c *Codec) appendEncoded(out []byte, s *State, text string, final bool, h codec.Handler, poll func() error) (_ []byte, rest string, err error) {
	t, runes := c.load(), make([]rune, 0, wtf8.RuneCount(text))
	m := pace.Meter{Poller: pace.Func(poll)}
	for _, r := range wtf8.Runes(text) {
		if runes = append(runes, r); !m.Spend(1) {
			return nil, "", m.Err
		}
	}
	for i := 0; i < len(runes); {
		if err := poll(); err != nil {
			return nil, "", err
		}
		var n step
		if out, n = c.scheme.encode(t, s, out, runes[i:], final); n > 0 {
			i += int(n)
			continue
		} else if n == incomplete {
			return out, wtf8.FromRunes(runes[i:]...), nil
		}
		length, reason := n.fault(len(runes) - i)
		fault := codec.EncodeError{Encoding: c.Name, Input: text, Start: i, End: i + length, Text: wtf8.FromRunes(runes[i : i+length]...), Reason: reason}
		var r codec.Replacement
		if r, i, err = h.HandleEncode(&fault); err != nil {
			return nil, "", err
		}
		if r.Encoded {
			out = append(out, r.Data...)
		} else if out, _, err = c.appendEncoded(out, s, r.Data, true, codec.Strict, poll); err != nil {
			return nil, "", err
		}
	}
	return out, "", nil
}

// Decode converts data. Unless final is set, it leaves an incomplete sequence at the end, and
// returns it as rest. It calls poll as Encode does.
func (c *Codec) Decode(s *State, data []byte, final bool, h codec.Handler, poll func() error) (text string, rest []byte, err error) {
	t, out := c.load(), make([]byte, 0, len(data))
	for i := 0; i < len(data); {
		if err := poll(); err != nil {
			return "", nil, err
		}
		char, n := c.scheme.decode(t, s, data[i:])
		if n > 0 {
			if i += int(n); char != nothing {
				out = wtf8.AppendRune(out, char[0])
			}
			if char[1] != 0 {
				out = wtf8.AppendRune(out, char[1])
			}
			continue
		} else if n == incomplete && !final {
			return string(out), data[i:], nil
		}
		length, reason := n.fault(len(data) - i)
		if text, i, err = h.HandleDecode(&codec.DecodeError{Encoding: c.Name, Input: data, Start: i, End: i + length, Reason: reason}); err != nil {
			return "", nil, err
		}
		out = append(out, text...)
	}
	return string(out), nil, nil
}
