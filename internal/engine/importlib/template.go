package importlib

import "github.com/subpy/subpy/internal/engine/object"

// Adopt is Install for an interpreter that started from an image. The modules of the embedding program become
// the interpreter's own, and those that it does not have leave sys.modules.
func Adopt(t *object.Thread, shared *Shared, config Config) error {
	s := systemKey.Get(t)
	s.shared, s.config, s.hasForeignMisses = shared, config, true
	t.Interp.Importer = s
	for _, m := range s.hosted {
		if m.Definition() == nil {
			continue
		}
		name := t.NewStr(m.Definition().Name)
		def := s.Native(name.Text())
		if def == nil || !def.IsHosted() {
			if def = nil; t.Interp.Modules.GetStr(name) == m.Value() {
				t.Interp.Modules.PopStr(name)
			}
		}
		if err := m.Rebind(t, def); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) forgetForeignMisses() {
	if !r.sys.hasForeignMisses {
		return
	}
	r.sys.hasForeignMisses = false
	cache := r.setting(names.path_importer_cache)
	for entry := range r.each(r.snapshot(cache)) {
		if found := r.find(cache, entry); !found.IsNull() && found.IsNone() {
			r.remove(cache, entry)
		}
	}
}
