package object

import (
	"slices"
	"strings"
)

// computeMRO sets the class's method resolution order, from its metaclass's mro method.
func (typ *Type) computeMRO(t *Thread) error {
	if typ.typ != TypeType && typ.typ.Lookup(names.mro) != TypeType.Lookup(names.mro) {
		return typ.computeCustomMRO(t)
	}
	mro, err := typ.linearize(t)
	if err != nil {
		return err
	}
	typ.setMRO(mro)
	typ.setFlag(flagCustomMRO, slices.ContainsFunc(typ.bases, func(base *Type) bool { return base.Has(flagCustomMRO) }))
	return nil
}

func (typ *Type) setMRO(mro []*Type) {
	typ.mro, typ.labels.mro = mro, nil
	typ.Modified()
}

func (typ *Type) computeCustomMRO(t *Thread) error {
	before := typ.mro
	result, err := t.dispatch(typ.Value(), names.mro)
	if err != nil {
		return err
	}
	items, err := t.TupleOf(result)
	if err != nil {
		return err
	}
	if len(items.Items) == 0 {
		return t.TypeErrorf("type MRO must not be empty")
	}
	mro := make([]*Type, len(items.Items))
	for i, item := range items.Items {
		ancestor, ok := AsType(item)
		switch {
		case !ok:
			return t.TypeErrorf("mro() returned a non-class ('%s')", item.TypeName())
		case !typ.isBuiltOn(ancestor.solidBase()) || !ancestor.Has(FlagSubclassable):
			return t.TypeErrorf("mro() returned base with unsuitable layout ('%s')", ancestor.Name)
		}
		mro[i] = ancestor
	}
	if !isSameList(before, typ.mro) {
		return nil // mro() assigned __bases__, which has computed a later order
	}
	typ.setMRO(mro)
	typ.Flags |= flagCustomMRO
	typ.joinAncestors()
	return nil
}

// joinAncestors has changes reach the class even from those that are not its bases.
func (typ *Type) joinAncestors() {
	for _, ancestor := range typ.mro {
		if !ancestor.IsShared() && ancestor != typ && !slices.Contains(ancestor.subclasses, typ) {
			ancestor.subclasses = append(ancestor.subclasses, typ)
		}
	}
}

func isSameList(a, b []*Type) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

//py:method mro()
//py:doc Return the order in which the class and its ancestors are searched for attributes.
func (typ *Type) defaultMRO(t *Thread) (*List, error) {
	mro, err := typ.linearize(t)
	return t.NewList(typeValues(mro)), err
}

// linearize is the C3 algorithm.
func (typ *Type) linearize(t *Thread) ([]*Type, error) {
	for _, base := range typ.bases {
		if base.mro == nil {
			return nil, t.TypeErrorf("Cannot extend an incomplete type '%s'", base.Name)
		}
	}
	if len(typ.bases) == 1 {
		t.Charge(SliceSize(typ.bases[0].mro))
		return slices.Concat([]*Type{typ}, typ.bases[0].mro), nil
	}
	lists := make([][]*Type, 0, len(typ.bases)+1)
	for i, base := range typ.bases {
		if slices.Contains(typ.bases[:i], base) {
			return nil, t.TypeErrorf("duplicate base class %s", base.ShortName())
		}
		lists = append(lists, base.mro)
	}
	return t.mergeOrders([]*Type{typ}, append(lists, typ.bases))
}

// mergeOrders appends to merged the classes of lists, in an order that agrees with each list.
func (t *Thread) mergeOrders(merged []*Type, lists [][]*Type) ([]*Type, error) {
	for {
		if lists = slices.DeleteFunc(lists, func(list []*Type) bool { return len(list) == 0 }); len(lists) == 0 {
			t.Charge(SliceSize(merged))
			return merged, nil
		}
		if err := t.Sched.Err(); err != nil {
			return nil, err
		}
		free := slices.IndexFunc(lists, func(list []*Type) bool {
			return !slices.ContainsFunc(lists, func(other []*Type) bool { return slices.Contains(other[1:], list[0]) })
		})
		if free < 0 {
			return nil, t.inconsistentOrder(lists)
		}
		next := lists[free][0]
		merged = append(merged, next)
		for i, list := range lists {
			if list[0] == next {
				lists[i] = list[1:]
			}
		}
	}
}

func (t *Thread) inconsistentOrder(lists [][]*Type) error {
	var heads []string
	for i, list := range lists {
		if !slices.ContainsFunc(lists[:i], func(earlier []*Type) bool { return earlier[0] == list[0] }) {
			heads = append(heads, list[0].ShortName())
		}
	}
	return t.TypeErrorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(heads, ", "))
}

func (typ *Type) joinBases() {
	for _, base := range typ.bases {
		if !base.IsShared() {
			base.subclasses = append(base.subclasses, typ)
		}
	}
}

func (typ *Type) leaveBases() {
	for _, base := range typ.bases {
		if !base.IsShared() {
			base.settleSubclasses()
			base.subclasses = slices.DeleteFunc(base.subclasses, func(sub *Type) bool { return sub == typ })
		}
	}
}

