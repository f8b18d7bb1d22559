// Package stress finds, explains and replays races between imports.
//
// [Explore] runs a program many times, each in a fresh interpreter and under another schedule: a choice of
// which thread runs at every point where CPython could switch. The program can read the machine's files. It
// cannot write them, use the network or start a process, and its output is discarded. Its clocks are virtual
// and its randomness and the order of its sets are seeded, so [Replay] repeats a schedule exactly, in any process.
// Only a program that acts on the value of hash(str) also needs PYTHONHASHSEED in that process's environment.
//
// Any number of searches may run at once. Their results are plain values, which any goroutine may read.
package stress

import (
	"errors"
	"io/fs"
	"time"
)

var (
	// ErrUsage is wrapped by the error for a [Config] or a schedule file that is not valid.
	ErrUsage = errors.New("bad usage")
	// ErrNotFound is wrapped by the error for a module or script that does not exist.
	ErrNotFound = errors.New("not found")
	// ErrDiverged is wrapped by the error for a replay in which the program did not do what was recorded.
	ErrDiverged = errors.New("replay diverged")
)

// A Strategy is a way to choose schedules.
type Strategy string

const (
	// PCT is probabilistic concurrency testing: threads have random priorities, which change at a few random steps.
	PCT Strategy = "pct"
	// Random switches to a random thread at random steps.
	Random Strategy = "random"
	// Exhaustive tries every schedule with no more than [Config.Preemptions] pre-emptions, those with fewest first.
	Exhaustive Strategy = "exhaustive"
)

// Config describes a search. Exactly one of Modules and Script must be set.
type Config struct {
	// Stdlib is the standard library, as package stdlib supplies it. It is required.
	Stdlib fs.FS
	// Path lists the machine's folders that come before the standard library on sys.path.
	Path []string
	// Env is the program's whole environment, as "name=value" entries. No schedule records it.
	Env []string

	// Modules are imported at once, each by a thread of its own. If there is only one, and it is a
	// package, each schedule imports a few of its modules. If it is not a package, two threads import it.
	Modules []string
	// Script is a file that starts its own threads. It runs as __main__, with its folder first on sys.path.
	Script string

	// Schedules is how many schedules to try, in all shards together. Zero means 1,000.
	Schedules int
	// Seed selects the schedules, and seeds the program's random numbers and the order of its sets.
	Seed uint64
	// Strategy is PCT if empty.
	Strategy Strategy
	// Preemptions bounds how often Exhaustive switches away from a thread that could go on, and how
	// often PCT changes a priority. Zero means 2.
	Preemptions int
	// MaxSteps bounds one schedule, so that a program that never ends cannot hang the search. Zero means 1,000,000.
	MaxSteps int
	// Shard selects a part of the schedules. The zero value is all of them.
	Shard Shard

	// Progress, if not nil, is called at the start and after each schedule, by one goroutine at a time.
	Progress func(Progress)
}

// A Shard is part Index of Count, counting from 1. Searches that differ only in Index share out the schedules.
type Shard struct {
	Index, Count int
}

// Progress says how far a search is.
type Progress struct {
	// Done of Total schedules have run. A search may end early, when there are no others to try.
	Done, Total int
	// Findings is the number of distinct findings so far.
	Findings int
}

// A Report is the result of a search. Apart from Elapsed, it depends only on the [Config] and the program.
type Report struct {
	// Findings has one entry for each distinct failure, in the order they were found.
	Findings []Finding `json:"findings"`
	// Strategy and Seed are those that were used.
	Strategy Strategy `json:"strategy"`
	Seed     uint64   `json:"seed"`
	// Schedules is how many were tried, without the serial orders and the runs that shrank findings.
	Schedules int `json:"schedules"`
	// Steps is the number of points in them where a switch was possible.
	Steps int64 `json:"steps"`
	// Exhausted says that Exhaustive has tried every schedule of this shard within its bound.
	Exhausted bool `json:"exhausted"`
	// Abandoned is how many schedules gave no verdict, since they reached MaxSteps or waited for the outside world.
	Abandoned int `json:"abandoned"`
	// Notes are sentences on what limited the search, such as why schedules were abandoned.
	Notes []string `json:"notes,omitempty"`
	// Elapsed is the real time that the search took.
	Elapsed time.Duration `json:"elapsed_ns"`
}

