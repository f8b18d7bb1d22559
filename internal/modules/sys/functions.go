package sys

import (
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:function exit(status=None, /)
//py:doc Raise SystemExit.
func exit(t *object.Thread, status object.Value) error {
	if status.IsNone() {
		return t.Raise(t.NewException(object.SystemExit))
	}
	if args, ok := object.AsTuple(status); ok {
		return t.Raise(t.NewException(object.SystemExit, args.Items...))
	}
	return t.Raise(t.NewException(object.SystemExit, status))
}

//py:function is_finalizing()
func isFinalizing(t *object.Thread) bool { return t.Interp.Finalizing }

//py:function intern(string, /)
//py:doc Return the interpreter's one canonical str with this text.
func intern(t *object.Thread, s *object.Str) (*object.Str, error) {
	if s.Type() != object.StrType {
		return nil, t.TypeErrorf("can't intern subclass of string")
	}
	return t.Intern(s), nil
}

//py:function _is_interned(string, /)
func isInterned(t *object.Thread, s *object.Str) bool { return t.IsInterned(s) }

//py:function getrefcount(object, /)
//py:doc Return the number of references to an object. They are counted by a walk of the whole heap.
func getRefCount(t *object.Thread, v object.Value) int64 {
	const immortal = 3 << 30 // what CPython gives for an object that it never frees
	if v.IsShared() {
		return immortal
	}
	return int64(t.CountReferences(v))
}

//py:function getsizeof(object, default=?)
//py:doc Return the size of an object in bytes, without what it refers to.
func getSizeOf(t *object.Thread, v, fallback object.Value) (object.Value, error) {
	size, err := sizeOf(t, v)
	if !fallback.IsNull() && object.Matches(err, object.TypeError) {
		return fallback, nil
	}
	return object.Int(size), err
}

func sizeOf(t *object.Thread, v object.Value) (int, error) {
	result, err := t.CallSpecial(v, names.__sizeof__)
	switch {
	case err != nil:
		return 0, err
	case result.IsNull():
		return 0, t.TypeErrorf("Type %s doesn't define __sizeof__", v.TypeName())
	case !result.IsInt():
		return 0, t.TypeErrorf("an integer is required")
	}
	size, err := t.ToInt(result)
	if size < 0 {
		return 0, t.ValueErrorf("__sizeof__() should return >= 0")
	}
	return size, err
}

//py:function get_int_max_str_digits()
func getIntMaxStrDigits(t *object.Thread) int { return t.Interp.Options.IntMaxStrDigits }

//py:function set_int_max_str_digits(maxdigits)
func setIntMaxStrDigits(t *object.Thread, digits int32) error {
	if digits != 0 && digits < minIntMaxStrDigits {
		return t.ValueErrorf("maxdigits must be >= %d or 0", minIntMaxStrDigits)
	}
	t.Interp.Options.IntMaxStrDigits = int(digits)
	t.Interp.Sys.Defer(t, names.flags, buildFlags)
	return nil
}

//py:function _get_cpu_count_config()
func cpuCountConfig(t *object.Thread) int {
	text, _ := t.Interp.Options.XOption("cpu_count")
	if count, err := strconv.Atoi(text); err == nil && count > 0 {
		return count
	}
	return -1
}

//py:function audit(event, /, *args)
//py:doc Pass an event to the audit hooks.
func audit(t *object.Thread, event string, args []object.Value) error {
	if strings.IndexByte(event, 0) >= 0 {
		return t.ValueErrorf("embedded null character")
	}
	return t.Audit(event, args...)
}

//py:function addaudithook(hook)
//py:doc Add an audit hook, unless one that is there objects.
func addAuditHook(t *object.Thread, hook object.Value) error {
	err := t.Audit("sys.addaudithook")
	switch {
	case err == nil:
		t.Interp.AuditHooks = append(t.Interp.AuditHooks, hook)
	case object.Matches(err, object.ExceptionType):
		return nil
	}
	return err
}

//py:function breakpointhook(*args, **kwargs)
//py:doc Call the function that PYTHONBREAKPOINT names, or else pdb.set_trace.
func breakpointHook(t *object.Thread, args object.Args) (object.Value, error) {
	target, _ := t.Interp.Host.Env.Get("PYTHONBREAKPOINT")
	switch {
	case target == "" || t.Interp.Options.IgnoreEnvironment:
		target = "pdb.set_trace"
	case target == "0":
		return object.None, nil
	}
	target = wtf8.FromOS(target)
	module, name := "builtins", target
	if dot := strings.LastIndexByte(target, '.'); dot > 0 {
		module, name = target[:dot], target[dot+1:]
	}
	hook, err := t.ImportAttr(module, t.NewStr(name))
	switch {
	case object.Matches(err, object.ImportError), object.Matches(err, object.AttributeError):
		return object.None, t.Warn(object.RuntimeWarning, `Ignoring unimportable $PYTHONBREAKPOINT: "%s"`, target)
	case err != nil:
		return object.Null, err
	}
	return t.CallVector(hook, args.Values, args.Keywords)
}

// clearTypeDescriptors serves dataclasses, before it remakes a class with __slots__.
//
//py:function _clear_type_descriptors(type, /)
func clearTypeDescriptors(t *object.Thread, class *object.Type) error {
	if class.IsShared() {
		return t.TypeErrorf("argument is immutable")
	}
	class.Dict().PopStr(names.__dict__)
	class.Dict().PopStr(names.__weakref__)
	class.Modified()
	return nil
}
