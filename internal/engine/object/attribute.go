package object

// GetAttr is v.name.
func (t *Thread) GetAttr(v Value, name *Str) (Value, error) {
	result, err := t.findAttr(v, name)
	if result.IsNull() && err == nil {
		return Null, t.NoAttribute(v, name)
	}
	if err != nil {
		t.noteAttributeContext(err, v, name)
	}
	return result, err
}

// LookupAttr is GetAttr, but returns null instead of AttributeError.
func (t *Thread) LookupAttr(v Value, name *Str) (Value, error) {
	result, err := t.findAttr(v, name)
	if err != nil && Matches(err, AttributeError) {
		return Null, nil
	}
	return result, err
}

// findAttr reports a missing attribute either as null or as AttributeError.
func (t *Thread) findAttr(v Value, name *Str) (result Value, err error) {
	if err = t.Enter(); err != nil {
		return Null, err
	}
	slots := &v.head.typ.Slots
	if slots.GetAttr == nil {
		result, err = t.GenericGetAttr(v, name)
	} else {
		result, err = slots.GetAttr(t, v, name)
	}
	if slots.GetAttrFallback != nil && result.IsNull() && (err == nil || Matches(err, AttributeError)) {
		result, err = slots.GetAttrFallback(t, v, name)
	}
	t.Leave()
	return result, err
}

// GenericGetAttr is object.__getattribute__, but returns null for a missing attribute.
func (t *Thread) GenericGetAttr(v Value, name *Str) (Value, error) {
	typ := v.head.typ
	inherited := typ.Lookup(name)
	if inherited.IsDataDescriptor() && inherited.head.typ.Slots.DescrGet != nil {
		return inherited.head.typ.Slots.DescrGet(t, inherited, v, typ)
	}
	if typ.Has(FlagDict) {
		if own := v.OwnAttr(name); !own.IsNull() {
			return own, nil
		}
	}
	if inherited.IsNull() {
		return Null, nil
	}
	return t.BindDescriptor(inherited, v, typ)
}

// IsDataDescriptor reports whether v, which may be null, has __set__ or __delete__.
func (v Value) IsDataDescriptor() bool { return v.head != nil && v.head.typ.Slots.DescrSet != nil }

// BindDescriptor applies the __get__ of attr, if it has one. instance is null for access through a class.
func (t *Thread) BindDescriptor(attr, instance Value, owner *Type) (Value, error) {
	if get := attr.head.typ.Slots.DescrGet; get != nil {
		return get(t, attr, instance, owner)
	}
	return attr, nil
}

// SetAttr is v.name = value, or del v.name if value is null.
func (t *Thread) SetAttr(v Value, name *Str, value Value) error {
	set := v.head.typ.Slots.SetAttr
	if set == nil {
		return t.GenericSetAttr(v, name, value)
	}
	defer t.Release(t.Hold(value))
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	return set(t, v, name, value)
}

// GenericSetAttr is object.__setattr__, or object.__delattr__ if value is null.
func (t *Thread) GenericSetAttr(v Value, name *Str, value Value) error {
	typ := v.head.typ
	if value.IsNull() && typ.native == ModuleType {
		if err := Unchecked[Module](v).settle(t, name); err != nil {
			return err
		}
	}
	inherited := typ.Lookup(name)
	switch {
	case inherited.IsDataDescriptor():
		return inherited.head.typ.Slots.DescrSet(t, inherited, v, value)
	case !typ.Has(FlagDict) && !inherited.IsNull():
		return t.Errorf(AttributeError, "'%s' object attribute '%s' is read-only", typ.Name, name)
	case !typ.Has(FlagDict) && typ.Slots.SetAttr == nil:
		return t.AttributeErrorf(v, name, "'%s' object has no attribute '%s' and no __dict__ for setting new attributes", typ.Name, name)
	case typ.Has(FlagDict) && !value.IsNull():
		t.SetOwnAttr(v, name, value)
		return nil
	case typ.Has(FlagDict) && t.deleteOwnAttr(v, name):
		return nil
	}
	return t.AttributeErrorf(v, name, "'%s' object has no attribute '%s'", typ.Name, name)
}

// NoAttribute returns the AttributeError for a look-up of name on v that found nothing.
func (t *Thread) NoAttribute(v Value, name *Str) error {
	if typ, ok := AsType(v); ok {
		return t.AttributeErrorf(v, name, "type object '%s' has no attribute '%s'", typ.Name, name)
	}
	if module, ok := AsModule(v); ok {
		return module.noAttribute(t, name)
	}
	return t.AttributeErrorf(v, name, "'%s' object has no attribute '%s'", v.TypeName(), name)
}

// AttributeErrorf returns an AttributeError that records the object and the name.
func (t *Thread) AttributeErrorf(v Value, name *Str, format string, args ...any) error {
	err := t.Errorf(AttributeError, format, args...)
	t.noteAttributeContext(err, v, name)
	return err
}

// noteAttributeContext gives an AttributeError what tracebacks need to suggest another name.
func (t *Thread) noteAttributeContext(err error, v Value, name *Str) {
	if exc, ok := err.(*Exception); ok {
		if e, ok := AsAttributeErrorObject(exc.Value()); ok && e.Name.IsNull() && e.Object.IsNull() {
			e.Name, e.Object = name.Value(), v
		}
	}
}
