package panics

import (
	"context"
	"log/slog"
)

// Logger returns a logger that loses a record, and nothing else, when the handler of l panics.
func Logger(l *slog.Logger) *slog.Logger { return slog.New(handler{l.Handler()}) }

type handler struct{ inner slog.Handler }

func (h handler) Enabled(ctx context.Context, level slog.Level) (enabled bool) {
	_ = Catch(func() error { // there is nowhere to report it
		enabled = h.inner.Enabled(ctx, level)
		return nil
	})
	return enabled
}

func (h handler) Handle(ctx context.Context, r slog.Record) error {
	return Catch(func() error { return h.inner.Handle(ctx, r) })
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler { return handler{h.inner.WithAttrs(attrs)} }
func (h handler) WithGroup(name string) slog.Handler       { return handler{h.inner.WithGroup(name)} }
