package interp

import (
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A grant is an exposed object as it was given to Python. It never changes.
type grant struct {
	Exposed
	home   *Module // whose exceptions its methods raise, or nil
	member string  // its name in home, or empty
}

// A goObject is Python's face of an exposed object. Each set of methods has a subclass, which holds no rights:
// a method finds its Go function through the instance.
//
//py:type subpy.GoObject subclassable weakref
type goObject struct {
	object.Header
	grant *grant `walk:"shared" copy:"more"` // nil if it came from a template

	// If it was a member of a module in a template, it stands for the copy's own.
	module, member string
}

func (o *goObject) relinkMore(*object.Copier) {
	if g := o.grant; g != nil && g.member != "" {
		o.module, o.member = g.home.def.Name, g.member
	}
	o.grant = nil
}

// lookUp returns nil if the interpreter has no right to the object.
func (o *goObject) lookUp(t *object.Thread) *grant {
	if o.grant != nil || o.member == "" {
		return o.grant
	}
	if def := t.Interp.Importer.Native(o.module); def != nil && def.IsHosted() {
		grants := def.Host.(*Module).grants
		if i := slices.IndexFunc(grants, func(g *grant) bool { return g.member == o.member }); i >= 0 {
			return grants[i]
		}
	}
	return nil
}

func (o *goObject) resolve(t *object.Thread) (*grant, error) {
	switch g := o.lookUp(t); {
	case g != nil:
		return g, nil
	case o.member == "":
		return nil, t.Errorf(object.RuntimeError, "this Go object was given to a template's interpreter, and its copies cannot use it")
	}
	return nil, t.Errorf(object.RuntimeError, "%s.%s was imported in a template, and this interpreter has no such Go object", o.module, o.member)
}

//py:new GoObject(*args, **kwargs)
func refuseNewGoObject(t *object.Thread, cls *object.Type, _ object.Args) (object.Value, error) {
	return object.Null, t.TypeErrorf("cannot create '%s' instances", cls.ShortName())
}

//py:slot Repr
func (o *goObject) repr() string { return "<Go object " + o.Type().ShortName() + ">" }

// pointer returns nil unless the object is known by its address.
func (g *grant) pointer() any {
	if g == nil || g.value.Kind() != reflect.Pointer {
		return nil
	}
	return g.value.Interface()
}

//py:slot Compare
func (o *goObject) compare(t *object.Thread, v object.Value, op object.CompareOp) object.Value {
	other, ok := asGoObject(v)
	if !ok || !op.IsEquality() {
		return object.NotImplemented
	}
	own := o.lookUp(t).pointer()
	return object.Bool((o == other || own != nil && own == other.lookUp(t).pointer()) == (op == object.OpEq))
}

// pointerSeed keeps addresses from scripts.
var pointerSeed = maphash.MakeSeed()

//py:slot Hash
func (o *goObject) hash(t *object.Thread) int64 {
	if pointer := o.lookUp(t).pointer(); pointer != nil {
		return int64(maphash.Comparable(pointerSeed, pointer) >> 1)
	}
	return t.IdentityHash(o.Value())
}

// hostClasses are those that an interpreter has made for exposed objects and declared exceptions, by their descriptions.
//
//py:state
type hostClasses struct{ made map[string]*object.Type }

var hostClassesKey = object.NewStateKey[hostClasses]()

// hostClass returns the class with some description. The first time, fill completes its namespace.
func hostClass(t *object.Thread, description, module, name string, base *object.Type, fill func(*object.Dict) error) (*object.Type, error) {
	classes := hostClassesKey.Get(t)
	if class := classes.made[description]; class != nil {
		return class, nil
	}
	namespace := t.NewDict()
	defer t.Release(t.Hold(namespace.Value()))
	namespace.SetStr(t, names.__module__, t.Text(module))
	if err := fill(namespace); err != nil {
		return nil, err
	}
	class, err := t.NewClass(object.TypeType, t.NewStr(name), t.NewTuple(base.Value()), namespace)
	if err != nil {
		return nil, err
	}
	if classes.made == nil {
		classes.made = map[string]*object.Type{}
	}
	classes.made[description] = class
	return class, nil
}

func (set *methodSet) addMethods(t *object.Thread, namespace *object.Dict) error {
	namespace.SetStr(t, names.__slots__, t.Pack())
	for _, f := range set.functions {
		def := f.definition("self", callMethod(f.name))
		method := t.NewNativeMethod(&def)
		if namespace.SetStr(t, t.InternText(f.name), method); f.Async {
			if _, err := t.CallImported("inspect", names.markcoroutinefunction, method); err != nil {
				return err
			}
		}
	}
	return nil
}

func callMethod(name string) object.CallFunc {
	return func(t *object.Thread, _ object.Value, args []object.Value, keywords *object.Tuple) (object.Value, error) {
		self := object.None
		if positional := (object.Args{Values: args, Keywords: keywords}).Positional(); len(positional) > 0 {
			self = positional[0]
		}
		if o, ok := asGoObject(self); ok {
			g, err := o.resolve(t)
			if err != nil {
				return object.Null, err
			}
			if f := g.methods.find(name); f != nil {
				return f.call(t, scope{home: g.home, receiver: g}, object.Args{Values: args[1:], Keywords: keywords})
			}
		}
		return object.Null, t.TypeErrorf("%s() needs a Go object that has that method, not %s", name, self.TypeName())
	}
}

func (g *grant) newObject(t *object.Thread) (object.Value, error) {
	if err := g.check(); err != nil {
		return object.Null, err
	}
	set := g.methods
	class, err := hostClass(t, set.shape, "subpy", set.class, goObjectType, func(namespace *object.Dict) error { return set.addMethods(t, namespace) })
	if err != nil {
		return object.Null, err
	}
	o := object.New[goObject](t, class)
	o.grant = g
	return o.Value(), nil
}

// grantFor returns how a pointer is exposed, or nil if it is to be copied. s may be nil.
func (s *scope) grantFor(pointer reflect.Value) *grant {
	if s == nil {
		return nil
	}
	if g := s.receiver; g != nil && g.value.Type() == pointer.Type() {
		return &grant{Exposed: Exposed{pointer, g.methods}, home: g.home}
	}
	known := s.grants
	if s.home != nil {
		known = append(slices.Clip(known), s.home.grants...)
	}
	if i := slices.IndexFunc(known, func(g *grant) bool { return g.value.Type() == pointer.Type() && g.value.Equal(pointer) }); i >= 0 {
		return known[i]
	}
	return nil
}

// exposed stores the Go object behind o.
func (d *decoder) exposed(o *goObject, into reflect.Value) error {
	g, err := o.resolve(d.t)
	switch {
	case err != nil:
		return err
	case into.Type() == exposedType:
		into.Set(reflect.ValueOf(g.Exposed))
	case g.value.Type().AssignableTo(into.Type()):
		into.Set(g.value)
	default:
		return mismatch(o.Value(), into)
	}
	if d.scope != nil {
		d.scope.grants = append(d.scope.grants, g)
	}
	return nil
}
