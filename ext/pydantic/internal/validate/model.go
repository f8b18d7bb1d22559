package validate

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type revalidation uint8

const (
	revalidateNever revalidation = iota
	revalidateAlways
	revalidateSubclasses
)

// A class has what the plans of models and dataclasses share.
type class struct {
	label
	inner       node
	cls, origin schema.Ref
	postInit    schema.Ref // the name of a method
	revalidates revalidation
	isFrozen    bool
}

func (c *compiler) class(typ string, d schema.Dict) node {
	v := d.Need(names.cls).Instance(names.cls, object.TypeType)
	if c.Err != nil {
		return nil
	}
	cls := object.Unchecked[object.Type](v)
	if borrowed := c.borrow(typ, d, cls); borrowed != nil {
		return borrowed
	}
	config := d.Dict(names.config)
	from, key := either(d, names.revalidate_instances, config, names.revalidate_instances)
	base := class{
		label:       c.label(cls.ShortName()),
		inner:       c.child(d, names.schema, config),
		cls:         c.Keep(v),
		origin:      c.Keep(d.Instance(names.generic_origin, object.TypeType)),
		revalidates: revalidation(choice(from, key, "Invalid revalidate_instances value: %s", "never", "always", "subclass-instances")),
		isFrozen:    d.Flag(names.frozen).Or(false),
	}
	if typ == "dataclass" {
		return c.dataclass(base, d, config)
	}
	if name := d.Str(names.post_init); name != nil {
		base.postInit = c.KeepName(name)
	}
	makeRoomForDict(c.T, cls)
	return &modelNode{base, d.Flag(names.custom_init).Or(false), d.Flag(names.root_model).Or(false), modelSlotsOf(cls), c.Keep(object.None)}
}

// makeRoomForDict teaches the class that its instances have an attribute, so that each has room for its __dict__ from the start.
// That saves an allocation in four.
func makeRoomForDict(t *object.Thread, cls *object.Type) {
	if cls.HasPlainNew() && cls.Has(object.FlagDict) && cls.Slots.Finalize == nil {
		t.SetOwnAttr(t.NewInstance(cls), names.root, object.None)
	}
}

// recognize reports whether v is an instance already, and if so whether it is to be validated again.
func (n *class) recognize(s *state, v object.Value) (isInstance, again bool, err error) {
	cls := s.class(n.cls)
	switch {
	case v.Is(cls):
		return true, n.revalidates == revalidateAlways, nil
	case s.Kind != input.Python || v.Is(object.DictType):
		return false, false, nil
	}
	if isInstance, err = s.T.IsInstance(v, cls.Value()); isInstance || err != nil || n.origin == 0 {
		return isInstance, n.revalidates != revalidateNever, err
	}
	isInstance, err = s.T.IsInstance(v, s.at(n.origin))
	return isInstance, true, err
}

// create makes an instance without calling __init__.
func (n *class) create(s *state) (object.Value, error) {
	cls := s.class(n.cls)
	if cls.HasPlainNew() {
		return s.T.NewInstance(cls), nil
	}
	return s.T.CallMethod(cls.Value(), names.__new__, cls.Value())
}

// takeSelf returns the instance that __init__ wants filled, or null. Pass it to giveSelf afterwards: no inner class may have it.
func (s *state) takeSelf() (self object.Value) {
	self, s.self = s.self, object.Null
	return self
}

func (s *state) giveSelf(self object.Value) { s.self = self }

// forceAttr sets an attribute in spite of the class's __setattr__.
func forceAttr(t *object.Thread, self object.Value, name *object.Str, v object.Value) error {
	if self.IsShared() || self.IsA(object.TypeType) {
		return t.SetAttr(self, name, v)
	}
	return t.GenericSetAttr(self, name, v)
}

// modelSlots are the indexes of the __slots__ that pydantic's models have. One that a class lacks is -1.
type modelSlots struct{ extras, private, given int }

