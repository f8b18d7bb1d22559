package interp

import (
	"context"
	"io"

	"github.com/subpy/subpy/internal/host/descriptor"
)

// WithOutput returns a context whose calls print to stdout and stderr, in place of the writers in [Config].
// Nil drops the output. The two may be one writer, which is never called twice at once, even by several calls with this context.
//
// The threads, tasks, interpreters and programs that a call starts print to its writers too, and so do the calls that
// its Go functions make with their contexts. Once the call has returned, what they print goes to the writers in Config.
// No Write begins after that, but a call that fails or is stopped does not wait for one that is blocked.
func WithOutput(ctx context.Context, stdout, stderr io.Writer) context.Context {
	return descriptor.WithOutput(ctx, stdout, stderr)
}
