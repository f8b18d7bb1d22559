package serialize

import (
	"strconv"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A fieldName is a key of the output.
type fieldName struct {
	str    schema.Ref
	quoted string // its JSON, unless that depends on the options
}

type field struct {
	text           string
	name, alias    fieldName
	inner          node // nil if the field is never serialized
	excludeIf      schema.Ref
	isRequired     bool
	isComputed     bool
	aliasByDefault bool
}

// An extraMode says what becomes of the entries that are not fields.
type extraMode uint8

const (
	ignoreExtras extraMode = iota
	inlineExtras           // they are among the fields, as in a typed dict
	pairedExtras           // the value is a pair: the dict of fields, and one of extras or None
)

// fields is the node of the contents of a model, a dataclass or a typed dict.
type fields struct {
	declared    []field
	computed    []field
	indexOf     map[string]int
	required    int
	extraMode   extraMode
	extra       node
	isTypedDict bool // so it is its own model
}

func (n *fields) label() string {
	if n.isTypedDict {
		return "typed-dict"
	}
	return "general-fields"
}

func (n *fields) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if r.output == asKey {
		return r.misfit(n.label(), v, f)
	}
	values, extras := v, object.None
	if n.extraMode == pairedExtras {
		values = object.None
		if pair, ok := object.AsTuple(v); ok && len(pair.Items) == 2 {
			values, extras = pair.Items[0], pair.Items[1]
		}
	}
	d, ok := object.AsDict(values)
	switch lacksModel := !n.isTypedDict && r.model.IsNull(); {
	case (!ok || !isDictOrNone(extras)) && (!lacksModel || r.output == asText || !release.Is212(r.t)):
		return r.misfit("general-fields", v, f)
	case n.isTypedDict:
		return n.of(r, instance{self: v, values: d}, f)
	case lacksModel:
		return object.Null, &r.unexpected("No model found for fields serialization").Exception
	}
	return n.of(r, instance{self: r.model, values: d, extras: extras}, f)
}

func isDictOrNone(v object.Value) bool { return v.IsAbsent() || v.IsA(object.DictType) }

// An instance is a model, a dataclass or a typed dict, and what has been taken from it. All of that is held.
type instance struct {
	self       object.Value
	values     *object.Dict // nil if they are yet to be read from attributes
	attributes []schema.Ref
	extras     object.Value // null if the class has none
	given      *object.Set  // the names of the only values to output, or nil
}

// eachValue is eachEntry for the values of an instance.
func (r *run) eachValue(in instance, visit func(key, value object.Value) error) error {
	if in.values != nil {
		return r.eachEntry(in.values, visit)
	}
	for _, ref := range in.attributes {
		key := r.table.At(ref)
		value, err := r.t.GetAttr(in.self, object.Unchecked[object.Str](key))
		if err != nil {
			return err
		}
		mark := r.t.Hold(value)
		err = visit(key, value)
		if r.t.Release(mark); err != nil {
			return err
		}
	}
	return nil
}

// of serializes the fields of an instance.
func (n *fields) of(r *run, in instance, f filter) (object.Value, error) {
	outerModel, outerField := r.model, r.field
	r.model = in.self
	out := r.openObject(len(n.declared) + len(n.computed))
	found, err := n.addValues(&out, in, f)
	r.field = outerField
	if err == nil && r.check != unchecked && found < n.required && !r.mayLackFields(f) {
		e := r.unexpected("Expected " + strconv.Itoa(n.required) + " fields but got " + strconv.Itoa(found))
		e.field, e.expected, e.input = r.field, in.self.Type().ShortName(), in.self
		err = &e.Exception
	}
	if err == nil && !in.extras.IsAbsent() {
		err = n.addExtras(&out, object.Unchecked[object.Dict](in.extras), f)
	}
	if err == nil && !r.roundTrip && !r.excludeComputed {
		err = n.addComputed(&out, f)
	}
	r.model, r.field = outerModel, outerField
	if err != nil {
		return object.Null, err
	}
	return out.closeObject()
}

// addValues returns the number of required fields that it has found.
func (n *fields) addValues(out *group, in instance, f filter) (found int, err error) {
	r, next := out.run, 0
	err = r.eachValue(in, func(key, v object.Value) error {
		name, ok := object.AsStr(key)
		if !ok {
			return schema.WrongType(r.t, key, "str")
		}
		// The entries are nearly always in the order of the fields.
		index, isDeclared := next, next < len(n.declared) && n.declared[next].text == name.Text()
		if !isDeclared {
			index, isDeclared = n.indexOf[name.Text()]
		}
		inner, isKept, err := r.chooseField(f, in.given, key, v)
		if err != nil || !isKept && r.is212 { // which checks only the entries that it keeps
			return err
		}
		r.field = name
		switch {
		case isDeclared:
			if next = index + 1; n.declared[index].isRequired {
				found++
			}
			if isKept {
				return n.declared[index].add(out, v, inner)
			}
		case n.extraMode == inlineExtras:
			if isKept {
				return out.member(key, n.extraNode(r), v, inner)
			}
		case r.check == strictCheck:
			e := r.unexpected("Unexpected field `" + name.Text() + "`")
			e.expected = in.self.Type().ShortName()
			return &e.Exception
		}
		return nil
	})
	return found, err
}

