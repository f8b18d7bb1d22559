package resumable

import "github.com/subpy/subpy/internal/engine/object"

// running lists an interpreter's decoders that hold a goroutine. The finalizer of a decoder's owner
// closes it, but an interpreter can end without running every finalizer.
type running struct{ decoders map[*Decoder]struct{} }

var runningKey = object.NewStateKey[running]()

// Walk reports nothing, since a decoder's owner accounts for its memory.
func (*running) Walk(*object.Walker) {}

func (r *running) add(d *Decoder) {
	if r.decoders == nil {
		r.decoders = map[*Decoder]struct{}{}
	}
	r.decoders[d] = struct{}{}
}

// CloseAll closes every decoder and coroutine of an interpreter that has stopped.
func CloseAll(t *object.Thread) {
	for c := range coroutinesKey.Get(t).set {
		c.Close()
	}
	for d := range runningKey.Get(t).decoders {
		d.Close()
	}
}
