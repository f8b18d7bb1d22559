package sre

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/textops"
)

// startHints tell a search where a match could begin.
type startHints struct {
	bytes     byteSet
	prefix    string
	textStart bool
	lineStart bool
	// If the pattern opens with an unbounded run of this class, then a failure at the start of
	// a run has already tried every ending that a later start in it could reach.
	run *class
}

func findStartHints(root *node, bytes byteSet, readsGroups bool) startHints {
	hints := startHints{bytes: bytes}
	items := []*node{root}
	if root.kind == nodeSequence {
		items = root.children
	}
	asserted := false
	for _, n := range items {
		switch {
		case n.kind == nodeMark:
			continue
		case n.kind == nodeAt:
			hints.textStart = hints.textStart || n.arg == atBeginning || n.arg == atBeginningString
			hints.lineStart = hints.lineStart || n.arg == atBeginningLine
			asserted = true
			continue
		case n.kind == nodeLiteral:
			hints.prefix = n.text
		case n.isRun() && n.max == unbounded && !asserted && !readsGroups:
			hints.run = n.children[0].class
		}
		break
	}
	return hints
}

// next returns the first place from pos at which a match could begin, or -1.
func (h *startHints) next(s string, pos int, m *pace.Meter) int {
	switch {
	case pos > len(s), h.textStart && pos > 0:
		return -1
	case h.textStart:
		return 0
	case h.prefix != "":
		i, err := textops.Index(s[pos:], h.prefix, m.Poller)
		if err != nil {
			m.Err = err
		} else if i >= 0 {
			return pos + i
		}
		return -1
	case h.lineStart && pos > 0:
		if i := strings.IndexByte(s[pos-1:], '\n'); i >= 0 {
			return pos + i
		}
		return -1
	}
	for pos < len(s) {
		stretch := s[pos:min(pos+pace.Stride, len(s))]
		for i, c := range []byte(stretch) {
			if h.bytes.has(uint(c)) {
				return pos + i
			}
		}
		if pos += len(stretch); !m.Spend(len(stretch)) {
			return -1
		}
	}
	if h.bytes.has(endOfText) {
		return len(s)
	}
	return -1
}

func (m *Matcher) search(pos int) (bool, error) {
	hints := &m.program.start
	for {
		if pos = hints.next(m.subject, pos, &m.scanning); pos < 0 {
			return false, nil
		}
		if found, err := m.attempt(pos); found || err != nil {
			return found, err
		}
		if hints.run != nil && pos != m.forbiddenEnd {
			pos = m.skipAll(hints.run, pos)
		}
		pos++
	}
}
