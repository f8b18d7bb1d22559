// Package settings holds what Python's command line and environment variables decide for an interpreter.
package settings

import (
	"slices"
	"strings"
)

// DefaultIntMaxStrDigits bounds the digits in a conversion between int and str, as in CPython.
const DefaultIntMaxStrDigits = 4300

// Options are an interpreter's command-line settings.
type Options struct {
	Argv, OrigArgv []string
	Path           []string // the initial sys.path
	Executable     string
	StdlibDir      string
	ScriptDir      string // the absolute folder of the main script, if it leads sys.path
	WarnOptions    []string
	XOptions       []string
	// ImpliedXOptions come from the environment. They yield to XOptions, and sys._xoptions does not list them.
	ImpliedXOptions []string

	Optimize, Verbose, BytesWarning int
	IntMaxStrDigits                 int // 0 is no limit

	// SetSeed, unless it is 0, decides the order of sets in place of the process's hash key.
	SetSeed uint64

	// IsChild says that Python code made the interpreter. Any other is the main one, as far as its scripts can tell.
	IsChild bool

	Debug, NoHashRandomization            bool // only sys.flags shows them
	NoDaemonThreads                       bool
	DontWriteBytecode, NoSite, NoUserSite bool
	IgnoreEnvironment, Isolated, SafePath bool
	Unbuffered, Quiet, DevMode            bool
	Inspect, Interactive                  bool // -i sets both, and PYTHONINSPECT only the first
}

// XOption returns the value of the last -X option with a name, and whether there is one.
func (o *Options) XOption(name string) (value string, ok bool) {
	for _, options := range [...][]string{o.XOptions, o.ImpliedXOptions} {
		for _, option := range slices.Backward(options) {
			if key, value, _ := strings.Cut(option, "="); key == name {
				return value, true
			}
		}
	}
	return "", false
}

// XFlag reports whether an -X option is given, with any value but 0.
func (o *Options) XFlag(name string) bool {
	value, ok := o.XOption(name)
	return ok && value != "0"
}

// Default returns the options of python when it is given no flags.
func Default() Options { return Options{IntMaxStrDigits: DefaultIntMaxStrDigits} }

// Embedded returns the options of an interpreter that Go starts: those of python -E -S.
func Embedded() Options {
	o := Default()
	o.IgnoreEnvironment, o.NoSite = true, true
	return o
}
