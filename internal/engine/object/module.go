package object

import (
	"slices"
	"sync"
)

// Module is a module. It is always in dictionary mode.
//
//py:type module subclassable dict weakref
//py:doc A namespace of global variables, with a name and an optional docstring.
type Module struct {
	Header
	def      *ModuleDef `walk:"shared" copy:"more"`
	deferred []deferredEntry
	executed bool
	isBlank  bool // Exec is to add the members of def
}

// NewModule returns an empty module.
func (t *Thread) NewModule(name *Str) *Module {
	m := New[Module](t, ModuleType)
	dict := m.Dict(t)
	dict.SetStr(t, names.__name__, name.Value())
	for _, key := range moduleAttributes {
		dict.SetStr(t, key, None)
	}
	return m
}

var moduleAttributes = []*Str{names.__doc__, names.__package__, names.__loader__, names.__spec__}

// Dict returns the module's namespace.
func (m *Module) Dict(t *Thread) *Dict { return t.InstanceDict(m.Value()) }

// Get returns an entry of the module's namespace, or null.
func (m *Module) Get(name *Str) Value { return m.Value().OwnAttr(name) }

// Set stores an entry in the module's namespace.
func (m *Module) Set(t *Thread, name *Str, value Value) { m.Dict(t).SetStr(t, name, value) }

// ModuleDef describes a native module. It is static data, from which each interpreter makes its own module.
type ModuleDef struct {
	Name      string
	Doc       string
	Functions []FuncDef
	Types     []*Type // each under its __name__
	// Constants adds attributes that are shared values. It runs once for the process.
	Constants func(add func(name string, v Value))
	// Init adds what belongs to one interpreter.
	Init func(t *Thread, m *Module) error
	// ReplacesSource says that CPython writes the module in Python, so that its functions have __globals__.
	ReplacesSource bool
	// Host is the embedding program's own description of a module that it supplied. Values then names what Init adds.
	Host   any
	Values []*Str

	once     sync.Once
	pristine *Dict // shared; the functions' entries come right after moduleAttributes
}

// IsHosted reports whether the embedding program supplied the module.
func (def *ModuleDef) IsHosted() bool { return def.Host != nil }

// Create returns a new module with the functions, types and constants. Exec completes it.
func (def *ModuleDef) Create(t *Thread) *Module {
	m := New[Module](t, ModuleType)
	m.def = def
	t.SetInstanceDict(m.Value(), m.members(t))
	return m
}

// CreateForScript is Create for a caller that need not go on to Exec. A module whose functions
// rely on its Init stays empty until then.
func (def *ModuleDef) CreateForScript(t *Thread) *Module {
	if def.Init == nil {
		return def.Create(t)
	}
	m := t.NewModule(t.InternText(def.Name))
	m.def, m.isBlank = def, true
	return m
}

// members returns a namespace with the functions, types and constants of a native module.
func (m *Module) members(t *Thread) *Dict {
	def := m.def
	def.once.Do(def.buildPristine)
	dict := def.pristine.Copy(t)
	functions := make([]Builtin, len(def.Functions))
	for i := range functions {
		functions[i] = Builtin{Header: t.Header(BuiltinType), Def: &def.Functions[i], Self: m.Value()}
		dict.entries[1+len(moduleAttributes)+i].value = functions[i].Value()
	}
	return dict
}

// fill gives a blank module its members, and keeps what the import system has set.
func (m *Module) fill(t *Thread) {
	dict, members := m.Dict(t), m.members(t)
	dict.Expect(t, members.Len())
	for key, value := range members.All() {
		if name := Unchecked[Str](key); dict.GetStr(name).IsAbsent() {
			dict.SetStr(t, name, value)
		}
	}
}

// Exec runs the Init of a module made by ModuleDef.Create, once. It does nothing to other modules.
func (m *Module) Exec(t *Thread) error {
	def := m.def
	if def == nil || def.Init == nil || m.executed {
		return nil
	}
	m.executed = true
	if m.isBlank {
		m.fill(t)
	}
	defer t.Release(t.Hold(m.Value()))
	return def.Init(t, m)
}

func (def *ModuleDef) buildPristine() {
	d := newSharedDict()
	add := func(name string, v Value) { d.SetStr(nil, SharedStr(name), v) }
	add("__name__", SharedStr(def.Name).Value())
	for _, key := range moduleAttributes {
		add(key.text, None)
	}
	if def.Doc != "" {
		add("__doc__", SharedStr(def.Doc).Value())
	}
	for fn := range slices.Values(def.Functions) {
		add(fn.Name, None)
	}
	for _, typ := range def.Types {
		add(typ.ShortName(), typ.Value())
	}
	if def.Constants != nil {
		def.Constants(add)
	}
	d.resize(nil, d.Len()+16) // room for what Init and the import system add
	def.pristine = d
}
