package vm

import "github.com/subpy/subpy/internal/engine/object"

// A cache remembers how a name was last found at one place in the code. A heap walk empties it,
// so code that uses an entry must be done with it before it calls anything that could walk.
type cache struct {
	// version is that of the object's class, or the stamp of the globals.
	version  uint64
	shape    *object.Shape
	kind     cacheKind
	hasShape bool // the class has attribute storage, and the object must have the shape
	interned bool
	misses   uint8
	index    int32 // of the slot, or a guess at the position in a dict
	// aux is the version of a class that is itself the object, or the stamp of the builtins. Otherwise it is 0.
	aux    uint64
	slot   *object.Value // where the global is
	value  object.Value  // what the class has under the name
	next   *object.Shape
	name   *object.Str
	others *[3]cache // for a place that sees several classes or shapes
}

// forgetCaches empties the caches, since stale ones could keep dead classes and globals alive in Go.
func (c *Code) forgetCaches(w *object.Walker) {
	caches := c.allCaches()
	w.Charge(object.SliceSize(caches))
	for i := range caches {
		if entry := &caches[i]; entry.version != noVersion {
			*entry = cache{name: entry.name, version: noVersion}
		}
	}
}

// intern returns the name, for use as a key. Only a place that stores needs the canonical str.
func (c *cache) intern(t *object.Thread) *object.Str {
	if !c.interned {
		c.name, c.interned = t.InternName(c.name), true
	}
	return c.name
}

// noVersion matches no class and no dict.
const noVersion = 1<<64 - 1

type cacheKind uint8

const (
	uncached     cacheKind = iota // the generic look-up decides
	inSlot                        // the attribute is in the object's slot
	extendsShape                  // storing adds a slot
	inDict                        // it is in the object's dict, or else is value, if that is not null
	isMethod                      // it is value, which can be called with self first
	inClass                       // it is value, after __get__
	isData                        // value is a data descriptor
	ofClass                       // the object is a class, and has value
	isFixed                       // it is value itself
)

// missesBeforeOthers spares the memory of others where a class merely changed during start-up.
const missesBeforeOthers = 4

func (c *cache) matches(v object.Value) bool {
	return c.version == v.Type().Version() && (!c.hasShape || c.shape == v.Attrs().Shape()) &&
		(c.aux == 0 || c.aux == object.Unchecked[object.Type](v).Version())
}

// find returns the entry for v, or nil.
func (c *cache) find(v object.Value) *cache {
	if c.matches(v) {
		return c
	}
	if c.others != nil {
		for i := range c.others {
			if c.others[i].matches(v) {
				return &c.others[i]
			}
		}
	}
	return nil
}

// reset makes c an uncached entry for v, keeping what it had among the others.
func (c *cache) reset(t *object.Thread, v object.Value) {
	if c.misses++; c.misses == missesBeforeOthers && c.others == nil {
		c.others = new([3]cache)
		t.Charge(object.SliceSize(c.others[:]))
	}
	if c.others != nil {
		c.others[int(c.misses)%len(c.others)] = *c
	}
	typ := v.Type()
	c.version, c.kind, c.aux, c.hasShape, c.shape = typ.Version(), uncached, 0, typ.HasAttrs(), nil
	if c.hasShape {
		c.shape = v.Attrs().Shape()
	}
	c.value = typ.Lookup(c.name)
}

// isSettled reports whether attr, which may be null, can never start to act as another kind of descriptor.
func isSettled(attr object.Value) bool { return attr.IsNull() || attr.Type().IsShared() }

// useSlotDescriptor sets c to read and write the slot, if value is a __slots__ member that suits typ.
func (c *cache) useSlotDescriptor(typ *object.Type) bool {
	member, ok := object.AsSlotDescriptor(c.value)
	if ok = ok && member.IsSlotOf(typ); ok {
		c.kind, c.index = inSlot, int32(member.Index)
	}
	return ok
}

// forLoad returns the entry for loading an attribute of v.
func (c *cache) forLoad(t *object.Thread, v object.Value) *cache {
	if entry := c.find(v); entry != nil {
		return entry
	}
	c.reset(t, v)
	typ := v.Type()
	switch position := c.shape.Index(c.name); {
	case typ.Slots.GetAttr != nil:
		c.planClassLoad(v)
	case c.value.IsDataDescriptor():
		if !c.useSlotDescriptor(typ) && typ.Slots.GetAttrFallback == nil {
			c.kind = isData
		}
	case c.shape.IsDict():
		if isSettled(c.value) {
			c.kind, c.index = inDict, 0
		}
	case position >= 0:
		if isSettled(c.value) {
			c.kind, c.index = inSlot, int32(typ.SlotCount()+position)
		}
	case c.value.IsNull(), typ.MayVary(c.name, c.value):
	case c.value.Type().Has(object.FlagMethodDescriptor):
		c.kind = isMethod
	case isSettled(c.value) && c.value.Type().Slots.DescrGet == nil:
		c.kind = isFixed
	case typ.Slots.GetAttrFallback == nil || c.value.Type().Slots.DescrGet == nil:
		c.kind = inClass
	}
	return c
}

