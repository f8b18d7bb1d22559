// Package conform compares subpy with CPython 3.14. Its tests are behind the build tag "conform",
// and need the variable CPYTHON to name the reference interpreter.
package conform
