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

	// Each is sorted by name.
	functions  []*function
	exceptions []*declaration
	grants     []*grant
	values     []member
}

// NewModule returns a module whose members are functions, values, [Func]s, [Exposed] objects and [Exception]s.
// A dotted name puts it in a package, which must exist.
//
// Each interpreter gets its own copy of a value when it imports the module, so a value must not change afterwards.
//
// A function may take a [context.Context] first, may be variadic, and may return an error last. Its other
// parameters and results are copied as the package's table says; several results make a tuple. If its
// last parameter is a struct, Python may give that struct's fields as keyword arguments instead.
// A key that a struct has no field for raises TypeError, as does any other argument that does not fit.
//
// A function runs on a goroutine of its own, and the interpreter's other threads run meanwhile. Its context ends
// when the script is stopped, which does not wait for the function. If the function returns an iterator, a channel or
// a file, the context lasts until that is closed. A call to the same interpreter with that
// context runs at once, inside the call in hand. With any other context it would wait for that call to end.
//
// An error that matches one of the module's Exceptions raises that class.
// An [*Error] that a function returns raises the class that it names, whose module is imported if need be.
// A [syscall.Errno] or [*fs.PathError] raises OSError, and any other error or a panic raises RuntimeError.
// The exception keeps the Go error, for [errors.Is].
func NewModule(name string, members map[string]any) (*Module, error) {
	if slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !textops.IsName(part) }) {
		return nil, fmt.Errorf("module %q: Python cannot import that name", name)
	}
	m := &Module{}
	m.def = &object.ModuleDef{Name: name, Host: m, Init: m.init}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := m.add(key, members[key]); err != nil {
			return nil, fmt.Errorf("module %s: %w", name, err)
		}
	}
	if err := m.linkExceptions(); err != nil {
		return nil, fmt.Errorf("module %s: %w", name, err)
	}
	return m, nil
}

type member struct {
	name  string
	value reflect.Value
}

func (m *Module) add(name string, v any) error {
	if !textops.IsName(name) {
		return fmt.Errorf("%q is not an identifier", name)
	}
	if typ := reflect.TypeOf(v); v != nil && typ.Kind() == reflect.Func && typ.PkgPath() != "iter" {
		v = Func{Go: v}
	}
	switch v := v.(type) {
	case Func:
		f, err := newFunction(name, v, false)
		if err != nil {
			return err
		}
		m.functions, m.def.Functions = append(m.functions, f), append(m.def.Functions, f.definition("$module", f.callIn(m)))
		if !f.Async {
			return nil
		}
	case Exception:
		m.exceptions = append(m.exceptions, &declaration{Exception: v, name: name})
	case Exposed:
		if err := v.check(); err != nil {
			return within(name, err)
		}
		m.grants = append(m.grants, &grant{v, m, name})
	default:
		m.values = append(m.values, member{name, reflect.ValueOf(v)})
	}
	m.def.Values = append(m.def.Values, object.SharedStr(name))
	return nil
}

// init adds the members that the engine cannot make from the module's definition.
func (m *Module) init(t *object.Thread, module *object.Module) error {
	defer t.Release(t.Hold())
	for i, f := range m.functions {
		if f.Async {
			module.Set(t, t.InternText(f.name), f.newBuiltin(t, &m.def.Functions[i], module.Value()))
		}
	}
	for _, d := range m.exceptions {
		class, err := m.exceptionClass(t, d)
		if err != nil {
			return err
		}
		module.Set(t, t.InternText(d.name), class.Value())
	}
	for _, g := range m.grants {
		v, err := g.newObject(t)
		if err != nil {
			return err
		}
		module.Set(t, t.InternText(g.member), v)
	}
	for _, member := range m.values {
		v, err := (&encoder{t: t, scope: &scope{home: m}}).encode(member.value)
		if err != nil {
			return asTypeError(t, within(member.name, err))
		}
		module.Set(t, t.InternText(member.name), v)
	}
	return nil
}
