// Package stress finds, explains and replays races between imports.
//
// [Explore] runs a program many times, each in a fresh interpreter and under another schedule: a choice of
// which thread runs at every point where CPython could switch. The program can read the machine's files, and write
// in a scratch folder. It cannot use the network or start a process, and its output is discarded. Its clocks are virtual
// and its randomness and the order of its sets are seeded, so [Replay] repeats a schedule exactly, in any process.
// Only a program that acts on the value of hash(str) also needs PYTHONHASHSEED in that process's environment.
//
// The code under test is that of the named modules' packages, and any other that is neither in the standard library nor
// in a folder of installed packages. The rest is imported once, and each schedule starts from a copy of the result.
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
	// PCT first pre-empts threads where they touch what another touches. Its other schedules are those of
	// probabilistic concurrency testing: threads have random priorities, which change at a few random steps.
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
	// SitePackages lists the folders that come after it, whose .pth files are run.
	SitePackages []string
	// Env is the program's environment, as "name=value" entries, except that HOME and TMPDIR name its scratch folder.
	// No schedule records it.
	Env []string

	// Modules are imported at once, each by a thread of its own. If there is only one, and it is a
	// package, each schedule imports a few of its modules. If it is not a package, two threads import it.
	Modules []string
	// Script is a file that starts its own threads. It runs as __main__, with its folder first on sys.path.
	Script string

	// Exclude names modules of the package that no schedule is to import directly, each with its submodules.
	// A name may be a pattern for [path.Match], such as "*.migrations".
	Exclude []string
	// UnderTest names installed or standard modules to test too, each with its submodules.
	UnderTest []string
	// NoPreload has every schedule import all that it needs.
	NoPreload bool
	// Stubs names modules, such as compiled ones, for which a mock stands in.
	Stubs []string

	// Schedules is how many schedules to try, in all shards together. Zero means 1,000, or fewer for a program so large
	// that they would take minutes. That depends on its steps, and not on the machine.
	Schedules int
	// Duration, if set, ends the search. With no Schedules it goes on until then. Explaining what it found can take 10 seconds more.
	Duration time.Duration
	// Jobs is how many schedules run at once. Zero means one for each core.
	Jobs int
	// Baseline, if not nil, holds findings that are accepted.
	Baseline *Baseline
	// Seed selects the schedules, and seeds the program's random numbers and the order of its sets.
	Seed uint64
	// Strategy is PCT if empty.
	Strategy Strategy
	// Preemptions bounds how often Exhaustive switches away from a thread that could go on, and how
	// often PCT changes a priority. Zero means 2.
	Preemptions int
	// MaxSteps is how many steps a schedule may take without beginning a new module, so that a program that
	// never ends cannot hang the search. Zero means 1,000,000.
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
	// Done of Total schedules have run. A search may end early. Total is zero if only Duration bounds it.
	Done, Total int
	// Findings is the number of distinct findings so far.
	Findings int
}

// A Report is the result of a search. Apart from Elapsed, it depends only on the [Config] and the program, unless Duration cut it short.
type Report struct {
	// Findings has one entry for each cause of failure, the likeliest to happen first.
	Findings []Finding `json:"findings"`
	// Accepted has those that the baseline took out of Findings.
	Accepted []Finding `json:"accepted,omitempty"`
	// Preloaded lists the modules that were imported before any schedule, and so were not tested.
	Preloaded []string `json:"preloaded,omitempty"`
	// Stubbed lists the modules for which a mock stood in.
	Stubbed []string `json:"stubbed,omitempty"`
	// Skipped lists the package's modules that cannot be imported alone.
	Skipped []Skip `json:"skipped,omitempty"`
	// Coverage says how much was tried.
	Coverage Coverage `json:"coverage"`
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

// A Skip is a module that was left out of a search.
type Skip struct {
	Module string `json:"module"`
	Reason string `json:"reason"`
}

// Coverage says how much of a program a search has tried.
type Coverage struct {
	// Modules is how many are under test and can be imported. ModulesRaced of them ran while another thread was alive.
	Modules      int `json:"modules"`
	ModulesRaced int `json:"modules_raced"`
	// Suspects is the number of orders that were singled out, since they pre-empt a thread where it touches what
	// another touches. SuspectsTried of them were run. Only [PCT] has any.
	Suspects      int `json:"suspects"`
	SuspectsTried int `json:"suspects_tried"`
	// ContestedSteps is how many of the report's Steps had another thread that could have run.
	ContestedSteps int64 `json:"contested_steps"`
}
