package object

// A Lazy is a Value that an interpreter takes over from its image only when it reads it. It is for large
// containers of which little is used, such as caches.
//
//py:state
type Lazy struct {
	value Value `walk:"more" copy:"more"` // its spare word is set while it is the image's
}

// NewLazy returns a Lazy that has v, which may be null.
func NewLazy(v Value) Lazy { return Lazy{v} }

func (l *Lazy) isPending() bool { return l.value.bits != 0 && !l.value.IsShared() }

// Get returns the value.
func (l *Lazy) Get(t *Thread) Value {
	if l.isPending() {
		l.value = t.Interp.origin.copy(l.value.head.Value())
	}
	return l.value
}

func (l *Lazy) walkMore(w *Walker) {
	switch {
	case !l.isPending():
		w.Value(l.value)
	case w.taker != nil:
		l.Get(w.taker)
	case w.beyond != nil:
		w.beyond.lazies = append(w.beyond.lazies, l.value.head.id)
	}
}

func (l *Lazy) relinkMore(c *Copier) {
	if c.origin == nil || c.origin.isEager || l.value.IsNull() || l.value.IsShared() {
		l.value = c.Value(l.value)
	} else {
		l.value.bits, c.origin.hasLazies = 1, true
	}
}
