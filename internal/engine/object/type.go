package object

import (
	"math"
	"slices"
)

// Type is a class. Built-in types are shared and immutable; classes made at run time belong to
// one interpreter.
//
//py:type type subclassable weakref
//py:doc type(object) returns the class of an object; type(name, bases, dict, **kwds) makes a new class.
type Type struct {
	Header
	version uint64 // changes whenever a look-up on the type could; never 0
	Flags   TypeFlags
	// Name is the name in error messages. For a built-in type it includes the module, unless that is builtins.
	Name string

	native    *Type  `walk:"shared" copy:"shared"` // the nearest built-in ancestor with a Go struct of its own
	layout    Layout `walk:"opaque" copy:"shared"`
	slotCount int    // __slots__ members, with those of the bases
	slotHint  int    // slots to allocate with a new instance

	Slots Slots `walk:"opaque" copy:"more"`

	base       *Type   // the base that decides the layout
	bases      []*Type // replaced, never changed
	mro        []*Type // starts with the type itself, unless a metaclass says otherwise; nil while first computed
	subclasses []*Type `walk:"weak" copy:"more"` // a shared type lists only shared ones

	unsettled *Type `walk:"shared" copy:"more"` // its original in an image, until the subclasses of that are listed

	// Classes made at run time.
	interp     *Interp
	serial     uint64
	dict       *Dict
	labels     typeLabels
	slotNames  []string `copy:"shared"`             // its own __slots__ members, sorted
	rootShape  Shape    `walk:"more" copy:"shared"` // emptied as the class is duplicated
	shapeCount int32
	rebindings int32   // how often a plain value in dict has been replaced by another
	variables  *[]*Str // the names of those that keep changing; see Store

	static *staticType `walk:"shared" copy:"shared"` // built-in types
}

func (typ *Type) walkMore(w *Walker) {
	if typ.rootShape.walkDescendants(w); typ.Has(flagOwnOperators) {
		w.Charge(SizeOf(typ.Slots.Operators))
	}
}

// typeLabels are the objects that a type's attributes return each time.
type typeLabels struct {
	name, qualName *Str
	bases, mro     *Tuple // a class's are nil until asked for
}

// TypeFlags are properties of a type.
type TypeFlags uint32

// The flags of a type.
const (
	FlagSubclassable     TypeFlags = 1 << iota
	FlagDict                       // instances have a __dict__
	FlagWeakRef                    // instances can be referred to weakly
	FlagSequence                   // matches sequence patterns
	FlagMapping                    // matches mapping patterns
	FlagMatchSelf                  // a class pattern with one argument matches the instance itself
	FlagMethodDescriptor           // binding an instance and calling equals calling with self first
	FlagAbstract                   // has abstract methods
	FlagTraceback                  // the type of __traceback__
	FlagRelay                      // an iterator that lets nothing else see the iterators that it was made from
	flagAttrs                      // instances have attribute storage: a __dict__ or __slots__
	flagObjectNew                  // __new__ is object's
	flagTypeNew                    // __new__ is type's
	flagTypeCall                   // __call__ is type's
	flagTypeGetAttr                // __getattribute__ is type's
	flagCustomMRO                  // a metaclass ordered the ancestors of the class, or of a base
	flagOwnOperators               // Slots.Operators is not the base's

	inheritedFlags = FlagDict | FlagWeakRef | FlagSequence | FlagMapping | FlagMatchSelf | flagAttrs
)

// Has reports whether the type has any of flags.
func (typ *Type) Has(flags TypeFlags) bool { return typ.Flags&flags != 0 }

func (typ *Type) setFlag(flag TypeFlags, on bool) {
	if typ.Flags &^= flag; on {
		typ.Flags |= flag
	}
}

// HasPlainNew reports whether calling the class amounts to NewInstance and then __init__. If its
// Init slot is nil, the call must have no arguments. The answer can change while Version does not.
func (typ *Type) HasPlainNew() bool {
	return typ.Flags&(flagObjectNew|FlagAbstract) == flagObjectNew && typ.typ.Flags&flagTypeCall != 0
}

// HasPlainGetAttr reports whether the __getattribute__ of the metaclass is type's.
func (typ *Type) HasPlainGetAttr() bool { return typ.typ.Flags&flagTypeGetAttr != 0 }

// Version identifies the type and the present state of its attributes, within one interpreter.
func (typ *Type) Version() uint64 { return typ.version }

// Serial returns a number that no other class of the interpreter ever has. A copy of a class has its original's.
func (typ *Type) Serial() uint64 {
	if typ.static != nil {
		return typ.version
	}
	return typ.serial
}

// Base returns __base__, which is nil for object.
func (typ *Type) Base() *Type { return typ.base }

// MRO returns the method resolution order, which the caller must not change.
func (typ *Type) MRO() []*Type { return typ.mro }

