package object

import "slices"

// EntryBuilder makes the value of a module's deferred entry. It is a top-level function, not a closure.
type EntryBuilder = func(t *Thread, m *Module) (Value, error)

type deferredEntry struct {
	name  *Str
	build EntryBuilder `walk:"shared" copy:"shared"`
}

// Defer replaces an entry of the module's namespace with one that is built when Python code first
// looks for it, or sees the whole namespace. If the name is assigned before then, build never runs.
func (m *Module) Defer(t *Thread, name *Str, build EntryBuilder) {
	m.Dict(t).PopStr(name)
	m.deferred = append(m.deferred, deferredEntry{name, build})
}

// Lookup is Get, but builds the entry if it is deferred.
func (m *Module) Lookup(t *Thread, name *Str) (Value, error) {
	if v := m.Get(name); !v.IsNull() {
		return v, nil
	}
	err := m.settle(t, name)
	return m.Get(name), err
}

// CompleteDict is Dict, after building every deferred entry.
func (m *Module) CompleteDict(t *Thread) (*Dict, error) {
	for _, entry := range slices.Clone(m.deferred) {
		if err := m.settle(t, entry.name); err != nil {
			return nil, err
		}
	}
	return m.Dict(t), nil
}

// settle makes a deferred entry an ordinary one. The entry stays deferred while it is being built,
// so that a thread which takes the turn meanwhile finds it too; the first value to be ready wins.
func (m *Module) settle(t *Thread, name *Str) error {
	isNamed := func(entry deferredEntry) bool { return entry.name.Equal(name) }
	i := slices.IndexFunc(m.deferred, isNamed)
	if i < 0 {
		return nil
	}
	if entry := m.deferred[i]; m.Get(name).IsNull() {
		defer t.Release(t.Hold(m.Value()))
		if err := t.Enter(); err != nil {
			return err
		}
		v, err := entry.build(t, m)
		t.Leave()
		if err != nil {
			return err
		}
		if m.Get(name).IsNull() {
			m.Set(t, entry.name, v)
		}
	}
	m.deferred = slices.DeleteFunc(m.deferred, isNamed)
	return nil
}
