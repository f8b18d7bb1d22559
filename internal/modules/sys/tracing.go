package sys

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
)

func setHook(t *object.Thread, hook vm.Hook, function object.Value, threads ...*object.Thread) error {
	event := "sys.settrace"
	if hook == vm.ProfileHook {
		event = "sys.setprofile"
	}
	if err := t.Audit(event); err != nil {
		return err
	}
	for _, thread := range threads {
		hook.Set(t, thread, function)
	}
	return nil
}

//py:function settrace(function, /)
func setTrace(t *object.Thread, function object.Value) error {
	return setHook(t, vm.TraceHook, function, t)
}

//py:function setprofile(function, /)
func setProfile(t *object.Thread, function object.Value) error {
	return setHook(t, vm.ProfileHook, function, t)
}

//py:function _settraceallthreads(function, /)
func setTraceOfAll(t *object.Thread, function object.Value) error {
	return setHook(t, vm.TraceHook, function, slices.Clone(t.Interp.Threads)...)
}

//py:function _setprofileallthreads(function, /)
func setProfileOfAll(t *object.Thread, function object.Value) error {
	return setHook(t, vm.ProfileHook, function, slices.Clone(t.Interp.Threads)...)
}

//py:function gettrace()
func getTrace(t *object.Thread) object.Value { return vm.TraceHook.Get(t) }

//py:function getprofile()
func getProfile(t *object.Thread) object.Value { return vm.ProfileHook.Get(t) }

//py:function call_tracing(func, args, /)
func callTracing(t *object.Thread, function object.Value, args *object.Tuple) (object.Value, error) {
	return vm.CallTracing(t, function, args.Items)
}
