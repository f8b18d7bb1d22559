// Package subpy is the root of Python 3.14 for Go programs, and holds no code. Start with
// [github.com/subpy/subpy/runtime], which makes interpreters, and
// [github.com/subpy/subpy/interp], which runs code in one. Package stdlib supplies their standard library.
//
// Package pyhttp serves a Python web application, and package stress finds races between imports. The packages under ext
// are opt-in modules, such as SQLite. The others are the parts of the import system and the scheduler, for tools to use alone.
package subpy