// chooseField is choose for a field, which may also be left out for its value, or because it is not among those given.
func (r *run) chooseField(f filter, given *object.Set, key, v object.Value) (inner filter, isKept bool, err error) {
	if r.isOmitted(v) {
		return filter{}, false, r.t.Poll()
	}
	if ok, err := r.isGiven(given, key); !ok {
		return filter{}, false, err
	}
	return r.choose(f, fixedFilter{}, key)
}

func (r *run) isGiven(given *object.Set, key object.Value) (bool, error) {
	if given == nil {
		return true, nil
	}
	if err := r.t.Poll(); err != nil {
		return false, err
	}
	return given.Contains(r.t, key)
}

// mayLackFields reports whether the options can account for a required field that was not counted.
func (r *run) mayLackFields(f filter) bool {
	return r.is212 && (r.excludeUnset || r.excludeDefaults || r.excludeNone || r.excludeComputed || !f.exclude.IsNull())
}

// isOmitted reports whether a field is left out for its value alone.
func (r *run) isOmitted(v object.Value) bool {
	return r.excludeNone && v.IsNone() || v == r.library.missing
}

func (n *fields) extraNode(r *run) node {
	if r.is212 && r.output == asText {
		return anything
	}
	return n.extra
}

func (n *fields) addExtras(out *group, extras *object.Dict, f filter) error {
	r := out.run
	return r.eachEntry(extras, func(key, v object.Value) error {
		if !key.IsA(object.StrType) && !r.is212 {
			return schema.WrongType(r.t, key, "str")
		}
		inner, isKept, err := r.chooseField(f, nil, key, v)
		if err != nil || !isKept {
			return err
		}
		if r.output == asText {
			r.t.Hold(inner.include, inner.exclude)
			if key, err = r.key(anything, key); err != nil {
				return err
			}
		}
		return out.member(key, n.extraNode(r), v, inner)
	})
}

func (n *fields) addComputed(out *group, f filter) error {
	r := out.run
	for i := range n.computed {
		field := &n.computed[i]
		key := r.table.At(field.name.str)
		inner, isKept, err := r.choose(f, fixedFilter{}, key)
		if err != nil {
			return err
		} else if !isKept {
			continue
		}
		r.t.Hold(inner.include, inner.exclude)
		r.field = object.Unchecked[object.Str](key)
		v, err := r.t.GetAttr(r.model, r.field)
		if err == nil && !r.isOmitted(v) {
			r.t.Hold(v)
			err = field.add(out, v, inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add outputs the field with the value v, which the caller holds.
func (fd *field) add(out *group, v object.Value, f filter) error {
	r := out.run
	if fd.inner == nil {
		return nil
	}
	if r.excludeDefaults || fd.excludeIf != 0 {
		r.t.Hold(f.include, f.exclude)
		if isExcluded, err := fd.excludes(r, v); isExcluded || err != nil {
			return err
		}
	}
	name := &fd.name
	if fd.alias.str != 0 && r.byAlias.Or(fd.aliasByDefault) {
		name = &fd.alias
	}
	key := r.table.At(name.str)
	if err := out.key(key, name.quoted); err != nil {
		return err
	}
	result, err := r.fieldValue(fd.inner, fd.isComputed && !r.is212, v, f)
	if err != nil {
		return err
	}
	return out.value(key, result)
}

// fieldValue is serialize, except that the schema of a computed field, and a model's own serializer for a field,
// apply even if all else is inferred.
func (r *run) fieldValue(n node, isComputed bool, v object.Value, f filter) (object.Value, error) {
	if r.asAny && !isComputed {
		if fn, ok := n.(*function); !ok || !fn.takesModel {
			return r.infer(v, f)
		}
	}
	return r.exactly(n, v, f)
}

func (fd *field) excludes(r *run, v object.Value) (bool, error) {
	if fd.excludeIf != 0 {
		answer, err := r.t.Call(r.table.At(fd.excludeIf), v)
		if err == nil && !answer.IsBool() {
			err = schema.WrongType(r.t, answer, "bool")
		}
		if err != nil || answer == object.True {
			return true, err
		}
	}
	if d, ok := fd.inner.(*withDefault); ok && r.excludeDefaults && !fd.isComputed {
		return d.isDefault(r, v)
	}
	return false, nil
}
