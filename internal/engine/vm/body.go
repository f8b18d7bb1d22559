package vm

import (
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Body is compiled code that belongs to no interpreter and no file. Any goroutine may use it.
type Body struct {
	source *bytecode.Code
	unit   *unit

	name, qualName *object.Str

	converted     sync.Once
	names, locals []*object.Str
	consts        []object.Value // null where children has the constant
	children      []*Body        // nil, or parallel to consts

	measured sync.Once
	sizes    bodySizes

	program atomic.Pointer[lower.Program]
	cleanup atomic.Pointer[[]bool] // found when a thread is first stopped here

	loweredTraced sync.Once
	traced        *lower.Traced
}

// NewBody wraps code, which must not change afterwards. The work of converting, verifying and
// lowering each part is put off until an interpreter needs it.
func NewBody(code *bytecode.Code, origin Origin) *Body { return (&unit{origin: origin}).body(code) }

// UnmarshalBody reads a body from data that never changes, and keeps that.
func UnmarshalBody(data []byte, origin Origin) (*Body, error) {
	code, err := bytecode.UnmarshalInPlace(data)
	if err != nil {
		return nil, err
	}
	return (&unit{origin: origin, size: cap(data), hasTables: true}).body(code), nil
}

func (u *unit) body(code *bytecode.Code) *Body {
	b := &Body{source: code, unit: u, name: u.str(code.Name)}
	if b.qualName = b.name; code.QualName != code.Name {
		b.qualName = object.SharedStr(code.QualName)
		u.made(b.qualName.Value(), len(code.QualName))
	}
	return b
}

// Bytecode returns the code, with a file name.
func (b *Body) Bytecode(filename string) *bytecode.Code {
	return withFilename(b.source, filename, map[*bytecode.Code]*bytecode.Code{})
}

func withFilename(code *bytecode.Code, filename string, done map[*bytecode.Code]*bytecode.Code) *bytecode.Code {
	if code.Filename == filename {
		return code
	}
	if done[code] == nil {
		renamed := *code
		renamed.Filename, renamed.Consts = filename, make([]bytecode.Const, len(code.Consts))
		for i, c := range code.Consts {
			if child, ok := c.(*bytecode.Code); ok {
				c = withFilename(child, filename, done)
			}
			renamed.Consts[i] = c
		}
		done[code] = &renamed
	}
	return done[code]
}

// convert makes the shared Python values of the names and constants, and returns b. Most functions never need them.
func (b *Body) convert() *Body {
	b.converted.Do(func() {
		b.unit.Lock()
		defer b.unit.Unlock()
		before := b.unit.footprint()
		b.names, b.locals = b.unit.strs(b.source.Names), b.unit.strs(b.source.LocalNames)
		b.consts = make([]object.Value, len(b.source.Consts))
		for i, c := range b.source.Consts {
			child, ok := c.(*bytecode.Code)
			if !ok {
				b.consts[i] = b.unit.constant(c)
				continue
			}
			if b.children == nil {
				b.children = make([]*Body, len(b.consts))
			}
			b.children[i] = b.unit.body(child)
		}
		b.unit.grow(b.unit.footprint() - before + b.convertedSize())
	})
	return b
}

// lower takes no lock, so that an interpreter neither waits for another nor shares its failure.
func (b *Body) lower(poll func() error) (*lower.Program, error) {
	if b.program.Load() == nil {
		program, err := lower.LowerPolling(b.source, poll)
		if err != nil {
			return nil, err
		}
		if b.program.CompareAndSwap(nil, program) {
			b.unit.grow(programSize(program))
		}
	}
	return b.program.Load(), nil
}

// lowerTraced returns nil for forged code that is only valid as long as no trace function raises.
func (b *Body) lowerTraced() *lower.Traced {
	b.loweredTraced.Do(func() {
		if b.traced, _ = lower.LowerTraced(b.source); b.traced != nil {
			b.unit.grow(tracedSize(b.traced))
		}
	})
	return b.traced
}

// Filename returns the name of the file that the code was compiled from.
func (b *Body) Filename() string { return b.source.Filename }
