package sre

import (
	"errors"
	"slices"

	"github.com/subpy/subpy/internal/algo/pace"
)

// A Host lets a long match be stopped.
type Host interface {
	// Poll is called every few thousand steps, with the number of bytes by which the matcher's
	// memory has grown since the last call. An error ends the match.
	Poll(grown int) error
}

// ErrTooManyChoices reports a match that needed more than maxMemory to backtrack.
var ErrTooManyChoices = errors.New("regular expression needs too much memory")

const (
	pollInterval = 1 << 13 // instructions
	bytesPerStep = 16      // how many bytes of a scan count as an instruction
	maxMemory    = 2 << 30
	keptMemory   = 64 << 10 // what an idle Matcher may hold on to
)

// A Mode says where a match must lie.
type Mode uint8

// The modes, named after the methods of a pattern.
const (
	Match Mode = iota
	FullMatch
	Search
)

// An Input is a subject and what to look for in it.
type Input struct {
	// Subject ends where the search must. Anchors and lookbehind can see what is before Pos.
	Subject string
	// Pos is a character boundary, from 0 to len(Subject).
	Pos  int
	Mode Mode
	// ASCII may be set for a text that is known to be, to match it faster.
	ASCII bool
	// MustAdvance rules out an empty match at Pos.
	MustAdvance bool
}

// A Matcher runs programs, one at a time, and holds the result of the latest match.
// Its zero value is ready for use, and reusing it avoids allocation.
type Matcher struct {
	program      *Program
	host         Host
	subject      string
	multibyte    bool
	mustReachEnd bool
	forbiddenEnd int

	registers  []int
	choices    []choice
	trail      []change
	lastGroup  int32
	start, end int

	steps    int        // since the last poll
	reported int        // the memory that the host has been told of
	scanning pace.Meter // for loops within one step
}

// A choice is a state to resume from if the present path fails.
type choice struct {
	pc       int32
	trail    int32 // how many changes had been made
	pos, aux int
}

// A change records what to restore when a path that set a register fails.
type change struct {
	register  int32
	lastGroup int32
	old       int
}

const (
	choiceSize = 24
	changeSize = 16
)

// Run reports whether p matches the input.
func (m *Matcher) Run(p *Program, in *Input, host Host) (found bool, err error) {
	m.program, m.host, m.subject = p, host, in.Subject
	m.scanning = pace.Meter{Poller: (*scanPoller)(m)}
	m.multibyte = p.text && !in.ASCII
	m.mustReachEnd = in.Mode == FullMatch
	m.forbiddenEnd = -1
	if in.MustAdvance {
		m.forbiddenEnd = in.Pos
	}
	m.registers = slices.Grow(m.registers[:0], p.registers)[:p.registers]
	for i := range 2 * p.groups {
		m.registers[i] = -1
	}
	m.choices, m.trail, m.lastGroup = m.choices[:0], m.trail[:0], 0

	if in.Mode == Search {
		found, err = m.search(in.Pos)
	} else {
		found, err = m.attempt(in.Pos)
	}
	if m.scanning.Err != nil {
		found, err = false, m.scanning.Err
	}
	m.subject, m.host, m.scanning = "", nil, pace.Meter{}
	if m.Memory() > keptMemory {
		m.choices, m.trail, m.reported = nil, nil, 0
	}
	return found, err
}

// Span returns the byte offsets of a group, where 0 is the whole match.
// Both are -1 if the group took no part.
func (m *Matcher) Span(group int) (start, end int) {
	if group == 0 {
		return m.start, m.end
	}
	start, end = m.registers[2*group-2], m.registers[2*group-1]
	if start < 0 || end < start {
		return -1, -1
	}
	return start, end
}

// LastGroup returns the group that closed last, or 0 if none did.
func (m *Matcher) LastGroup() int { return int(m.lastGroup) }

// Memory returns the bytes that the matcher holds for backtracking.
func (m *Matcher) Memory() int { return cap(m.choices)*choiceSize + cap(m.trail)*changeSize }

// A scanPoller is a Matcher as package pace sees it.
type scanPoller Matcher

func (p *scanPoller) Poll() error { return (*Matcher)(p).poll() }

func (m *Matcher) poll() error {
	if m.scanning.Err != nil {
		return m.scanning.Err
	}
	memory := m.Memory()
	if memory > maxMemory {
		return ErrTooManyChoices
	}
	grown := memory - m.reported
	m.steps, m.reported = 0, memory
	return m.host.Poll(grown)
}

func (m *Matcher) offer(pc int32, pos, aux int) {
	m.choices = append(m.choices, choice{pc, int32(len(m.trail)), pos, aux})
}

func (m *Matcher) set(register, value int) {
	m.trail = append(m.trail, change{int32(register), m.lastGroup, m.registers[register]})
	m.registers[register] = value
}

// undo reverts all but the first n changes.
func (m *Matcher) undo(n int) {
	for i := len(m.trail) - 1; i >= n; i-- {
		c := m.trail[i]
		m.registers[c.register], m.lastGroup = c.old, c.lastGroup
	}
	m.trail = m.trail[:n]
}
