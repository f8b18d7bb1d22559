package validate

import (
	"cmp"
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type dataclassNode struct {
	class
	fieldNames         []schema.Ref
	isStrict, hasSlots bool
}

func (c *compiler) dataclass(base class, d, config schema.Dict) node {
	n := &dataclassNode{class: base, isStrict: isStrict(d, config), hasSlots: d.Flag(names.slots).Or(false)}
	n.label = cmp.Or(c.label(d.Hint(names.cls_name)), n.label)
	if d.Flag(names.post_init).Or(false) {
		n.postInit = c.KeepName(names.__post_init__)
	}
	for _, v := range d.Need(names.fields).Sequence(names.fields) {
		name, ok := object.AsStr(v)
		if !ok {
			c.Fail(schema.WrongType(c.T, v, "str"))
			break
		}
		n.fieldNames = append(n.fieldNames, c.KeepName(name))
	}
	return n
}

func (n *dataclassNode) validate(s *state, v object.Value) (object.Value, error) {
	if !s.self.IsNull() {
		self := s.takeSelf()
		defer s.giveSelf(self)
		return n.fill(s, self, v, v)
	}
	switch isInstance, again, err := n.recognize(s, v); {
	case err != nil || isInstance && !again:
		return v, err
	case isInstance:
		values, err := n.valuesOf(s, v)
		if err != nil {
			return object.Null, err
		}
		return n.fill(s, object.Null, values.Value(), v)
	case s.Source == input.Python && s.IsStrict(n.isStrict):
		return s.reject(failure.DataclassExactType, v, s.T.Text(n.name()))
	}
	s.Floor(input.Strict)
	return n.fill(s, object.Null, v, v)
}

func (n *dataclassNode) valuesOf(s *state, instance object.Value) (*object.Dict, error) {
	t := s.T
	values := t.NewDictSized(len(n.fieldNames))
	defer t.Release(t.Hold(values.Value()))
	for _, name := range n.fieldNames {
		v, err := t.GetAttr(instance, s.str(name))
		if err != nil {
			return nil, err
		}
		values.SetStr(t, s.str(name), v)
	}
	return values, nil
}

// fill validates arguments into self, or into a new instance if that is null. It blames an error of __post_init__ on v.
func (n *dataclassNode) fill(s *state, self, arguments, v object.Value) (object.Value, error) {
	t := s.T
	result, err := s.validateHeld(n.inner, arguments)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(result))
	if self.IsNull() {
		if self, err = n.create(s); err != nil {
			return object.Null, err
		}
		t.Hold(self)
	}
	initOnly, err := n.store(t, self, result)
	if err != nil || n.postInit == 0 {
		return self, err
	}
	args, _ := initOnly.ExactItems()
	_, err = t.CallMethod(self, s.str(n.postInit), args...)
	return self, failure.FromException(t, err, v)
}

