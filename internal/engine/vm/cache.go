package vm

import "github.com/subpy/subpy/internal/engine/object"

// A cache remembers how a name was last found at one place in the code. It is 32 bytes, since a large application
// spends much of the loop's time fetching them. The zero cache matches nothing. A heap walk empties it,
// so code that uses an entry must be done with it before it calls anything that could walk.
//
// For a global, guard is the inverted stamp of the globals, ref is the slot, and value has the stamp of the builtins or 0.
// For an attribute, guard is the version of the object's class above a cacheKind, which says what ref and value are.
type cache struct {
	guard uint64
	ref   cacheRef
	value object.Value
}

type cacheKind uint8

// Unless it says otherwise, ref is the shape that the object must have, if its class has attribute storage.
const (
	uncached     cacheKind = iota + 1 // the generic look-up decides; for a store, value is the interned name
	inSlot                            // the attribute is in the slot whose index is value
	extendsShape                      // storing adds that slot; ref is the new shape
	inDict                            // it is in the object's dict under ref, perhaps at value's cursor, or else value is the method
	isMethod                          // it is value, which can be called with self first
	isBareMethod                      // likewise, and the class has no attribute storage
	inClass                           // it is value, after __get__
	isData                            // value is a data descriptor
	isFixed                           // it is value itself

	// The object is the class ref, and the version is the later of its own and its metaclass's.
	ofClass        // it has value, which has a __get__
	isFixedOfClass // it has value itself
)

const kindBits = 8

func guardOf(typ *object.Type, kind cacheKind) uint64 { return typ.Version()<<kindBits | uint64(kind) }

func classGuardOf(class *object.Type, kind cacheKind) uint64 {
	return max(guardOf(class, kind), guardOf(class.Type(), kind))
}

func (c *cache) kind() cacheKind { return cacheKind(c.guard) }

func (c *cache) index() int { return c.value.Cursor() }

func (c *cache) builtinsStamp() uint64 { return uint64(c.value.SmallInt()) }

func shapeOf(v object.Value) *object.Shape {
	if !v.Type().HasAttrs() {
		return nil
	}
	return v.Attrs().Shape()
}

func (c *cache) matches(v object.Value) bool {
	switch kind := c.kind(); {
	case kind >= ofClass:
		return v == c.ref.class().Value() && c.guard == classGuardOf(c.ref.class(), kind)
	case c.guard != guardOf(v.Type(), kind):
		return false
	case kind == inDict:
		return v.Attrs().Shape().IsDict()
	case kind == extendsShape:
		return c.ref.shape().Parent() == v.Attrs().Shape()
	}
	return c.ref.shape() == shapeOf(v)
}

// A site is a place in the code that has a cache.
type site struct {
	code  *Code
	index int32
}

func (at site) cache() *cache { return at.code.cache(at.index) }

func (at site) name() *object.Str { return at.code.name(int(at.code.sites()[at.index])) }

// A plan is a cache entry that belongs to no site. A thread keeps those that its sites have lost,
// for the sites that see many classes or shapes.
type plan struct {
	cache
	name    *object.Str
	isStore bool
}

const (
	planCount = 512
	// missesBeforePlans spares their memory where classes merely changed during start-up.
	missesBeforePlans = 64
)

// planFor returns the place for a plan, and whether that is already there.
func (s *stack) planFor(t *object.Thread, v object.Value, name *object.Str, isStore bool) (*plan, bool) {
	if s.plans == nil {
		if s.misses++; s.misses < missesBeforePlans {
			return nil, false
		}
		s.plans, s.misses = new([planCount]plan), 0
		t.Charge(object.SizeOf(s.plans))
	}
	hash := v.Type().Version() + refTo(shapeOf(v)).hash()*7
	if class, ok := object.AsType(v); ok {
		hash = class.Version() * 13
	}
	if hash = hash*31 + uint64(name.Hash()); isStore {
		hash++
	}
	p := &s.plans[hash%planCount]
	return p, p.name == name && p.isStore == isStore && p.matches(v)
}

// isSettled reports whether attr, which may be null, can never start to act as another kind of descriptor.
func isSettled(attr object.Value) bool { return attr.IsNull() || attr.Type().IsShared() }

// entryFor returns a cache for objects like v.
func entryFor(v object.Value, kind cacheKind, value object.Value) cache {
	return cache{guardOf(v.Type(), kind), refTo(shapeOf(v)), value}
}

// slotOf returns the index of attr as a Value, if it is a __slots__ member that suits typ.
func slotOf(attr object.Value, typ *object.Type) (object.Value, bool) {
	member, ok := object.AsSlotDescriptor(attr)
	if !ok || !member.IsSlotOf(typ) {
		return object.Null, false
	}
	return object.Int(member.Index), true
}

// dictSlot returns where a dict keeps the entry's name, or nil.
func (c *cache) dictSlot(d *object.Dict) *object.Value {
	if slot := d.SlotIfKey(c.index(), c.ref.name().Value()); slot != nil {
		return slot
	}
	position := d.FindStr(c.ref.name())
	if position < 0 {
		return nil
	}
	if key := d.KeyAt(position); key.Is(object.StrType) {
		c.value.SetCursor(position)
		c.ref = refTo(object.Unchecked[object.Str](key)) // the dict's own copy compares by pointer
	}
	return d.ValueSlot(position)
}
