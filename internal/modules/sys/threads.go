package sys

import (
	"math"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

func handledBy(t *object.Thread) object.Value {
	if exc := t.Handled(); exc != nil {
		return exc.Value()
	}
	return object.None
}

//py:function exception()
//py:doc Return the exception being handled, or None.
func exception(t *object.Thread) object.Value { return handledBy(t) }

//py:function exc_info()
//py:doc Return the class, value and traceback of the exception being handled.
func excInfo(t *object.Thread) object.Value {
	if exc := t.Handled(); exc != nil {
		return t.Pack(exc.Type().Value(), exc.Value(), exc.Traceback.Or(object.None))
	}
	return t.Pack(object.None, object.None, object.None)
}

//py:function _getframe(depth=0, /)
func getFrame(t *object.Thread, depth int32) (*vm.Frame, error) {
	frame := vm.CurrentFrame(t, int(depth))
	if frame == nil {
		return nil, t.ValueErrorf("call stack is not deep enough")
	}
	return frame, t.Audit("sys._getframe", frame.Value())
}

//py:function _getframemodulename(depth=0)
func getFrameModuleName(t *object.Thread, depth int32) (object.Value, error) {
	if err := t.Audit("sys._getframemodulename", object.Int(depth)); err != nil {
		return object.Null, err
	}
	frame := vm.CurrentFrame(t, int(depth))
	if frame == nil {
		return object.None, nil
	}
	return t.GetAttr(frame.Function().Value(), names.__module__)
}

//py:function _current_frames()
func currentFrames(t *object.Thread) (*object.Dict, error) {
	return byThread(t, "sys._current_frames", func(thread *object.Thread) object.Value {
		if frame := vm.CurrentFrame(thread, 0); frame != nil {
			return frame.Value()
		}
		return object.Null
	})
}

//py:function _current_exceptions()
func currentExceptions(t *object.Thread) (*object.Dict, error) {
	return byThread(t, "sys._current_exceptions", handledBy)
}

// byThread maps the identifier of each thread to its value, unless that is null.
func byThread(t *object.Thread, event string, valueOf func(*object.Thread) object.Value) (*object.Dict, error) {
	if err := t.Audit(event); err != nil {
		return nil, err
	}
	result := t.NewDict()
	for _, thread := range t.Interp.Threads {
		if v := valueOf(thread); !v.IsNull() {
			if err := result.Set(t, object.Int(t.Interp.ThreadIdent(thread.Sched)), v); err != nil {
				return nil, err
			}
		}
	}
	return result, nil
}

//py:function getrecursionlimit()
func getRecursionLimit(t *object.Thread) int { return t.Interp.RecursionLimit }

//py:function setrecursionlimit(limit, /)
func setRecursionLimit(t *object.Thread, limit int32) error {
	if limit < 1 {
		return t.ValueErrorf("recursion limit must be greater or equal than 1")
	}
	if depth := vm.Depth(t); depth >= int(limit) {
		return t.Errorf(object.RecursionError,
			"cannot set the recursion limit to %d at the recursion depth %d: the limit is too low", limit, depth)
	}
	vm.SetRecursionLimit(t, int(limit))
	return nil
}

//py:function getswitchinterval()
func getSwitchInterval(t *object.Thread) float64 { return t.Turn.SwitchInterval().Seconds() }

//py:function setswitchinterval(interval, /)
func setSwitchInterval(t *object.Thread, seconds float64) error {
	if seconds <= 0 || math.IsNaN(seconds) {
		return t.ValueErrorf("switch interval must be strictly positive")
	}
	microseconds := min(max(seconds*1e6, 1), math.MaxInt64/1e4)
	t.Turn.SetSwitchInterval(time.Duration(microseconds) * time.Microsecond)
	return nil
}

var asyncGenHooksType = object.NewStructSequence("asyncgen_hooks", []string{"firstiter", "finalizer"}, 2)

//py:function get_asyncgen_hooks()
func getAsyncGenHooks(t *object.Thread) object.Value {
	hooks := vm.AsyncSettingsOf(t)
	return t.NewStructSequence(asyncGenHooksType, hooks.FirstIter.Or(object.None), hooks.Finalizer.Or(object.None))
}

//py:function set_asyncgen_hooks(firstiter=?, finalizer=?)
func setAsyncGenHooks(t *object.Thread, firstIter, finalizer object.Value) error {
	switch {
	case !finalizer.IsAbsent() && !finalizer.IsCallable():
		return t.TypeErrorf("callable finalizer expected, got %s", finalizer.TypeName())
	case !firstIter.IsAbsent() && !firstIter.IsCallable():
		return t.TypeErrorf("callable firstiter expected, got %s", firstIter.TypeName())
	}
	hooks := vm.AsyncSettingsOf(t)
	hooks.FirstIter = firstIter.Or(hooks.FirstIter)
	hooks.Finalizer = finalizer.Or(hooks.Finalizer)
	return nil
}

//py:function get_coroutine_origin_tracking_depth()
func getCoroutineOriginDepth(t *object.Thread) int { return vm.AsyncSettingsOf(t).OriginDepth }

//py:function set_coroutine_origin_tracking_depth(depth)
func setCoroutineOriginDepth(t *object.Thread, depth int32) error {
	if depth < 0 {
		return t.ValueErrorf("depth must be >= 0")
	}
	vm.AsyncSettingsOf(t).OriginDepth = int(depth)
	return nil
}
