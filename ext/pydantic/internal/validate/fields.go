package validate

import (
	"cmp"
	"math/big"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A record is the plan for a mapping with known keys: a typed dict, or the fields of a model.
type record struct {
	label
	naming
	fields               []recordField
	extra                extraPolicy
	extraKey, extraValue node // may be nil
	isStrict             bool
	isModel              bool
}

type recordField struct {
	field
	isRequired, isFrozen bool
}

func (c *compiler) record(d, config schema.Dict, isModel bool) record {
	r := record{naming: namingOf(config, config), extra: extraPolicyOf(d, config, extraIgnore), isStrict: isStrict(d, config), isModel: isModel}
	r.extraValue = c.extras(d, names.extras_schema, config, r.extra)
	if isModel {
		r.extraKey = c.extras(d, names.extras_keys_schema, config, r.extra)
	}
	isTotal := cmp.Or(d.Flag(names.total), config.Flag(names.typed_dict_total)).Or(true)
	fields := d.Need(names.fields).Instance(names.fields, object.DictType)
	if c.Err != nil {
		return r
	}
	for key, v := range object.Unchecked[object.Dict](fields).All() {
		name, ok := object.AsStr(key)
		if !ok {
			c.Fail(schema.WrongType(c.T, key, "str"))
			break
		}
		spec := c.Open(v)
		f := recordField{c.field(name, spec, names.validation_alias, config, "Field %q"), true, spec.Flag(names.frozen).Or(false)}
		if !isModel {
			required := spec.Flag(names.required)
			if f.isRequired = required.Or(isTotal); required == schema.On && hasDefault(f.node) {
				c.Failf("Field '%s': a required field cannot have a default value", name.Text())
			} else if f.isRequired && omitsOnError(f.node) {
				c.Failf("Field '%s': 'on_error = omit' cannot be set for required fields", name.Text())
			}
		}
		r.fields = append(r.fields, f)
	}
	return r
}

func (c *compiler) extras(d schema.Dict, key *object.Str, config schema.Dict, policy extraPolicy) node {
	if d.Has(key) && policy != extraAllow {
		c.Failf("%s can only be used if extra_behavior=allow", key.Text())
	}
	return c.optional(d, key, config)
}

// outerFields is the part of the state that the validation of fields changes.
type outerFields struct {
	data          *object.Dict
	fieldName     *object.Str
	hasFieldError bool
}

// enterFields makes data what validators see of the fields so far. Pass its result to leaveFields.
func (s *state) enterFields(data *object.Dict) outerFields {
	outer := outerFields{s.data, s.fieldName, s.hasFieldError}
	s.data, s.partial, s.hasFieldError = data, jsonparse.PartialOff, s.hasFieldError && data == s.data
	return outer
}

func (s *state) leaveFields(outer outerFields) {
	s.data, s.fieldName, s.hasFieldError = outer.data, outer.fieldName, outer.hasFieldError
}

// A fieldSet is a set of the indexes of fields.
type fieldSet struct {
	count int
	first uint64
	rest  big.Int
}

func (f *fieldSet) add(i int) {
	if f.count++; i < 64 {
		f.first |= 1 << i
	} else {
		f.rest.SetBit(&f.rest, i, 1)
	}
}

func (f *fieldSet) has(i int) bool { return f.first>>i&1 != 0 || i >= 64 && f.rest.Bit(i) != 0 }

// A recordRun is the validation of one record.
type recordRun struct {
	*record
	from    mapping
	errs    failure.Collector
	used    usedKeys
	values  *object.Dict
	extras  *object.Dict // nil if there may be none
	given   fieldSet
	lastKey object.Value // whose value may be cut short
	partial jsonparse.PartialMode
}

// run fills r.values, r.extras and r.given.
func (r *recordRun) run(s *state) error {
	t, policy := s.T, cmp.Or(s.extra, r.extra)
	r.errs, r.values = failure.Collect(t), t.NewDictSized(len(r.fields))
	defer r.errs.Close()
	t.Hold(r.values.Value())
	if r.isModel {
		if policy == extraAllow {
			r.extras = t.NewDict()
			t.Hold(r.extras.Value())
		}
	} else if r.extras, r.partial = r.values, s.partial; r.partial != jsonparse.PartialOff {
		if err := r.findLastKey(s); err != nil {
			return err
		}
	}
	if policy != extraIgnore && r.isModel && s.Kind == input.JSON && !release.Is212(t) {
		// This core takes the extras of JSON first, and no key that could lead to a field is one.
		for i := range r.fields {
			for j, p := range r.fields[i].paths {
				if len(p) > 1 {
					if _, found, err := r.from.find(s, r.fields[i].paths[j:j+1]); err != nil {
						return err
					} else if found == nil {
						continue
					}
				}
				r.used.add(s.str(p[0]))
			}
		}
		if err := r.takeExtras(s, policy); err != nil {
			return err
		}
		policy = extraIgnore
	}
	outer := s.enterFields(r.values)
	err := r.takeFields(s, policy != extraIgnore)
	if s.leaveFields(outer); err == nil && policy != extraIgnore {
		err = r.takeExtras(s, policy)
	}
	if s.partial = r.partial; err != nil {
		return err
	}
	return r.errs.Err()
}

func (r *recordRun) takeExtras(s *state, policy extraPolicy) error {
	return r.from.eachUnused(s, &r.used, &r.errs, func(key, value object.Value) error {
		if policy == extraForbid {
			return r.errs.Reject(failure.ExtraForbidden, value, key)
		}
		return r.takeExtra(s, key, value)
	})
}

func (r *recordRun) findLastKey(s *state) error {
	from, err := r.from.entries(s.T)
	kind := s.Kind
	s.Kind = input.Python // an entry that no field takes need not be a string
	for err == nil && !from.isLast() {
		r.lastKey, _, err = from.next(s)
	}
	s.Kind = kind
	return err
}

// allowCut lets the value under key be cut short if that is the last, and reports whether it is.
func (r *recordRun) allowCut(s *state, key *object.Str) bool {
	s.partial = jsonparse.PartialOff
	if r.lastKey.IsNull() {
		return false
	}
	if last, ok := object.AsStr(r.lastKey); ok && last.Equal(key) {
		s.partial = r.partial
	}
	return s.partial != jsonparse.PartialOff
}

func (r *recordRun) takeFields(s *state, tracksKeys bool) error {
	t := s.T
	outerName := s.fieldName
	naming, err := r.in(s)
	if err != nil {
		return err
	}
	for i := range r.fields {
		f := &r.fields[i]
		name := s.str(f.name)
		s.fieldName = name
		v, found, err := r.from.find(s, naming.paths(&f.field))
		switch {
		case err != nil:
			err = failure.At(t, err, name.Value())
		case found != nil:
			key := s.str(found[0])
			if tracksKeys {
				r.used.add(key)
			}
			isCut := r.allowCut(s, key)
			if v, err = s.validateHeld(f.node, v); err == nil {
				r.values.SetStr(t, name, v)
				r.given.add(i)
				continue
			} else if s.hasFieldError = s.hasFieldError || !r.isModel || failure.Is(err); isCut && !f.isRequired && failure.Is(err) {
				continue
			} else {
				err = naming.place(&f.field, found).locate(s, err)
			}
		default:
			if !r.isModel { // the compiled core does not name the field while it validates this default
				s.fieldName = outerName
			}
			if v, err = s.defaultOf(f.node); err != nil {
				s.hasFieldError = s.hasFieldError || failure.Is(err)
				err = failure.At(t, err, name.Value())
			} else if !v.IsNull() {
				r.values.SetStr(t, name, v)
			} else if f.isRequired {
				err = naming.place(&f.field, nil).locate(s, failure.New(t, failure.Missing, r.from.value))
			}
		}
		if err != nil && err != failure.ErrOmit {
			if err = r.errs.Add(err); err != nil {
				return err
			}
		}
	}
	s.countFields(r.given.count)
	return t.Poll()
}

func (r *recordRun) takeExtra(s *state, key, value object.Value) (err error) {
	t, name := s.T, key
	if r.extraKey != nil {
		if name, err = s.validateAs(s.keyKind(), r.extraKey, key); err != nil {
			return r.errs.Add(err, key)
		} else if !name.IsA(object.StrType) {
			return schema.WrongType(t, name, "str")
		}
	}
	defer t.Release(t.Hold(name))
	isCut := r.allowCut(s, object.Unchecked[object.Str](key))
	if value, err = s.validateExtra(r.extraValue, value); isCut && failure.Is(err) {
		return nil
	} else if err != nil {
		return r.errs.Add(err, key)
	}
	return store(t, r.extras, name, value)
}

// validateExtra validates a value for which there may be no schema.
func (s *state) validateExtra(n node, v object.Value) (object.Value, error) {
	switch {
	case n != nil:
		return n.validate(s, v)
	case s.mayRetry:
		return s.exposed(v)
	}
	return v, nil
}

type typedDictNode struct{ record }

func (c *compiler) typedDict(d schema.Dict) node {
	n := &typedDictNode{c.record(d, d.Dict(names.config), false)}
	name := d.Hint(names.cls_name)
	if name == "" && d.Has(names.cls) {
		name = c.nameOrRepr(d.Get(names.cls))
	}
	n.label = c.label(cmp.Or(name, "typed-dict"))
	return n
}

func (n *typedDictNode) validate(s *state, v object.Value) (object.Value, error) {
	m, ok, err := s.asMapping(v, n.isStrict)
	if err != nil {
		return object.Null, err
	} else if !ok {
		return s.reject(failure.DictType, v)
	}
	r := recordRun{record: &n.record, from: m}
	err = r.run(s)
	return r.values.Value(), err
}

type modelFieldsNode struct {
	record
	modelName      schema.Ref
	fromAttributes bool
	// lastNames is a frozenset of the fields that were last given, which the next input is likely to give too. lastBits has their indexes.
	lastNames, lastBits schema.Ref
}

// modelParts are the attributes of a model: __dict__, __pydantic_extra__ and __pydantic_fields_set__.
type modelParts struct{ values, extras, given object.Value }

func (c *compiler) modelFields(d, config schema.Dict) node {
	n := &modelFieldsNode{record: c.record(d, config, true), modelName: c.KeepName(cmp.Or(d.Str(names.model_name), names.Model))}
	n.lastNames, n.lastBits = c.Keep(object.None), c.Keep(object.None)
	n.label, n.fromAttributes = "model-fields", d.Setting(config, names.from_attributes).Or(false)
	return n
}

func (n *modelFieldsNode) validate(s *state, v object.Value) (object.Value, error) {
	parts, err := n.parts(s, v)
	if err != nil {
		return object.Null, err
	}
	return s.T.Pack(parts.values, parts.extras, parts.given), nil
}

func (n *modelFieldsNode) parts(s *state, v object.Value) (modelParts, error) {
	m, err := s.fieldSource(v, n.isStrict, s.fromAttributes.Or(n.fromAttributes))
	if err != nil {
		return modelParts{}, err
	} else if m.value.IsNull() {
		return modelParts{}, failure.New(s.T, failure.ModelType, v, s.at(n.modelName))
	}
	r := recordRun{record: &n.record, from: m}
	if err := r.run(s); err != nil {
		return modelParts{}, err
	}
	t, parts := s.T, modelParts{values: r.values.Value(), extras: object.None}
	if r.extras != nil {
		parts.extras = r.extras.Value()
	}
	mark := t.Hold(parts.values, parts.extras)
	given, err := n.namesOf(s, &r.given)
	if parts.given = given.Value(); err == nil && r.extras != nil {
		t.Hold(parts.given)
		err = given.Update(t, parts.extras)
	}
	t.Release(mark)
	return parts, err
}

// namesOf returns a new set of the names of some fields.
func (n *modelFieldsNode) namesOf(s *state, given *fieldSet) (_ *object.Set, err error) {
	bits := object.Int(int64(given.first))
	if given.count == len(n.fields) {
		bits = object.True
	}
	if s.at(n.lastBits) != bits || len(n.fields) > 64 && bits != object.True {
		set := s.T.NewFrozenSet()
		s.Table.Put(n.lastNames, set.Value())
		for i := 0; i < len(n.fields) && err == nil; i++ {
			if given.has(i) {
				err = set.Add(s.T, s.at(n.fields[i].name))
			}
		}
		if s.Table.Put(n.lastBits, bits); err != nil {
			s.Table.Put(n.lastBits, object.None)
		}
	}
	return s.T.NewSetOf(object.Unchecked[object.FrozenSet](s.at(n.lastNames))), err
}

func (n *modelFieldsNode) fieldNamed(s *state, name object.Value) *recordField {
	if name, ok := object.AsStr(name); ok {
		for i := range n.fields {
			if s.str(n.fields[i].name).Equal(name) {
				return &n.fields[i]
			}
		}
	}
	return nil
}

func (n *modelFieldsNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	t, policy := s.T, cmp.Or(s.extra, n.extra)
	values, ok := object.AsDict(target)
	if !ok {
		return object.Null, schema.WrongType(t, target, "dict")
	}
	var err error
	switch f := n.fieldNamed(s, a.field.Value()); {
	case f != nil:
		err = s.assignField(f.node, f.isFrozen, values, a)
	case policy == extraAllow:
		err = s.assignField(n.extraValue, false, values, a)
	default:
		err = noSuchField(t, a)
	}
	if err != nil {
		return object.Null, err
	}
	given, extras := t.NewSmallSet(), object.None
	if policy == extraAllow {
		moved := t.NewDict()
		for key, v := range values.Copy(t).All() {
			if name, ok := object.AsStr(key); ok && n.fieldNamed(s, key) == nil {
				moved.SetStr(t, name, v)
				values.PopStr(name)
			}
		}
		extras = moved.Value()
	}
	result := t.Pack(target, extras, given.Value())
	defer t.Release(t.Hold(result))
	return result, given.Add(t, a.field.Value())
}

func noSuchField(t *object.Thread, a assignment) error {
	return failure.At(t, failure.New(t, failure.NoSuchAttribute, a.value, a.field.Value()), a.field.Value())
}

// assignField validates a new value, with the other fields as the data, and stores it among them.
func (s *state) assignField(n node, isFrozen bool, values *object.Dict, a assignment) error {
	t := s.T
	if isFrozen {
		return failure.At(t, failure.New(t, failure.FrozenField, a.value), a.field.Value())
	}
	others := values.Copy(t)
	others.PopStr(a.field)
	defer t.Release(t.Hold(others.Value()))
	defer s.leaveFields(s.enterFields(others))
	s.fieldName = a.field
	v, err := s.validateExtra(n, a.value)
	if err != nil {
		return failure.At(t, err, a.field.Value())
	}
	values.SetStr(t, a.field, v)
	return nil
}
