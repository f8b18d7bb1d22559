package descriptor

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/subpy/subpy/ceval"
)

// WithOutput returns a context whose calls have writers of their own, once [Redirect] has begun each. Nil drops the output.
func WithOutput(ctx context.Context, stdout, stderr io.Writer) context.Context {
	return ceval.WithBaggage(ctx, newSinks(stdout, stderr))
}

// A Redirection sends the output of one call to the writers that its context names.
type Redirection struct {
	console atomic.Pointer[console] // nil once the call is over
}

// Redirect begins a call, and returns the context for it. The Redirection is nil if the call needs none:
// it has no writers, or it is part of a call that has.
func Redirect(ctx context.Context) (context.Context, *Redirection) {
	sinks, ok := ceval.BaggageOf(ctx).([2]*sink)
	if !ok {
		return ctx, nil
	}
	r := new(Redirection)
	r.console.Store(new(newConsole(sinks)))
	return ceval.WithBaggage(ctx, r), r
}

// End delivers the rest of the call's output, and leaves whatever follows to the interpreter's own writers.
// It waits for a writer that blocks until patience ends, and then for a moment.
func (r *Redirection) End(patience context.Context) {
	if r != nil {
		r.console.Swap(nil).close(patience)
	}
}

// consoleOf returns where the output of the work that c stands for goes now.
func (tb *Table) consoleOf(c *ceval.Caller) *console {
	if r, ok := c.Baggage().(*Redirection); ok {
		if own := r.console.Load(); own != nil {
			return own
		}
	}
	return &tb.stdio.console
}
