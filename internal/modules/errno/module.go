// Package errno is the module errno.
package errno

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is errno.
var Module = &object.ModuleDef{Name: "errno", Doc: "The system's error numbers.", Constants: addConstants, Init: initModule}

// highest is above every error number of the supported systems.
const highest = 200

func addConstants(add func(string, object.Value)) {
	for number := range syscall.Errno(highest) {
		if name := unix.ErrnoName(number); name != "" {
			add(name, object.Int(int(number)))
		}
	}
	// These share a number with another name on some systems.
	add("EWOULDBLOCK", object.Int(int(unix.EWOULDBLOCK)))
	add("ENOTSUP", object.Int(int(unix.ENOTSUP)))
	add("EOPNOTSUPP", object.Int(int(unix.EOPNOTSUPP)))
	add("EDEADLOCK", object.Int(int(unix.EDEADLK)))
}

func initModule(t *object.Thread, m *object.Module) error {
	m.Defer(t, names.errorcode, buildErrorCodes)
	return nil
}

func buildErrorCodes(t *object.Thread, _ *object.Module) (object.Value, error) {
	codes := t.NewDict()
	for number := range syscall.Errno(highest) {
		if name := unix.ErrnoName(number); name != "" {
			if err := codes.Set(t, object.Int(int(number)), t.Text(name)); err != nil {
				return object.Null, err
			}
		}
	}
	return codes.Value(), nil
}
