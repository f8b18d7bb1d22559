package object

import "slices"

// weakLink is what references and proxies have in common.
type weakLink struct {
	Header
	target   Value `walk:"weak" copy:"more"` // null once it is gone
	callback Value // null if there is none, or once it is due
}

// WeakRef is a weak reference.
//
//py:type weakref.ReferenceType subclassable generic
type WeakRef struct {
	weakLink
	hash   int64
	hashed bool
}

// weakTable lists the links to each object that has any.
type weakTable struct {
	links   map[*Header][]*weakLink
	targets []*Header   // the keys of links, oldest first, so that callbacks run in a fixed order
	due     []*weakLink // severed, and yet to have their callbacks run
}

// Target returns the object, or null if it is gone.
func (l *weakLink) Target() Value { return l.target }

// newWeakLink returns a reference or proxy of class cls. One of a built-in class with no callback is shared by all who ask.
func (t *Thread) newWeakLink(cls *Type, target, callback Value) (*weakLink, error) {
	if !target.Type().Has(FlagWeakRef) {
		return nil, t.TypeErrorf("cannot create weak reference to '%s' object", target.TypeName())
	}
	t.Interp.origin.settleLinks(target.head)
	table := &t.Interp.Heap.weak
	links := table.links[target.head]
	isPlain := callback.IsAbsent() && cls.IsShared()
	if isPlain {
		for _, link := range links[:min(len(links), 2)] { // the plain reference and the plain proxy come first
			if link.typ == cls && link.callback.IsNull() {
				return link, nil
			}
		}
	}
	link := New[weakLink](t, cls)
	if link.target = target; !callback.IsAbsent() {
		link.callback = callback
	}
	table.add(target.head, link, isPlain)
	t.Charge(64)
	if native := target.head.typ.native; !target.IsShared() && native != TypeType && native != ModuleType { // those are in cycles
		if target.head.flags |= flagWeaklyReferenced; !callback.IsAbsent() && t.Interp.Collector.Matters(t, callback) {
			t.Watch(target, RunsCode)
		}
	}
	return link, nil
}

func (table *weakTable) add(target *Header, link *weakLink, isFirst bool) {
	if table.links == nil {
		table.links = map[*Header][]*weakLink{}
	}
	links := table.links[target]
	if links == nil {
		table.targets = append(table.targets, target)
	}
	if isFirst {
		table.links[target] = slices.Insert(links, 0, link)
	} else {
		table.links[target] = append(links, link)
	}
}

// NewWeakRef is weakref.ref(target, callback). callback may be null.
func (t *Thread) NewWeakRef(target, callback Value) (*WeakRef, error) {
	return weakRefNew(t, WeakRefType, target, callback, nil)
}

// WeakLinks returns the weak references and proxies to v.
func (t *Thread) WeakLinks(v Value) []Value {
	t.Interp.origin.settleLinks(v.head)
	var all []Value
	for _, link := range t.Interp.Heap.weak.links[v.head] {
		all = append(all, link.Value())
	}
	return all
}

// sever clears the links to objects that the walk has not reached, and returns the number of those objects.
func (table *weakTable) sever() (severed int) {
	for _, target := range table.targets {
		if !target.isLive() {
			severed += table.severLinksTo(target)
		}
	}
	return severed
}

// severLinksTo is sever for one object. It returns 1 if that had links, and otherwise 0.
func (table *weakTable) severLinksTo(target *Header) int {
	links := table.links[target]
	for _, link := range slices.Backward(links) {
		if link.target = Null; link.isLive() && !link.callback.IsNull() {
			table.due = append(table.due, link)
		}
	}
	delete(table.links, target)
	return min(len(links), 1)
}

func (table *weakTable) countUnreached() (count int) {
	for _, target := range table.targets {
		if !target.isLive() {
			count++
		}
	}
	return count
}

// prune forgets the links that the walk has not reached.
func (table *weakTable) prune() {
	table.targets = slices.DeleteFunc(table.targets, func(target *Header) bool {
		links := slices.DeleteFunc(table.links[target], func(link *weakLink) bool { return !link.isLive() })
		if table.links[target] = links; len(links) == 0 {
			delete(table.links, target)
		}
		return len(links) == 0
	})
}

// runCallbacks runs those that are due, until the thread is stopped.
func (table *weakTable) runCallbacks(t *Thread) {
	for len(table.due) > 0 && t.Sched.Err() == nil {
		link := table.due[0]
		table.due[0], table.due = nil, table.due[1:]
		link.runCallback(t)
	}
}

func (l *weakLink) runCallback(t *Thread) {
	callback := l.callback
	l.callback = Null
	defer t.Release(t.Hold(callback))
	if _, err := t.Call(callback, l.Value()); err != nil {
		t.unraisableIn(err, "Exception ignored while calling weakref callback", callback)
	}
}

//py:new ReferenceType(object, callback=None, /, **kwargs)
func weakRefNew(t *Thread, cls *Type, target, callback Value, _ *Dict) (*WeakRef, error) {
	link, err := t.newWeakLink(cls, target, callback)
	if err != nil {
		return nil, err
	}
	return Unchecked[WeakRef](link.Value()), nil
}

//py:init (object, callback=None, /)
func (r *WeakRef) init(_, _ Value) {}

//py:getter __callback__
func (r *WeakRef) getCallback() Value { return r.callback.Or(None) }

//py:slot Call
func (r *WeakRef) call(t *Thread, args Args) (Value, error) {
	if len(args.Values) > 0 {
		return Null, t.TypeErrorf("weakref expected 0 arguments, got %d", len(args.Values))
	}
	return r.target.Or(None), nil
}

//py:slot Hash
func (r *WeakRef) hashTarget(t *Thread) (int64, error) {
	switch {
	case r.hashed:
		return r.hash, nil
	case r.target.IsNull():
		return 0, t.TypeErrorf("weak object has gone away")
	}
	hash, err := t.Hash(r.target)
	r.hash, r.hashed = hash, err == nil
	return hash, err
}

//py:slot Compare
func (r *WeakRef) compare(t *Thread, v Value, op CompareOp) (Value, error) {
	other, ok := AsWeakRef(v)
	switch {
	case !ok || !op.IsEquality():
		return NotImplemented, nil
	case r.target.IsNull() || other.target.IsNull():
		return Bool((r == other) == (op == OpEq)), nil
	}
	defer t.Release(t.Hold(r.target, other.target))
	return t.RichCompare(op, r.target, other.target)
}

//py:slot Repr
func (r *WeakRef) repr(t *Thread) (string, error) {
	target := r.target
	if target.IsNull() {
		return t.Sprintf("<weakref at %#x; dead>", t.Address(r.Value()))
	}
	name, err := t.LookupSpecial(target, names.__name__)
	if err != nil {
		return "", err
	}
	suffix := ""
	if s, ok := AsStr(name.Or(None)); ok {
		suffix = " (" + s.text + ")"
	}
	return t.Sprintf("<weakref at %#x; to '%s' at %#x%s>", t.Address(r.Value()), target.Type().FullName(), t.Address(target), suffix)
}
