package validate

import (
	"cmp"
	"sync"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A node is the plan for one schema. Its caller holds v, and it holds nothing once it returns.
type node interface {
	validate(s *state, v object.Value) (object.Value, error)
	name() string
}

// An assigner is a node that can validate a new value for one field of an object.
type assigner interface {
	assign(s *state, target object.Value, a assignment) (object.Value, error)
}

type assignment struct {
	field *object.Str
	value object.Value
}

// label gives a node its name.
type label string

func (l label) name() string { return string(l) }

type extraPolicy uint8

const (
	extraUnset extraPolicy = iota
	extraIgnore
	extraAllow
	extraForbid
)

var extraPolicies = []string{extraIgnore: "ignore", extraAllow: "allow", extraForbid: "forbid"}

// A scope is what a validation passes down, and what a handler or a lazy iterator keeps of it.
type scope struct {
	context   object.Value
	data      *object.Dict // the fields validated so far
	fieldName *object.Str
	self      object.Value // the instance that __init__ wants filled
	visits    []visit

	extra                           extraPolicy
	fromAttributes, byAlias, byName schema.Flag
	cache                           jsonparse.CacheMode
}

// state is one validation under way. Whoever sets a field to an object holds that.
type state struct {
	input.Mode
	scope
	// partial says that the value in hand may be cut short. A node that cannot allow for that turns it off, for later choices of a union too.
	partial jsonparse.PartialMode
	// fieldsSet counts the fields that the input set, for a smart union. It is noFields until there is a type that has some.
	fieldsSet     int
	hasFieldError bool
	// mayRetry says that another validator may yet see the input, so parsed JSON must not be handed out.
	mayRetry bool
	// ranksMatches says that a smart union will look at the exactness.
	ranksMatches bool
	// arguments is room for those of a user's function. Validation from within that has a state of its own.
	arguments [3]object.Value
}

const noFields = -1

var states = sync.Pool{New: func() any { return new(state) }}

func begin(t *object.Thread, table *schema.Table) *state {
	s := states.Get().(*state)
	s.T, s.Table, s.fieldsSet = t, table, noFields
	return s
}

func (s *state) end() {
	*s = state{scope: scope{visits: s.visits[:0]}}
	states.Put(s)
}

func (s *state) at(ref schema.Ref) object.Value { return s.Table.At(ref) }

func (s *state) str(ref schema.Ref) *object.Str { return object.Unchecked[object.Str](s.at(ref)) }

func (s *state) class(ref schema.Ref) *object.Type { return object.Unchecked[object.Type](s.at(ref)) }

func (s *state) reject(kind *failure.Kind, v object.Value, context ...object.Value) (object.Value, error) {
	return object.Null, failure.New(s.T, kind, v, context...)
}

func (s *state) countFields(n int) { s.fieldsSet = max(s.fieldsSet, 0) + n }

// descend validates with a node that may lead to any depth.
func (s *state) descend(n node, v object.Value) (object.Value, error) {
	if err := s.T.Enter(); err != nil {
		return object.Null, err
	}
	v, err := n.validate(s, v)
	s.T.Leave()
	return v, err
}

// validateAs holds and validates a value of another kind than the one in hand.
func (s *state) validateAs(kind input.Kind, n node, v object.Value) (object.Value, error) {
	mark, outer := s.T.Hold(v), s.Kind
	s.Kind = kind
	v, err := n.validate(s, v)
	s.Kind = outer
	s.T.Release(mark)
	return v, err
}

// validateHeld holds and validates a part of the value in hand.
func (s *state) validateHeld(n node, v object.Value) (object.Value, error) {
	mark := s.T.Hold(v)
	v, err := n.validate(s, v)
	s.T.Release(mark)
	return v, err
}

func (s *state) assign(n node, target object.Value, a assignment) (object.Value, error) {
	inner, ok := n.(assigner)
	if !ok {
		return object.Null, s.T.TypeErrorf("validate_assignment is not supported for %s", n.name())
	}
	defer s.T.Release(s.T.Hold(target))
	if err := s.T.Enter(); err != nil {
		return object.Null, err
	}
	defer s.T.Leave()
	return inner.assign(s, target, a)
}

// exposed returns the input for Python code to see. That gets its own copy of parsed JSON, which it may change.
func (s *state) exposed(v object.Value) (object.Value, error) {
	if s.Kind != input.JSON {
		return v, nil
	}
	return copyJSON(s.T, v)
}

// copyJSON recurses no deeper than the parser did.
func copyJSON(t *object.Thread, v object.Value) (_ object.Value, err error) {
	switch v.Type() {
	case object.ListType:
		list := t.NewListCopy(object.Unchecked[object.List](v).Items)
		defer t.Release(t.Hold(list.Value()))
		for i := 0; i < len(list.Items) && err == nil; i++ {
			list.Items[i], err = copyJSON(t, list.Items[i])
		}
		return list.Value(), cmp.Or(err, t.Poll())
	case object.DictType:
		d := object.Unchecked[object.Dict](v).Copy(t)
		defer t.Release(t.Hold(d.Value()))
		for key, item, next := d.NextEntry(0); !key.IsNull() && err == nil; key, item, next = d.NextEntry(next) {
			*d.ValueSlot(next - 1), err = copyJSON(t, item)
		}
		return d.Value(), cmp.Or(err, t.Poll())
	}
	return v, nil
}

// A library is a class or other object from a Python module that validators need.
type library uint8

const (
	mappingClass library = iota
	enumClass
	decimalClass
	fractionClass
	deepCopy
	missingSentinel
	libraryCount
)

var libraryPlaces = [libraryCount]struct {
	module string
	name   *object.Str
}{
	{"collections.abc", names.Mapping}, {"enum", names.Enum}, {"decimal", names.Decimal}, {"fractions", names.Fraction},
	{"copy", names.deepcopy}, {"pydantic_core", names.MISSING},
}

//py:state
type imported struct{ objects [libraryCount]object.Value }

var importedKey = object.NewStateKey[imported]()

func (l library) get(t *object.Thread) (v object.Value, err error) {
	place := &importedKey.Get(t).objects[l]
	if place.IsNull() {
		if v, err = t.ImportAttr(libraryPlaces[l].module, libraryPlaces[l].name); err != nil {
			return v, err
		}
		*place = v
	}
	return *place, nil
}

// includes reports whether v is an instance of the class l.
func (l library) includes(t *object.Thread, v object.Value) (bool, error) {
	switch v.Type() {
	case object.DictType:
		return l == mappingClass, nil
	case object.NoneType, object.IntType, object.FloatType, object.BoolType, object.StrType, object.ListType, object.TupleType:
		return false, nil
	}
	cls, err := l.get(t)
	if err != nil {
		return false, err
	}
	return t.IsInstance(v, cls)
}
