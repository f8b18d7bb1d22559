package vm

import (
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// Code is a code object.
//
//py:type code weakref
//py:doc Compiled Python code.
type Code struct {
	object.Header

	// Set by prepare, on the first call.
	plainArity  int32          // the number of parameters if all are positional, and otherwise -1
	isInherited bool           // from an image, which answers for the memory of its body
	locals      int            //
	registers   int            //
	start       *lower.Instr   `walk:"shared" copy:"shared"` // the first instruction, past any Resume
	caches      *cache         `walk:"more" copy:"more"`     // the first, with one for each site
	program     *lower.Program `walk:"more" copy:"shared"`

	consts   *object.Value `walk:"more" copy:"more"` // the first; nil until they are needed
	body     *Body         `walk:"more" copy:"shared"`
	Filename *object.Str   `py:"co_filename"`
	watch    *codeWatch
}

// codeWatch is what code gets once a tool takes an interest in it.
type codeWatch struct {
	traced *lower.Traced `walk:"shared" copy:"shared"` // nil until the code runs while it is watched
	events *codeEvents
}

func (c *Code) watched() *codeWatch {
	if c.watch == nil {
		c.watch = new(codeWatch)
	}
	return c.watch
}

func (c *Code) traced() *lower.Traced {
	if c.watch == nil {
		return nil
	}
	return c.watch.traced
}

func (c *Code) events() *codeEvents {
	if c.watch == nil {
		return nil
	}
	return c.watch.events
}

func (c *Code) source() *bytecode.Code { return c.body.parts().source }

// name returns one of co_names.
func (c *Code) name(index int) *object.Str { return c.body.parts().names[index] }

func (c *Code) localNames() []*object.Str { return c.body.parts().locals }

// NewCode returns a code object for a body.
func NewCode(t *object.Thread, body *Body, filename *object.Str) *Code {
	if body.unit.origin != Library {
		t.Charge(body.unit.total())
	}
	return newCode(t, body, filename)
}

func newCode(t *object.Thread, body *Body, filename *object.Str) *Code {
	return &Code{Header: t.Header(CodeType), plainArity: -1, body: body, Filename: filename}
}

// Name returns co_name.
//
//py:getter co_name
func (c *Code) Name() *object.Str { return c.body.name }

// QualName returns co_qualname.
//
//py:getter co_qualname
func (c *Code) QualName() *object.Str { return c.body.qualName }

// Flags returns co_flags.
func (c *Code) Flags() bytecode.Flags { return c.source().Flags }

// FreeCount returns the number of cells that a closure for the code has.
func (c *Code) FreeCount() int { return c.body.freeCount }

// constants returns co_consts, with a code object for each nested body and with names interned.
func (c *Code) constants(t *object.Thread) []object.Value {
	if c.consts != nil {
		return c.madeConstants()
	}
	p := c.body.parts()
	c.charge(t, (len(p.consts)+len(p.names))*(constantSize+tableEntrySize))
	consts, copied := p.consts, false
	for i, shared := range p.consts {
		var own object.Value
		if shared.IsNull() {
			child := newCode(t, p.children[i], c.Filename)
			own, child.isInherited = child.Value(), c.isInherited
		} else if own = internConstant(t, shared); own == shared {
			continue
		}
		if !copied {
			consts, copied = slices.Clone(consts), true
			t.Charge(object.SliceSize(consts))
		}
		consts[i] = own
	}
	c.setConstants(consts)
	return consts
}

// SetFilename changes the file name, also of nested code that has the same one.
func (c *Code) SetFilename(filename *object.Str) {
	old := c.Filename
	for pending := []*Code{c}; len(pending) > 0 && !old.Equal(filename); {
		next := pending[len(pending)-1]
		pending, next.Filename = pending[:len(pending)-1], filename
		for _, v := range next.madeConstants() {
			if child, ok := AsCode(v); ok && child.Filename.Equal(old) {
				pending = append(pending, child)
			}
		}
	}
}

// Bytecode returns the code in its exchange format. It fails if code.replace gave it constants that have none.
func (c *Code) Bytecode(t *object.Thread) (*bytecode.Code, error) {
	code := *c.source()
	code.Filename = c.Filename.Text()
	consts, err := toConsts(t, c.constants(t))
	if consts == nil && err == nil {
		err = t.ValueErrorf("unmarshallable object")
	}
	code.Consts = consts
	return &code, err
}

// prepare makes the code ready to run.
func (c *Code) prepare(t *object.Thread) error {
	var stopped error
	program, err := c.body.lower(func() error {
		stopped = t.Sched.Poll()
		return stopped
	})
	if stopped != nil {
		return stopped
	}
	if err != nil {
		return t.Errorf(object.SystemError, "invalid bytecode in %s: %v", c.QualName(), err)
	}
	c.charge(t, programSize(program))
	c.constants(t)
	c.makeCaches(t, program.Sites)
	c.program, c.locals, c.registers, c.start = program, program.Locals, program.Registers, &program.Instrs[0]
	if c.start.Op == lower.Resume {
		c.start = &program.Instrs[1]
	}
	if source := c.source(); lower.ParameterCount(source) == source.ArgCount {
		c.plainArity = int32(source.ArgCount)
	}
	return nil
}

// makeCaches makes an empty cache for each site.
func (c *Code) makeCaches(t *object.Thread, sites []int32) {
	if len(sites) > 0 {
		caches := make([]cache, len(sites))
		c.caches = &caches[0]
		t.Charge(object.SliceSize(caches))
	}
}

// sites returns, for each cache, the index of its name. Those of a traced program start with those of the plain one.
func (c *Code) sites() []int32 {
	if traced := c.traced(); traced != nil {
		return traced.Sites
	} else if c.program != nil {
		return c.program.Sites
	}
	return nil
}

//py:slot Repr
func (c *Code) repr(t *object.Thread) (string, error) {
	return t.Sprintf(`<code object %s at %#x, file "%s", line %d>`, c.Name(), t.Address(c.Value()), c.Filename, c.FirstLine())
}
