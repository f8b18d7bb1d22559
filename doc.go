// Package subpy is the root of Python 3.14 for Go programs, and holds no code. Start with
// [github.com/subpy/subpy/runtime], which makes interpreters, and
// [github.com/subpy/subpy/interp], which runs code in one.
package subpy
