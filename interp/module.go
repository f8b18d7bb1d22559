package interp

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Module is a Python module written in Go. Any number of interpreters, of any runtime, may import it at once.
type Module struct {
	def *object.ModuleDef
}

// NewModule returns a module with some functions and values. A dotted name puts it in a package, which must exist.
//
// Each interpreter gets its own copy of a value when it imports the module, so a value must not change afterwards.
//
// A function may take a [context.Context] first, may be variadic, and may return an error last. Its other
// parameters and results are copied as the package's table says; several results make a tuple. If its
// last parameter is a struct, Python may give that struct's fields as keyword arguments instead.
// A key that a struct has no field for raises TypeError, as does any other argument that does not fit.
//
// A function runs on a goroutine of its own, and the interpreter's other threads run meanwhile. Its context ends
// when the script is stopped, which does not wait for the function. A call to the same interpreter with that
// context runs at once, inside the call in hand. With any other context it would wait for that call to end.
//
// An [*Error] that a function returns raises the class that it names, whose module is imported if need be.
// A [syscall.Errno] or [*fs.PathError] raises OSError, and any other error or a panic raises RuntimeError.
// The exception keeps the Go error, for [errors.Is].
func NewModule(name string, members map[string]any) (*Module, error) {
	if slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !textops.IsName(part) }) {
		return nil, fmt.Errorf("module %q: Python cannot import that name", name)
	}
	def := &object.ModuleDef{Name: name, Host: name}
	var values []member
	for _, key := range slices.Sorted(maps.Keys(members)) {
		switch v := reflect.ValueOf(members[key]); {
		case !textops.IsName(key):
			return nil, fmt.Errorf("module %s: %q is not an identifier", name, key)
		case v.Kind() != reflect.Func:
			def.Values = append(def.Values, object.SharedStr(key))
			values = append(values, member{object.SharedStr(key), v})
		default:
			fn, err := newFunction(key, v)
			if err != nil {
				return nil, fmt.Errorf("module %s: %w", name, err)
			}
			def.Functions = append(def.Functions, fn)
		}
	}
	def.Init = func(t *object.Thread, m *object.Module) error { return addValues(t, m, values) }
	return &Module{def}, nil
}

type member struct {
	name  *object.Str
	value reflect.Value
}

func addValues(t *object.Thread, m *object.Module, values []member) error {
	defer t.Release(t.Hold())
	for _, member := range values {
		v, err := (&encoder{t: t}).encode(member.value)
		if err != nil {
			return asTypeError(t, within(member.name.Text(), err))
		}
		m.Set(t, member.name, v)
	}
	return nil
}
