package ceval_test

import (
	"testing"
	"time"

	"github.com/subpy/subpy/ceval"
)

func TestPendingCallsRunInOrderAndStopAtAFailure(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var order []int
		for i, result := range []error{nil, errTest, nil} {
			wantErr(t, w.AddPendingCall(func(*ceval.Thread) error {
				order = append(order, i)
				return result
			}), nil)
		}
		wantErr(t, w.main.Checkpoint(), errTest)
		wantList(t, order, 0, 1)
		wantErr(t, w.main.Checkpoint(), nil)
		wantList(t, order, 0, 1, 2)
	})
}

func TestPendingCallsAreBounded(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		ran := 0
		count := func(*ceval.Thread) error { ran++; return nil }
		for range 300 {
			wantErr(t, w.AddPendingCall(count), nil)
		}
		wantErr(t, w.AddPendingCall(count), ceval.ErrPendingFull)
		var totals []int
		for w.Tripped() {
			wantErr(t, w.main.Checkpoint(), nil)
			totals = append(totals, ran)
		}
		wantList(t, totals, 100, 200, 300)
	})
}

func TestPendingCallsDoNotNest(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var order []string
		wantErr(t, w.AddPendingCall(func(th *ceval.Thread) error {
			wantErr(t, w.AddPendingCall(func(*ceval.Thread) error {
				order = append(order, "inner")
				return nil
			}), nil)
			wantErr(t, th.Checkpoint(), nil)
			order = append(order, "outer")
			return nil
		}), nil)
		wantErr(t, w.main.Checkpoint(), nil)
		wantList(t, order, "outer", "inner")
	})
}

func TestWaitingThreadRunsPendingCalls(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		const calls = 250 // more than one pass
		ran := 0
		time.AfterFunc(time.Second, func() {
			for range calls {
				wantErr(t, w.AddPendingCall(func(*ceval.Thread) error { ran++; return nil }), nil)
			}
		})
		wantErr(t, w.main.Wait(ceval.Wait{}, func() bool { return ran == calls }), nil)
	})
}

func TestAbortEndsAPendingCallThatWaits(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		wantErr(t, w.AddPendingCall(func(th *ceval.Thread) error { return th.Wait(ceval.Wait{}, nil) }), nil)
		time.AfterFunc(time.Second, func() { w.Abort(errTest) })
		wantStop(t, w.main.Wait(ceval.Wait{}, nil), errTest)
	})
}
