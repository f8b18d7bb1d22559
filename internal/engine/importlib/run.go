package importlib

import (
	"iter"

	"github.com/subpy/subpy/internal/engine/object"
)

// A run is a series of operations on Python objects. After the first failure each later one does
// nothing and returns None, so that the steps of an import read as a list. Every result stays
// reachable for the heap walk until end.
type run struct {
	t    *object.Thread
	sys  *system
	mark object.Mark
	err  error
}

func begin(t *object.Thread) *run { return &run{t: t, sys: systemKey.Get(t), mark: t.Hold()} }

// end returns the outcome of the run.
func (r *run) end(result object.Value) (object.Value, error) {
	r.t.Release(r.mark)
	if r.err != nil {
		return object.Null, r.err
	}
	return result, nil
}

// finish is end for a run with no result.
func (r *run) finish() error {
	_, err := r.end(object.None)
	return err
}

func (r *run) failed() bool { return r.err != nil }

// check records err, if it is the first failure, and reports whether all is still well.
func (r *run) check(err error) bool {
	if r.err == nil && err != nil {
		r.err = err
		if exc, ok := err.(*object.Exception); ok {
			r.t.Hold(exc.Value())
		}
	}
	return r.err == nil
}

// keep takes the results of an operation.
func (r *run) keep(v object.Value, err error) object.Value {
	if !r.check(err) {
		return object.None
	}
	r.t.Hold(v)
	return v
}

// do runs an operation, unless an earlier one failed.
func (r *run) do(operation func() (object.Value, error)) object.Value {
	if r.failed() {
		return object.None
	}
	return r.keep(operation())
}

// test is do for an operation that answers yes or no.
func (r *run) test(operation func() (bool, error)) bool {
	if r.failed() {
		return false
	}
	yes, err := operation()
	return r.check(err) && yes
}

// attempt is do for an operation with no result.
func (r *run) attempt(operation func() error) bool { return !r.failed() && r.check(operation()) }

// catch forgets a failure of class cls, and reports whether there was one.
func (r *run) catch(cls *object.Type) bool {
	if !object.Matches(r.err, cls) {
		return false
	}
	r.err = nil
	return true
}

// ignoring runs steps, and forgets a failure of theirs that has class cls.
func (r *run) ignoring(cls *object.Type, steps func()) {
	if !r.failed() {
		steps()
		r.catch(cls)
	}
}

// always runs steps even after a failure, which stands unless they fail too.
func (r *run) always(steps func()) {
	earlier := r.err
	r.err = nil
	steps()
	if r.err == nil {
		r.err = earlier
	}
}

func (r *run) raise(cls *object.Type, format string, args ...any) object.Value {
	r.attempt(func() error { return r.t.Errorf(cls, format, args...) })
	return object.None
}

// raiseAbout raises an ImportError, or a subclass, with attributes name and path, which may be null.
func (r *run) raiseAbout(cls *object.Type, name, path object.Value, format string, args ...any) object.Value {
	r.attempt(func() error { return r.t.ImportErrorf(cls, name, path, format, args...) })
	return object.None
}

func (r *run) warn(category *object.Type, format string, args ...any) {
	r.attempt(func() error {
		message, err := r.t.Sprintf(format, args...)
		if err != nil {
			return err
		}
		return r.t.Warn(category, "%s", message)
	})
}

func (r *run) attr(v object.Value, name *object.Str) object.Value {
	return r.do(func() (object.Value, error) { return r.t.GetAttr(v, name) })
}

// lookup is attr, but gives null for a missing attribute.
func (r *run) lookup(v object.Value, name *object.Str) object.Value {
	return r.do(func() (object.Value, error) { return r.t.LookupAttr(v, name) })
}

// optional is attr, but gives None for a missing attribute.
func (r *run) optional(v object.Value, name *object.Str) object.Value {
	return r.lookup(v, name).Or(object.None)
}

func (r *run) has(v object.Value, name *object.Str) bool {
	return !r.lookup(v, name).IsNull() && !r.failed()
}

