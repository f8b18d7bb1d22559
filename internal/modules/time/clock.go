package time

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
)

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }

//py:function time_ns()
//py:doc Return the nanoseconds since the epoch.
func timeNS(t *object.Thread) int64 { return clocks.Now(t.Sched).UnixNano() }

//py:function time()
//py:doc Return the seconds since the epoch.
func now(t *object.Thread) float64 { return seconds(timeNS(t)) }

//py:function monotonic_ns()
//py:function perf_counter_ns()
//py:doc Read a clock that never goes back, in nanoseconds.
func monotonicNS(t *object.Thread) int64 { return int64(clocks.Monotonic(t.Sched)) }

//py:function monotonic()
//py:function perf_counter()
//py:doc Read a clock that never goes back, in seconds.
func monotonic(t *object.Thread) float64 { return seconds(monotonicNS(t)) }

//py:function clock_gettime_ns(clk_id, /)
//py:doc Read one of the system's clocks, in nanoseconds.
func readClockNS(t *object.Thread, id int32) (int64, error) {
	switch id {
	case unix.CLOCK_REALTIME:
		return timeNS(t), nil
	case unix.CLOCK_MONOTONIC:
		return monotonicNS(t), nil
	case unix.CLOCK_THREAD_CPUTIME_ID:
		return threadTimeNS(t), nil
	}
	reading, err := clocks.Read(id)
	return int64(reading), err
}

//py:function clock_gettime(clk_id, /)
//py:doc Read one of the system's clocks, in seconds.
func readClock(t *object.Thread, id int32) (float64, error) {
	reading, err := readClockNS(t, id)
	return seconds(reading), err
}

//py:function clock_getres(clk_id, /)
//py:doc Return the resolution of one of the system's clocks, in seconds.
func resolution(t *object.Thread, id int32) (float64, error) {
	_, err := readClockNS(t, id)
	return seconds(1), err
}

//py:function process_time_ns()
//py:doc Return the CPU time of the whole process, in nanoseconds.
func processTimeNS(t *object.Thread) (int64, error) {
	return readClockNS(t, unix.CLOCK_PROCESS_CPUTIME_ID)
}

//py:function process_time()
//py:doc Return the CPU time of the whole process, in seconds.
func processTime(t *object.Thread) (float64, error) {
	return readClock(t, unix.CLOCK_PROCESS_CPUTIME_ID)
}

//py:state
type threadTimer struct {
	clock *clocks.ThreadClock `walk:"opaque" copy:"reset"` // nil until the thread first asks, so that others pay nothing
}

var threadTimerKey = object.NewStateKey[threadTimer]()

//py:function thread_time_ns()
//py:doc Return the CPU time of the calling thread, in nanoseconds.
func threadTimeNS(t *object.Thread) int64 {
	timer := threadTimerKey.OfThread(t)
	if timer.clock == nil {
		timer.clock = new(clocks.ThreadClock)
		t.Sched.OnRunning(timer.clock.SetRunning)
		timer.clock.SetRunning(true)
	}
	return int64(timer.clock.Read())
}

//py:function thread_time()
//py:doc Return the CPU time of the calling thread, in seconds.
func threadTime(t *object.Thread) float64 { return seconds(threadTimeNS(t)) }

//py:function get_clock_info(name, /)
//py:doc Describe the clock behind one of this module's functions.
func clockInfo(t *object.Thread, name string) (object.Value, error) {
	var clock string
	switch name {
	case "time":
		clock = "CLOCK_REALTIME"
	case "monotonic", "perf_counter":
		clock = "CLOCK_MONOTONIC"
	case "thread_time":
		clock = "CLOCK_THREAD_CPUTIME_ID"
	case "process_time":
		clock = "CLOCK_PROCESS_CPUTIME_ID"
	default:
		return object.Null, t.ValueErrorf("unknown clock")
	}
	info := t.NewNamespace().Value()
	t.SetOwnAttr(info, names.implementation, t.Text("clock_gettime("+clock+")"))
	t.SetOwnAttr(info, names.monotonic, object.Bool(name != "time"))
	t.SetOwnAttr(info, names.adjustable, object.Bool(name == "time"))
	t.SetOwnAttr(info, names.resolution, object.Float(seconds(1)))
	return info, nil
}

//py:function sleep(seconds, /)
//py:doc Suspend the calling thread for some seconds.
func sleep(t *object.Thread, length object.Seconds) error {
	if length < 0 {
		return t.ValueErrorf("sleep length must be non-negative")
	}
	return t.Sched.Sleep(time.Duration(length))
}
