package ceval_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/subpy/subpy/ceval"
)

var errSpent = errors.New("spent")

func meteredThread(limit time.Duration) (*ceval.Thread, *ceval.Meter) {
	turn, meter := new(ceval.Turn), &ceval.Meter{Limit: limit, Cause: errSpent}
	turn.SetMeter(meter)
	return turn.NewThread(nil), meter
}

func TestCoroutineSpendsTheBudgetOfWhoeverResumesIt(t *testing.T) {
	thread, meter := meteredThread(time.Millisecond)
	ctx, stop := context.WithCancelCause(t.Context())
	meter.Renew(stop)
	thread.Acquire()
	defer thread.Release()
	var err error
	next, end := thread.Turn().Pull(func(yield func(struct{}) bool) {
		for yield(struct{}{}); err == nil; {
			err = thread.Poll()
		}
	})
	defer end()
	next()
	next()
	if !errors.Is(err, errSpent) || !errors.Is(context.Cause(ctx), errSpent) || meter.Total() < time.Millisecond {
		t.Errorf("got %v after %v", err, meter.Total())
	}
}

func BenchmarkPauseAndResume(b *testing.B) {
	thread, _ := meteredThread(0)
	thread.Acquire()
	defer thread.Release()
	for b.Loop() {
		thread.Pause()
		thread.Resume()
	}
}
