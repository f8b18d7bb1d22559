package resource

import (
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/preexec"
)

// These stand in for their namesakes in a preexec_fn.

//py:function child.getrlimit(resource, /)
func getChildLimit(t *object.Thread, resource kind) (object.Value, error) {
	limit, err := preexec.Child(t).Limit(int(resource))
	return limitPair(t, limit), t.OSError(err)
}

//py:function child.setrlimit(resource, limits, /)
func setChildLimit(t *object.Thread, resource kind, pair object.Value) error {
	limit, err := parseLimit(t, pair)
	if err != nil {
		return err
	}
	return ownLimitError(t, preexec.Child(t).SetLimit(int(resource), *limit))
}
