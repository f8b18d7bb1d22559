package object

// Import returns the module with an absolute, possibly dotted, name.
func (t *Thread) Import(name string) (Value, error) { return t.Interp.Importer.ImportModule(t, name) }

// ImportAttr returns an attribute of a module, importing it if need be.
func (t *Thread) ImportAttr(module string, name *Str) (Value, error) {
	m, err := t.Import(module)
	if err != nil {
		return Null, err
	}
	return t.GetAttr(m, name)
}

// CallImported calls a function of a module, importing it if need be.
func (t *Thread) CallImported(module string, name *Str, args ...Value) (Value, error) {
	defer t.Release(t.Hold(args...))
	fn, err := t.ImportAttr(module, name)
	if err != nil {
		return Null, err
	}
	return t.Call(fn, args...)
}

// Warn issues a warning attributed to the running Python frame. It fails if warnings are errors.
func (t *Thread) Warn(category *Type, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err == nil {
		_, err = t.CallImported("_warnings", names.warn, t.Text(message), category.Value())
	}
	return err
}

// Unraisable reports an error that cannot propagate. message may be empty and object null.
func (t *Thread) Unraisable(err error, message string, object Value) {
	t.Interp.Reporter.Unraisable(t, t.Exception(err), message, object)
}

// Audit raises an auditing event.
func (t *Thread) Audit(event string, args ...Value) error {
	if len(t.Interp.AuditHooks) == 0 {
		return nil
	}
	name, arguments := t.NewStr(event).Value(), t.NewTuple(args...).Value()
	for _, hook := range t.Interp.AuditHooks {
		if err := t.Interp.Reporter.Audit(t, hook, name, arguments); err != nil {
			return err
		}
	}
	return nil
}