func modelSlotsOf(cls *object.Type) modelSlots {
	indexOf := func(name *object.Str) int {
		if slot, ok := object.AsSlotDescriptor(cls.Lookup(name).Or(object.None)); ok && slot.IsSlotOf(cls) {
			return slot.Index
		}
		return -1
	}
	return modelSlots{indexOf(names.__pydantic_extra__), indexOf(names.__pydantic_private__), indexOf(names.__pydantic_fields_set__)}
}

// hasSlots reports whether n.slots are right for a class as it now is.
func (n *modelNode) hasSlots(s *state, cls *object.Type) bool {
	version := object.Int(int64(cls.Version()))
	if s.at(n.checkedVersion) == version {
		return true
	}
	if modelSlotsOf(cls) != n.slots || min(n.slots.extras, n.slots.private, n.slots.given) < 0 {
		return false
	}
	s.Table.Put(n.checkedVersion, version)
	return true
}

// unpack returns the items of a tuple of known size.
func unpack(t *object.Thread, v object.Value, size int) ([]object.Value, error) {
	tuple, ok := object.AsTuple(v)
	if !ok {
		return nil, schema.WrongType(t, v, "tuple")
	} else if len(tuple.Items) != size {
		return nil, t.ValueErrorf("expected tuple of length %d, but got tuple of length %d", size, len(tuple.Items))
	}
	return tuple.Items, nil
}

// dictAttr returns a copy of the dict in an attribute.
func dictAttr(t *object.Thread, v object.Value, name *object.Str) (*object.Dict, error) {
	attr, err := t.GetAttr(v, name)
	if err != nil {
		return nil, err
	}
	d, ok := object.AsDict(attr)
	if !ok {
		return nil, schema.WrongType(t, attr, "dict")
	}
	return d.Copy(t), nil
}

type modelNode struct {
	class
	hasCustomInit, isRoot bool
	slots                 modelSlots
	checkedVersion        schema.Ref // see hasSlots
}

func (n *modelNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	if !s.self.IsNull() {
		self := s.takeSelf()
		defer s.giveSelf(self)
		return n.fill(s, self, v, object.Null)
	}
	isInstance, again, err := n.recognize(s, v)
	switch {
	case err != nil || isInstance && !again:
		return v, err
	case !isInstance:
		s.Floor(input.Strict)
		return n.construct(s, v, object.Null)
	}
	given, err := t.GetAttr(v, names.__pydantic_fields_set__)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(given))
	if n.isRoot {
		v, err = t.GetAttr(v, names.root)
	} else {
		v, err = allValues(t, v)
	}
	if err != nil {
		return object.Null, err
	}
	t.Hold(v)
	return n.construct(s, v, given)
}

// allValues returns a new dict of a model's fields and extras.
func allValues(t *object.Thread, model object.Value) (object.Value, error) {
	values, err := dictAttr(t, model, names.__dict__)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(values.Value()))
	extras, err := t.GetAttr(model, names.__pydantic_extra__)
	if err == nil && !extras.IsNone() {
		err = values.Merge(t, extras)
	}
	return values.Value(), err
}

// construct makes an instance from v. Unless given is null, it is the set of fields that the instance is to have.
func (n *modelNode) construct(s *state, v, given object.Value) (object.Value, error) {
	if !n.hasCustomInit || !v.IsA(object.DictType) || s.Kind == input.Strings && release.Is212(s.T) {
		return n.fill(s, object.Null, v, given)
	}
	arguments, err := s.exposed(v)
	if err != nil {
		return object.Null, err
	}
	defer s.T.Release(s.T.Hold(arguments))
	self, err := s.T.CallDict(s.at(n.cls), nil, object.Unchecked[object.Dict](arguments))
	if err != nil {
		return object.Null, failure.FromException(s.T, err, v)
	}
	return self, nil
}

