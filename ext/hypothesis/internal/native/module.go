// Package native is the module hypothesis._native, and those inside it.
package native

import (
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

const name = "hypothesis._native"

// Module is hypothesis._native.
var Module = &object.ModuleDef{Name: name, Init: initModule}

// submodules lists each module after its parent.
var submodules = []*object.ModuleDef{
	{Name: name + ".internal"},
	{Name: name + ".internal.cathetus", Functions: cathetusFunctions},
	{Name: name + ".internal.floats", Functions: floatsFunctions},
}

func initModule(t *object.Thread, m *object.Module) error {
	// The package has its version from this module, so only its metadata knows it.
	version, err := t.CallImported("importlib.metadata", names.version, names.hypothesis.Value())
	if err != nil {
		return err
	}
	m.Set(t, names.__version__, version)
	made := map[string]*object.Module{name: m}
	for _, def := range submodules {
		dot, sub := strings.LastIndexByte(def.Name, '.'), def.Create(t)
		made[def.Name] = sub
		made[def.Name[:dot]].Set(t, t.InternText(def.Name[dot+1:]), sub.Value())
		t.Interp.Modules.SetStr(t, t.InternText(def.Name), sub.Value())
	}
	return nil
}
