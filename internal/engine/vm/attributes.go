package vm

// The less common paths of loading and storing attributes, and the filling of their caches.

import "github.com/subpy/subpy/internal/engine/object"

// refill makes the cache of a site the entry for loading an attribute of v.
func (s *stack) refill(t *object.Thread, at site, v object.Value) {
	c, name := at.cache(), at.name()
	if c.guard == 0 {
		*c = planLoad(v, name)
	} else if p, isThere := s.planFor(t, v, name, false); isThere {
		*c = p.cache
	} else if *c = planLoad(v, name); p != nil {
		*p = plan{*c, name, false}
	}
}

func planLoad(v object.Value, name *object.Str) cache {
	typ, shape := v.Type(), shapeOf(v)
	inherited, kind := typ.Lookup(name), uncached
	switch position := shape.Index(name); {
	case typ.Slots.GetAttr != nil:
		if class, ok := object.AsType(v); ok && !inherited.IsDataDescriptor() && isSettled(inherited) && class.HasPlainGetAttr() {
			return planClassLoad(class, name)
		}
		if inherited.IsDataDescriptor() && inherited.Type().IsShared() && typ == object.TypeType {
			kind = isData // as __name__ is
		}
	case inherited.IsDataDescriptor():
		if index, ok := slotOf(inherited, typ); ok {
			return entryFor(v, inSlot, index)
		} else if typ.Slots.GetAttrFallback == nil {
			kind = isData
		}
	case shape.IsDict():
		if isSettled(inherited) {
			if !inherited.IsNull() && !inherited.Type().Has(object.FlagMethodDescriptor) {
				inherited = object.Null
			}
			return cache{guardOf(typ, inDict), refTo(name), inherited}
		}
	case position >= 0:
		if isSettled(inherited) {
			return entryFor(v, inSlot, object.Int(typ.SlotCount()+position))
		}
	case inherited.IsNull(), typ.MayVary(name, inherited):
	case inherited.Type().Has(object.FlagMethodDescriptor):
		if kind = isMethod; !typ.HasAttrs() {
			kind = isBareMethod
		}
	case isSettled(inherited) && inherited.Type().Slots.DescrGet == nil:
		kind = isFixed
	case typ.Slots.GetAttrFallback == nil || inherited.Type().Slots.DescrGet == nil:
		kind = inClass
	}
	return entryFor(v, kind, inherited)
}

// planClassLoad gives an attribute that it cannot cache as a null one.
func planClassLoad(class *object.Type, name *object.Str) cache {
	attr, kind := class.Lookup(name), ofClass
	switch {
	case attr.IsNull(), class.MayVary(name, attr):
		attr = object.Null
	case attr.Is(FunctionType), isSettled(attr) && attr.Type().Slots.DescrGet == nil:
		kind = isFixedOfClass
	case class.Type().Slots.GetAttrFallback != nil && attr.Type().Slots.DescrGet != nil && !isSettled(attr):
		attr = object.Null
	}
	return cache{classGuardOf(class, kind), refTo(class), attr}
}

// load returns the attribute of v, which the cache of the site matches.
func (at site) load(t *object.Thread, v object.Value) (object.Value, error) {
	switch c := at.cache(); c.kind() {
	case inSlot:
		if attr := *v.Attrs().Slot(c.index()); !attr.IsNull() {
			return attr, nil
		}
	case inDict:
		if slot := c.dictSlot(v.AttrDict()); slot != nil {
			return *slot, nil
		}
	case isFixed, isFixedOfClass:
		return c.value, nil
	case isData:
		if slots := &c.value.Type().Slots; slots.DescrGet != nil && slots.DescrSet != nil {
			return slots.DescrGet(t, c.value, v, v.Type())
		}
	case isMethod, isBareMethod, inClass:
		return t.BindDescriptor(c.value, v, v.Type())
	case ofClass:
		if !c.value.IsNull() {
			return t.BindDescriptor(c.value, object.Null, c.ref.class())
		}
	}
	return t.GetAttr(v, at.name())
}

