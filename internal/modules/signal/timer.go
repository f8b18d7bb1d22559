package signal

import (
	"syscall"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/signals"
)

//py:exception signal.ItimerError base=object.OSError

func timerOf(t *object.Thread, which int32) (*signals.Receiver, error) {
	if !signals.Timer(which).IsValid() {
		return nil, invalidTimer(t)
	}
	if receiver := t.Interp.Host.Signals; receiver.OwnsProcess() {
		return receiver, nil
	}
	return nil, t.OSError(syscall.EPERM)
}

func invalidTimer(t *object.Thread) error {
	return t.Raise(t.NewException(ItimerError, object.Int(int(syscall.EINVAL)), t.Text(object.Strerror(syscall.EINVAL))))
}

//py:function getitimer(which, /)
//py:doc Return the delay and the interval of a timer.
func getTimer(t *object.Thread, which int32) (object.Value, error) {
	receiver, err := timerOf(t, which)
	if err != nil {
		return object.Null, err
	}
	delay, interval := receiver.Timer(signals.Timer(which))
	return t.Pack(object.Float(delay.Seconds()), object.Float(interval.Seconds())), nil
}

//py:function setitimer(which, seconds, interval=0.0, /)
//py:doc Raise a timer's signal after some seconds and then at each interval. Return the old settings.
func setTimer(t *object.Thread, which int32, delay, interval object.Seconds) (object.Value, error) {
	if delay < 0 || interval < 0 {
		return object.Null, invalidTimer(t)
	}
	old, err := getTimer(t, which)
	if err == nil {
		t.Interp.Host.Signals.SetTimer(signals.Timer(which), time.Duration(delay), time.Duration(interval))
	}
	return old, err
}

//py:function alarm(seconds, /)
//py:doc Raise SIGALRM after some seconds. Return the seconds that the previous alarm had left.
func alarm(t *object.Thread, seconds int32) (int64, error) {
	receiver, err := timerOf(t, int32(signals.RealTimer))
	if err != nil {
		return 0, err
	}
	left, _ := receiver.Timer(signals.RealTimer)
	receiver.SetTimer(signals.RealTimer, time.Duration(uint32(seconds))*time.Second, 0)
	if left == 0 {
		return 0, nil
	}
	return max(int64(left.Round(time.Second)/time.Second), 1), nil
}
