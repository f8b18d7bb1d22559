package sre

import (
	"strings"
	"unicode/utf8"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/wtf8"
)

// attempt runs the program from start. After a failure, the registers are as they were.
//
// In the switch, a case that succeeds continues the loop and one that fails falls out of it.
func (m *Matcher) attempt(start int) (bool, error) {
	insts, s := m.program.insts, m.subject
	pc, pos, aux := int32(0), start, 0
	for {
		if m.steps++; m.steps > pollInterval {
			if err := m.poll(); err != nil {
				return false, err
			}
		}
		in := &insts[pc]
		pc++
		switch in.op {
		case opMatch:
			if pos != m.forbiddenEnd && (!m.mustReachEnd || pos == len(s)) {
				m.start, m.end = start, pos
				return true, nil
			}
		case opFail:
		case opJump:
			pc = in.target
			continue
		case opByte:
			if pos < len(s) && s[pos] == byte(in.arg) {
				pos++
				continue
			}
		case opString:
			if strings.HasPrefix(s[pos:], in.text) {
				pos += len(in.text)
				continue
			}
		case opClass:
			if pos < len(s) && s[pos] < utf8.RuneSelf {
				if in.class.table[s[pos]] {
					pos++
					continue
				}
			} else if size := in.class.step(s, pos, m.multibyte); size > 0 {
				pos += size
				continue
			}
		case opAt:
			if m.holds(in.arg, pos) {
				continue
			}
		case opMark:
			m.set(in.arg, pos)
			if in.arg&1 != 0 {
				m.lastGroup = int32(in.arg/2 + 1)
			}
			continue
		case opGroupRef:
			if pos = m.repeatGroup(in, pos); pos >= 0 {
				continue
			}
		case opIfGroup:
			if from, _ := m.Span(in.arg + 1); from < 0 {
				pc = in.target
			}
			continue
		case opSplit:
			if !in.guard.admits(s, pos) {
				pc = in.target
			} else if in.targetGuard.admits(s, pos) {
				m.offer(in.target, pos, 0)
			}
			continue
		case opSplitBack:
			if in.targetGuard.admits(s, pos) {
				if in.guard.admits(s, pos) {
					m.offer(pc, pos, 0)
				}
				pc = in.target
			}
			continue
		case opSwitch:
			if pc = in.table[endOfText]; pos < len(s) {
				pc = in.table[s[pos]]
			}
			continue

		case opRun:
			if aux, pos = m.run(in, pos); pos >= 0 {
				continue
			}
		case opGiveBack:
			for pos >= aux && !in.guard.admits(s, pos) {
				pos--
			}
			if pos > aux {
				m.offer(pc-1, pos-1, aux)
			}
			if pos >= aux {
				continue
			}
		case opAllow:
			aux = in.max
			continue
		case opTakeMore:
			if pos = m.takeMore(in, pc-1, pos, aux); pos >= 0 {
				continue
			}

		case opEnterLoop:
			m.set(in.arg, 0)
			m.set(in.arg+1, -1)
			continue
		case opGreedyLoop, opLazyLoop:
			pc = m.loop(in, pc, pos)
			continue
		case opTurn:
			count := m.registers[in.arg]
			m.set(in.arg, count+1)
			if count >= in.min {
				m.set(in.arg+1, pos)
			}
			continue

		case opSave:
			// No choice leads back into the body once it is cut, so these need no undoing.
			m.registers[in.arg], m.registers[in.arg+1] = len(m.choices), pos
			continue
		case opRewind:
			pos = m.registers[in.arg+1]
			fallthrough
		case opCut:
			m.choices = m.choices[:m.registers[in.arg]]
			continue
		case opStepBack:
			if pos = m.stepBack(pos, in.arg); pos >= 0 {
				continue
			}
		}

		last := len(m.choices) - 1
		if last < 0 {
			m.undo(0)
			return false, nil
		}
		c := m.choices[last]
		m.choices = m.choices[:last]
		m.undo(int(c.trail))
		pc, pos, aux = c.pc, c.pos, c.aux
	}
}

// run returns where the shortest and the longest run of in end. The latter is -1 if there is none.
func (m *Matcher) run(in *inst, pos int) (shortest, longest int) {
	s, class := m.subject, in.class
	shortest, ok := pos, true
	switch {
	case in.min == 1 && pos < len(s) && s[pos] < utf8.RuneSelf:
		shortest, ok = pos+1, class.table[s[pos]]
	case in.min > len(s)-pos:
		ok = false
	case in.min > 0:
		shortest, ok = m.skip(class, pos, in.min)
	}
	switch {
	case !ok:
		m.steps += (shortest - pos) / bytesPerStep
		return shortest, -1
	case in.max == unbounded && len(s)-shortest <= pace.Stride:
		longest = class.skipAll(s, shortest)
	case in.max == unbounded:
		longest = m.skipAll(class, shortest)
	default:
		longest, _ = m.skip(class, shortest, in.max-in.min)
	}
	m.steps += (longest - pos) / bytesPerStep
	return shortest, longest
}

