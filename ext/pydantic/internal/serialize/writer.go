package serialize

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// A writer is the JSON that a run has written.
type writer struct {
	text      []byte
	indent    int
	depth     int
	isPretty  bool
	onlyASCII bool
}

// slack is room for any number, date or constant, and the punctuation around it.
const slack = 80

// room makes sure that the text may grow by n bytes, and by some slack.
func (r *run) room(n int) (err error) {
	if cap(r.text)-len(r.text) < n+slack {
		r.text, err = r.t.GrowBuffer(r.text, n+slack)
	}
	return err
}

func (r *run) write(text string) (object.Value, error) {
	r.text = append(r.text, text...)
	return object.Null, nil
}

func (r *run) newLine() error {
	width := r.depth * r.indent
	if err := r.room(width); err != nil {
		return err
	}
	r.text = append(r.text, '\n')
	for range width {
		r.text = append(r.text, ' ')
	}
	return nil
}

// needsCare is set for the bytes that may not stand for themselves in a JSON string.
// 0xED starts each surrogate, and some other characters.
var needsCare = func() (table [256]bool) {
	for b := range table {
		table[b] = b < ' ' || b == '"' || b == '\\' || b == 0xED
	}
	return table
}()

// isVerbatim reports whether text is ASCII that needs no escape.
func isVerbatim(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf || needsCare[c] })
}

// quote writes text as a JSON string.
func (r *run) quote(text string) error {
	if err := r.room(len(text)); err != nil {
		return err
	}
	r.text = append(r.text, '"')
	for rest := text; ; {
		n := r.verbatimPrefix(rest)
		r.text = append(r.text, rest[:n]...)
		if n == len(rest) {
			break
		}
		c, size := wtf8.DecodeRune(rest[n:])
		if wtf8.IsSurrogate(c) {
			return checkEncodable(r.t, r.t.NewStr(text))
		}
		rest = rest[n+size:]
		if err := cmp.Or(r.room(len(rest)), r.t.Poll()); err != nil {
			return err
		}
		r.text = appendEscaped(r.text, c, r.onlyASCII)
	}
	r.text = append(r.text, '"')
	return nil
}

func (w *writer) verbatimPrefix(text string) int {
	i := 0
	for len(text)-i >= 8 && isVerbatimWord(binary.LittleEndian.Uint64(object.ViewBytes(text[i:i+8]))) {
		i += 8
	}
	highest := byte(0xFF)
	if w.onlyASCII {
		highest = utf8.RuneSelf - 1
	}
	for ; i < len(text); i++ {
		if b := text[i]; needsCare[b] || b > highest {
			return i
		}
	}
	return len(text)
}

// isVerbatimWord is isVerbatim for eight bytes at once. Each term sets a high bit if there is a byte of its kind.
func isVerbatimWord(word uint64) bool {
	const ones = 0x0101010101010101
	controls, quotes, backslashes := word-ones*' ', (word^ones*'"')-ones, (word^ones*'\\')-ones
	return (word|controls|quotes|backslashes)&(ones*utf8.RuneSelf) == 0
}

func appendEscaped(b []byte, c rune, onlyASCII bool) []byte {
	const digits = "0123456789abcdef"
	switch i := strings.IndexRune("\"\\\b\f\n\r\t", c); {
	case i >= 0:
		return append(b, '\\', `"\bfnrt`[i])
	case c >= ' ' && !onlyASCII:
		return utf8.AppendRune(b, c)
	}
	var units [2]uint16
	for _, u := range utf16.AppendRune(units[:0], c) {
		b = append(b, '\\', 'u', digits[u>>12], digits[u>>8&15], digits[u>>4&15], digits[u&15])
	}
	return b
}

// checkEncodable fails with UnicodeEncodeError if s has a surrogate.
func checkEncodable(t *object.Thread, s *object.Str) error {
	if s.IsASCII() || utf8.ValidString(s.Text()) {
		return nil
	}
	defer t.Release(t.Hold(s.Value()))
	_, err := t.Encode(s, "utf-8", "strict")
	return err
}

