package actor

import (
	"sync/atomic"
	"time"

	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

// Budgets bound what one call may use. Zero is no limit.
type Budgets struct {
	CPU     time.Duration
	GoCalls int64
}

// spending is what a family has used of its Budgets.
type spending struct {
	Budgets
	goCalls atomic.Int64
}

// CountGoCall comes before each call of a Go function. It returns the exception to raise if that is one too many.
func CountGoCall(t *object.Thread) error {
	if s := Owning(t).spending; s.GoCalls > 0 && s.goCalls.Add(1) > s.GoCalls {
		return t.Exceeded(limits.Limit("GoCalls"), object.RuntimeError, "too many calls of Go functions")
	}
	return nil
}
