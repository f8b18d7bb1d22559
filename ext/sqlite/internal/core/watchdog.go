package core

import (
	"context"
	"sync"
	"time"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/host/arena"
)

// watchPeriod is how long SQLite may go on, at least, after its thread has been told to stop.
const watchPeriod = 500 * time.Millisecond

// A watchdog stops SQLite where that looks for no interruption, as within one call of instr or LIKE on long strings,
// which can take hours. It takes the memory away, so that SQLite crashes and the connection ends.
type watchdog struct {
	mu     sync.Mutex
	memory *arena.Arena // nil once it is dismissed
	timer  *time.Timer  // nil while the connection is idle

	// These describe the outermost call of Run.
	turn     *ceval.Turn
	ctx      context.Context
	isWarned bool

	depth     int
	hasStruck bool
}

func (w *watchdog) enter(t *ceval.Thread) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.depth++; w.depth == 1 {
		w.turn, w.ctx, w.isWarned = t.Turn(), t.Context(), false
	}
	if w.timer == nil && w.memory != nil && !w.turn.HasScheduler() {
		w.timer = time.AfterFunc(watchPeriod, w.look)
	}
}

// leave reports whether the memory has been taken away.
func (w *watchdog) leave() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.depth--; w.depth == 0 {
		w.ctx = nil
	}
	return w.hasStruck
}

func (w *watchdog) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.depth == 0 || w.memory == nil {
		w.timer = nil
		return
	}
	isOverdue := w.ctx.Err() != nil || w.turn.IsOverdue()
	if isOverdue && w.isWarned {
		w.hasStruck = true
		_ = w.memory.Revoke() // then the statement runs to its end
		return
	}
	w.isWarned = isOverdue
	w.timer.Reset(watchPeriod)
}

// protect calls f, which is brief and uses the memory from outside Run, unless that has been taken away.
func (w *watchdog) protect(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.hasStruck && w.memory != nil {
		f()
	}
}

// dismiss must come before the memory is closed.
func (w *watchdog) dismiss() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.memory = nil; w.timer != nil {
		w.timer.Stop()
	}
}
