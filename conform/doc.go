// Package conform compares subpy with CPython 3.14. Its tests are behind the build tag "conform",
// and need the variables CPYTHON and SUBPY to name the two interpreters.
package conform
