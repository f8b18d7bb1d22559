package resumable

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// running lists an interpreter's decoders that hold a goroutine. The finalizer of a decoder's owner
// closes it, but an interpreter can end without running every finalizer.
//
//py:state
type running struct {
	decoders map[*Decoder]struct{} `walk:"shared" copy:"reset"` // their owners account for their memory
}

var runningKey = object.NewStateKey[running]()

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