// writeFloat writes the shortest number that reads back as x. It always has a point or an exponent.
func (r *run) writeFloat(x float64, format infNaNFormat) (object.Value, error) {
	if !isFinite(x) {
		return r.write(nonFinite(x, format))
	}
	if size := math.Abs(x); size == 0 || 1e-5 <= size && size < 1e16 {
		r.text = strconv.AppendFloat(r.text, x, 'f', -1, 64)
		if x == math.Trunc(x) {
			r.text = append(r.text, ".0"...)
		}
		return object.Null, nil
	}
	r.text = strconv.AppendFloat(r.text, x, 'e', -1, 64)
	sign := bytes.LastIndexByte(r.text, 'e') + 1
	if r.text[sign+1] == '0' {
		r.text = slices.Delete(r.text, sign+1, sign+2)
	}
	if r.is212 && r.text[sign] == '+' {
		r.text = slices.Delete(r.text, sign, sign+1)
	}
	return object.Null, nil
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

func nonFinite(x float64, format infNaNFormat) string {
	quoted := `"NaN"`
	if x > 0 {
		quoted = `"Infinity"`
	} else if x < 0 {
		quoted = `"-Infinity"`
	}
	return [...]string{asNull: "null", asConstants: strings.Trim(quoted, `"`), asStrings: quoted}[format]
}

// string outputs a string.
func (r *run) string(text string) (object.Value, error) {
	if r.output == asText {
		return object.Null, r.quote(text)
	}
	return r.t.Text(text), nil
}

// ascii outputs a short string that needs no escape.
func (r *run) ascii(text []byte) (object.Value, error) {
	if r.output == asText {
		r.text = append(append(append(r.text, '"'), text...), '"')
		return object.Null, nil
	}
	return r.t.Text(string(text)), nil
}

// str outputs a str, which may be of a subclass. It takes the results of a call that makes one.
func (r *run) str(s *object.Str, err error) (object.Value, error) {
	switch {
	case err != nil:
		return object.Null, err
	case r.output == asText:
		return object.Null, r.quote(s.Text())
	}
	return s.Exact(r.t).Value(), nil
}

// A group is an array or an object that is being output. It is held.
type group struct {
	*run
	list  *object.List // for an array, unless it is text
	dict  *object.Dict // for an object, unless it is text
	count int
}

func (r *run) openArray(size int) group {
	if r.output == asText {
		return r.open('[')
	}
	list := r.t.MakeList(size)
	list.Items = list.Items[:0]
	r.t.Hold(list.Value())
	return group{run: r, list: list}
}

func (r *run) openObject(size int) group {
	if r.output == asText {
		return r.open('{')
	}
	dict := r.t.NewDictSized(size)
	r.t.Hold(dict.Value())
	return group{run: r, dict: dict}
}

func (r *run) open(bracket byte) group {
	r.text = append(r.text, bracket)
	r.depth++
	return group{run: r}
}

// separate begins the next item or member of text.
func (g *group) separate() error {
	if g.count++; g.count > 1 {
		g.text = append(g.text, ',')
	}
	if g.isPretty {
		return g.newLine()
	}
	return g.room(0)
}

// item adds to an array what n makes of v.
func (g *group) item(n node, v object.Value, f filter) error {
	if g.list == nil {
		if err := g.separate(); err != nil {
			return err
		}
	}
	result, err := g.serialize(n, v, f)
	if err == nil && g.list != nil && !g.list.TryAppend(result) {
		mark := g.t.Hold(result)
		err = g.list.Push(g.t, result)
		g.t.Release(mark)
	}
	if err != nil {
		return err
	}
	return g.t.Poll()
}

// key begins a member of an object. If that is text, key is a str; quoted is its JSON, or else empty.
func (g *group) key(key object.Value, quoted string) error {
	if g.dict != nil {
		return nil
	}
	if err := g.separate(); err != nil {
		return err
	}
	if quoted != "" {
		g.text = append(g.text, quoted...)
	} else if err := g.quote(object.Unchecked[object.Str](key).Text()); err != nil {
		return err
	}
	if g.text = append(g.text, ':'); g.isPretty {
		g.text = append(g.text, ' ')
	}
	return nil
}

// value ends the member that key began. The caller holds the key.
func (g *group) value(key, result object.Value) error {
	if g.dict == nil {
		return nil
	}
	mark := g.t.Hold(result)
	err := g.dict.Set(g.t, key, result)
	g.t.Release(mark)
	return err
}

// member adds to an object what n makes of v.
func (g *group) member(key object.Value, n node, v object.Value, f filter) error {
	if err := g.key(key, ""); err != nil {
		return err
	}
	result, err := g.serialize(n, v, f)
	if err != nil {
		return err
	}
	return g.value(key, result)
}

func (g *group) closeArray() (object.Value, error) {
	if g.list == nil {
		return object.Null, g.close(']')
	}
	return g.list.Value(), nil
}

func (g *group) closeObject() (object.Value, error) {
	if g.dict == nil {
		return object.Null, g.close('}')
	}
	return g.dict.Value(), nil
}

func (g *group) close(bracket byte) error {
	if g.depth--; g.isPretty && g.count > 0 {
		if err := g.newLine(); err != nil {
			return err
		}
	}
	g.text = append(g.text, bracket)
	return nil
}
