package interp

import "github.com/subpy/subpy/internal/engine/object"

// parkLoop lets an interpreter be frozen with its event loop, which keeps its tasks and all that is tied to it.
// An idle loop's only descriptors are a selector and the sockets that wake it, so each copy can open its own, at its first call.
func parkLoop(t *object.Thread) (resume func()) {
	a := awaiterKey.Get(t)
	if a.recover(t); a.loop.IsNull() || len(t.Interp.Threads) > 1 {
		return func() {}
	}
	if selector, ok := idleSelector(t, a.loop); ok {
		_, err := t.CallMethod(a.loop, names._close_self_pipe)
		if err == nil {
			_, err = t.CallMethod(selector, names.close)
		}
		if err == nil {
			err = t.SetAttr(a.loop, names._closed, object.True) // in case it is finalized like this
		}
		a.isParked = err == nil // otherwise what is still open is refused
	}
	return func() { _ = a.unpark(t) } // the next await reports it
}

// idleSelector returns the selector of one of asyncio's own loops, if that watches only the socket that wakes it, and no signal.
func idleSelector(t *object.Thread, loop object.Value) (_ object.Value, ok bool) {
	selector, err := t.GetAttr(loop, names._selector)
	if err != nil || !hasLength(t, selector, names._fd_to_key, 1) {
		return object.Null, false
	}
	return selector, hasLength(t, loop, names._signal_handlers, 0)
}

func hasLength(t *object.Thread, owner object.Value, attribute *object.Str, want int) bool {
	v, err := t.GetAttr(owner, attribute)
	if err != nil {
		return false
	}
	length, err := t.Len(v)
	return err == nil && length == want
}

// unpark gives a parked loop new descriptors. If it cannot, the next call tries again.
func (a *awaiter) unpark(t *object.Thread) (err error) {
	if a.isParked {
		err = reopenLoop(t, a.loop)
		a.isParked = err != nil
	}
	return err
}

func reopenLoop(t *object.Thread, loop object.Value) error {
	selector, err := t.GetAttr(loop, names._selector)
	if err == nil {
		selector, err = t.Call(selector.Type().Value())
	}
	if err == nil {
		err = t.SetAttr(loop, names._selector, selector)
	}
	if err == nil {
		err = t.SetAttr(loop, names._closed, object.False)
	}
	if err == nil {
		_, err = t.CallMethod(loop, names._make_self_pipe)
	}
	return err
}
