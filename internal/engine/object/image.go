package object

import (
	"maps"
	"strings"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/idcache"
	"github.com/subpy/subpy/internal/engine/limits"
)

// An Image is a frozen copy of an interpreter's heap, from which others start. Nothing writes it, so any goroutine may use it.
//
// Its text and numbers, and tuples of those, are shared by all such interpreters for good. Each of its other objects has a number,
// which stands in the place of its id, and is copied when an interpreter first touches it.
type Image struct {
	main *Thread // of an interpreter that never runs

	objects    []frozenObject // by number
	references []uint32       // numbers, in runs
	runs       []run          // by number, the references of each object
	stateRuns  []run          // by StateKey, the references of the interpreter's states

	names    map[string]*Str // those interned
	interned *idcache.Shared[*Str]
	noticed  []*Header // the objects whose end would be noticed, oldest first
	size     int64
}

// A frozenObject is what an image knows of one of its objects.
type frozenObject struct {
	head       *Header
	id         uint64 // 0 if it was never asked for
	referrer   referrer
	position   int32 // of its entry, if its referrer is lazy
	concern    Concern
	isIterated bool // it is a dict with an iterator, which relies on the positions of its entries
}

// These are in the idHigh of an image's object, so that copying it mostly reads nothing else.
const (
	frozenLazy      = 1 << iota // it is a dict whose entries are copied one by one
	frozenWithID                // it has an id
	frozenWithLinks             // it has weak references
)

type run struct{ start, end uint32 }

// Size returns the bytes that the image takes, without the code that it has in common with others.
func (image *Image) Size() int64 { return image.size }

// A freezer is the part of a Copier that makes an image.
type freezer struct {
	*Copier
	*Image
	referrers map[*Header]*Header // the original through which each was first found
	concerns  map[*Header]Concern
	refusal   *Refusal
}

// Freeze returns an image of t's interpreter, of which t is the main thread. Its error is a [*Refusal], unless t is stopped.
func (t *Thread) Freeze() (*Image, error) {
	in := t.Interp
	in.CopyEverything()
	w, err := t.markUnlessStopped(true) // tells which weak references to keep
	if err != nil {
		return nil, err
	}
	defer w.finish()

	frozen := NewInterp(new(ceval.Turn), nil, limits.NewQuota(0))
	frozen.Options, frozen.RecursionLimit, frozen.lastID, frozen.identity = in.Options, in.RecursionLimit, in.lastID, in.Identity()
	frozen.lastVersion = in.lastVersion
	frozen.constantIDs = make(map[*Header]uint64)
	maps.Copy(frozen.constantIDs, in.inheritedIDs)
	maps.Copy(frozen.constantIDs, in.constantIDs)
	f := &freezer{Image: &Image{main: frozen.NewThread()}, referrers: map[*Header]*Header{}, concerns: map[*Header]Concern{}}
	f.Copier = &Copier{t: f.main, source: t, freezer: f}
	for concern, list := range in.Heap.watched {
		for _, h := range list {
			f.concerns[h] = Concern(concern)
		}
	}
	frozen.states, f.main.states = cloneStates(in.states), cloneStates(t.states)
	f.copyRoots()
	f.stateRuns = make([]run, len(frozen.states))
	for i, state := range frozen.states {
		if state != nil {
			f.stateRuns[i] = f.referencesOf(func() { f.isDraining = true; state.Relink(f.Copier); f.isDraining = false })
		}
	}
	if f.drain(); f.refusal != nil {
		return nil, f.refusal
	}
	f.listWeakly()
	return f.Image, nil
}

// copyRoots copies all roots but the interpreter's states. The modules come first, so that paths start from them.
func (c *Copier) copyRoots() {
	from, to := c.source.Interp, c.t.Interp
	to.Modules, to.Reporter = Counterpart(c, from.Modules), from.Reporter
	c.drain()
	to.Sys, to.Builtins, to.AuditHooks = Counterpart(c, from.Sys), Counterpart(c, from.Builtins), CloneSlice(c, from.AuditHooks)
	for i, hook := range to.AuditHooks {
		to.AuditHooks[i] = c.Value(hook)
	}
	for _, state := range c.t.states {
		if state != nil {
			c.relinkState(state)
		}
	}
	if c.source.Stack != nil {
		c.source.Stack.Bequeath(c)
	}
	c.drain()
}

func (f *freezer) enrol(original, frozen *Header) {
	f.referrers[original] = f.current
	f.objects = append(f.objects, frozenObject{head: frozen, referrer: noReferrer, id: f.source.givenID(original), concern: f.concerns[original]})
	frozen.id, frozen.idHigh, frozen.flags = uint32(len(f.objects)-1), 0, original.flags
}

func (f *freezer) relink(made copied) {
	f.runs = append(f.runs, f.referencesOf(func() { f.Copier.relink(made) })) // objects are relinked in the order of their numbers
}

func (f *freezer) referencesOf(relink func()) run {
	start := len(f.references)
	relink()
	return run{uint32(start), uint32(len(f.references))}
}

func (f *freezer) noteReference(to *Header) {
	if !to.IsShared() {
		f.references = append(f.references, to.id)
	}
}

