package interpreters

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/crossinterp"
	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
)

// A snapshot describes an exception, and refers to no object.
type snapshot struct {
	name, qualName, module string
	message                string
	display                string       // the traceback, or "" if it could not be formatted
	limit                  limits.Limit // that led to it, if any
}

func takeSnapshot(t *object.Thread, exc *object.Exception) *snapshot {
	defer t.Release(t.Hold(exc.Value()))
	class := exc.Type()
	s := &snapshot{name: class.ShortName(), qualName: class.QualName(), module: class.ModuleName(), limit: crossinterp.LimitBehind(t, exc)}
	var err error
	if s.message, err = t.StrText(exc.Value()); err != nil {
		s.message = "<exception str() failed>"
	}
	if lines, err := t.CallImported("traceback", names.format_exception, exc.Value()); err == nil {
		parts, _ := lines.ExactItems()
		if text, err := t.JoinStrs(parts); err == nil {
			s.display = strings.TrimSuffix(text.Text(), "\n")
		}
	}
	return s
}

func (s *snapshot) formatted() string {
	if s.module == "builtins" || s.module == "__main__" || s.module == "" {
		return s.qualName + ": " + s.message
	}
	return s.module + "." + s.qualName + ": " + s.message
}

// raise returns the snapshot as an exception of another class.
func (s *snapshot) raise(t *object.Thread, class *object.Type) error {
	if s.limit != "" {
		return t.Exceeded(s.limit, class, s.formatted())
	}
	return t.Errorf(class, "%s", s.formatted())
}

// value returns the snapshot as a namespace, or None if it is nil.
func (s *snapshot) value(t *object.Thread) object.Value {
	if s == nil {
		return object.None
	}
	class, ns := t.NewNamespace(), t.NewNamespace()
	class.Dict(t).SetStr(t, names.__name__, t.Text(s.name))
	class.Dict(t).SetStr(t, names.__qualname__, t.Text(s.qualName))
	class.Dict(t).SetStr(t, names.__module__, t.Text(s.module))
	attrs := ns.Dict(t)
	attrs.SetStr(t, names.type_, class.Value())
	attrs.SetStr(t, names.msg, t.Text(s.message))
	attrs.SetStr(t, names.formatted, t.Text(s.formatted()))
	if s.display != "" {
		attrs.SetStr(t, names.errdisplay, t.Text(s.display))
	}
	if s.limit != "" {
		crossinterp.MarkLimit(t, ns, s.limit)
	}
	return ns.Value()
}

//py:function capture_exception(exc=None)
//py:doc Return a description of an exception that refers to none of its objects, or None for None.
func captureException(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNone() {
		return object.None, nil
	}
	exc, ok := object.AsException(v)
	if !ok {
		return object.Null, t.TypeErrorf("expected exception, got %s", v)
	}
	return takeSnapshot(t, exc).value(t), nil
}
