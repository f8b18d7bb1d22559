package object

// The lazily evaluated annotations of classes and modules (PEP 649).

// formatValue is annotationlib.Format.VALUE.
const formatValue = 1

// EvaluateAnnotations calls an __annotate__ function. Anything that cannot be called gives no annotations.
func (t *Thread) EvaluateAnnotations(annotate Value) (Value, error) {
	if annotate.IsNull() || !annotate.IsCallable() {
		return t.NewDict().Value(), nil
	}
	annotations, err := t.Call(annotate, Int(formatValue))
	if err == nil && !annotations.Type().HasLayout(DictType) {
		return Null, t.TypeErrorf("__annotate__ returned non-dict of type '%s'", annotations.TypeName())
	}
	return annotations, err
}

func (t *Thread) checkAnnotate(annotate Value) error {
	switch {
	case annotate.IsNull():
		return t.TypeErrorf("cannot delete __annotate__ attribute")
	case !annotate.IsNone() && !annotate.IsCallable():
		return t.TypeErrorf("__annotate__ must be callable or None")
	}
	return nil
}

//py:getter __annotate__
func (typ *Type) getAnnotate(t *Thread) (Value, error) {
	if typ.IsShared() {
		return Null, t.NoAttribute(typ.Value(), names.__annotate__)
	}
	annotate := typ.dict.GetStr(names.__annotate__).Or(typ.dict.GetStr(names.__annotate_func__))
	if annotate.IsNull() {
		typ.Store(t, names.__annotate_func__, None)
		return None, nil
	}
	return t.BindDescriptor(annotate, Null, typ)
}

//py:setter __annotate__
func (typ *Type) setAnnotate(t *Thread, annotate Value) error {
	if typ.IsShared() {
		return typ.immutable(t, names.__annotate__)
	}
	if err := t.checkAnnotate(annotate); err != nil {
		return err
	}
	typ.Store(t, names.__annotate_func__, annotate)
	if !annotate.IsNone() {
		typ.Store(t, names.__annotations_cache__, Null)
	}
	return nil
}

//py:getter __annotations__
func (typ *Type) getAnnotations(t *Thread) (Value, error) {
	if typ.IsShared() {
		return Null, t.NoAttribute(typ.Value(), names.__annotations__)
	}
	if known := typ.dict.GetStr(names.__annotations__).Or(typ.dict.GetStr(names.__annotations_cache__)); !known.IsNull() {
		return t.BindDescriptor(known, Null, typ)
	}
	annotate, err := t.GetAttr(typ.Value(), names.__annotate__)
	if err != nil {
		return Null, err
	}
	annotations, err := t.EvaluateAnnotations(annotate)
	if err == nil {
		typ.Store(t, names.__annotations_cache__, annotations)
	}
	return annotations, err
}

//py:setter __annotations__
func (typ *Type) setAnnotations(t *Thread, annotations Value) error {
	switch {
	case typ.IsShared():
		return typ.immutable(t, names.__annotations__)
	case !typ.dict.GetStr(names.__annotations__).IsNull():
		typ.Store(t, names.__annotations__, annotations)
		typ.Store(t, names.__annotations_cache__, Null)
	case !typ.Store(t, names.__annotations_cache__, annotations):
		return t.Errorf(AttributeError, "__annotations__")
	}
	typ.Store(t, names.__annotate_func__, Null)
	typ.Store(t, names.__annotate__, Null)
	return nil
}

//py:getter __annotate__
func (m *Module) getAnnotate(t *Thread) (Value, error) {
	return m.Dict(t).SetDefault(t, names.__annotate__.Value(), None)
}

//py:setter __annotate__
func (m *Module) setAnnotate(t *Thread, annotate Value) error {
	if err := t.checkAnnotate(annotate); err != nil {
		return err
	}
	m.Set(t, names.__annotate__, annotate)
	if !annotate.IsNone() {
		m.Dict(t).PopStr(names.__annotations__)
	}
	return nil
}

//py:getter __annotations__
func (m *Module) getAnnotations(t *Thread) (Value, error) {
	namespace, err := m.visibleDict(t)
	if err != nil {
		return Null, err
	}
	if known := namespace.GetStr(names.__annotations__); !known.IsNull() {
		return known, nil
	}
	isPartial, err := t.IsInitializing(namespace.GetStr(names.__spec__))
	if err != nil {
		return Null, err
	}
	annotations, err := t.EvaluateAnnotations(namespace.GetStr(names.__annotate__))
	if err == nil && !isPartial {
		namespace.SetStr(t, names.__annotations__, annotations)
	}
	return annotations, err
}

//py:setter __annotations__
func (m *Module) setAnnotations(t *Thread, annotations Value) error {
	if !annotations.IsNull() {
		m.Set(t, names.__annotations__, annotations)
	} else if m.Dict(t).PopStr(names.__annotations__).IsNull() {
		return t.Errorf(AttributeError, "__annotations__")
	}
	m.Dict(t).PopStr(names.__annotate__)
	return nil
}
