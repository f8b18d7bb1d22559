package object

import "slices"

// An origin is the image that an interpreter started from, with the table of what it has copied so far.
type origin struct {
	*Copier
	image *Image

	isEager, hasLazies bool
	// alive has the numbers of the objects that have not ended. It is nil while none has.
	alive bitSet
	// unlinked has the copies whose weak references are still only listed in the image, and their originals.
	unlinked map[*Header]*Header
	// watched has the originals of the copies that are watched.
	watched map[*Header]*Header
	// walk is the sweep in progress, if that has looked through the image.
	walk *Walker
}

// StartFrom gives a new interpreter, of which t is the main thread, the heap of an image.
// Objects are copied as they are touched, or all at once if it is eager.
func (t *Thread) StartFrom(image *Image, isEager bool) {
	in, frozen := t.Interp, image.main.Interp
	o := &origin{image: image, isEager: isEager, unlinked: map[*Header]*Header{}, watched: map[*Header]*Header{}}
	o.Copier = &Copier{t: t, source: image.main, origin: o}
	in.origin, in.lastID, in.identity, in.inheritedIDs = o, frozen.lastID, frozen.identity, frozen.constantIDs
	in.lastVersion = frozen.lastVersion
	in.interned.Shared, in.inheritedNames = image.interned, image.names
	in.RecursionLimit = min(frozen.RecursionLimit, in.Heap.Quota().Recursion)
	t.states = cloneStates(image.main.states)
	if o.copyRoots(); isEager {
		in.CopyEverything()
	} else if len(image.noticed) > 0 { // the collector must watch them, since a container that leads to one can be dropped untouched
		o.copyNoticed(func(frozen *Header) bool { return frozen.flags&flagWatched != 0 })
	}
}

// CopyEverything copies all that the interpreter has yet to touch of its image, if it has one, and lets go of that.
func (in *Interp) CopyEverything() {
	o := in.origin
	if o == nil {
		return
	}
	o.isEager = true
	for index := range o.source.Interp.states {
		o.copyState(index)
	}
	for number := range o.image.objects {
		if twin := o.copies.get(o.image.objects[number].head); twin != nil && twin.isLazyDict() {
			Unchecked[Dict](twin.Value()).complete()
		} else if twin != nil {
			w := Walker{isSearch: true, taker: o.t}
			w.references(twin.Value())
			w.finish()
		}
	}
	in.classes = inFront(o.classes(o.source.Interp.classes), in.classes)
	for _, class := range in.classes {
		class.settleSubclasses()
	}
	for _, target := range o.source.Interp.Heap.weak.targets {
		if twin := o.Weak(target.Value()); !twin.IsNull() {
			o.drain()
			o.settleLinks(twin.head)
		}
	}
	o.copyNoticed(func(*Header) bool { return true })
	in.origin = nil
}

func (o *origin) isGone(frozen *Header) bool { return o.alive != nil && !o.alive.has(frozen.id) }

func (o *origin) defers(frozen *Header) bool { return !o.isEager && frozen.idHigh&frozenLazy != 0 }

// copy is Value for a caller that will use the result.
func (o *origin) copy(v Value) Value {
	v = o.Value(v)
	o.drain()
	return v
}

func (o *origin) classes(frozen []*Type) []*Type {
	classes := o.weakClasses(frozen)
	o.drain()
	return classes
}

// adopt gives a new copy its header.
func (o *origin) adopt(frozen, twin *Header) {
	var id uint64
	if frozen.idHigh&frozenWithID != 0 {
		id = o.image.objects[frozen.id].id
	}
	twin.id, twin.idHigh = uint32(id), uint16(id>>32)|o.t.Interp.Heap.epoch
	twin.flags = frozen.flags & (flagFinalized | flagWeaklyReferenced | flagPrivate)
	if frozen.idHigh&frozenWithLinks != 0 {
		o.unlinked[twin] = frozen
	}
	if w := o.walk; w != nil {
		if w.beyond.copied.add(frozen.id); w.beyond.marks.has(frozen.id) {
			w.Value(twin.Value())
		}
	}
}

func (o *origin) relink(made copied) {
	if !made.copy.isLazyDict() {
		o.Copier.relink(made)
	}
	if made.original.flags&flagTracked != 0 {
		o.t.Track(made.copy.Value())
	}
	if made.original.flags&flagWatched != 0 {
		o.watched[made.copy] = made.original
		o.t.Watch(made.copy.Value(), o.image.objects[made.original.id].concern)
	}
}

// copyState copies one of the interpreter's states, if it has yet to.
func (o *origin) copyState(index int) {
	states, frozen := o.t.Interp.allStates(), o.source.Interp.states
	if index < len(frozen) && frozen[index] != nil && states[index] == nil {
		states[index] = stateCloners[index](frozen[index])
		o.relinkState(states[index])
	}
}

// settleLinks lists the weak references that the image has to an object, before anything relies on that list.
func (o *origin) settleLinks(target *Header) {
	if o == nil {
		return
	}
	table, frozen := &o.t.Interp.Heap.weak, o.unlinked[target]
	if delete(o.unlinked, target); target.IsShared() && table.links[target] == nil {
		frozen = target
	}
	for _, link := range o.source.Interp.Heap.weak.links[frozen] {
		if twin := o.Weak(link.Value()); !twin.IsNull() {
			table.add(target, Unchecked[weakLink](twin), false)
		}
	}
	o.drain()
}

// copyNoticed copies some of the objects whose end would be noticed, and lists them in the order in which they were made.
func (o *origin) copyNoticed(isChosen func(frozen *Header) bool) {
	var tracked []*Header
	for _, frozen := range o.image.noticed {
		if o.copies.get(frozen) != nil || !o.isGone(frozen) && isChosen(frozen) {
			tracked = append(tracked, o.copyOf(frozen))
		}
	}
	o.drain()
	heap := &o.t.Interp.Heap
	heap.tracked = inFront(slices.DeleteFunc(tracked, func(h *Header) bool { return h.flags&flagTracked == 0 }), heap.tracked)
}

// settleSubclasses copies the subclasses that the class has in the image.
func (typ *Type) settleSubclasses() {
	if frozen := typ.unsettled; frozen != nil {
		typ.unsettled = nil
		inherited := typ.interp.origin.classes(frozen.subclasses)
		typ.subclasses = inFront(inherited, typ.subclasses)
	}
}

// Classes returns all those that have been made at run time and have not ended.
func (in *Interp) Classes() []*Type {
	in.CopyEverything()
	return slices.Clone(in.classes)
}

// classesWithBase returns at least those of the interpreter's classes that have a built-in type among their bases, oldest first.
func (in *Interp) classesWithBase(base *Type) []*Type {
	if in.origin == nil {
		return in.classes
	}
	frozen := slices.DeleteFunc(slices.Clone(in.origin.source.Interp.classes), func(class *Type) bool { return !slices.Contains(class.bases, base) })
	inherited := in.origin.classes(frozen)
	return inFront(inherited, slices.Clone(in.classes))
}
