package signal

import (
	"syscall"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/signals"
	"github.com/subpy/subpy/internal/modules/preexec"
)

// These stand in for their namesakes in a preexec_fn.

//py:function child.getsignal(signalnum, /)
func getChildSignal(t *object.Thread, sig number) object.Value {
	if preexec.Child(t).Ignored.Has(syscall.Signal(sig)) {
		return ignoreAction
	}
	if handler := getSignal(t, sig); handler != ignoreAction {
		return handler
	}
	return defaultAction
}

// setChildSignal treats a handler as the default action, which exec would make it.
//
//py:function child.signal(signalnum, handler, /)
func setChildSignal(t *object.Thread, sig number, handler object.Value) (object.Value, error) {
	action, err := actionOf(t, handler)
	if err != nil {
		return object.Null, err
	}
	if !signals.Changeable.Has(syscall.Signal(sig)) {
		return object.Null, t.OSError(syscall.EINVAL)
	}
	child, old := preexec.Child(t), getChildSignal(t, sig)
	if child.Ignored &^= signals.Only(syscall.Signal(sig)); action == signals.Ignore {
		child.Ignored |= signals.Only(syscall.Signal(sig))
	}
	return old, nil
}

//py:function child.pthread_sigmask(how, mask, /)
func setChildMask(t *object.Thread, how int32, set Set) (*object.Set, error) {
	mask := &preexec.Child(t).Blocked
	old := *mask
	if err := changeMask(t, mask, how, set); err != nil {
		return nil, err
	}
	return setValue(t, old)
}
