package ceval_test

import (
	"testing"
	"time"

	"github.com/subpy/subpy/ceval"
)

// A soloScheduler runs one thread, logs what it does, and skips to each deadline.
type soloScheduler struct {
	log []string
	now time.Time
}

func (s *soloScheduler) Ready(*ceval.Thread)                      { s.log = append(s.log, "ready") }
func (s *soloScheduler) Enter(*ceval.Thread)                      { s.log = append(s.log, "enter") }
func (s *soloScheduler) Leave(*ceval.Thread)                      { s.log = append(s.log, "leave") }
func (s *soloScheduler) Note(*ceval.Thread, string, any)          {}
func (s *soloScheduler) Step(_ *ceval.Thread, what string, _ any) { s.log = append(s.log, what) }
func (s *soloScheduler) Now() time.Time                           { return s.now }

func (s *soloScheduler) Park(_ *ceval.Thread, w ceval.Wait) {
	s.log = append(s.log, "park for "+w.What)
	s.now = w.Deadline
}

func TestSchedulerSeesEveryStepAndKeepsTheTime(t *testing.T) {
	scheduler := &soloScheduler{now: time.Unix(0, 0)}
	var turn ceval.Turn
	turn.SetScheduler(scheduler)
	th := turn.NewThread(nil)
	th.Acquire()
	wantErr(t, th.Checkpoint(), nil)
	th.Blocking(func() {})
	wantErr(t, new(ceval.Lock).Lock(th), nil)
	wantErr(t, th.Sleep(time.Hour), nil)
	th.Release()

	wantList(t, scheduler.log, "ready", "enter", "checkpoint", "blocking", "lock", "park for sleep", "leave")
	if now := turn.Now().Unix(); now != 3600 || !turn.Tripped() {
		t.Errorf("now = %d, tripped = %v", now, turn.Tripped())
	}
}
