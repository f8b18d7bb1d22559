package posix

import (
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/host/descriptor"
)

var systemFunctions = linuxFunctions

var systemConstants = []constant{
	{"O_DIRECT", unix.O_DIRECT}, {"O_LARGEFILE", unix.O_LARGEFILE}, {"O_NOATIME", unix.O_NOATIME}, {"O_RSYNC", unix.O_RSYNC},
	{"O_PATH", unix.O_PATH}, {"O_TMPFILE", unix.O_TMPFILE},
	{"POSIX_FADV_NORMAL", unix.FADV_NORMAL}, {"POSIX_FADV_RANDOM", unix.FADV_RANDOM}, {"POSIX_FADV_SEQUENTIAL", unix.FADV_SEQUENTIAL},
	{"POSIX_FADV_WILLNEED", unix.FADV_WILLNEED}, {"POSIX_FADV_DONTNEED", unix.FADV_DONTNEED}, {"POSIX_FADV_NOREUSE", unix.FADV_NOREUSE},
	{"ST_NODEV", unix.ST_NODEV}, {"ST_NOEXEC", unix.ST_NOEXEC}, {"ST_SYNCHRONOUS", unix.ST_SYNCHRONOUS}, {"ST_MANDLOCK", unix.ST_MANDLOCK},
	{"ST_NOATIME", unix.ST_NOATIME}, {"ST_NODIRATIME", unix.ST_NODIRATIME}, {"ST_RELATIME", unix.ST_RELATIME},
	{"XATTR_CREATE", unix.XATTR_CREATE}, {"XATTR_REPLACE", unix.XATTR_REPLACE}, {"XATTR_SIZE_MAX", descriptor.MaxAttribute},
	{"GRND_NONBLOCK", unix.GRND_NONBLOCK}, {"GRND_RANDOM", unix.GRND_RANDOM},
	{"RTLD_GLOBAL", 0x100}, {"RTLD_LOCAL", 0}, {"NGROUPS_MAX", 65536},
}

// readNiceness undoes the shift by which the kernel keeps its answer positive.
func readNiceness(which, who int) (int, error) {
	priority, err := unix.Getpriority(which, who)
	return 20 - priority, err
}

// writeNiceness covers every thread of this process, since each has a niceness of its own.
func writeNiceness(which, who, niceness int) error {
	err := unix.Setpriority(which, who, niceness)
	if err == nil && which == unix.PRIO_PROCESS && who == os.Getpid() {
		threads, _ := os.ReadDir("/proc/self/task") // without it there is no way to find them
		for _, thread := range threads {
			if id, err := strconv.Atoi(thread.Name()); err == nil {
				_ = unix.Setpriority(which, id, niceness) // it may have ended
			}
		}
	}
	return err
}

func loadAverages() (load [3]float64, err error) {
	var info unix.Sysinfo_t
	err = unix.Sysinfo(&info)
	for i, scaled := range info.Loads {
		load[i] = float64(scaled) / (1 << unix.SI_LOAD_SHIFT)
	}
	return load, err
}

func affinity(pid int) (processors []int, err error) {
	var set unix.CPUSet
	err = unix.SchedGetaffinity(pid, &set)
	for i := range int(unsafe.Sizeof(set)) * 8 {
		if set.IsSet(i) {
			processors = append(processors, i)
		}
	}
	return processors, err
}

func syncDisks() error {
	unix.Sync()
	return nil
}