// Subclasses returns the types, visible to t's interpreter, that have typ among their bases.
func (typ *Type) Subclasses(t *Thread) []*Type {
	typ.settleSubclasses()
	candidates := slices.Clone(typ.subclasses)
	if typ.IsShared() {
		candidates = append(candidates, t.Interp.classesWithBase(typ)...)
	}
	return slices.DeleteFunc(candidates, func(sub *Type) bool { return !slices.Contains(sub.bases, typ) })
}

//py:method __subclasses__()
//py:doc List the classes that derive directly from this one.
func (typ *Type) listSubclasses(t *Thread) *List { return t.NewList(typeValues(typ.Subclasses(t))) }

// family returns the class and all that inherit from it, each once and after its bases.
func (typ *Type) family() []*Type {
	members := []*Type{typ}
	if typ.settleSubclasses(); len(typ.subclasses) == 0 {
		return members
	}
	waiting := map[*Type]int{typ: 0} // for how many of its bases
	for i := 0; i < len(members); i++ {
		members[i].settleSubclasses()
		for _, sub := range members[i].subclasses {
			if _, seen := waiting[sub]; !seen {
				members = append(members, sub)
			}
			waiting[sub] += boolToCount(slices.Contains(sub.bases, members[i]))
		}
	}
	ordered := slices.DeleteFunc(members, func(member *Type) bool { return waiting[member] > 0 })
	for i := 0; i < len(ordered); i++ {
		for _, sub := range ordered[i].subclasses {
			if slices.Contains(sub.bases, ordered[i]) {
				if waiting[sub]--; waiting[sub] == 0 {
					ordered = append(ordered, sub)
				}
			}
		}
	}
	return ordered
}

func boolToCount(b bool) int {
	if b {
		return 1
	}
	return 0
}

// inheritsFrom follows __bases__, which unlike the MRO a metaclass cannot forge.
func (typ *Type) inheritsFrom(ancestor *Type) bool {
	seen := map[*Type]bool{}
	for pending := []*Type{typ}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen[next] {
			seen[next] = true
			pending = append(pending, next.bases...)
		}
	}
	return seen[ancestor]
}

//py:setter __bases__
func (typ *Type) setBases(t *Thread, value Value) error {
	if err := typ.checkWritable(t, names.__bases__, value); err != nil {
		return err
	}
	tuple, ok := AsTuple(value)
	switch {
	case !ok:
		return t.TypeErrorf("can only assign tuple to %s.__bases__, not %s", typ.Name, value.TypeName())
	case len(tuple.Items) == 0:
		return t.TypeErrorf("can only assign non-empty tuple to %s.__bases__, not ()", typ.Name)
	}
	for _, item := range tuple.Items {
		switch base, ok := AsType(item); {
		case !ok:
			return t.TypeErrorf("%s.__bases__ must be tuple of classes, not '%s'", typ.Name, item.TypeName())
		case base.inheritsFrom(typ):
			return t.TypeErrorf("a __bases__ item causes an inheritance cycle")
		}
	}
	bases, base, err := t.chooseBase(tuple.Items)
	switch {
	case err != nil:
		return err
	case typ.base.isLaidOutLike(base):
		return typ.rebase(t, ancestry{base, bases, tuple})
	case typ.base == ObjectType || base == ObjectType:
		return t.TypeErrorf("__bases__ assignment: '%s' deallocator differs from '%s'", base.Name, typ.base.Name)
	}
	return t.TypeErrorf("__bases__ assignment: '%s' object layout differs from '%s'", base.Name, typ.base.Name)
}

// ancestry is what assigning __bases__ replaces.
type ancestry struct {
	base  *Type
	bases []*Type
	tuple *Tuple
}

func (typ *Type) swapAncestry(next ancestry) ancestry {
	old := ancestry{typ.base, typ.bases, typ.labels.bases}
	typ.leaveBases()
	typ.base, typ.bases, typ.labels.bases = next.base, next.bases, next.tuple
	typ.joinBases()
	return old
}

// rebase changes the bases, and puts everything back if some class is left without an MRO.
func (typ *Type) rebase(t *Thread, next ancestry) (err error) {
	old := typ.swapAncestry(next)
	family := typ.family()
	defer t.Release(t.Hold(old.tuple.Value()))
	t.Hold(typeValues(family)...)
	type change struct{ before, after []*Type }
	var changes []change
	for _, member := range family {
		before := member.mro
		t.Hold(typeValues(before)...)
		if err = member.computeMRO(t); err != nil {
			break
		}
		changes = append(changes, change{before, member.mro})
	}
	if err != nil {
		// What a metaclass's mro method has changed meanwhile stays.
		for i, c := range changes {
			if isSameList(family[i].mro, c.after) {
				family[i].setMRO(c.before)
			}
		}
		if isSameList(typ.bases, next.bases) && !slices.ContainsFunc(old.bases, func(base *Type) bool { return base.inheritsFrom(typ) }) {
			typ.swapAncestry(old)
		}
	}
	for _, member := range typ.family() {
		member.updateAllSlots()
	}
	typ.Modified()
	return err
}
