package dbapi

import (
	"fmt"

	"github.com/subpy/subpy/ext/sqlite/internal/core"
	"github.com/subpy/subpy/ext/sqlite/internal/vfs"
	"github.com/subpy/subpy/internal/engine/object"
)

// callbacks are the Python objects that SQLite calls.
type callbacks struct {
	authorizer, tracer, progress object.Value
	// handled has functions, collations, aggregate classes and their instances. Handle n is at n-1.
	handled []object.Value
	unused  []core.Handle
}

func (c *callbacks) add(t *object.Thread, v object.Value) core.Handle {
	if last := len(c.unused) - 1; last >= 0 {
		h := c.unused[last]
		c.unused, c.handled[h-1] = c.unused[:last], v
		return h
	}
	t.Charge(object.ValueSize)
	c.handled = append(c.handled, v)
	return core.Handle(len(c.handled))
}

func (c *callbacks) get(h core.Handle) object.Value { return c.handled[h-1] }

// Forget implements core.Client.
func (s *session) Forget(h core.Handle) {
	c := &s.callbacks
	c.handled[h-1], c.unused = object.Null, append(c.unused, h)
}

// report deals with the exception of a callback, which SQLite has no way to pass on.
func (s *session) report(callback object.Value, err error) {
	t := s.user
	if stop := t.Sched.Err(); stop != nil {
		s.Fail(stop)
		return
	}
	if !stateKey.Get(t).showsTracebacks {
		return
	}
	defer t.Release(t.Hold(t.Exception(err).Value()))
	message, _ := t.Sprintf("Exception ignored on sqlite3 callback %s", callback) // without it, the report is still of use
	t.Unraisable(err, message, object.Null)
}

// failCall makes a function fail for an exception.
func (s *session) failCall(call core.Call, callback object.Value, err error, message string) {
	code := vfs.Failed
	if object.Matches(err, object.MemoryError) {
		code = vfs.NoMemory
	} else if object.Matches(err, object.OverflowError) {
		code = vfs.TooBig
	}
	s.report(callback, err)
	call.Fail(code, message)
}

// invoke calls fn with the arguments of a call. It holds them.
func invoke(t *object.Thread, fn object.Value, call core.Call) (object.Value, error) {
	arguments := make([]object.Value, call.Len())
	for i := range arguments {
		value, err := call.Argument(i)
		if err != nil {
			return object.Null, raise(t, err)
		}
		if arguments[i], err = decode(t, value); err != nil {
			return object.Null, err
		}
		t.Hold(arguments[i])
	}
	return t.Call(fn, arguments...)
}

func setResult(t *object.Thread, call core.Call, result object.Value) error {
	defer t.Release(t.Hold(result))
	value, err := toSQL(t, result)
	switch {
	case err != nil:
		return err
	case value.Type == 0:
		return t.Errorf(programmingError, "User-defined functions cannot return '%s' values to SQLite", result.TypeName())
	}
	call.Return(value)
	return nil
}

// Call implements core.Client.
func (s *session) Call(function core.Handle, call core.Call) {
	t, fn := s.user, s.callbacks.get(function)
	defer t.Release(t.Hold(fn))
	result, err := invoke(t, fn, call)
	if err == nil {
		err = setResult(t, call, result)
	}
	if err != nil {
		s.failCall(call, fn, err, "user-defined function raised exception")
	}
}

// Aggregate implements core.Client.
func (s *session) Aggregate(class, instance core.Handle, method core.Method, call core.Call) core.Handle {
	t, factory := s.user, s.callbacks.get(class)
	defer t.Release(t.Hold(factory))
	if instance == 0 && method == core.Final {
		return 0
	}
	if instance == 0 {
		made, err := t.Call(factory)
		if err != nil {
			s.failCall(call, factory, err, "user-defined aggregate's '__init__' method raised error")
			return 0
		}
		instance = s.callbacks.add(t, made)
	}
	name := [...]*object.Str{core.Step: names.step, core.Inverse: names.inverse, core.Current: names.value, core.Final: names.finalize}[method]
	if complaint, err := runMethod(t, s.callbacks.get(instance), name, method, call); err != nil {
		s.failCall(call, factory, err, fmt.Sprintf(complaint, name.Text()))
	}
	if method == core.Final {
		s.Forget(instance)
		return 0
	}
	return instance
}

// runMethod returns, with an error, what to tell SQLite about the method.
func runMethod(t *object.Thread, instance object.Value, name *object.Str, method core.Method, call core.Call) (complaint string, err error) {
	const missing, failed = "user-defined aggregate's '%s' method not defined", "user-defined aggregate's '%s' method raised error"
	bound, err := t.GetAttr(instance, name)
	if err != nil {
		return missing, err
	}
	t.Hold(bound)
	result, err := invoke(t, bound, call)
	switch {
	case method == core.Step || method == core.Inverse:
		return failed, err
	case object.Matches(err, object.AttributeError):
		return missing, err
	case err != nil:
		return failed, err
	case method == core.Final:
		return failed, setResult(t, call, result)
	}
	return "unable to set result from user-defined aggregate's '%s' method", setResult(t, call, result)
}

// callWithTexts calls fn with some values, and then with texts, which may be nil. The caller releases what it holds.
func callWithTexts(t *object.Thread, fn object.Value, arguments []object.Value, texts ...[]byte) (object.Value, error) {
	t.Hold(fn)
	for _, text := range texts {
		v, err := decodeName(t, text)
		if err != nil {
			return object.Null, err
		}
		t.Hold(v)
		arguments = append(arguments, v)
	}
	result, err := t.Call(fn, arguments...)
	if err == nil {
		t.Hold(result)
	}
	return result, err
}

// Compare implements core.Client.
func (s *session) Compare(collation core.Handle, a, b []byte) int32 {
	if s.HasFailed() {
		return 0
	}
	t := s.user
	defer t.Release(t.Hold())
	order, err := callWithTexts(t, s.callbacks.get(collation), nil, a, b)
	if err != nil {
		s.Fail(err)
		return 0
	}
	if order, err = t.Index(order); err != nil {
		return 0
	}
	return int32(order.IntSign())
}

// Authorize implements core.Client.
func (s *session) Authorize(action int32, details [4][]byte) int32 {
	const deny = 1
	t, fn := s.user, s.callbacks.authorizer
	defer t.Release(t.Hold())
	verdict := int32(deny)
	answer, err := callWithTexts(t, fn, []object.Value{object.Int(action)}, details[:]...)
	if err == nil && answer.IsInt() {
		verdict, err = t.ToInt32(answer)
	}
	if err != nil {
		s.report(fn, err)
		return deny
	}
	return verdict
}

// Trace implements core.Client.
func (s *session) Trace(sql []byte, isExpanded bool) {
	t, fn := s.user, s.callbacks.tracer
	defer t.Release(t.Hold(fn))
	if !isExpanded {
		s.report(fn, t.Errorf(dataError, "Expanded SQL string exceeds the maximum string length"))
	}
	if _, err := callWithTexts(t, fn, nil, sql); err != nil {
		s.report(fn, err)
	}
}

// Progress implements core.Client.
func (s *session) Progress() bool {
	t, fn := s.user, s.callbacks.progress
	defer t.Release(t.Hold())
	mustStop := false
	answer, err := callWithTexts(t, fn, nil)
	if err == nil {
		mustStop, err = t.Truth(answer)
	}
	if err != nil {
		s.report(fn, err)
	}
	return err == nil && !mustStop
}
