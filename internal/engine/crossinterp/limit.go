package crossinterp

import (
	"syscall"

	"github.com/subpy/subpy/internal/engine/limits"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host"
)

// GoErrorOf returns the Go error that an exception stands for, or nil. It is a limits.Limit if the
// exception was raised for any limit, or reports a child's exception that was.
func GoErrorOf(t *object.Thread, exc *object.Exception) error {
	err := exc.Unwrap()
	switch {
	case err == syscall.EMFILE:
		return limits.Limit("OpenFiles")
	case err == host.ErrOutputLimit && t.Interp.Host.Descriptors.OutputWasCut():
		return limits.Limit("Output")
	case err == host.ErrQuota:
		return limits.Limit("Quota")
	case err != nil:
		return err
	}
	if report := exc.Value().OwnAttr(names.excinfo); report.Or(object.None).Is(object.NamespaceType) {
		if marker, ok := object.AsException(report.OwnAttr(names._limit).Or(object.None)); ok {
			return marker.Unwrap()
		}
	}
	return nil
}

// LimitBehind returns the limit that raised exc, an exception that led to it, or one that it groups. It is empty if none did.
func LimitBehind(t *object.Thread, exc *object.Exception) limits.Limit {
	const maxVisits = 1000 // which also ends a chain that loops
	for pending, i := []*object.Exception{exc}, 0; i < min(len(pending), maxVisits); i++ {
		exc = pending[i]
		if limit, ok := GoErrorOf(t, exc).(limits.Limit); ok {
			return limit
		}
		if exc.Cause != nil {
			pending = append(pending, exc.Cause)
		} else if exc.Context != nil && !exc.SuppressContext {
			pending = append(pending, exc.Context)
		}
		if group, ok := object.AsExceptionGroupObject(exc.Value()); ok && group.Exceptions != nil {
			for _, member := range group.Exceptions.Items[:min(len(group.Exceptions.Items), max(maxVisits-len(pending), 0))] {
				pending = append(pending, object.Unchecked[object.Exception](member))
			}
		}
	}
	return ""
}

// MarkLimit records a limit in the report of a child's exception, which the library makes the excinfo of an
// ExecutionFailed. The mark is an exception, since a script cannot put a Go error in one.
func MarkLimit(t *object.Thread, report *object.Namespace, limit limits.Limit) {
	marker := t.NewException(object.ExceptionType, t.Text(limit.Error())).Wrapping(limit)
	report.Dict(t).SetStr(t, names._limit, marker.Value())
}
