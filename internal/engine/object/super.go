package object

import (
	"fmt"
	"slices"
)

// super finds the attributes of self that come after class in the MRO of selfClass.
//
//py:type super var=SuperType subclassable
//py:doc A view of an object that finds the attributes of the classes after a given one in its MRO.
type super struct {
	Header
	class     *Type `py:"__thisclass__"`
	self      Value `py:"__self__"` // null if unbound
	selfClass *Type `py:"__self_class__"`
}

// NewSuper is super(class, self).
func (t *Thread) NewSuper(class *Type, self Value) (Value, error) {
	s := &super{Header: t.Header(SuperType)}
	defer t.Release(t.Hold(s.Value()))
	return valueUnless(s.Value(), s.bind(t, class, self))
}

// SuperAttr is super(class, self).name.
func (t *Thread) SuperAttr(class *Type, self Value, name *Str) (Value, error) {
	attr, isUnbound, err := t.SuperMethod(class, self, name)
	if isUnbound {
		return t.BindDescriptor(attr, self, self.Type())
	}
	return attr, err
}

// SuperMethod is SuperAttr, but may leave a method unbound, to be called with self first.
func (t *Thread) SuperMethod(class *Type, self Value, name *Str) (attr Value, isUnbound bool, err error) {
	if selfClass := plainSuperClass(class, self); selfClass != nil && !self.IsNone() {
		if attr = searchAfter(class, selfClass, name); !attr.IsNull() {
			if self != selfClass.Value() && attr.Type().Has(FlagMethodDescriptor) {
				return attr, true, nil
			}
			attr, err = t.bindInherited(attr, self, selfClass)
			return attr, false, err
		}
	}
	s, err := t.NewSuper(class, self)
	if err != nil {
		return Null, false, err
	}
	defer t.Release(t.Hold(s))
	attr, err = t.GetAttr(s, name)
	return attr, false, err
}

// plainSuperClass returns the class whose MRO super(class, self) follows, or nil if only __class__ can tell.
func plainSuperClass(class *Type, self Value) *Type {
	if cls, ok := AsType(self); ok && (cls.IsSubtype(class) || cls.mro == nil && cls.isBuiltOn(class)) {
		return cls
	}
	if self.IsA(class) {
		return self.Type()
	}
	return nil
}

func searchAfter(class, selfClass *Type, name *Str) Value {
	i := slices.Index(selfClass.mro, class)
	if i < 0 || name.Equal(names.__class__) {
		return Null
	}
	return selfClass.lookupFrom(i+1, name)
}

func (t *Thread) bindInherited(attr, self Value, selfClass *Type) (Value, error) {
	if self == selfClass.Value() {
		self = Null
	}
	return t.BindDescriptor(attr, self, selfClass)
}

//py:init (*args)
func (s *super) init(t *Thread, args []Value) error {
	switch {
	case len(args) > 2:
		return t.TypeErrorf("super() expected at most 2 arguments, got %d", len(args))
	case len(args) > 0:
		class, ok := AsType(args[0])
		if !ok {
			return t.TypeErrorf("super() argument 1 must be a type, not %s", args[0].TypeName())
		}
		return s.bind(t, class, secondOrNull(args))
	case t.Stack == nil:
		return t.Errorf(RuntimeError, "super(): no current frame")
	}
	class, self, err := t.Stack.SuperArgs(t)
	if err != nil {
		return err
	}
	return s.bind(t, class, self)
}

func (s *super) bind(t *Thread, class *Type, self Value) error {
	if self.IsAbsent() {
		s.class, s.self, s.selfClass = class, Null, nil
		return nil
	}
	selfClass := plainSuperClass(class, self)
	if selfClass == nil {
		claimed, err := t.LookupAttr(self, names.__class__)
		if err != nil {
			return err
		}
		var ok bool
		if selfClass, ok = AsType(claimed.Or(None)); !ok || !selfClass.IsSubtype(class) {
			description := "instance of " + self.TypeName()
			if cls, ok := AsType(self); ok {
				description = "type " + cls.Name
			}
			return t.TypeErrorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", description, class.Name)
		}
	}
	s.class, s.self, s.selfClass = class, self, selfClass
	return nil
}

//py:slot GetAttr
func (s *super) getAttr(t *Thread, name *Str) (Value, error) {
	if s.selfClass != nil {
		if attr := searchAfter(s.class, s.selfClass, name); !attr.IsNull() {
			return t.bindInherited(attr, s.self, s.selfClass)
		}
	}
	return t.GenericGetAttr(s.Value(), name)
}

//py:slot DescrGet
func (s *super) get(t *Thread, instance Value, _ *Type) (Value, error) {
	if instance.IsAbsent() || !s.self.IsNull() || s.class == nil {
		return s.Value(), nil
	}
	return t.Call(s.typ.Value(), s.class.Value(), instance)
}

//py:slot Repr
func (s *super) repr() string {
	class := "NULL"
	if s.class != nil {
		class = s.class.Name
	}
	if s.selfClass == nil {
		return fmt.Sprintf("<super: <class '%s'>, NULL>", class)
	}
	return fmt.Sprintf("<super: <class '%s'>, <%s object>>", class, s.selfClass.Name)
}