// loadAttr returns the attribute, or the frame of a property that will.
func (s *stack) loadAttr(t *object.Thread, at site, v object.Value) (object.Value, *Frame, error) {
	c := at.cache()
	if !c.matches(v) {
		s.refill(t, at, v)
	}
	switch c.kind() {
	case isFixed, isFixedOfClass:
		return c.value, nil, nil
	case inDict:
		if slot := v.AttrDict().SlotIfKey(c.index(), c.ref.name().Value()); slot != nil {
			return *slot, nil, nil
		}
	case isData:
		if !c.value.Is(object.PropertyType) {
			break
		}
		if getter := object.Unchecked[object.Property](c.value).Getter; !getter.IsNull() && getter.Is(FunctionType) {
			f, err := s.enter(t, object.Unchecked[Function](getter), v, nil, nil)
			return object.Null, f, err
		}
	}
	attr, err := at.load(t, v)
	return attr, nil, err
}

// loadMethod stores a callable and its first argument, or null, in pair.
func (s *stack) loadMethod(t *object.Thread, at site, v object.Value, pair []object.Value) error {
	c := at.cache()
	if !c.matches(v) {
		s.refill(t, at, v)
	}
	switch c.kind() {
	case isMethod, isBareMethod:
		pair[0], pair[1] = c.value, v
		return nil
	case inDict:
		if method := c.value; !method.IsNull() && v.OwnAttr(c.ref.name()).IsNull() {
			method.SetCursor(0)
			pair[0], pair[1] = method, v
			return nil
		}
	case ofClass, inClass:
		if !c.value.IsNull() && c.value.Is(object.ClassMethodType) && !object.Unchecked[object.ClassMethod](c.value).Func.IsNull() {
			if pair[0], pair[1] = object.Unchecked[object.ClassMethod](c.value).Func, v; c.kind() == inClass {
				pair[1] = v.Type().Value()
			}
			return nil
		}
	}
	attr, err := at.load(t, v)
	if err == nil {
		pair[0], pair[1] = attr, object.Null
	}
	return err
}

func (s *stack) storeAttr(t *object.Thread, at site, v, value object.Value) error {
	c := at.cache()
	if !c.matches(v) {
		var p *plan
		name, isThere := at.name(), false
		if c.guard != 0 {
			p, isThere = s.planFor(t, v, name, true)
		}
		if !isThere {
			isStored := c.planStore(t, v, t.InternName(name), value)
			if p != nil {
				*p = plan{*c, name, true}
			}
			if isStored {
				return nil
			}
		} else {
			*c = p.cache
		}
	}
	switch c.kind() {
	case inSlot:
		*v.Attrs().Slot(c.index()) = value
	case extendsShape:
		t.AppendAttr(v, c.ref.shape(), c.index(), value)
	case inDict:
		if slot := c.dictSlot(v.AttrDict()); slot != nil {
			*slot = value
		} else {
			v.AttrDict().SetStr(t, t.InternName(c.ref.name()), value)
		}
	default:
		defer t.Release(t.Hold(c.value))
		return t.SetAttr(v, object.Unchecked[object.Str](c.value), value)
	}
	return nil
}

// planStore makes c the entry for storing an attribute of v. It reports whether it had to store it to find that out.
func (c *cache) planStore(t *object.Thread, v object.Value, name *object.Str, value object.Value) (isStored bool) {
	typ, before := v.Type(), shapeOf(v)
	*c = entryFor(v, uncached, name.Value())
	switch inherited := typ.Lookup(name); {
	case typ.Slots.SetAttr != nil || !isSettled(inherited):
	case inherited.IsDataDescriptor():
		if index, ok := slotOf(inherited, typ); ok {
			*c = entryFor(v, inSlot, index)
		}
	case typ.Has(object.FlagDict):
		t.SetOwnAttr(v, name, value)
		switch after := v.Attrs().Shape(); {
		case before.IsDict():
			*c = cache{guardOf(typ, inDict), refTo(name), object.Null}
		case after == before:
			*c = entryFor(v, inSlot, object.Int(typ.SlotCount()+after.Index(name)))
		case !after.IsDict():
			*c = entryFor(v, extendsShape, object.Int(typ.SlotCount()+after.Index(name)))
		}
		return true
	}
	return false
}
