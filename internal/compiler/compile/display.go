package compile

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func isStarred(e syntax.Expr) bool {
	_, ok := e.(*syntax.Starred)
	return ok
}

func hasStarred(list []syntax.Expr) bool { return slices.ContainsFunc(list, isStarred) }

func (c *compiler) sequence(pos syntax.Pos, items []syntax.Expr, ctx syntax.Context, build bc.Op) {
	switch ctx {
	case syntax.Load:
		c.display(pos, build, 0, items)
	case syntax.Del:
		c.exprs(items)
	case syntax.Store:
		star := slices.IndexFunc(items, isStarred)
		c.unpack(pos, len(items), star, "assignment")
		if star >= 0 && hasStarred(items[star+1:]) {
			c.fail(pos, "multiple starred expressions in assignment")
		}
		for _, item := range items {
			if starred, ok := item.(*syntax.Starred); ok {
				item = starred.Value
			}
			c.expr(item)
		}
	}
}

// unpack replaces a sequence by n values. star is the index of the one that takes the rest, or -1.
func (c *compiler) unpack(pos syntax.Pos, n, star int, where string) {
	if star < 0 {
		c.emitArg(pos, bc.UnpackSequence, n)
		return
	}
	after := n - star - 1
	if star >= 1<<8 || after >= 1<<23-1 {
		c.fail(pos, "too many expressions in star-unpacking %s", where)
	}
	c.emitArg(pos, bc.UnpackEx, star|after<<8)
}

// display builds a tuple, list or set from values already pushed, followed by items.
func (c *compiler) display(pos syntax.Pos, build bc.Op, pushed int, items []syntax.Expr) {
	direct := slices.IndexFunc(items, isStarred)
	if pushed+len(items) > flow.StackGuideline {
		direct = 0
	} else if direct < 0 {
		c.exprs(items)
		c.emitArg(pos, build, pushed+len(items))
		return
	}
	start, add, extend := bc.BuildList, bc.ListAppend, bc.ListExtend
	if build == bc.BuildSet {
		start, add, extend = bc.BuildSet, bc.SetAdd, bc.SetUpdate
	}
	c.exprs(items[:direct])
	c.emitArg(pos, start, pushed+direct)
	for _, item := range items[direct:] {
		if starred, ok := item.(*syntax.Starred); ok {
			c.expr(starred.Value)
			c.emitArg(pos, extend, 1)
		} else {
			c.expr(item)
			c.emitArg(pos, add, 1)
		}
	}
	if build == bc.BuildTuple {
		c.emitArg(pos, bc.CallIntrinsic1, bc.IntrinsicListToTuple)
	}
}

// A dictBuilder builds a dict from runs of entries and from mappings to unpack.
type dictBuilder struct {
	*compiler
	pos     syntax.Pos
	merge   bc.Op // DictUpdate, or DictMerge where a key must not repeat
	started bool
}

// entries adds n entries, each of which push puts on the stack.
func (d *dictBuilder) entries(n int, growPos syntax.Pos, push func(i int)) {
	if n == 0 {
		return
	}
	oneByOne := 2*n > flow.StackGuideline
	if oneByOne {
		d.emit(growPos, bc.BuildMap)
	}
	for i := range n {
		push(i)
		if oneByOne {
			d.emitArg(growPos, bc.MapAdd, 1)
		}
	}
	if !oneByOne {
		d.emitArg(d.pos, bc.BuildMap, n)
	}
	if d.started {
		d.emitArg(d.pos, d.merge, 1)
	}
	d.started = true
}

func (d *dictBuilder) start() {
	if !d.started {
		d.emit(d.pos, bc.BuildMap)
		d.started = true
	}
}

func (d *dictBuilder) mapping(e syntax.Expr) {
	d.start()
	d.expr(e)
	d.emitArg(d.pos, d.merge, 1)
}

// maxDictRun is the number of entries of a display that are gathered before they are merged.
const maxDictRun = flow.StackGuideline/2 + 2

func (c *compiler) dict(e *syntax.Dict) {
	d := dictBuilder{compiler: c, pos: e.Pos, merge: bc.DictUpdate}
	for keys, values := e.Keys, e.Values; len(keys) > 0; {
		n := 0
		for n < min(len(keys), maxDictRun) && keys[n] != nil {
			n++
		}
		d.entries(n, e.Pos, func(i int) {
			c.expr(keys[i])
			c.expr(values[i])
		})
		if n == 0 {
			d.mapping(values[0])
			n = 1
		}
		keys, values = keys[n:], values[n:]
	}
	d.start()
}

func (c *compiler) fString(e *syntax.JoinedStr) {
	switch n := len(e.Values); {
	case n == 0:
		c.loadConst(e.Pos, bc.Str(""))
	case n == 1:
		c.expr(e.Values[0])
	case n <= flow.StackGuideline:
		c.exprs(e.Values)
		c.emitArg(e.Pos, bc.BuildString, n)
	default:
		c.loadConst(e.Pos, bc.Str(""))
		c.emitArg(e.Pos, bc.LoadAttr, c.names.add("join")<<1|1)
		c.display(e.Pos, bc.BuildList, 0, e.Values)
		c.emitArg(e.Pos, bc.Call, 1)
	}
}

// conversionArg returns the argument of ConvertValue, or 0 for no conversion.
func (c *compiler) conversionArg(pos syntax.Pos, conversion int) int {
	switch conversion {
	case -1:
	case 's':
		return bc.ConvertStr
	case 'r':
		return bc.ConvertRepr
	case 'a':
		return bc.ConvertASCII
	default:
		c.fail(pos, "Unrecognized conversion character %d", conversion)
	}
	return 0
}

func (c *compiler) formattedValue(e *syntax.FormattedValue) {
	c.expr(e.Value)
	if conversion := c.conversionArg(e.Pos, e.Conversion); conversion != 0 {
		c.emitArg(e.Pos, bc.ConvertValue, conversion)
	}
	if e.FormatSpec == nil {
		c.emit(e.Pos, bc.FormatSimple)
		return
	}
	c.expr(e.FormatSpec)
	c.emit(e.Pos, bc.FormatWithSpec)
}

// tString pushes the strings, with an empty one wherever an interpolation has none beside it,
// then the interpolations.
func (c *compiler) tString(e *syntax.TemplateStr) {
	var interpolations []syntax.Expr
	strings, needString := 0, true
	pad := func() {
		if needString {
			c.loadConst(e.Pos, bc.Str(""))
			strings++
		}
	}
	for _, part := range e.Values {
		_, interpolated := part.(*syntax.Interpolation)
		if interpolated {
			pad()
			interpolations = append(interpolations, part)
		} else {
			c.expr(part)
			strings++
		}
		needString = interpolated
	}
	pad()
	c.emitArg(e.Pos, bc.BuildTuple, strings)
	c.exprs(interpolations)
	c.emitArg(e.Pos, bc.BuildTuple, len(interpolations))
	c.emit(e.Pos, bc.BuildTemplate)
}

func (c *compiler) interpolation(e *syntax.Interpolation) {
	c.expr(e.Value)
	c.loadConst(e.Pos, e.Str)
	operands := 2
	if e.FormatSpec != nil {
		c.expr(e.FormatSpec)
		operands++
	}
	c.emitArg(e.Pos, bc.BuildInterpolation, c.conversionArg(e.Pos, e.Conversion)<<2|operands)
}