// A Kind is a class of findings.
type Kind string

const (
	// Deadlock is a set of threads that wait for ever, or a _DeadlockError that reached the program.
	Deadlock Kind = "deadlock"
	// Partial is an exception from using a module whose body had not finished.
	Partial Kind = "partial"
	// Error is any other exception that no serial order raises.
	Error Kind = "error"
	// Serial is a failure that needs no race: it happens when the imports run one after another.
	Serial Kind = "serial"
	// Invariant is a broken promise of the import system: a module's body succeeded twice at once,
	// a path entry got two finders, or a lock was left held.
	Invariant Kind = "invariant"
)

// A Finding is one way to fail, shrunk to the fewest switches that show it.
type Finding struct {
	Kind Kind `json:"kind"`
	// Message says what went wrong, in one line.
	Message string `json:"message"`
	// Threads says what each thread involved was doing at that moment. One that raised comes first.
	Threads []Thread `json:"threads"`
	// Fix suggests the usual remedy.
	Fix string `json:"fix"`
	// Count is how many of the schedules failed in this way.
	Count int `json:"count"`
	// Preemptions is how often Schedule switches away from a thread that could go on.
	Preemptions int `json:"preemptions"`
	// Schedule makes it happen again.
	Schedule *Schedule `json:"schedule"`
	// Trace is what the threads did under Schedule, in order.
	Trace []Event `json:"trace"`
}

// A Thread is the state of one thread at the moment of a failure.
type Thread struct {
	// Name is "import M" for the thread that imports the entry M, "main" for a script, and otherwise
	// "thread N". It is unique within a finding.
	Name string `json:"name"`
	// Holds lists its locks, oldest first.
	Holds []Lock `json:"holds,omitempty"`
	// Waits is what it waits for, or was refused with _DeadlockError. It may be nil.
	Waits *Lock `json:"waits,omitzero"`
	// Raised is the exception that ended it, as "Type: message", or empty.
	Raised string `json:"raised,omitzero"`
	// Stack lists its calls, outermost first. For a thread that raised, it is the traceback.
	Stack []Location `json:"stack,omitempty"`
	// At is the innermost of those that is in the user's code, or else the innermost.
	At Location `json:"at,omitzero"`
}

// A Lock is something that a thread holds or waits for.
type Lock struct {
	// Name describes it, as in "the lock of module 'a'" or "the end of thread 3".
	Name string `json:"name"`
	// Holder is the name of the thread that has it, or empty.
	Holder string `json:"holder,omitzero"`
	// At is the line that took it, or that waits for it. It is zero if no Python code was running.
	At Location `json:"at,omitzero"`
}

// A Location is a line of Python. Files of the standard library are under /subpy/lib/python3.14.
type Location struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitzero"`
	// Source is the text of the line, without its indentation, or empty.
	Source string `json:"source,omitzero"`
}

// An Event is one entry of a timeline.
type Event struct {
	// Step counts the points where a switch was possible. Several events can share one.
	Step int `json:"step"`
	// Thread is the [Thread.Name] of the thread that acted.
	Thread string `json:"thread"`
	Action Action `json:"action"`
	// Object is the module, lock or exception that the action concerns, or empty.
	Object string `json:"object,omitzero"`
	// At is the user's line that led to it. It may be zero.
	At Location `json:"at,omitzero"`
}

// An Action is what a thread did. Later versions may add more.
type Action string

// The actions of an [Event].
const (
	Started   Action = "start"   // the thread ran for the first time
	Preempted Action = "preempt" // it could have gone on, but another was chosen
	Waited    Action = "wait"    // it began to wait for Object
	Resumed   Action = "resume"  // it ran again after either of those
	Acquired  Action = "acquire" // it took the lock Object
	Released  Action = "release" // it released the lock Object
	Began     Action = "begin"   // the body of the module Object began
	Finished  Action = "finish"  // that body ended, well or not
	Raised    Action = "raise"   // the exception Object ended the thread
	Exited    Action = "exit"    // the thread ended
)
