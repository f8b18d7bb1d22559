package stress

import (
	"context"
	"errors"
)

// Explore searches for failures on all cores. Findings are not errors. If ctx ends first, it returns
// what it has found so far together with the cause.
func Explore(ctx context.Context, c Config) (*Report, error) {
	return nil, errors.ErrUnsupported
}

// Replay runs one schedule, and reports the finding that it leads to. The schedule names the modules or the
// script. Of c it uses Stdlib, and Path and Script if they are set, for a program that has moved.
// If the program no longer takes the recorded steps, the error wraps [ErrDiverged] and says where.
func Replay(ctx context.Context, c Config, s *Schedule) (*Report, error) {
	return nil, errors.ErrUnsupported
}
