// Package panics keeps a panic on one of our goroutines from ending the process.
package panics

import (
	"fmt"
	"runtime/debug"
)

// An Error is a panic that was caught.
type Error struct {
	Value any
	Stack []byte
}

func (e *Error) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Value, e.Stack) }

// Catch returns the result of f, or an [*Error] if f panics or touches a mapped file that has lost its pages.
func Catch(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			err = &Error{value, debug.Stack()}
		}
	}()
	return f()
}

// Resume panics if err is from [Catch]. It lets the goroutine that waited for a result meet the panic as its own.
func Resume(err error) error {
	if caught, ok := err.(*Error); ok {
		panic(caught)
	}
	return err
}
