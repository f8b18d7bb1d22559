package object

// What an interpreter has yet to copy from its image may lead to objects that it has copied, so a walk must look through it.
// The marks are the walk's own, since the image is never written.

type bitSet []uint64

func (s bitSet) has(n uint32) bool { return s[n/64]&(1<<(n%64)) != 0 }
func (s bitSet) add(n uint32)      { s[n/64] |= 1 << (n % 64) }

// An imageWalk is the part of a walk that lies in an image.
type imageWalk struct {
	*origin
	dicts   []*lazyDict // reached, and yet to be looked into
	lazies  []uint32    // likewise, the numbers of their values
	marks   bitSet      // nil until the walk has needed the image
	copied  bitSet
	pending []uint32
}

// lookThroughImage is called when the walk has nothing left to scan. It reports the copies that the image leads to.
func (w *Walker) lookThroughImage() {
	b := w.beyond
	if b.marks == nil && !b.begin() {
		w.beyond = nil
		return
	}
	for _, d := range b.dicts {
		for position, e := range d.frozen.entries {
			if !e.key.IsNull() && !e.value.IsShared() && d.isPending(position) {
				b.reach(e.value.head.id)
			}
		}
	}
	for _, number := range b.lazies {
		b.reach(number)
	}
	for b.dicts, b.lazies = b.dicts[:0], b.lazies[:0]; len(b.pending) > 0; {
		number := b.pending[len(b.pending)-1]
		if b.pending = b.pending[:len(b.pending)-1]; b.copied.has(number) {
			w.Value(b.copies.get(b.image.objects[number].head).Value())
		} else {
			b.reachAll(b.image.runs[number])
		}
	}
}

// begin reports false if the walk has reached every copy by itself. Then no object of the image has ended,
// unless a Lazy was dropped unread.
func (b *imageWalk) begin() bool {
	hasMissedAny := b.hasLazies
	for _, twin := range b.copies.all() {
		hasMissedAny = hasMissedAny || !twin.isLive()
	}
	if !hasMissedAny {
		return false
	}
	b.marks, b.copied = make(bitSet, len(b.image.objects)/64+1), make(bitSet, len(b.image.objects)/64+1)
	for frozen := range b.copies.all() {
		b.copied.add(frozen.id)
	}
	for index, references := range b.image.stateRuns {
		if b.t.Interp.allStates()[index] == nil {
			b.reachAll(references)
		}
	}
	return true
}

func (b *imageWalk) reach(number uint32) {
	if !b.marks.has(number) {
		b.marks.add(number)
		b.pending = append(b.pending, number)
	}
}

func (b *imageWalk) reachAll(r run) {
	for _, number := range b.image.references[r.start:r.end] {
		b.reach(number)
	}
}

func (b *imageWalk) hasMissed(frozen *Header) bool {
	if twin := b.copies.get(frozen); twin != nil {
		return !twin.isLive()
	}
	return !frozen.IsShared() && !b.marks.has(frozen.id) && !b.isGone(frozen)
}

// copyEnded copies the image's objects that a sweep has not reached and that have finalizers or weak references,
// so that they end as any others do.
func (w *Walker) copyEnded() {
	b := w.beyond
	if b == nil {
		return
	}
	b.walk = w
	b.copyNoticed(b.hasMissed)
	for _, target := range b.source.Interp.Heap.weak.targets {
		if b.hasMissed(target) {
			b.settleLinks(b.copy(target.Value()).head)
		}
	}
	b.walk = nil
	w.scan()
}

// forgetEnded drops the copies that a sweep has not reached, and sees to it that nothing brings their originals back.
func (w *Walker) forgetEnded() {
	b := w.beyond
	if b == nil {
		return
	}
	b.copies.rebuild(len(b.copies.places), func(place copyPlace) bool {
		if place.copy.isLive() {
			b.marks.add(place.original.id)
		} else {
			delete(b.unlinked, place.copy)
			delete(b.watched, place.copy)
		}
		return place.copy.isLive()
	})
	b.alive = b.marks
}

// markCopies is lookThroughImage for a walk that may keep too much, and should not take time for the whole image.
func (w *Walker) markCopies() {
	if w.beyond != nil {
		for _, twin := range w.beyond.copies.all() {
			w.Value(twin.Value())
		}
	}
}
