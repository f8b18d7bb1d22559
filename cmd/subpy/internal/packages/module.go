// Package packages is what the command adds to Python for installed packages: ensurepip, the
// rules by which pip chooses wheels, and the doctor. They are written in Python, on one native module.
package packages

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules"
	"github.com/subpy/subpy/loader"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

var (
	//go:embed ensurepip.py
	ensurepip string
	//go:embed wheel_choice.py
	wheelChoice string
	//go:embed doctor.py
	doctor string
	//go:embed probe.py
	probe string
)

// Doctor is the module to run for subpy doctor.
const Doctor = "_subpy_doctor"

// Frozen returns the Python modules. Import looks for a frozen module before it searches the path,
// so those with pip's names reach any copy of pip, and cost other programs nothing.
func Frozen() []loader.Frozen {
	return []loader.Frozen{
		{Name: "ensurepip", Source: ensurepip},
		{Name: "pip._internal.utils.compatibility_tags", Source: wheelChoice},
		{Name: "pip._internal.index.package_finder", Source: wheelChoice},
		{Name: Doctor, Source: doctor},
		{Name: "_subpy_probe", Source: probe},
	}
}

// Module is _subpy_packages, which the [Frozen] modules need.
var Module = &object.ModuleDef{Name: "_subpy_packages", Doc: "The command's cores, and its copy of pip.", Functions: functions}

//py:function cores()
//py:doc Map the module of each core to its distribution, the releases that it stands in for, and its Go package.
func cores(t *object.Thread) object.Value {
	all, extensions := t.NewDict(), modules.Extensions()
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		e := extensions[name]
		all.SetStr(t, t.InternText(name), t.NewTuple(t.Text(e.Distribution), t.Text(e.Releases()), t.Text(e.GoPackage)).Value())
	}
	return all.Value()
}

//py:function stands_in_for(module, version, /)
//py:doc Report whether there is a core for a module in one release of its distribution.
func standsInFor(module, version string) bool {
	e, ok := modules.Extensions()[module]
	return ok && e.StandsInFor(version)
}

//py:function wasm_package()
//py:doc Return the Go package that loads WebAssembly.
func wasmPackage() string { return modules.WasmPackage }
