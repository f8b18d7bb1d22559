package core

import (
	"context"
	"runtime"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/ext/wasm/internal/wasi"
	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/engine/object"
)

// An instance is one interpreter's copy of a program. Its memory is a Go slice, so that no view of it can dangle.
//
//py:type wasm.Instance
type instance struct {
	object.Header
	program *program `walk:"shared" copy:"shared"`
	memory  []byte   `walk:"more" copy:"more"`
	system  wasi.State
	// Something may have a slice of the memory if it was ever exported, or while it is being indexed.
	wasExported bool
	indexings   int

	// A template has no machine, only the values of the globals. Its copy makes a machine on first use.
	live    *machine `walk:"more" copy:"more"`
	globals []uint64

	// lock keeps other threads out of a guest, whose own stack and heap are not made for them.
	lock  ceval.Lock `walk:"opaque" copy:"reset"`
	calls int        // in progress; more than one if an import calls back
	// isInSystem keeps out a finalizer or a signal handler that runs during a call of WASI, which has a slice of the memory.
	isInSystem bool
}

// A machine is an instance as wazero has it.
type machine struct {
	module                api.Module
	fuel, depth, headroom api.MutableGlobal
	stackPointer          api.MutableGlobal // or nil
	allocator             *allocator
	spares                []engine // the latest first
}

// An engine calls one function, and owns the stack for that.
type engine struct {
	function int
	api.Function
}

// Estimates of what wazero allocates.
const (
	machineSize   = 8 << 10
	entrySize     = 32       // for each function, global or element
	engineSize    = 12 << 10 // until its stack grows
	maxSpares     = 8
	grownPerDepth = 4 // a stack is doubled as it grows, and the depth is only an estimate
)

func (p *program) weight() int {
	return p.size + machineSize + entrySize*(len(p.Imports)+len(p.Globals)+p.TableSize)
}

func newInstance(t *object.Thread, p *program) (*instance, error) {
	size := p.MinPages*wasmfile.PageSize + p.weight()
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	t.Charge(size)
	in := object.New[instance](t, instanceType)
	in.program, in.memory = p, make([]byte, p.MinPages*wasmfile.PageSize)
	return in, nil
}

func (in *instance) walkMore(w *object.Walker) {
	if w.Charge(cap(in.memory)); in.live != nil {
		w.Charge(in.program.weight() + len(in.live.spares)*(engineSize+2*firstHeadroom))
	}
}

func (in *instance) relinkMore(c *object.Copier) {
	p, live := in.program, in.live
	switch {
	case in.calls > 0:
		c.Refuse("WebAssembly that is running")
	case p.ChangesTables, slices.ContainsFunc(p.Globals, func(g wasmfile.Global) bool { return g.IsMutable && !g.Type.IsNumber() }):
		c.Refuse("WebAssembly that changes its tables, or a global that is no number")
	case live != nil:
		in.globals = make([]uint64, len(p.Globals))
		for i, g := range p.Globals {
			if g.IsMutable {
				in.globals[i] = live.global(i).Get()
			}
		}
	}
	in.live, in.memory = nil, c.Bytes(in.memory)
}

//py:slot Finalize
func (in *instance) finalize(t *object.Thread) { in.system.Close(t) }

func (m *machine) global(index int) api.MutableGlobal { return m.named(wasmfile.GlobalExport(index)) }

func (m *machine) named(name string) api.MutableGlobal {
	return m.module.ExportedGlobal(name).(api.MutableGlobal)
}

// attach gives the instance a machine, unless it has one.
func (in *instance) attach(t *object.Thread) (err error) {
	if in.live != nil {
		return nil
	}
	p, m := in.program, &machine{allocator: &allocator{fixed: in.memory}}
	ctx := experimental.WithMemoryAllocator(context.Background(), m.allocator)
	if m.module, err = p.runtime.InstantiateModule(ctx, p.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions()); err != nil {
		return err
	}
	// The runtime lists the module until it is closed, and the module does not lead back here.
	runtime.AddCleanup(m, func(module api.Module) { _ = module.Close(context.Background()) }, m.module)
	if p.HasMemory {
		m.module.Memory().Grow(uint32(len(in.memory)/wasmfile.PageSize - p.MinPages))
	}
	m.allocator.fixed = nil
	m.fuel, m.depth, m.headroom = m.named(wasmfile.Fuel), m.named(wasmfile.Depth), m.named(wasmfile.Headroom)
	m.fuel.Set(fullFuel)
	if m.headroom.Set(firstHeadroom); p.StackPointer >= 0 {
		m.stackPointer = m.global(p.StackPointer)
	}
	for i, value := range in.globals {
		if p.Globals[i].IsMutable {
			m.global(i).Set(value)
		}
	}
	in.live, in.globals = m, nil
	t.Charge(p.weight())
	return nil
}

// takeEngine returns one that no other call is using.
func (m *machine) takeEngine(function int) engine {
	for i, e := range m.spares {
		if e.function == function {
			m.spares = slices.Delete(m.spares, i, i+1)
			return e
		}
	}
	return engine{function, m.module.ExportedFunction(wasmfile.FunctionExport(function))}
}

func (m *machine) keepEngine(e engine) {
	m.spares = slices.Insert(m.spares[:min(len(m.spares), maxSpares-1)], 0, e)
}
