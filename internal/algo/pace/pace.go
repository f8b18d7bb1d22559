// Package pace lets a loop over user-sized data ask, now and then, whether it must stop.
package pace

import (
	"iter"
	"unicode/utf8"
)

// Stride is the work between two polls, in bytes handled. The slowest loops need a few milliseconds for it.
const Stride = 1 << 16

// A Poller fails when work must stop. Wherever one is asked for, nil means never.
type Poller interface{ Poll() error }

// A Func is a function as a Poller.
type Func func() error

// Poll calls f.
func (f Func) Poll() error { return f() }

// A Meter polls after each Stride of work, and remembers a failure. What a loop returns after that means nothing.
type Meter struct {
	Poller Poller
	Err    error
	work   int
}

// Spend counts work, and reports whether the loop may go on.
func (m *Meter) Spend(work int) bool {
	m.work += work
	return m.work < Stride || m.poll()
}

func (m *Meter) poll() bool {
	if m.Err == nil && m.Poller != nil {
		m.Err = m.Poller.Poll()
	}
	if m.work = Stride; m.Err == nil {
		m.work = 0
	}
	return m.Err == nil
}

// Pieces cuts s into pieces of about Stride bytes, never inside a UTF-8 sequence, and ends early if a poll fails.
func (m *Meter) Pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			n := min(len(s), Stride)
			for n < len(s) && n < Stride+utf8.UTFMax && !utf8.RuneStart(s[n]) {
				n++
			}
			if !yield(s[:n]) || !m.Spend(n) {
				return
			}
			s = s[n:]
		}
	}
}

// Blocks cuts data into blocks of size bytes, the last of which may be shorter, and ends early if a poll fails.
func (m *Meter) Blocks(data []byte, size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(data) > 0 {
			n := min(len(data), size)
			if !yield(data[:n]) || !m.Spend(n) {
				return
			}
			data = data[n:]
		}
	}
}
