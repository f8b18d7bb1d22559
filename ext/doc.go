// Package ext holds the opt-in packages: those that stand in for compiled cores of Python packages, and wasm, which loads
// WebAssembly. A program imports those that it wants for their side effect, and is no larger for the others. The command subpy has them all.
//
//	import _ "github.com/subpy/subpy/ext/sqlite"
package ext
