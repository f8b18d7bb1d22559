package ceval

import (
	"errors"
	"sync"
)

// CPython's bounds.
const (
	maxPendingCalls = 300
	maxCallsPerPass = 100
)

// ErrPendingFull is returned when too many pending calls are waiting to run.
var ErrPendingFull = errors.New("too many pending calls")

type pendingCalls struct {
	running bool // guarded by the turn

	mu    sync.Mutex
	calls []func(*Thread) error
}

// AddPendingCall queues f to run, with the turn, on the next thread that reaches a checkpoint
// or is waiting. Calls run one at a time, in order. An error from f is returned in that thread.
func (tn *Turn) AddPendingCall(f func(*Thread) error) error {
	p := &tn.pending
	p.mu.Lock()
	if len(p.calls) >= maxPendingCalls {
		p.mu.Unlock()
		return ErrPendingFull
	}
	p.calls = append(p.calls, f)
	p.mu.Unlock()
	tn.announcePendingCalls()
	return nil
}

func (tn *Turn) announcePendingCalls() {
	tn.set(pendingCall)
	tn.waiting.WakeAll()
}

// RunPendingCalls runs up to 100 pending calls, and stops at the first that fails.
// It does nothing while another pending call is running.
func (t *Thread) RunPendingCalls() error {
	tn, p := t.turn, &t.turn.pending
	if !tn.take(pendingCall) || p.running {
		return nil
	}
	p.running = true
	defer func() {
		p.running = false
		if !p.empty() {
			tn.announcePendingCalls()
		}
	}()
	for i := 0; i < maxCallsPerPass && !p.empty(); i++ {
		if err := p.pop()(t); err != nil {
			return err
		}
	}
	return nil
}

func (p *pendingCalls) empty() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.calls) == 0
}

func (p *pendingCalls) pop() func(*Thread) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.calls[0]
	p.calls[0] = nil
	p.calls = p.calls[1:]
	return f
}
