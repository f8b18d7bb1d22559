// Package abc is the module _abc: the registries and caches behind abc.ABCMeta.
package abc

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _abc.
var Module = &object.ModuleDef{Name: "_abc", Doc: "The machinery of abstract base classes.", Functions: functions}

//py:state
type state struct {
	registrations int // each may turn a "no" that any class has cached into a "yes"
}

var stateKey = object.NewStateKey[state]()

// record is the _abc_impl of an abstract class.
//
//py:type _abc._abc_data
type record struct {
	object.Header
	registry           classSet
	accepted, rejected classCache
	rejectedAsOf       int // a number of registrations
}

func recordOf(t *object.Thread, class object.Value) (*record, error) {
	v, err := t.GetAttr(class, names._abc_impl)
	if err != nil {
		return nil, err
	}
	r, ok := asRecord(v)
	if !ok {
		return nil, t.TypeErrorf("_abc_impl is set to a wrong type")
	}
	return r, nil
}

//py:function get_cache_token()
//py:doc Return a number that changes whenever a virtual subclass is registered with any abstract class.
func cacheToken(t *object.Thread) int { return stateKey.Get(t).registrations }

//py:function _abc_init(self, /)
func initClass(t *object.Thread, class object.Value) error {
	abstract := t.NewFrozenSet()
	defer t.Release(t.Hold(abstract.Value()))
	if err := addOwnAbstractMethods(t, class, &abstract.Set); err != nil {
		return err
	}
	if err := addInheritedAbstractMethods(t, class, &abstract.Set); err != nil {
		return err
	}
	if err := t.SetAttr(class, names.__abstractmethods__, abstract.Value()); err != nil {
		return err
	}
	r := &record{Header: t.Header(recordType), rejectedAsOf: cacheToken(t)}
	if err := t.SetAttr(class, names._abc_impl, r.Value()); err != nil {
		return err
	}
	return applyCollectionKind(t, class)
}

func addOwnAbstractMethods(t *object.Thread, class object.Value, abstract *object.Set) error {
	namespace, err := t.GetAttr(class, names.__dict__)
	if err != nil {
		return err
	}
	entries := t.NewDict()
	defer t.Release(t.Hold(namespace, entries.Value()))
	if err := entries.Merge(t, namespace); err != nil {
		return err
	}
	for name, value := range entries.All() {
		if err := addIfAbstract(t, abstract, name, value); err != nil {
			return err
		}
	}
	return nil
}

func addIfAbstract(t *object.Thread, abstract *object.Set, name, value object.Value) error {
	defer t.Release(t.Hold(value))
	if isAbstract, err := t.IsAbstract(value); !isAbstract {
		return err
	}
	return abstract.Add(t, name)
}

func addInheritedAbstractMethods(t *object.Thread, class object.Value, abstract *object.Set) error {
	bases, err := t.GetAttr(class, names.__bases__)
	if err != nil {
		return err
	}
	for base, err := range t.Items(bases) {
		if err != nil {
			return err
		}
		methods, err := t.LookupAttr(base, names.__abstractmethods__)
		if !methods.IsNull() {
			err = addUnimplemented(t, class, methods, abstract)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func addUnimplemented(t *object.Thread, class, methods object.Value, abstract *object.Set) error {
	for method, err := range t.Items(methods) {
		if err != nil {
			return err
		}
		name, err := t.AttrName(method)
		if err != nil {
			return err
		}
		value, err := t.LookupAttr(class, name)
		if err == nil {
			err = addIfAbstract(t, abstract, method, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// The bits of __abc_tpflags__, with which collections.abc marks Sequence and Mapping for match statements.
const (
	sequenceBit = 1 << 5
	mappingBit  = 1 << 6
)

func applyCollectionKind(t *object.Thread, class object.Value) error {
	typ, ok := object.AsType(class)
	if !ok || typ.IsShared() {
		return nil
	}
	bits := typ.Dict().GetStr(names.__abc_tpflags__)
	typ.Store(t, names.__abc_tpflags__, object.Null)
	if !bits.IsSmallInt() {
		return nil
	}
	switch bits.SmallInt() & (sequenceBit | mappingBit) {
	case sequenceBit:
		typ.SetCollectionKind(object.FlagSequence)
	case mappingBit:
		typ.SetCollectionKind(object.FlagMapping)
	case sequenceBit | mappingBit:
		return t.TypeErrorf("__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING")
	}
	return nil
}

//py:function _abc_register(self, subclass, /)
func register(t *object.Thread, class, subclass object.Value) (object.Value, error) {
	sub, ok := object.AsType(subclass)
	if !ok {
		return object.Null, t.TypeErrorf("Can only register classes")
	}
	if already, err := t.IsSubclass(subclass, class); already || err != nil {
		return subclass, err
	}
	switch isCycle, err := t.IsSubclass(class, subclass); {
	case err != nil:
		return object.Null, err
	case isCycle:
		return object.Null, t.Errorf(object.RuntimeError, "Refusing to create an inheritance cycle")
	}
	r, err := recordOf(t, class)
	if err != nil {
		return object.Null, err
	}
	if err := r.registry.add(t, sub); err != nil {
		return object.Null, err
	}
	stateKey.Get(t).registrations++
	if typ, ok := object.AsType(class); ok && typ.Has(object.FlagSequence|object.FlagMapping) {
		sub.SetCollectionKind(typ.Flags & (object.FlagSequence | object.FlagMapping))
	}
	return subclass, nil
}

//py:function _reset_registry(self, /)
func resetRegistry(t *object.Thread, class object.Value) error {
	r, err := recordOf(t, class)
	if err == nil {
		r.registry = classSet{}
	}
	return err
}

//py:function _reset_caches(self, /)
func resetCaches(t *object.Thread, class object.Value) error {
	r, err := recordOf(t, class)
	if err == nil {
		r.accepted, r.rejected = classCache{}, classCache{}
	}
	return err
}

// dump returns the registry and both caches as sets of weak references, and the age of the second cache.
//
//py:function _get_dump(self, /)
func dump(t *object.Thread, class object.Value) (*object.Tuple, error) {
	r, err := recordOf(t, class)
	if err != nil {
		return nil, err
	}
	result := t.NewTuple(object.None, object.None, object.None, object.Int(r.rejectedAsOf))
	defer t.Release(t.Hold(r.Value(), result.Value()))
	for i, references := range [...]func(*object.Thread) (object.Value, error){r.registry.references, r.accepted.references, r.rejected.references} {
		if result.Items[i], err = references(t); err != nil {
			return nil, err
		}
	}
	return result, nil
}