// store takes what dataclass-args returned, and returns the arguments for __post_init__.
func (n *dataclassNode) store(t *object.Thread, self, result object.Value) (object.Value, error) {
	pair, err := unpack(t, result, 2)
	if err != nil {
		return object.Null, err
	}
	values, ok := object.AsDict(pair[0])
	if !ok {
		return object.Null, schema.WrongType(t, pair[0], "dict")
	}
	if !n.hasSlots {
		return pair[1], forceAttr(t, self, names.__dict__, pair[0])
	}
	for key, v := range values.All() {
		name, err := t.AttrName(key)
		if err == nil {
			err = forceAttr(t, self, name, v)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return pair[1], nil
}

func (n *dataclassNode) assign(s *state, self object.Value, a assignment) (object.Value, error) {
	t := s.T
	if n.isFrozen {
		return s.reject(failure.FrozenInstance, a.value)
	}
	values, err := n.valuesOf(s, self)
	if err != nil {
		return object.Null, err
	}
	if !n.hasSlots && self.Type().Has(object.FlagDict) { // attributes that are no fields must outlast the new __dict__
		for key, v := range t.InstanceDict(self).All() {
			if name, ok := object.AsStr(key); ok && values.GetStr(name).IsNull() {
				values.SetStr(t, name, v)
			}
		}
	}
	values.SetStr(t, a.field, a.value)
	result, err := s.assign(n.inner, values.Value(), a)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(result))
	_, err = n.store(t, self, result)
	return self, err
}

type dataclassArgumentsNode struct {
	label
	naming
	fields           []dataclassField
	positional       int
	className        schema.Ref
	extra            extraPolicy
	extraValue       node
	collectsInitOnly bool
}

type dataclassField struct {
	field
	isKeywordOnly, isInInit, isInitOnly, isFrozen bool
}

func (c *compiler) dataclassArguments(d, config schema.Dict) node {
	n := &dataclassArgumentsNode{naming: namingOf(config, config), extra: extraPolicyOf(d, config, extraIgnore)}
	n.extraValue, n.collectsInitOnly = c.extras(d, names.extras_schema, config, n.extra), d.Flag(names.collect_init_only).Or(false)
	for _, v := range d.Need(names.fields).List(names.fields) {
		spec := c.Open(v).Need(names.name)
		f := dataclassField{
			c.field(spec.Str(names.name), spec, names.validation_alias, config, "Field '%s'"), spec.Flag(names.kw_only).Or(true),
			spec.Flag(names.init).Or(true), spec.Flag(names.init_only).Or(false), spec.Flag(names.frozen).Or(false),
		}
		if omitsOnError(f.node) {
			c.Failf("Field `%s`: omit_on_error cannot be used with arguments", spec.Text(names.name))
		}
		if n.fields = append(n.fields, f); !f.isKeywordOnly {
			n.positional++
		}
	}
	n.className = c.KeepName(d.Need(names.dataclass_name).Str(names.dataclass_name))
	n.label = c.generic("dataclass-args", d.Text(names.dataclass_name))
	return n
}

func (n *dataclassArgumentsNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	if !v.IsA(object.DictType) && !v.Is(argsKwargsType) {
		if s.Kind == input.Strings && !s.IsJSONKey() {
			return s.reject(failure.ArgumentsType, v)
		}
		return s.reject(failure.DataclassType, v, s.at(n.className))
	}
	b := binder{isDataclass: true}
	if err := b.open(s, v, n.naming); err != nil {
		return object.Null, err
	}
	defer b.errs.Close()
	values, initOnly := t.NewDictSized(len(n.fields)), t.NewList(nil)
	t.Hold(values.Value(), initOnly.Value())
	defer s.leaveFields(s.enterFields(values))
	for i := range n.fields {
		f, position := &n.fields[i], i
		if f.isKeywordOnly {
			position = noPosition
		}
		var result object.Value
		var err error
		if f.isInInit {
			result, _, err = b.take(s, &f.field, position, true, failure.Missing)
		} else if result, err = s.defaultOf(f.node); err == failure.ErrOmit {
			continue
		} else if err != nil {
			result, err = object.Null, b.errs.Add(err, s.at(f.name))
		} else if !result.IsNull() {
			b.given++
		}
		switch {
		case err != nil:
			return object.Null, err
		case result.IsNull():
		case f.isInitOnly:
			initOnly.Append(t, result)
		default:
			values.SetStr(t, s.str(f.name), result)
		}
	}
	s.countFields(b.given)
	err := b.takeSurplus(s, n.positional, nil, nil)
	if policy := cmp.Or(s.extra, n.extra); err == nil {
		err = b.keywords.eachUnused(s, &b.used, &b.errs, func(key, value object.Value) error {
			if policy == extraIgnore {
				return nil
			}
			return b.takeKeyword(s, policy == extraAllow, n.extraValue, key, value, values)
		})
	}
	if err = cmp.Or(err, b.errs.Err()); err != nil {
		return object.Null, err
	}
	if n.collectsInitOnly {
		return t.Pack(values.Value(), t.Pack(initOnly.Items...)), nil
	}
	return t.Pack(values.Value(), object.None), nil
}

func (n *dataclassArgumentsNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	t := s.T
	values, ok := object.AsDict(target)
	if !ok {
		return object.Null, schema.WrongType(t, target, "dict")
	}
	var err error
	switch i := slices.IndexFunc(n.fields, func(f dataclassField) bool { return s.str(f.name).Equal(a.field) }); {
	case i >= 0:
		err = s.assignField(n.fields[i].node, n.fields[i].isFrozen, values, a)
	case cmp.Or(s.extra, n.extra) == extraAllow:
		values.SetStr(t, a.field, a.value)
	default:
		err = noSuchField(t, a)
	}
	return t.Pack(target, object.None), err
}
