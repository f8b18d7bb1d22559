// Package vm runs Python code: code objects, functions, frames, generators and the evaluation loop.
//
// A Body is the immutable part of a code object, and is lowered to register instructions once for
// the process. A Code is one interpreter's wrapper of it, with the file name and the inline caches.
package vm

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
