package weburl

import (
	"encoding/hex"
	"iter"
	"strings"
	"unicode/utf8"
)

// A byteSet is one of the standard's percent-encode sets. Each has the controls, and all that is not ASCII.
type byteSet [2]uint64

func (s byteSet) with(members string) byteSet {
	for _, c := range []byte(members) {
		s[c/64] |= 1 << (c % 64)
	}
	return s
}

func (s byteSet) has(c byte) bool { return c >= 0x7F || s[c/64%2]>>(c%64)&1 != 0 }

var (
	controlSet      = byteSet{1<<' ' - 1}
	fragmentSet     = controlSet.with(" \"<>`")
	querySet        = controlSet.with(` "#<>`)
	specialQuerySet = querySet.with("'")
	pathSet         = querySet.with("?`{}")
	userinfoSet     = pathSet.with(`/:;=@[\]^|`)
	// These two are not for encoding.
	forbiddenInDomain = controlSet.with(forbiddenInHost + "%")
	notURLUnits       = controlSet.with(" \"#%<>[\\]^`{|}")
)

const forbiddenInHost = "\x00\t\n\r #/:<>?@[\\]^|"

func (s byteSet) index(text string) int {
	for i := range len(text) {
		if s.has(text[i]) {
			return i
		}
	}
	return -1
}

func encode(text string, set byteSet) string {
	if set.index(text) < 0 {
		return text
	}
	const digits = "0123456789ABCDEF"
	b := make([]byte, 0, len(text)+16)
	for _, c := range []byte(text) {
		if set.has(c) {
			b = append(b, '%', digits[c>>4], digits[c&15])
		} else {
			b = append(b, c)
		}
	}
	return string(b)
}

// escapeAt returns the byte for which the %XX at text[i] stands.
func escapeAt(text string, i int) (_ byte, ok bool) {
	var c [1]byte
	if text[i] != '%' || i+3 > len(text) {
		return 0, false
	}
	_, err := hex.Decode(c[:], []byte(text[i+1:i+3]))
	return c[0], err == nil
}

// decode leaves a malformed escape as it is.
func decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	b := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if c, ok := escapeAt(text, i); ok {
			b, i = append(b, c), i+2
		} else {
			b = append(b, text[i])
		}
	}
	return string(b)
}

// QueryPairs yields the names and values of the query, read as a form.
func (u *URL) QueryPairs() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(strings.TrimPrefix(u.Query, "?"), "&") {
			name, value, _ := strings.Cut(strings.ReplaceAll(pair, "+", " "), "=")
			if pair != "" && !yield(repair(decode(name)), repair(decode(value))) {
				return
			}
		}
	}
}

// repair puts U+FFFD for each longest run of bytes that starts a character and does not finish it.
func repair(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		for size < len(text) && !utf8.FullRuneInString(text[:size+1]) && !utf8.FullRuneInString(text[:size]) {
			size++
		}
		b.WriteRune(r)
		text = text[size:]
	}
	return b.String()
}
