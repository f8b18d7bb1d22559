package posix

import (
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/descriptor"
)

// Go has no sysconf, so these numbers are Linux's on every system.
const (
	confClockTicks       = 2
	confOpenMax          = 4
	confPageSize         = 30
	confIOVMax           = 60
	confProcessors       = 83
	confProcessorsOnline = 84
)

var sysconfNames = []constant{
	{"SC_CLK_TCK", confClockTicks}, {"SC_IOV_MAX", confIOVMax},
	{"SC_NPROCESSORS_CONF", confProcessors}, {"SC_NPROCESSORS_ONLN", confProcessorsOnline},
	{"SC_OPEN_MAX", confOpenMax}, {"SC_PAGESIZE", confPageSize}, {"SC_PAGE_SIZE", confPageSize},
}

// namesOf returns what builds a dict such as sysconf_names.
func namesOf(known []constant) func(*object.Thread, *object.Module) (object.Value, error) {
	return func(t *object.Thread, _ *object.Module) (object.Value, error) {
		table := t.NewDict()
		for _, c := range known {
			table.SetStr(t, t.NewStr(c.name), object.Int(c.value))
		}
		return table.Value(), nil
	}
}

// A sysconfName is given as a number, or as a key of sysconf_names.
type sysconfName int

func toSysconfName(t *object.Thread, v object.Value) (sysconfName, error) {
	number, err := numberOf(t, v, sysconfNames)
	return sysconfName(number), err
}

func numberOf(t *object.Thread, v object.Value, known []constant) (int, error) {
	if v.HasIndex() {
		number, err := t.ToInt32(v)
		return int(number), err
	}
	name, ok := object.AsStr(v)
	if !ok {
		return 0, t.TypeErrorf("configuration names must be strings or integers")
	}
	for _, c := range known {
		if c.name == name.Text() {
			return c.value, nil
		}
	}
	return 0, t.ValueErrorf("unrecognized configuration name")
}

//py:function sysconf(name, /)
func sysconf(t *object.Thread, name sysconfName) (int, error) {
	switch name {
	case confClockTicks:
		return 100, nil
	case confIOVMax:
		return maxBuffers, nil
	case confOpenMax:
		return t.Interp.Host.Descriptors.MaxFiles(), nil
	case confPageSize:
		return os.Getpagesize(), nil
	case confProcessors, confProcessorsOnline:
		return runtime.NumCPU(), nil
	}
	return 0, t.OSError(syscall.EINVAL)
}

const (
	confNameMax         = 3
	confPathMax         = 4
	confPipeBuf         = 5
	confChownRestricted = 6
	confNoTruncation    = 7
)

var pathconfNames = []constant{
	{"PC_CHOWN_RESTRICTED", confChownRestricted}, {"PC_NAME_MAX", confNameMax}, {"PC_NO_TRUNC", confNoTruncation},
	{"PC_PATH_MAX", confPathMax}, {"PC_PIPE_BUF", confPipeBuf},
}

//py:function fpathconf(fd, name, /)
func fpathconf(t *object.Thread, fd openFile, name object.Value) (int64, error) {
	return pathconf(t, object.Int(int(fd)), name)
}

//py:function pathconf(path, name)
func pathconf(t *object.Thread, v, name object.Value) (int64, error) {
	number, err := numberOf(t, name, pathconfNames)
	if err != nil {
		return 0, err
	}
	return withFile(t, byNameOrFD("pathconf"), v, true, func(f descriptor.File) (int64, error) {
		switch number {
		case confNameMax:
			st, err := descriptor.Statfs(f)
			_, _, nameMax := volumeDetails(&st)
			return nameMax, err
		case confPathMax:
			return unix.PathMax, nil
		case confPipeBuf:
			return descriptor.PipeBuf, nil
		case confChownRestricted, confNoTruncation:
			return 1, nil
		}
		return 0, syscall.EINVAL
	})
}
