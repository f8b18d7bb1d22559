package signals

import (
	"iter"
	"math/bits"
	"syscall"
)

// A Set is a set of signals, laid out as the kernel's: bit n-1 is signal n.
type Set uint64

const (
	// Valid are the signals that a program may name.
	Valid = Set(1<<(Limit-1)-1) &^ reserved
	// Changeable are those that can be caught, blocked or ignored.
	Changeable = Valid &^ (1<<(syscall.SIGKILL-1) | 1<<(syscall.SIGSTOP-1))
	// WriteErrors stand for errors of write. Python ignores them, and subprocess restores them.
	WriteErrors Set = 1<<(syscall.SIGPIPE-1) | 1<<(syscall.SIGXFSZ-1)
	// Keyboard are those by which a terminal ends a program.
	Keyboard Set = 1<<(syscall.SIGINT-1) | 1<<(syscall.SIGQUIT-1)

	terminalAccess Set = 1<<(syscall.SIGTTIN-1) | 1<<(syscall.SIGTTOU-1)
	// stopping and harmless are named for their default actions. Any other signal ends the process.
	stopping     = terminalAccess | 1<<(syscall.SIGTSTP-1) | 1<<(syscall.SIGSTOP-1)
	harmless Set = 1<<(syscall.SIGCHLD-1) | 1<<(syscall.SIGCONT-1) | 1<<(syscall.SIGURG-1) | 1<<(syscall.SIGWINCH-1) | systemHarmless
	// faults keep Go's handler, which passes on only those that a process has sent.
	faults Set = 1<<(syscall.SIGILL-1) | 1<<(syscall.SIGTRAP-1) | 1<<(syscall.SIGBUS-1) | 1<<(syscall.SIGFPE-1) |
		1<<(syscall.SIGSEGV-1) | 1<<(syscall.SIGSYS-1) | systemFaults
)

// Only returns the set of one signal.
func Only(sig syscall.Signal) Set { return 1 << (sig - 1) }

// Has reports whether sig is in s.
func (s Set) Has(sig syscall.Signal) bool { return s&Only(sig) != 0 }

// First returns the lowest signal of a set that is not empty.
func (s Set) First() syscall.Signal { return syscall.Signal(bits.TrailingZeros64(uint64(s)) + 1) }

// All yields the signals in order.
func (s Set) All() iter.Seq[syscall.Signal] {
	return func(yield func(syscall.Signal) bool) {
		for rest := s; rest != 0 && yield(rest.First()); {
			rest &= rest - 1
		}
	}
}
