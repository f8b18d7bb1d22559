package warnings

import "github.com/subpy/subpy/internal/engine/object"

// passesFilters reports whether the warning is to be shown, and remembers it if it is shown only once.
// What it holds is released by its caller.
func (w *warning) passesFilters(t *object.Thread) (bool, error) {
	key := t.Pack(w.text, w.category, object.Int(w.line))
	t.Hold(key)
	if seen, err := isRegistered(t, w.registry, key); seen || err != nil {
		return false, err
	}
	action, filter, err := w.findAction(t)
	if err != nil {
		return false, err
	}
	switch action.Text() {
	case "error":
		return false, t.RaiseValue(w.message)
	case "ignore":
		return false, nil
	case "always", "all":
		return true, nil
	}
	if err := register(t, w.registry, key); err != nil {
		return false, err
	}
	switch action.Text() {
	case "default":
		return true, nil
	case "module":
		return isFirst(t, w.registry, t.Pack(w.text, w.category, object.Int(0)))
	case "once":
		registry, err := w.onceRegistry(t)
		if err != nil {
			return false, err
		}
		return isFirst(t, registry, t.Pack(w.text, w.category))
	}
	return false, t.Errorf(object.RuntimeError, "Unrecognized action (%s) in warnings.filters:\n %s", action.Value(), filter)
}

func (w *warning) onceRegistry(t *object.Thread) (object.Value, error) {
	if !w.registry.IsNone() {
		return w.registry, nil
	}
	registry, err := setting(t, names.onceregistry, &stateOf(t).onceRegistry)
	if err == nil && !registry.IsA(object.DictType) {
		err = t.TypeErrorf("_warnings.onceregistry must be a dict, not '%s'", registry.TypeName())
	}
	return registry, err
}

// isRegistered looks key up in a registry, which may be None. It empties one that predates the filters.
func isRegistered(t *object.Thread, registry, key object.Value) (bool, error) {
	dict, ok := object.AsDict(registry)
	if !ok {
		return false, nil
	}
	if version := object.Int(stateOf(t).version); dict.GetStr(names.version) != version {
		dict.Clear()
		dict.SetStr(t, names.version, version)
	}
	entry, err := dict.Get(t, key)
	if err != nil || entry.IsNull() {
		return false, err
	}
	return t.Truth(entry)
}

func register(t *object.Thread, registry, key object.Value) error {
	if dict, ok := object.AsDict(registry); ok {
		return dict.Set(t, key, object.True)
	}
	return nil
}

// isFirst registers key, and reports whether it is new.
func isFirst(t *object.Thread, registry, key object.Value) (bool, error) {
	if seen, err := isRegistered(t, registry, key); seen || err != nil {
		return false, err
	}
	return true, register(t, registry, key)
}

// currentFilters returns those of the context, if catch_warnings has put any there, or else the global ones.
func currentFilters(t *object.Thread) (*object.List, error) {
	s := stateOf(t)
	var err error
	filters := s.context.Current(t)
	if filters.IsAbsent() {
		filters, err = setting(t, names.filters, &s.filters)
	} else {
		filters, err = t.GetAttr(filters, names._filters)
	}
	if err != nil {
		return nil, err
	}
	list, ok := object.AsList(filters)
	if !ok {
		return nil, t.ValueErrorf("_warnings.filters must be a list")
	}
	return list, nil
}

// IsIgnored reports whether the filters plainly ignore every warning of a category, so that a message need not be made.
func IsIgnored(t *object.Thread, category *object.Type) bool {
	filters, err := currentFilters(t)
	if err != nil {
		return false // the warning will meet the same error
	}
	for _, filter := range filters.Items {
		fields, _ := filter.ExactItems()
		if len(fields) != 5 || !fields[2].Is(object.TypeType) {
			return false
		}
		if category.IsSubtype(object.Unchecked[object.Type](fields[2])) {
			action, ok := object.AsStr(fields[0])
			return ok && action.Equal(names.ignore) && fields[1].IsNone() && fields[3].IsNone() && fields[4] == object.Int(0)
		}
	}
	return false
}

// findAction returns the action of the first filter that matches, and that filter; or else the
// default action and None.
func (w *warning) findAction(t *object.Thread) (action *object.Str, filter object.Value, err error) {
	filters, err := currentFilters(t)
	if err != nil {
		return nil, object.Null, err
	}
	t.Hold(filters.Value())
	for i := 0; i < len(filters.Items); i++ {
		filter = filters.Items[i]
		fields, ok := object.AsTuple(filter)
		if !ok || len(fields.Items) != 5 {
			return nil, filter, t.ValueErrorf("_warnings.filters item %d isn't a 5-tuple", i)
		}
		if action, ok = object.AsStr(fields.Items[0]); !ok {
			return nil, filter, t.TypeErrorf("action must be a string, not '%s'", fields.Items[0].TypeName())
		}
		t.Hold(filter)
		if matched, err := w.matches(t, fields.Items[1:]); matched || err != nil {
			return action, filter, err
		}
	}
	fallback, err := setting(t, names.defaultaction, &stateOf(t).defaultAction)
	if err != nil {
		return nil, object.Null, err
	}
	action, ok := object.AsStr(fallback)
	if !ok {
		err = t.TypeErrorf("_warnings.defaultaction must be a string, not '%s'", fallback.TypeName())
	}
	return action, object.None, err
}

// matches applies a filter's conditions: on the text, the category, the module and the line.
func (w *warning) matches(t *object.Thread, conditions []object.Value) (bool, error) {
	if ok, err := matchesPattern(t, conditions[0], w.text); !ok || err != nil {
		return false, err
	}
	if ok, err := t.IsSubclass(w.category, conditions[1]); !ok || err != nil {
		return false, err
	}
	if ok, err := matchesPattern(t, conditions[2], w.module); !ok || err != nil {
		return false, err
	}
	line, err := t.ToInt(conditions[3])
	return line == 0 || line == w.line, err
}

// matchesPattern takes None for anything, a str for itself, or a regular expression.
func matchesPattern(t *object.Thread, pattern, text object.Value) (bool, error) {
	switch {
	case pattern.IsNone():
		return true, nil
	case pattern.Is(object.StrType):
		return t.Equal(pattern, text)
	}
	match, err := t.CallMethod(pattern, names.match, text)
	if err != nil {
		return false, err
	}
	return t.Truth(match)
}