// maxSharedDepth bounds the recursion of sharing nested tuples. Deeper ones are copied.
const maxSharedDepth = 32

// isConstantOfImage is the capacity of what an image shares. Such an object has no place for an id, since each interpreter counts its own.
const isConstantOfImage = 255

// share returns a copy of h that every interpreter may see, or nil if h could change.
func (f *freezer) share(h *Header, depth int) *Header {
	if h.IsShared() {
		return h
	} else if known := f.copies.get(h); known != nil || depth == 0 {
		return sharedOrNil(known)
	}
	var constant *Header
	switch v := h.Value(); h.typ {
	case StrType:
		s := newSharedStr(Unchecked[Str](v).text, hashString(Unchecked[Str](v).text), true)
		if constant = &s.Header; !s.IsASCII() && len(s.text) > maxInlineStr {
			s.offsets()
		}
		f.t.Charge(SizeOf(s) + len(s.text))
	case BytesType:
		data := Unchecked[Bytes](v).data
		constant = &(&Bytes{data: strings.Clone(data), hash: hashString(data)}).Header
		f.t.Charge(h.typ.layout.size + len(data))
	case IntType, FloatType, ComplexType, RangeType, TupleType, FrozenSetType:
		if constant = f.shareComposite(h, depth); constant == nil {
			return nil
		}
	default:
		return nil
	}
	*constant = Header{typ: h.typ, flags: flagShared | h.flags&flagInterned, capacity: isConstantOfImage}
	if f.copies.add(h, constant); f.source.givenID(h) != 0 {
		f.t.Interp.constantIDs[constant] = f.source.givenID(h)
	}
	return constant
}

func sharedOrNil(h *Header) *Header {
	if h == nil || !h.IsShared() {
		return nil
	}
	return h
}

func (f *freezer) shareComposite(h *Header, depth int) *Header {
	isShareable := h.flags&flagWeaklyReferenced == 0
	require := func(item Value) { isShareable = isShareable && !item.IsNull() && f.share(item.head, depth-1) != nil }
	switch v := h.Value(); h.typ {
	case TupleType:
		for _, item := range Unchecked[Tuple](v).Items {
			require(item)
		}
	case FrozenSetType:
		for item := range Unchecked[Set](v).All() {
			require(item)
		}
	case RangeType:
		isShareable = Unchecked[Range](v).isSmall()
	}
	if !isShareable {
		f.copyOfMutable(h) // so that a graph of tuples is not searched once for each path
		return nil
	}
	constant := f.duplicate(h)
	if f.Copier.relink(copied{original: h, copy: constant}); h.typ == FrozenSetType {
		set := Unchecked[FrozenSet](constant.Value())
		set.cachedHash = set.contentHash()
	}
	return constant
}

// listWeakly gives the image the interpreter's lists of objects, which keep none alive.
func (f *freezer) listWeakly() {
	from, to := f.source.Interp, f.t.Interp
	for _, class := range from.classes {
		if frozen := f.copies.get(&class.Header); frozen != nil {
			to.classes = append(to.classes, Unchecked[Type](frozen.Value()))
		}
	}
	for _, h := range from.Heap.tracked {
		if frozen := f.copies.get(h); frozen != nil && h.flags&flagTracked != 0 && (h.flags&flagWatched != 0 || !h.typ.IsShared()) {
			f.noticed = append(f.noticed, frozen)
		}
	}
	weak := &to.Heap.weak
	weak.links = map[*Header][]*weakLink{}
	for _, target := range from.Heap.weak.targets {
		frozenTarget := f.copies.get(target)
		if target.IsShared() {
			frozenTarget = target
		}
		for _, link := range from.Heap.weak.links[target] {
			if frozen := f.copies.get(&link.Header); frozen != nil && frozenTarget != nil {
				weak.links[frozenTarget] = append(weak.links[frozenTarget], Unchecked[weakLink](frozen.Value()))
			}
		}
		if weak.links[frozenTarget] != nil {
			weak.targets = append(weak.targets, frozenTarget)
		}
	}
	f.listNames()
	for i := range f.objects {
		o := &f.objects[i]
		if o.head.typ == DictType && !o.isIterated && Unchecked[Dict](o.head.Value()).suitsLaziness() {
			o.head.idHigh |= frozenLazy
		}
		if o.id != 0 {
			o.head.idHigh |= frozenWithID
		}
		if weak.links[o.head] != nil {
			o.head.idHigh |= frozenWithLinks
		}
	}
	f.findTrails()
	f.size = to.Heap.Allocated() + int64(SliceSize(f.objects)+SliceSize(f.references)+SliceSize(f.runs)+2*MapSize(f.names))
}

func (f *freezer) listNames() {
	in := f.source.Interp
	if f.names = maps.Clone(in.inheritedNames); f.names == nil {
		f.names = wellKnownByText()
	}
	for _, s := range in.interned.All() {
		if !s.IsShared() {
			s = Unchecked[Str](f.copies.get(&s.Header).Value())
		}
		if s != nil {
			f.names[s.text] = s
		}
	}
	f.interned = idcache.NewShared(f.names)
}
