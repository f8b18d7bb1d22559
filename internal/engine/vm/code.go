package vm

import (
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
	plainArity int            // the number of parameters if all are positional, and otherwise -1
	locals     int            //
	registers  int            //
	start      *lower.Instr   `walk:"shared"` // the first instruction, past any Resume
	caches     *cache         `walk:"more"`   // the first of cacheCount
	program    *lower.Program `walk:"more"`

	consts                []object.Value // nil until first needed
	body                  *Body          `walk:"more"`
	Filename              *object.Str    `py:"co_filename"`
	freeCount, cacheCount int32

	traced *lower.Traced `walk:"more"` // nil until the code runs while it is watched
	events *codeEvents
}

// NewCode returns a code object for a body.
func NewCode(t *object.Thread, body *Body, filename *object.Str) *Code {
	if body.unit.origin != Library {
		t.Charge(body.measure().total())
	}
	return newCode(t, body, filename)
}

func newCode(t *object.Thread, body *Body, filename *object.Str) *Code {
	return &Code{Header: t.Header(CodeType), plainArity: -1, body: body, Filename: filename, freeCount: int32(lower.FreeCount(body.source))}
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
func (c *Code) Flags() bytecode.Flags { return c.body.source.Flags }

// FreeCount returns the number of cells that a closure for the code has.
func (c *Code) FreeCount() int { return int(c.freeCount) }

// constants returns co_consts, with a code object for each nested body and with names interned.
func (c *Code) constants(t *object.Thread) []object.Value {
	if c.consts != nil {
		return c.consts
	}
	c.consts = c.body.convert().consts
	c.body.charge(t, (len(c.consts)+len(c.body.names))*(constantSize+tableEntrySize))
	copied := false
	for i, shared := range c.body.consts {
		var own object.Value
		if shared.IsNull() {
			own = newCode(t, c.body.children[i], c.Filename).Value()
		} else if own = internConstant(t, shared); own == shared {
			continue
		}
		if !copied {
			c.consts, copied = append([]object.Value(nil), c.consts...), true
			t.Charge(object.SliceSize(c.consts))
		}
		c.consts[i] = own
	}
	return c.consts
}

// SetFilename changes the file name, also of nested code that has the same one.
func (c *Code) SetFilename(filename *object.Str) {
	old := c.Filename
	for pending := []*Code{c}; len(pending) > 0 && !old.Equal(filename); {
		next := pending[len(pending)-1]
		pending, next.Filename = pending[:len(pending)-1], filename
		for _, v := range next.consts {
			if child, ok := AsCode(v); ok && child.Filename.Equal(old) {
				pending = append(pending, child)
			}
		}
	}
}

// Bytecode returns the code in its exchange format. It fails if code.replace gave it constants that have none.
func (c *Code) Bytecode(t *object.Thread) (*bytecode.Code, error) {
	code := *c.body.source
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
	c.body.charge(t, programSize(program))
	c.body.convert()
	c.constants(t)
	c.addCaches(t, program.Sites)
	c.program, c.locals, c.registers, c.start = program, program.Locals, program.Registers, &program.Instrs[0]
	if c.start.Op == lower.Resume {
		c.start = &program.Instrs[1]
	}
	if source := c.body.source; lower.ParameterCount(source) == source.ArgCount {
		c.plainArity = source.ArgCount
	}
	return nil
}

// addCaches makes a cache for each site that has none yet.
func (c *Code) addCaches(t *object.Thread, sites []int32) {
	old := c.allCaches()
	if len(sites) == len(old) {
		return
	}
	caches := append(make([]cache, 0, len(sites)), old...)
	for _, name := range sites[len(old):] {
		caches = append(caches, cache{name: c.body.names[name], version: noVersion})
	}
	c.caches, c.cacheCount = &caches[0], int32(len(caches))
	t.Charge(object.SliceSize(caches))
}

//py:slot Repr
func (c *Code) repr(t *object.Thread) (string, error) {
	return t.Sprintf(`<code object %s at %#x, file "%s", line %d>`, c.Name(), t.Address(c.Value()), c.Filename, c.firstLine())
}
