package actor

import "context"

type overrideKey struct{}

// WithOverride has a runtime or a pool call change on the configuration of each interpreter that it starts under
// the context. It lets the tools ask for what interp.Config cannot: the machine's files, and Python's options.
func WithOverride(ctx context.Context, change func(*Config)) context.Context {
	return context.WithValue(ctx, overrideKey{}, change)
}

// Override applies the context's change, if it has one.
func (c *Config) Override(ctx context.Context) {
	if change, ok := ctx.Value(overrideKey{}).(func(*Config)); ok {
		change(c)
	}
}
