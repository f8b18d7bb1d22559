package posix

import (
	"os"
	"runtime"
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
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

func buildSysconfNames(t *object.Thread, _ *object.Module) (object.Value, error) {
	table := t.NewDict()
	for _, c := range sysconfNames {
		table.SetStr(t, t.NewStr(c.name), object.Int(c.value))
	}
	return table.Value(), nil
}

// A sysconfName is given as a number, or as a key of sysconf_names.
type sysconfName int

func toSysconfName(t *object.Thread, v object.Value) (sysconfName, error) {
	if v.HasIndex() {
		number, err := t.ToInt32(v)
		return sysconfName(number), err
	}
	name, ok := object.AsStr(v)
	if !ok {
		return 0, t.TypeErrorf("configuration names must be strings or integers")
	}
	for _, c := range sysconfNames {
		if c.name == name.Text() {
			return sysconfName(c.value), nil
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