func (r *run) set(v object.Value, name *object.Str, value object.Value) {
	r.attempt(func() error { return r.t.SetAttr(v, name, value) })
}

// offer is set for an object that may refuse attributes.
func (r *run) offer(v object.Value, name *object.Str, value object.Value) {
	r.ignoring(object.AttributeError, func() { r.set(v, name, value) })
}

func (r *run) call(fn object.Value, args ...object.Value) object.Value {
	return r.do(func() (object.Value, error) { return r.t.Call(fn, args...) })
}

func (r *run) method(self object.Value, name *object.Str, args ...object.Value) object.Value {
	return r.do(func() (object.Value, error) { return r.t.CallMethod(self, name, args...) })
}

// callWith is call with keyword arguments, whose values end args.
func (r *run) callWith(fn object.Value, keywords *object.Tuple, args ...object.Value) object.Value {
	r.t.Hold(args...)
	return r.do(func() (object.Value, error) { return r.t.CallVector(fn, args, keywords) })
}

func (r *run) item(container, key object.Value) object.Value {
	return r.do(func() (object.Value, error) { return r.t.GetItem(container, key) })
}

// find is item, but gives null for a missing key.
func (r *run) find(container, key object.Value) object.Value {
	return r.do(func() (object.Value, error) { return r.t.LookupItem(container, key) })
}

func (r *run) store(container, key, value object.Value) {
	r.attempt(func() error { return r.t.SetItem(container, key, value) })
}

func (r *run) remove(container, key object.Value) {
	r.attempt(func() error { return r.t.DelItem(container, key) })
}

func (r *run) isTrue(v object.Value) bool {
	return r.test(func() (bool, error) { return r.t.Truth(v) })
}

func (r *run) equal(a, b object.Value) bool {
	return r.test(func() (bool, error) { return r.t.Equal(a, b) })
}

func (r *run) list(items ...object.Value) object.Value {
	return r.keep(r.t.NewListCopy(items).Value(), nil)
}

func (r *run) str(text string) object.Value { return r.keep(r.t.Text(text), nil) }

// text returns the text of v, which must be a str.
func (r *run) text(v object.Value) string {
	s, ok := object.AsStr(v)
	if !ok {
		r.raise(object.TypeError, "expected str, not %s", v.TypeName())
		return ""
	}
	return s.Text()
}

// format is Sprintf in which a Value stands for its repr.
func (r *run) format(format string, args ...any) (text string) {
	r.attempt(func() (err error) {
		text, err = r.t.Sprintf(format, args...)
		return err
	})
	return text
}

// describe is str(v).
func (r *run) describe(v object.Value) (text string) {
	r.attempt(func() (err error) {
		text, err = r.t.StrText(v)
		return err
	})
	return text
}

// each yields the items of an iterable until something fails.
func (r *run) each(iterable object.Value) iter.Seq[object.Value] {
	return func(yield func(object.Value) bool) {
		iterator := r.do(func() (object.Value, error) { return r.t.Iter(iterable) })
		for r.attempt(r.t.Poll) {
			item := r.do(func() (object.Value, error) { return r.t.Next(iterator) })
			if item.IsNull() || r.failed() || !yield(item) {
				return
			}
		}
	}
}

// snapshot returns the items of an iterable as a tuple.
func (r *run) snapshot(iterable object.Value) object.Value {
	return r.call(object.TupleType.Value(), iterable)
}

// setting returns an attribute of sys.
func (r *run) setting(name *object.Str) object.Value { return r.attr(r.t.Interp.Sys.Value(), name) }

func (r *run) modules() object.Value { return r.setting(names.modules) }

// imported returns an attribute of another module.
func (r *run) imported(module string, name *object.Str) object.Value {
	return r.do(func() (object.Value, error) { return r.t.ImportAttr(module, name) })
}

// keywordNames returns the names for callWith.
func keywordNames(keys ...*object.Str) *object.Tuple {
	items := make([]object.Value, len(keys))
	for i, key := range keys {
		items[i] = key.Value()
	}
	return object.SharedTuple(items...)
}