// skipAll is c.skipAll, in stretches between which it polls.
func (m *Matcher) skipAll(c *class, pos int) int {
	for s := m.subject; ; {
		end := min(pos+pace.Stride, len(s))
		for m.multibyte && end < len(s) && !utf8.RuneStart(s[end]) {
			end++
		}
		if pos = c.skipAll(s[:end], pos); pos < end || end == len(s) || !m.scanning.Spend(pace.Stride) {
			return pos
		}
	}
}

// skip is c.skip, in stretches between which it polls.
func (m *Matcher) skip(c *class, pos, limit int) (end int, full bool) {
	if limit > len(m.subject)-pos {
		return m.skipAll(c, pos), false
	}
	for ; limit > pace.Stride; limit -= pace.Stride {
		if pos, full = c.skip(m.subject, pos, pace.Stride, m.multibyte); !full || !m.scanning.Spend(pace.Stride) {
			return pos, false
		}
	}
	return c.skip(m.subject, pos, limit, m.multibyte)
}

// takeMore extends a lazy run, by at most allowed characters, to the next place where the rest of
// the pattern could match. It returns that place or -1.
func (m *Matcher) takeMore(in *inst, pc int32, pos, allowed int) int {
	s, from := m.subject, pos
	stop := min(pos+pace.Stride, len(s))
	for allowed > 0 && pos < stop && s[pos] < utf8.RuneSelf && in.class.table[s[pos]] && !in.guard.has(uint(s[pos])) {
		pos++
		allowed--
	}
	for ; ; allowed-- {
		size := 0
		if allowed > 0 {
			size = in.class.step(s, pos, m.multibyte)
		}
		admitted := in.guard.admits(s, pos)
		if !admitted && size > 0 && m.scanning.Spend(size) {
			pos += size
			continue
		}
		m.steps += (pos - from) / bytesPerStep
		if !admitted {
			return -1
		}
		if size > 0 {
			m.offer(pc, pos+size, allowed-1)
		}
		return pos
	}
}

// loop decides between another turn, which starts at turn, and the exit. It returns where to go.
func (m *Matcher) loop(in *inst, turn int32, pos int) int32 {
	count, lastTurn := m.registers[in.arg], m.registers[in.arg+1]
	switch {
	case count < in.min:
		return turn
	case count >= in.max || pos == lastTurn || !in.guard.admits(m.subject, pos):
		return in.target
	case !in.targetGuard.admits(m.subject, pos):
		return turn
	case in.op == opLazyLoop:
		m.offer(turn, pos, 0)
		return in.target
	}
	m.offer(in.target, pos, 0)
	return turn
}

// stepBack returns the position n characters before pos, or a negative number.
func (m *Matcher) stepBack(pos, n int) int {
	if !m.multibyte || n > pos {
		return pos - n
	}
	m.steps += n / bytesPerStep
	for n > 0 && pos >= 0 {
		if pos--; pos < 0 || utf8.RuneStart(m.subject[pos]) {
			n--
		}
	}
	return pos
}

// repeatGroup matches a backreference at pos, and returns its end or -1.
func (m *Matcher) repeatGroup(in *inst, pos int) int {
	from, to := m.Span(in.arg + 1)
	if from < 0 {
		return -1
	}
	m.steps += (to - from) / bytesPerStep
	if in.fold == foldNone {
		if !strings.HasPrefix(m.subject[pos:], m.subject[from:to]) {
			return -1
		}
		return pos + to - from
	}
	for from < to {
		want, wantSize := m.charAt(from)
		got, size := m.charAt(pos)
		if size == 0 || in.fold.lower(got) != in.fold.lower(want) {
			return -1
		}
		from, pos = from+wantSize, pos+size
	}
	return pos
}

// charAt returns the character at pos and its size. At the end it gives NUL, of size 0.
func (m *Matcher) charAt(pos int) (rune, int) {
	switch {
	case pos == len(m.subject):
		return 0, 0
	case m.multibyte:
		return wtf8.DecodeRune(m.subject[pos:])
	}
	return rune(m.subject[pos]), 1
}

// charBefore returns the character that ends at pos. At the start it gives NUL.
func (m *Matcher) charBefore(pos int) rune {
	if pos == 0 {
		return 0
	}
	r := rune(m.subject[pos-1])
	if m.multibyte && r >= utf8.RuneSelf {
		r, _ = wtf8.DecodeLastRune(m.subject[:pos])
	}
	return r
}

// holds reports whether an AT assertion is true at pos.
func (m *Matcher) holds(assertion, pos int) bool {
	s := m.subject
	switch assertion {
	case atBeginning, atBeginningString:
		return pos == 0
	case atBeginningLine:
		return pos == 0 || s[pos-1] == '\n'
	case atEnd:
		return pos == len(s) || s[pos:] == "\n"
	case atEndLine:
		return pos == len(s) || s[pos] == '\n'
	case atEndString:
		return pos == len(s)
	}
	before := m.charBefore(pos)
	after, _ := m.charAt(pos)
	boundary := isWordASCII(before) != isWordASCII(after)
	if assertion >= atUniBoundary && before|after >= utf8.RuneSelf {
		boundary = isWordUnicode(before) != isWordUnicode(after)
	}
	return boundary == (assertion == atBoundary || assertion == atLocBoundary || assertion == atUniBoundary)
}
