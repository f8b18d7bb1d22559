package posix

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

var systemFunctions []object.FuncDef

var systemConstants = []constant{
	{"O_EXLOCK", unix.O_EXLOCK}, {"O_SHLOCK", unix.O_SHLOCK}, {"RTLD_GLOBAL", 8}, {"RTLD_LOCAL", 4}, {"NGROUPS_MAX", 16},
}

func readNiceness(which, who int) (int, error)     { return unix.Getpriority(which, who) }
func writeNiceness(which, who, niceness int) error { return unix.Setpriority(which, who, niceness) }
func affinity(int) ([]int, error)                  { return nil, unix.ENOSYS }
func syncDisks() error                             { return unix.Sync() }

func loadAverages() (load [3]float64, err error) {
	raw, err := unix.SysctlRaw("vm.loadavg")
	if err != nil {
		return load, err
	}
	var info struct {
		Loads [3]uint32
		_     uint32
		Scale int64
	}
	_, err = binary.Decode(raw, binary.NativeEndian, &info)
	for i, scaled := range info.Loads {
		load[i] = float64(scaled) / float64(info.Scale)
	}
	return load, err
}
