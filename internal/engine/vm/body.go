package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Body is compiled code that belongs to no interpreter and no file. Any goroutine may use it.
type Body struct {
	unit           *unit
	code           bytecode.Const // a *bytecode.Code or a *bytecode.Deferred
	name, qualName *object.Str
	freeCount      int
	converted      atomic.Pointer[parts]
}

// parts are what a body needs to be run or inspected, which most never are.
type parts struct {
	source        *bytecode.Code
	names, locals []*object.Str
	consts        []object.Value // null where children has the constant
	children      []*Body        // nil, or parallel to consts

	program    atomic.Pointer[lower.Program]
	wasLowered atomic.Bool
	cleanup    atomic.Pointer[[]bool] // found when a thread is first stopped here

	loweredTraced sync.Once
	traced        *lower.Traced
}

// NewBody wraps code, which must not change afterwards. The work of converting, verifying and
// lowering each part is put off until an interpreter needs it.
func NewBody(code *bytecode.Code, origin Origin) *Body {
	return (&unit{origin: origin, size: treeSize(code)}).body(code)
}

// UnmarshalBody reads a body from data that never changes, and keeps that. It puts off decoding too.
func UnmarshalBody(data []byte, origin Origin) (*Body, error) {
	code, err := bytecode.Defer(data)
	if err != nil {
		return nil, err
	}
	deferred, ok := code.(*bytecode.Deferred)
	if !ok {
		return NewBody(code.(*bytecode.Code), origin), nil
	}
	u := &unit{origin: origin}
	u.dataSize, u.size = deferred.Size()
	return u.body(code), nil
}

func (u *unit) body(code bytecode.Const) *Body {
	var name, qualName string
	var kinds []bytecode.LocalKind
	switch code := code.(type) {
	case *bytecode.Code:
		name, qualName, kinds = code.Name, code.QualName, code.LocalKinds
	case *bytecode.Deferred:
		name, qualName, kinds = code.Head()
	default:
		return nil
	}
	b := &Body{unit: u, code: code, name: u.str(name), freeCount: lower.FreeCount(kinds)}
	if u.size += object.SizeOf(b); qualName == name {
		b.qualName = b.name
	} else {
		b.qualName = u.str(qualName)
	}
	return b
}

// Bytecode returns the code, with a file name.
func (b *Body) Bytecode(filename string) *bytecode.Code {
	return withFilename(b.code, filename, map[bytecode.Const]*bytecode.Code{}).(*bytecode.Code)
}

// withFilename returns any constant but code as it is.
func withFilename(c bytecode.Const, filename string, done map[bytecode.Const]*bytecode.Code) bytecode.Const {
	switch code := c.(type) {
	case *bytecode.Code:
		if code.Filename == filename {
			return code
		}
	case *bytecode.Deferred:
	default:
		return c
	}
	if done[c] == nil {
		renamed := *decoded(c)
		renamed.Filename, renamed.Consts = filename, slices.Clone(renamed.Consts)
		for i, nested := range renamed.Consts {
			renamed.Consts[i] = withFilename(nested, filename, done)
		}
		done[c] = &renamed
	}
	return done[c]
}

func decoded(code bytecode.Const) *bytecode.Code {
	if deferred, ok := code.(*bytecode.Deferred); ok {
		return deferred.Decode()
	}
	return code.(*bytecode.Code)
}

func (b *Body) parts() *parts {
	if p := b.converted.Load(); p != nil {
		return p
	}
	return b.convert()
}

// convert makes the shared Python values of the names and constants.
func (b *Body) convert() *parts {
	u := b.unit
	u.Lock()
	defer u.Unlock()
	if p := b.converted.Load(); p != nil {
		return p
	}
	before, source := u.footprint(), decoded(b.code)
	p := &parts{source: source, names: u.strs(source.Names), locals: u.strs(source.LocalNames), consts: make([]object.Value, len(source.Consts))}
	for i, c := range source.Consts {
		child := u.body(c)
		if child == nil {
			p.consts[i] = u.constant(c)
			continue
		}
		if p.children == nil {
			p.children = make([]*Body, len(p.consts))
		}
		p.children[i] = child
	}
	if u.size += p.size(); u.dataSize > 0 {
		u.size += decodedSize(source)
	}
	u.grow(u.footprint() - before)
	b.converted.Store(p)
	return p
}

// lower takes no lock, so that an interpreter neither waits for another nor shares its failure.
func (b *Body) lower(poll func() error) (*lower.Program, error) {
	p := b.parts()
	if p.program.Load() == nil {
		program, err := lower.LowerPolling(p.source, poll)
		// A module or a class body runs once, unless there are other interpreters.
		if err != nil || p.source.Flags&bytecode.FlagOptimized == 0 && !p.wasLowered.Swap(true) {
			return program, err
		}
		if p.program.CompareAndSwap(nil, program) {
			b.unit.grow(programSize(program))
		}
	}
	return p.program.Load(), nil
}

// lowerTraced returns nil for forged code that is only valid as long as no trace function raises.
func (b *Body) lowerTraced() *lower.Traced {
	p := b.parts()
	p.loweredTraced.Do(func() {
		if p.traced, _ = lower.LowerTraced(p.source); p.traced != nil {
			b.unit.grow(tracedSize(p.traced))
		}
	})
	return p.traced
}

// Filename returns the name of the file that the code was compiled from.
func (b *Body) Filename() string { return b.parts().source.Filename }
