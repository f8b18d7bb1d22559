package core

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"weak"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/subpy/subpy/ext/wasm/internal/wasi"
	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/panics"
)

// A program is a compiled file. It never changes, and all interpreters share it.
type program struct {
	*wasmfile.File
	size     int // of the file
	runtime  wazero.Runtime
	compiled wazero.CompiledModule

	system    []*wasi.Function // for each import, or nil if it is Python's
	functions []object.FuncDef // for each export, if it is a function
}

// compile gives each program a runtime of its own, since wazero frees nothing else completely.
func compile(data []byte) (_ *program, err error) {
	p := &program{size: len(data)}
	if p.File, err = wasmfile.Read(data); err != nil {
		return nil, err
	}
	ctx := context.Background()
	p.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))
	runtime.AddCleanup(p, func(r wazero.Runtime) { _ = r.Close(ctx) }, p.runtime) // its modules have nothing to lose
	host := p.runtime.NewHostModuleBuilder(wasmfile.Host)
	for i, needed := range append(slices.Clip(p.Imports), wasmfile.Import{}) {
		system, err := systemFunction(needed)
		if err != nil {
			return nil, err
		}
		p.system = append(p.system, system)
		host.NewFunctionBuilder().WithGoFunction(hostFunction(i), apiTypes(needed.Params), apiTypes(needed.Results)).Export(strconv.Itoa(i))
	}
	if _, err := host.Instantiate(ctx); err != nil {
		return nil, err
	}
	if p.compiled, err = p.runtime.CompileModule(ctx, p.Binary); err != nil {
		return nil, err
	}
	p.Binary, p.functions = nil, make([]object.FuncDef, len(p.Exports))
	for i, e := range p.Exports {
		if e.Kind == wasmfile.FunctionKind {
			p.functions[i] = newFunction(e, p.Functions[e.Index])
		}
	}
	return p, nil
}

func apiTypes(types []wasmfile.ValueType) []api.ValueType {
	converted := make([]api.ValueType, len(types))
	for i, typ := range types {
		converted[i] = api.ValueType(typ) // both are the binary format's bytes
	}
	return converted
}

// systemFunction returns nil for an import that is not from WASI.
func systemFunction(needed wasmfile.Import) (*wasi.Function, error) {
	if needed.Module != wasi.ModuleName {
		return nil, nil
	}
	letters := func(types []wasmfile.ValueType) string {
		return strings.NewReplacer("i32", "i", "i64", "I", ", ", "").Replace(typeNames(types))
	}
	f := wasi.Lookup(needed.Name)
	if f == nil || f.Params != letters(needed.Params) || f.Results != letters(needed.Results) {
		return nil, fmt.Errorf("WASI has no function %s%s", needed.Name, describe(needed.Signature))
	}
	return f, nil
}

// A compilation is the making of a program, which several interpreters may wait for.
type compilation struct {
	done    chan struct{}
	program *program
	err     error
}

// keptSize bounds the files whose programs are kept while no interpreter has them.
const keptSize = 16 << 20

// cache knows the programs by the hashes of their files.
var cache = struct {
	sync.Mutex
	running map[[sha256.Size]byte]*compilation
	known   map[[sha256.Size]byte]weak.Pointer[program]
	kept    []*program // the latest last
	// slots bounds the compilations at once, since one whose importer has been stopped goes on.
	slots chan struct{}
}{
	running: map[[sha256.Size]byte]*compilation{}, known: map[[sha256.Size]byte]weak.Pointer[program]{},
	slots: make(chan struct{}, runtime.GOMAXPROCS(0)),
}

// programFor returns the program for a file, and compiles it unless another has. It is called without the turn, and
// gives up waiting for a slot once left is closed. measure is to count the time of compiling.
func programFor(data []byte, left <-chan struct{}, measure func(func() error) error) (*program, error) {
	key := sha256.Sum256(data)
	if c := findProgram(key, nil); c != nil {
		return c.wait()
	}
	select {
	case cache.slots <- struct{}{}:
	case <-left:
		return nil, context.Canceled
	}
	mine := &compilation{done: make(chan struct{})}
	if c := findProgram(key, mine); c != nil {
		<-cache.slots
		return c.wait()
	}
	mine.err = measure(func() error {
		return panics.Catch(func() (err error) { mine.program, err = compile(data); return err })
	})
	<-cache.slots
	publish(key, mine)
	return mine.wait()
}

func (c *compilation) wait() (*program, error) {
	<-c.done
	return c.program, c.err
}

var finished = func() chan struct{} { c := make(chan struct{}); close(c); return c }()

// findProgram returns nil if nobody has begun it. It then notes mine, unless that is nil.
func findProgram(key [sha256.Size]byte, mine *compilation) *compilation {
	cache.Lock()
	defer cache.Unlock()
	if p := cache.known[key].Value(); p != nil {
		return &compilation{done: finished, program: p}
	}
	c := cache.running[key]
	if c == nil && mine != nil {
		cache.running[key] = mine
	}
	return c
}

func publish(key [sha256.Size]byte, c *compilation) {
	cache.Lock()
	defer cache.Unlock()
	defer close(c.done)
	if delete(cache.running, key); c.err != nil {
		return
	}
	cache.known[key], cache.kept = weak.Make(c.program), append(cache.kept, c.program)
	runtime.AddCleanup(c.program, forget, key)
	const overhead = 64 << 10 // of a runtime
	for i, size := len(cache.kept)-1, 0; i >= 0; i-- {
		if size += cache.kept[i].size + overhead; size > keptSize {
			cache.kept = slices.Delete(cache.kept, 0, i+1)
			break
		}
	}
}

func forget(key [sha256.Size]byte) {
	cache.Lock()
	defer cache.Unlock()
	if cache.known[key].Value() == nil {
		delete(cache.known, key)
	}
}