// fill validates v into self, or into a new instance if that is null.
func (n *modelNode) fill(s *state, self, v, given object.Value) (object.Value, error) {
	t := s.T
	parts, err := n.parts(s, v)
	if err != nil {
		return object.Null, err
	}
	parts.given = given.Or(parts.given)
	defer t.Release(t.Hold(parts.values, parts.extras, parts.given))
	if self.IsNull() {
		if self, err = n.create(s); err != nil {
			return object.Null, err
		}
		t.Hold(self)
	}
	if err = n.store(s, self, parts); err != nil || n.postInit == 0 {
		return self, err
	}
	_, err = t.CallMethod(self, s.str(n.postInit), s.context.Or(object.None))
	return self, failure.FromException(t, err, v)
}

// parts gives the value of a root model in place of its dict.
func (n *modelNode) parts(s *state, v object.Value) (modelParts, error) {
	t := s.T
	if n.isRoot {
		given, outer := t.NewSmallSet(), s.fieldName
		defer t.Release(t.Hold(given.Value()))
		if v != schema.Undefined {
			if err := given.Add(t, names.root.Value()); err != nil {
				return modelParts{}, err
			}
		}
		s.fieldName = names.root
		root, err := n.inner.validate(s, v)
		s.fieldName = outer
		return modelParts{values: root, given: given.Value()}, err
	}
	if fields, ok := n.inner.(*modelFieldsNode); ok {
		return fields.parts(s, v)
	}
	result, err := n.inner.validate(s, v)
	if err != nil {
		return modelParts{}, err
	}
	return partsOf(t, result)
}

func partsOf(t *object.Thread, tuple object.Value) (modelParts, error) {
	items, err := unpack(t, tuple, 3)
	if err != nil {
		return modelParts{}, err
	}
	return modelParts{items[0], items[1], items[2]}, nil
}

func (n *modelNode) store(s *state, self object.Value, parts modelParts) (err error) {
	t := s.T
	if !n.isRoot && n.hasSlots(s, self.Type()) {
		attrs := self.Attrs()
		*attrs.Slot(n.slots.extras), *attrs.Slot(n.slots.private), *attrs.Slot(n.slots.given) = parts.extras, object.None, parts.given
		return forceAttr(t, self, names.__dict__, parts.values)
	}
	set := func(name *object.Str, v object.Value) {
		if err == nil {
			err = forceAttr(t, self, name, v)
		}
	}
	if n.isRoot {
		set(names.root, parts.values)
	} else {
		set(names.__dict__, parts.values)
		set(names.__pydantic_extra__, parts.extras)
		set(names.__pydantic_private__, object.None)
	}
	set(names.__pydantic_fields_set__, parts.given)
	return err
}

func (n *modelNode) assign(s *state, model object.Value, a assignment) (object.Value, error) {
	t := s.T
	switch {
	case n.isFrozen:
		return s.reject(failure.FrozenInstance, a.value)
	case n.isRoot && !a.field.Equal(names.root):
		return object.Null, noSuchField(t, a)
	case n.isRoot:
		root, err := n.inner.validate(s, a.value)
		if err != nil {
			return object.Null, err
		}
		defer t.Release(t.Hold(root))
		return model, forceAttr(t, model, names.root, root)
	}
	v, err := allValues(t, model)
	if err != nil {
		return object.Null, err
	}
	object.Unchecked[object.Dict](v).SetStr(t, a.field, a.value)
	if v, err = s.assign(n.inner, v, a); err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(v))
	parts, err := partsOf(t, v)
	if err != nil {
		return object.Null, err
	}
	given, err := t.LookupAttr(model, names.__pydantic_fields_set__)
	if err == nil && !given.IsNull() {
		_, err = t.CallMethod(given, names.update, parts.given)
	}
	if err == nil {
		err = forceAttr(t, model, names.__dict__, parts.values)
	}
	if err == nil {
		err = forceAttr(t, model, names.__pydantic_extra__, parts.extras)
	}
	return model, err
}
