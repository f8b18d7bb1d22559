// Package finder locates Python modules on a search path, by CPython's rules.
// It reads directories and runs no Python, so tools can use it on its own.
//
// A [FileFinder] searches one directory, and a [PathFinder] a list of them. They
// are also what an interpreter's import runs.
//
// Paths are separated by slashes. Any goroutine may use any type here.
package finder

import "strconv"

// Kind says what a module is made from.
type Kind int

// The kinds of module.
const (
	Source    Kind = iota // Python source
	Bytecode              // a .pyc file with no source
	Extension             // a shared library built for CPython
	Namespace             // directories with no __init__ file
	Native                // the program's own code, in place of an extension: see [PathFinder.IsNative]
	Wasm                  // an extension in WebAssembly, which the program can load
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	switch k {
	case Source:
		return "source"
	case Bytecode:
		return "bytecode"
	case Extension:
		return "extension"
	case Namespace:
		return "namespace"
	case Native:
		return "native"
	case Wasm:
		return "wasm"
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// A Spec says where a module is.
type Spec struct {
	Name      string   // the full dotted name
	Kind      Kind     // how to load it
	Origin    string   // the file to load; empty for a namespace package, and maybe for a native module
	Suffix    string   // the entry of the suffix table that Origin matched
	Locations []string // where submodules are; nil unless it is a package
}

// A Suffix is a file name ending that marks a module.
type Suffix struct {
	Text string
	Kind Kind
}