func (c *cache) planClassLoad(v object.Value) {
	class, ok := object.AsType(v)
	if !ok || c.value.IsDataDescriptor() || !isSettled(c.value) || !class.HasPlainGetAttr() {
		return
	}
	c.aux, c.value = class.Version(), class.Lookup(c.name)
	switch {
	case c.value.IsNull(), class.MayVary(c.name, c.value):
	case c.value.Is(FunctionType), isSettled(c.value) && c.value.Type().Slots.DescrGet == nil:
		c.kind = isFixed
	case v.Type().Slots.GetAttrFallback == nil || c.value.Type().Slots.DescrGet == nil || isSettled(c.value):
		c.kind = ofClass
	}
}

// dictSlot returns where a dict keeps the entry's name, or nil.
func (c *cache) dictSlot(d *object.Dict) *object.Value {
	if slot := d.SlotIfKey(int(c.index), c.name.Value()); slot != nil {
		return slot
	}
	position := d.FindStr(c.name)
	if position < 0 {
		return nil
	}
	if key, _, _ := d.NextEntry(position); key.Is(object.StrType) {
		c.index, c.name = int32(position), object.Unchecked[object.Str](key) // the dict's own copy compares by pointer
	}
	return d.ValueSlot(position)
}

// load returns the attribute of v, for which c is the entry.
func (c *cache) load(t *object.Thread, v object.Value) (object.Value, error) {
	switch c.kind {
	case inSlot:
		if attr := *v.Attrs().Slot(int(c.index)); !attr.IsNull() {
			return attr, nil
		}
	case inDict:
		if slot := c.dictSlot(v.AttrDict()); slot != nil {
			return *slot, nil
		}
	case isFixed:
		return c.value, nil
	case isData:
		if slots := &c.value.Type().Slots; slots.DescrGet != nil && slots.DescrSet != nil {
			return slots.DescrGet(t, c.value, v, v.Type())
		}
	case isMethod, inClass:
		return t.BindDescriptor(c.value, v, v.Type())
	case ofClass:
		return t.BindDescriptor(c.value, object.Null, object.Unchecked[object.Type](v))
	}
	return t.GetAttr(v, c.name)
}

// loadAttr returns the attribute, or the frame of a property that will.
func (s *stack) loadAttr(t *object.Thread, c *cache, v object.Value) (object.Value, *Frame, error) {
	if !c.matches(v) {
		c = c.forLoad(t, v)
	}
	if c.kind == isFixed {
		return c.value, nil, nil
	}
	if c.kind == inDict {
		if slot := v.AttrDict().SlotIfKey(int(c.index), c.name.Value()); slot != nil {
			return *slot, nil, nil
		}
	}
	if c.kind == isData && c.value.Is(object.PropertyType) {
		if getter := object.Unchecked[object.Property](c.value).Getter; !getter.IsNull() && getter.Is(FunctionType) {
			f, err := s.enter(t, object.Unchecked[Function](getter), v, nil, nil)
			return object.Null, f, err
		}
	}
	attr, err := c.load(t, v)
	return attr, nil, err
}

// loadMethod stores a callable and its first argument, or null, in pair.
func loadMethod(t *object.Thread, c *cache, v object.Value, pair []object.Value) error {
	switch c = c.forLoad(t, v); {
	case c.kind == isMethod,
		c.kind == inDict && !c.value.IsNull() && c.value.Type().Has(object.FlagMethodDescriptor) && v.OwnAttr(c.name).IsNull():
		pair[0], pair[1] = c.value, v
		return nil
	case c.kind == ofClass && c.value.Is(object.ClassMethodType):
		if fn := object.Unchecked[object.ClassMethod](c.value).Func; !fn.IsNull() {
			pair[0], pair[1] = fn, v
			return nil
		}
	}
	attr, err := c.load(t, v)
	if err == nil {
		pair[0], pair[1] = attr, object.Null
	}
	return err
}

func storeAttr(t *object.Thread, c *cache, v, value object.Value) error {
	entry := c.find(v)
	switch {
	case entry == nil:
		return c.planStore(t, v, value)
	case entry.kind == inSlot:
		*v.Attrs().Slot(int(entry.index)) = value
		return nil
	case entry.kind == extendsShape && v.TryAppendAttr(entry.next, int(entry.index), value):
		return nil
	case entry.kind == inDict:
		if slot := entry.dictSlot(v.AttrDict()); slot != nil {
			*slot = value
			return nil
		}
	}
	return t.SetAttr(v, c.name, value)
}

// planStore stores an attribute, and records where it went.
func (c *cache) planStore(t *object.Thread, v, value object.Value) error {
	c.intern(t)
	c.reset(t, v)
	typ := v.Type()
	switch {
	case typ.Slots.SetAttr != nil || !isSettled(c.value):
	case c.value.IsDataDescriptor():
		c.useSlotDescriptor(typ)
	case typ.Has(object.FlagDict):
		t.SetOwnAttr(v, c.name, value)
		switch after := v.Attrs().Shape(); {
		case c.shape.IsDict():
			c.kind, c.index = inDict, 0
		case after == c.shape:
			c.kind, c.index = inSlot, int32(typ.SlotCount()+after.Index(c.name))
		case !after.IsDict():
			c.kind, c.index, c.next = extendsShape, int32(typ.SlotCount()+after.Index(c.name)), after
		}
		return nil
	}
	return t.SetAttr(v, c.name, value)
}