// SlotCount returns the number of __slots__ members, which come before an instance's other attributes.
func (typ *Type) SlotCount() int { return typ.slotCount }

// HasAttrs reports whether instances have attribute storage.
func (typ *Type) HasAttrs() bool { return typ.Flags&flagAttrs != 0 }

// IsSubtype reports whether other is in the type's method resolution order.
func (typ *Type) IsSubtype(other *Type) bool { return slices.Contains(typ.mro, other) }

// HasLayout reports whether instances start with the Go struct of the built-in type native.
// Unlike IsSubtype, Python code cannot influence it.
//
//go:noinline
func (typ *Type) HasLayout(native *Type) bool {
	want := native.native
	for n := typ.native; n != want; n = n.base.native {
		if n == ObjectType {
			return false
		}
	}
	return true
}

// Extends reports whether the methods of the built-in type owner apply to instances of typ.
func (typ *Type) Extends(owner *Type) bool {
	return typ == owner || owner == ObjectType || typ.HasLayout(owner) && typ.IsSubtype(owner)
}

// builtInBase returns the nearest built-in type among typ and its chain of __base__.
func (typ *Type) builtInBase() *Type {
	for typ.static == nil {
		typ = typ.base
	}
	return typ
}

// Dict returns the type's own namespace. That of a built-in type is shared and must not be written;
// after writing another, call Modified.
func (typ *Type) Dict() *Dict {
	if typ.static != nil {
		return typ.staticDicts().own
	}
	return typ.dict
}

// Lookup finds name along the method resolution order, or returns null.
func (typ *Type) Lookup(name *Str) Value {
	if typ.static != nil {
		return typ.staticDicts().inherited.GetStr(name)
	}
	if entry := typ.interp.lookups.entry(typ.version, name); entry.version == typ.version && entry.name.Equal(name) {
		return entry.value
	}
	return typ.lookupFrom(0, name)
}

// lookupFrom is Lookup, but skips the first classes of the method resolution order.
func (typ *Type) lookupFrom(skipped int, name *Str) Value {
	if typ.static != nil || skipped > math.MaxUint8 {
		return searchClasses(typ.mro[skipped:], name)
	}
	version := typ.version | uint64(skipped)<<56
	entry := typ.interp.lookups.entry(typ.version+uint64(skipped), name)
	if entry.version == version && entry.name.Equal(name) {
		return entry.value
	}
	value := searchClasses(typ.mro[skipped:], name)
	if !typ.MayVary(name, value) {
		*entry = lookupEntry{version, name, value}
		typ.interp.lookups.noteMiss()
	}
	return value
}

// MayVary reports whether the value that Lookup found, which may be null, can be replaced while the version stays.
// Its replacement will be plain too.
func (typ *Type) MayVary(name *Str, found Value) bool {
	return isPlainAttribute(found) && slices.ContainsFunc(typ.mro, func(class *Type) bool { return class.isVariable(name) })
}

func (typ *Type) isVariable(name *Str) bool {
	return typ.variables != nil && slices.ContainsFunc(*typ.variables, name.Equal)
}

// isPlainAttribute reports whether v, which may be null, is no descriptor and cannot become one.
func isPlainAttribute(v Value) bool {
	return !v.IsNull() && v.Type().IsShared() && v.Type().Slots.DescrGet == nil && v.Type().Slots.DescrSet == nil
}

// search is Lookup without the cache.
func (typ *Type) search(name *Str) Value { return searchClasses(typ.mro, name) }

func searchClasses(classes []*Type, name *Str) Value {
	for _, class := range classes {
		if found := class.Dict().GetStr(name); !found.IsNull() {
			return found
		}
	}
	return Null
}

// Modified invalidates everything cached about the class and its subclasses.
func (typ *Type) Modified() { typ.modified(typ.interp.lastVersion) }

// modified skips classes versioned after since, so that diamonds are visited once.
func (typ *Type) modified(since uint64) {
	pending := []*Type{typ}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.version <= since {
			next.version = typ.interp.nextVersion()
			pending = append(pending, next.subclasses...)
		}
	}
}

// lookupCache remembers look-ups on an interpreter's classes, misses included.
type lookupCache struct {
	entries []lookupEntry // a power of two of them
	misses  int
}

type lookupEntry struct {
	version uint64
	name    *Str
	value   Value
}

// The cache grows as it misses, so that an interpreter which does little pays little.
const minLookups, maxLookups = 64, 2048

func (c *lookupCache) entry(version uint64, name *Str) *lookupEntry {
	if c.entries == nil {
		c.entries = make([]lookupEntry, minLookups)
	}
	return &c.entries[(version*31+uint64(name.Hash()))&uint64(len(c.entries)-1)]
}

func (c *lookupCache) noteMiss() {
	if c.misses++; c.misses > 8*len(c.entries) && len(c.entries) < maxLookups {
		c.entries = make([]lookupEntry, min(4*len(c.entries), maxLookups))
	}
}
