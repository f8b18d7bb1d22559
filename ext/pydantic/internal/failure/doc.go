// Package failure has the errors of validation: the lines that validators collect, ValidationError, and the exceptions
// with which Python code adds a line of its own.
package failure

//go:generate go run github.com/subpy/subpy/internal/tools/pygen
