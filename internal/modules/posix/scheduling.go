package posix

import (
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/resource"
)

//py:function getpriority(which, who)
func getpriority(t *object.Thread, which, who int32) (niceness int, err error) {
	err = asOwner(t, func() (err error) { niceness, err = readNiceness(int(which), processOr(which, who)); return err })
	return niceness, err
}

// processOr names the process itself for 0, which Linux would take to mean whichever thread runs the goroutine.
func processOr(which, who int32) int {
	if which == unix.PRIO_PROCESS && who == 0 {
		return unix.Getpid()
	}
	return int(who)
}

//py:function setpriority(which, who, priority)
func setpriority(t *object.Thread, which, who, niceness int32) error {
	return asOwner(t, func() error { return writeNiceness(int(which), processOr(which, who), int(niceness)) })
}

//py:function nice(increment, /)
func nice(t *object.Thread, increment int32) (int, error) {
	niceness, err := getpriority(t, unix.PRIO_PROCESS, 0)
	if err == nil {
		err = setpriority(t, unix.PRIO_PROCESS, 0, int32(niceness)+max(-40, min(increment, 40)))
	}
	if err != nil {
		return 0, err
	}
	return getpriority(t, unix.PRIO_PROCESS, 0)
}

//py:function sched_yield()
func yield(t *object.Thread) { t.Sched.Blocking(runtime.Gosched) }

//py:function getloadavg()
func getloadavg(t *object.Thread) (object.Value, error) {
	var load [3]float64
	err := asOwner(t, func() (err error) { load, err = loadAverages(); return err })
	return t.Pack(object.Float(load[0]), object.Float(load[1]), object.Float(load[2])), err
}

//py:function linux.sched_getaffinity(pid, /)
func getAffinity(t *object.Thread, pid int32) (*object.Set, error) {
	var processors []int
	if pid == 0 && !t.Interp.Host.Process.Owned() { // it may know only how many there are
		for i := range runtime.NumCPU() {
			processors = append(processors, i)
		}
	} else if err := asOwner(t, func() (err error) { processors, err = affinity(int(pid)); return err }); err != nil {
		return nil, err
	}
	set := t.NewSet()
	return set, set.Update(t, intList(t, processors).Value())
}

//py:function wait4(pid, options)
func wait4(t *object.Thread, pid, options int32) (object.Value, error) {
	child, err := t.Interp.Host.Process.Wait(t.Sched, int(pid), int(options))
	return t.Pack(object.Int(child.PID), object.Int(child.Status), resource.Usage(t, &child.Usage)), t.OSErrorOr(err)
}

//py:function wait3(options)
func wait3(t *object.Thread, options int32) (object.Value, error) { return wait4(t, -1, options) }
