package ucd

import (
	"cmp"
	_ "embed"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// A Form is one of the four normal forms. Each is a bit, so that the tables can hold sets of them.
type Form uint8

const (
	formC Form = 1 << iota
	formD
	formKC
	formKD
)

// MaxExpansion bounds how many times longer, in bytes, normalization can make a string.
const MaxExpansion = 11

// FormNamed returns the form called "NFC", "NFD", "NFKC" or "NFKD".
func FormNamed(name string) (Form, bool) {
	i := slices.Index([]string{"NFC", "NFD", "NFKC", "NFKD"}, name)
	if i < 0 {
		return 0, false
	}
	return formC << i, true
}

var (
	// Sorted entries of eight bytes: the code point (4), where its decomposition starts in
	// decompositionText (2), its length (1), and an index into decompositionTags (1).
	//
	//go:embed data/decompositions.bin
	decompositions string
	//go:embed data/decomposition-text.bin
	decompositionText string
	//go:embed data/compositions.bin
	compositions string // sorted [][3]int32: two code points and their composite
)

// decomposition returns one step of the decomposition of r. Only a canonical one has no tag.
func (db Database) decomposition(r rune) (tag, parts string) {
	i, ok := sort.Find(len(decompositions)/8, func(i int) int { return cmp.Compare(r, int32At(decompositions, 2*i)) })
	if !ok || db.predates(r) {
		return "", ""
	}
	entry := decompositions[8*i:]
	return decompositionTags[entry[7]], decompositionText[uint16At(entry, 2):][:entry[6]]
}

// Decomposition returns the decomposition of r as UnicodeData.txt writes it: "<super> 0032".
func (db Database) Decomposition(r rune) string {
	tag, parts := db.decomposition(r)
	if isSyllable(r) {
		parts = string(appendJamo(nil, r))
	}
	for _, part := range parts {
		tag += fmt.Sprintf(" %04X", part)
	}
	return strings.TrimPrefix(tag, " ")
}

// NFKC normalizes s as Python does identifiers.
func NFKC(s string) string { return Current.Normalize(formKC, s) }

// Normalize returns s in the given form.
func (db Database) Normalize(form Form, s string) string {
	normal, _ := db.NormalizePolling(form, s, func() error { return nil }) // only poll can fail
	return normal
}

// runesPerPoll is the number of code points that a pass handles between polls.
const runesPerPoll = 1 << 14

// NormalizePolling is Normalize, but gives up with the error of poll.
func (db Database) NormalizePolling(form Form, s string, poll func() error) (string, error) {
	m := pace.Meter{Poller: pace.Func(poll)}
	if surelyNormal(form, s, &m) {
		return s, m.Err
	}
	runes, due := make([]rune, 0, len(s)), runesPerPoll
	for _, r := range wtf8.Runes(s) {
		if runes = db.decompose(runes, r, form&(formKC|formKD) != 0); len(runes) >= due {
			if err := poll(); err != nil {
				return "", err
			}
			due += runesPerPoll
		}
	}
	if orderMarks(runes, &m); m.Err != nil {
		return "", m.Err
	}
	if form&(formC|formKC) != 0 {
		var err error
		if runes, err = compose(runes, poll); err != nil {
			return "", err
		}
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(runes) && m.Spend(1); i++ {
		out = wtf8.AppendRune(out, runes[i])
	}
	return string(out), m.Err
}

// Pieces cuts s into parts that can be normalized separately, so that a caller can stop between them.
// It ends early if a poll fails.
func (form Form) Pieces(s string, m *pace.Meter) iter.Seq[string] {
	const pieceSize = 1 << 14
	return func(yield func(string) bool) {
		start := 0
		for i, r := range wtf8.Runes(s) {
			if i-start < pieceSize {
				continue
			}
			if !m.Spend(1) {
				return
			}
			if p := currentProperties(r); p.Combining == 0 && p.unstableIn&form == 0 {
				if !yield(s[start:i]) {
					return
				}
				start = i
			}
		}
		yield(s[start:])
	}
}

// surelyNormal is the quick check of UAX #15, with "maybe" counted as no.
func surelyNormal(form Form, s string, m *pace.Meter) bool {
	var previous uint8
	for _, r := range wtf8.Runes(s) {
		if r < utf8.RuneSelf {
			previous = 0
			continue
		}
		if !m.Spend(1) {
			break
		}
		p := currentProperties(r)
		if p.unstableIn&form != 0 || p.Combining != 0 && p.Combining < previous {
			return false
		}
		previous = p.Combining
	}
	return true
}

// decompose appends the full decomposition of r. The tables keep its recursion a few calls deep.
func (db Database) decompose(out []rune, r rune, compatible bool) []rune {
	if currentProperties(r).unstableIn&formKD == 0 {
		return append(out, r)
	}
	if isSyllable(r) {
		return appendJamo(out, r)
	}
	if db == V3_2 {
		for _, old := range decompositionsBeforeCorrection {
			if old[0] == r {
				return append(out, old[1])
			}
		}
	}
	tag, parts := db.decomposition(r)
	if parts == "" || tag != "" && !compatible {
		return append(out, r)
	}
	for _, part := range parts {
		out = db.decompose(out, part, compatible)
	}
	return out
}

func combining(r rune) uint8 { return currentProperties(r).Combining }

// orderMarks sorts each run of combining marks by class.
func orderMarks(runes []rune, m *pace.Meter) {
	for start := 0; start < len(runes) && m.Spend(1); start++ {
		end := start
		for end < len(runes) && combining(runes[end]) != 0 && m.Spend(1) {
			end++
		}
		if end-start > longRun {
			orderLongRun(runes[start:end], m)
		} else if end-start > 1 {
			slices.SortStableFunc(runes[start:end], func(a, b rune) int { return cmp.Compare(combining(a), combining(b)) })
		}
		start = end
	}
}

// longRun is the number of marks beyond which counting them is faster than comparing them.
const longRun = 32

// orderLongRun is a counting sort, which takes linear time.
func orderLongRun(marks []rune, m *pace.Meter) {
	var next [256]int
	classes := make([]uint8, len(marks))
	for i, r := range marks {
		if !m.Spend(1) {
			return
		}
		classes[i] = combining(r)
		next[classes[i]]++
	}
	start := 0
	for class, count := range next {
		next[class], start = start, start+count
	}
	for i, r := range slices.Clone(marks) {
		if !m.Spend(1) {
			return
		}
		marks[next[classes[i]]] = r
		next[classes[i]]++
	}
}

// compose joins, in place, each code point to the last starter unless something between blocks it.
func compose(runes []rune, poll func() error) ([]rune, error) {
	out := runes[:0]
	starter := -1
	for i, r := range runes {
		if (i+1)%runesPerPoll == 0 {
			if err := poll(); err != nil {
				return nil, err
			}
		}
		p := currentProperties(r)
		last := len(out) - 1
		if p.unstableIn&formC != 0 && starter >= 0 && (starter == last || combining(out[last]) < p.Combining) {
			if joined, ok := composite(out[starter], r); ok {
				out[starter] = joined
				continue
			}
		}
		if p.Combining == 0 {
			starter = len(out)
		}
		out = append(out, r)
	}
	return out, nil
}

func composite(a, b rune) (rune, bool) {
	if r, ok := composeHangul(a, b); ok {
		return r, true
	}
	i, ok := sort.Find(len(compositions)/12, func(i int) int {
		return cmp.Or(cmp.Compare(a, int32At(compositions, 3*i)), cmp.Compare(b, int32At(compositions, 3*i+1)))
	})
	if !ok {
		return 0, false
	}
	return int32At(compositions, 3*i+2), true
}
