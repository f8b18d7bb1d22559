package interp

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/subpy/subpy/internal/engine/object"
)

// An Exception, as a member of a [Module], declares a class of exception. The module's functions, and the methods and
// iterators that come from it, raise that class for the Go errors that it matches. Of several classes, a subclass comes first.
type Exception struct {
	// Is matches an error as [errors.Is] does.
	Is error
	// As is a value, which may be a nil pointer, of a type that matches an error as [errors.As] does.
	// If that is a struct, its exported fields become attributes of the exception.
	As error
	// Base names the base class: another Exception of the module, or a built-in class. Empty means Exception.
	Base string
	// Doc is the docstring.
	Doc string
}

// A declaration is an Exception with its place in a module.
type declaration struct {
	Exception
	name   string
	parent *declaration // nil if the base is built in
	depth  int          // how many parents it has
}

// linkExceptions finds the base of each of the module's exceptions.
func (m *Module) linkExceptions() error {
	for _, d := range m.exceptions {
		for _, other := range m.exceptions {
			if other.name == d.Base && other != d {
				d.parent = other
			}
		}
		if d.parent == nil && d.builtInBase() == nil {
			return fmt.Errorf("the base of %s is %s, which is no class of exception that takes a message", d.name, d.Base)
		}
	}
	for _, d := range m.exceptions {
		for link := d.parent; link != nil; link = link.parent {
			if d.depth++; d.depth > len(m.exceptions) {
				return fmt.Errorf("the bases of %s go round in a circle", d.name)
			}
		}
	}
	return nil
}

// builtInBase returns nil if there is none that can be made from a message.
func (d *declaration) builtInBase() *object.Type {
	for pending := []*object.Type{object.ExceptionType}; len(pending) > 0; pending = pending[1:] {
		class := pending[0]
		if class.ModuleName() != "builtins" || class == object.ExceptionGroup {
			continue
		}
		if class.Name == cmp.Or(d.Base, "Exception") {
			return class
		}
		if class != object.UnicodeError {
			pending = append(pending, class.BuiltinSubclasses()...)
		}
	}
	return nil
}

// exceptionClass returns the interpreter's class for d. A module of the same name in a template has the same one.
func (m *Module) exceptionClass(t *object.Thread, d *declaration) (_ *object.Type, err error) {
	base := d.builtInBase()
	if d.parent != nil {
		if base, err = m.exceptionClass(t, d.parent); err != nil {
			return nil, err
		}
	}
	description := fmt.Sprintf("%s.%s(%s.%s)%s", m.def.Name, d.name, base.ModuleName(), base.ShortName(), d.Doc)
	return hostClass(t, description, m.def.Name, d.name, base, func(namespace *object.Dict) error {
		if d.Doc != "" {
			namespace.SetStr(t, names.__doc__, t.FSDecode(d.Doc))
		}
		return nil
	})
}

// match reports whether d is for err. The details are the error that As found, or are invalid.
func (d *declaration) match(err error) (details reflect.Value, ok bool) {
	if d.As != nil {
		if target := reflect.New(reflect.TypeOf(d.As)); errors.As(err, target.Interface()) {
			return reflect.Indirect(target.Elem()), true
		}
	}
	return reflect.Value{}, d.Is != nil && errors.Is(err, d.Is)
}

// attributes returns the fields of As that the exception has. It has its own args.
func (d *declaration) attributes() (fields []field) {
	if d.As != nil {
		for _, f := range formOf(indirect(reflect.TypeOf(d.As))).fields {
			if isIdentifier(f.name.Text()) && object.ExceptionType.Lookup(f.name).IsNull() {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// importError returns the exception for the error of a Go function of m, which may be nil.
func (m *Module) importError(t *object.Thread, err error) error {
	if stop := t.Sched.Stop(); stop != nil {
		return stop
	}
	var chosen *declaration
	var details reflect.Value
	var fromPython *Error
	var bug error // an error's own methods can panic, as a nil pointer's may
	attempt(&bug, func() error {
		chosen, details = m.declarationFor(err)
		fromPython, _ = errors.AsType[*Error](err)
		_ = errors.Is(err, errExited) // walks the whole chain, as the engine is about to
		return nil
	})
	switch {
	case bug != nil:
		return t.Exception(bug)
	case chosen != nil:
		return m.raise(t, chosen, details, err)
	case fromPython != nil:
		if exc := fromPython.instantiate(t); exc != nil {
			return t.Raise(exc.Wrapping(err))
		}
	}
	return t.Exception(err)
}

func (m *Module) declarationFor(err error) (chosen *declaration, details reflect.Value) {
	if _, isFromPython := err.(*Error); m == nil || isFromPython {
		return nil, details
	}
	for _, d := range m.exceptions {
		if found, ok := d.match(err); ok && (chosen == nil || d.depth > chosen.depth) {
			chosen, details = d, found
		}
	}
	return chosen, details
}

func (m *Module) raise(t *object.Thread, d *declaration, details reflect.Value, cause error) error {
	defer t.Release(t.Hold())
	class, err := m.exceptionClass(t, d)
	if err != nil {
		return err
	}
	exc, err := t.Instantiate(class.Value(), t.FSDecode(fmt.Sprint(cause)))
	if err != nil {
		return err
	}
	t.Hold(exc.Value())
	for _, field := range d.attributes() {
		var member reflect.Value // None, if only Is matched
		if details.IsValid() {
			member, _ = details.FieldByIndexErr(field.index)
		}
		v, err := (&encoder{t: t, scope: &scope{home: m}}).encode(member)
		if err == nil {
			err = t.SetAttr(exc.Value(), field.name, v)
		}
		if err != nil {
			return asTypeError(t, within(d.name, within(field.name.Text(), err)))
		}
	}
	return t.Raise(exc.Wrapping(cause))
}
