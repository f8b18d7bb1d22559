package object

// Property is a property. A missing accessor is null.
//
//py:type property subclassable
//py:doc An attribute that is read, written and deleted through functions.
type Property struct {
	Header
	Getter       Value `py:"fget"`
	Setter       Value `py:"fset"`
	Deleter      Value `py:"fdel"`
	doc          Value `py:"__doc__,writable"`
	name         Value
	hasGetterDoc bool // the docstring came from the getter
}

// NewProperty returns a property without a docstring. Either accessor may be null.
func (t *Thread) NewProperty(getter, setter Value) Value {
	return (&Property{Header: t.Header(PropertyType), Getter: getter, Setter: setter}).Value()
}

func nullIfNone(v Value) Value {
	if v.IsNone() {
		return Null
	}
	return v
}

//py:init (fget=None, fset=None, fdel=None, doc=None)
func (p *Property) init(t *Thread, getter, setter, deleter, doc Value) (err error) {
	p.Getter, p.Setter, p.Deleter = nullIfNone(getter), nullIfNone(setter), nullIfNone(deleter)
	p.doc, p.name, p.hasGetterDoc = Null, Null, false
	if doc.IsNone() && !getter.IsNone() {
		if doc, err = t.LookupAttr(getter, names.__doc__); err != nil {
			return err
		}
		p.hasGetterDoc = !doc.IsAbsent()
	}
	if p.typ == PropertyType {
		p.doc = nullIfNone(doc)
		return nil
	}
	// The subclass's own __doc__ would hide the field.
	err = t.SetAttr(p.Value(), names.__doc__, doc.Or(None))
	if !p.hasGetterDoc && Matches(err, AttributeError) {
		return nil
	}
	return err
}

//py:slot DescrGet
func (p *Property) get(t *Thread, instance Value, _ *Type) (Value, error) {
	switch {
	case instance.IsAbsent():
		return p.Value(), nil
	case p.Getter.IsNull():
		return Null, p.lacks(t, instance, "getter")
	}
	return t.Call(p.Getter, instance)
}

//py:slot DescrSet
func (p *Property) set(t *Thread, instance, value Value) (err error) {
	switch {
	case value.IsNull() && p.Deleter.IsNull():
		err = p.lacks(t, instance, "deleter")
	case value.IsNull():
		_, err = t.Call(p.Deleter, instance)
	case p.Setter.IsNull():
		err = p.lacks(t, instance, "setter")
	default:
		_, err = t.Call(p.Setter, instance, value)
	}
	return err
}

func (p *Property) lacks(t *Thread, instance Value, accessor string) error {
	class := t.Text(instance.Type().QualName())
	switch name, err := p.findName(t); {
	case err != nil:
		return err
	case name.IsNull():
		return t.Errorf(AttributeError, "property of %s object has no %s", class, accessor)
	default:
		return t.Errorf(AttributeError, "property %s of %s object has no %s", name, class, accessor)
	}
}

func (p *Property) findName(t *Thread) (Value, error) {
	if !p.name.IsNull() || p.Getter.IsNull() {
		return p.name, nil
	}
	return t.LookupAttr(p.Getter, names.__name__)
}

//py:getter __name__
func (p *Property) getName(t *Thread) (Value, error) {
	name, err := p.findName(t)
	if name.IsNull() && err == nil {
		return Null, t.Errorf(AttributeError, "'property' object has no attribute '__name__'")
	}
	return name, err
}

//py:setter __name__
func (p *Property) setName(name Value) { p.name = name }

//py:method __set_name__(*args)
//py:doc ($self, owner, name, /)
//py:doc --
func (p *Property) learnName(t *Thread, args []Value) error {
	if len(args) != 2 {
		return t.TypeErrorf("__set_name__() takes 2 positional arguments but %d were given", len(args))
	}
	p.name = args[1]
	return nil
}

//py:getter __isabstractmethod__
func (p *Property) isAbstract(t *Thread) (bool, error) {
	for _, accessor := range [...]Value{p.Getter, p.Setter, p.Deleter} {
		if abstract, err := t.IsAbstract(accessor); abstract || err != nil {
			return abstract, err
		}
	}
	return false, nil
}

//py:method getter(fget, /)
//py:doc Return a copy of the property with another getter.
func (p *Property) withGetter(t *Thread, fn Value) (Value, error) {
	return p.copyWith(t, nullIfNone(fn).Or(p.Getter), p.Setter, p.Deleter)
}

//py:method setter(fset, /)
//py:doc Return a copy of the property with another setter.
func (p *Property) withSetter(t *Thread, fn Value) (Value, error) {
	return p.copyWith(t, p.Getter, nullIfNone(fn).Or(p.Setter), p.Deleter)
}

//py:method deleter(fdel, /)
//py:doc Return a copy of the property with another deleter.
func (p *Property) withDeleter(t *Thread, fn Value) (Value, error) {
	return p.copyWith(t, p.Getter, p.Setter, nullIfNone(fn).Or(p.Deleter))
}

func (p *Property) copyWith(t *Thread, getter, setter, deleter Value) (Value, error) {
	doc := p.doc.Or(None)
	if p.hasGetterDoc && !getter.IsNull() {
		doc = None
	}
	v, err := t.Call(p.typ.Value(), getter.Or(None), setter.Or(None), deleter.Or(None), doc)
	if err != nil {
		return Null, err
	}
	if copied, ok := AsProperty(v); ok {
		copied.name = p.name
	}
	return v, nil
}
