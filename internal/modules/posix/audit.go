package posix

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/filesys"
)

// An event is what audit hooks hear before an operation on files. Its arguments follow the paths.
type event struct {
	name string
	args []object.Value
}

func audit(name string, args ...object.Value) event { return event{name, args} }

// audited makes query raise an event once it has converted the path.
func (p parameter) audited(name string, args ...object.Value) parameter {
	p.event = audit(name, args...)
	return p
}

func (e event) raise(t *object.Thread, paths ...object.Value) error {
	if e.name == "" || len(t.Interp.AuditHooks) == 0 {
		return nil
	}
	return t.Audit(e.name, append(paths, e.args...)...)
}

// value returns the descriptor as events give it.
func (dir dirFD) value() object.Value {
	if dir == filesys.CWD {
		return object.Int(-1)
	}
	return object.Int(int(dir))
}

func (s osString) value(t *object.Thread) object.Value { return t.NewBytes(string(s)).Value() }
