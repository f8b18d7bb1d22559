package compile

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// A unit is a code object in the making.
type unit struct {
	outer *unit
	scope *symtable.Scope
	code  *bc.Code
	out   *flow.Builder
	class string // the innermost class, for mangling

	names  nameList
	locals nameList
	cells  nameList
	frees  nameList
	// hidden holds the variables of comprehensions inlined in a module or class body, which are
	// locals of the frame. They are true while their comprehension is being compiled.
	hidden map[string]bool

	regions          []region
	inlinedDepth     int // of inlined comprehensions
	conditionalDepth int
	annotations      []deferredAnnotation
	conditionals     int      // the annotations among those that are numbered
	selfAttributes   []string // of a class: what its methods assign to self
}

// A nameList numbers names in order of first use.
type nameList struct {
	list  []string
	index map[string]int32 // only once there are too many to search
}

const smallNameList = 16

func (l *nameList) find(name string) int {
	if l.index == nil {
		return slices.Index(l.list, name)
	}
	if i, ok := l.index[name]; ok {
		return int(i)
	}
	return -1
}

func (l *nameList) add(name string) int {
	if i := l.find(name); i >= 0 {
		return i
	}
	if l.list == nil {
		l.list = make([]string, 0, 4)
	}
	if len(l.list) == smallNameList {
		l.index = make(map[string]int32, 2*smallNameList)
		for i, known := range l.list {
			l.index[known] = int32(i)
		}
	}
	if l.index != nil {
		l.index[name] = int32(len(l.list))
	}
	l.list = append(l.list, name)
	return len(l.list) - 1
}

func (l *nameList) addAll(names []string) {
	for _, name := range names {
		l.add(name)
	}
}

// enter starts a code object for scope. It is to be followed by resume, and ended by leave.
func (c *compiler) enter(scope *symtable.Scope, name string, firstLine int32) {
	u := &unit{outer: c.unit, scope: scope}
	u.code = &bc.Code{Filename: c.Filename, Name: name, QualName: name, FirstLine: int(firstLine), Flags: c.Future}
	if n := len(c.spare); n > 0 {
		u.out, c.spare = c.spare[n-1], c.spare[:n-1]
	} else {
		u.out = new(flow.Builder)
	}
	if u.outer != nil {
		u.class = u.outer.class
		u.code.QualName = u.qualifier() + name
	}
	u.locals.addAll(scope.Params)
	u.listDerefs()
	c.unit = u
}

func (c *compiler) resume() {
	line := int32(c.code.FirstLine)
	pos := syntax.Pos{Line: line, EndLine: line}
	if c.outer == nil {
		pos.Line = 0
	}
	c.emitArg(pos, bc.Resume, bc.ResumeAtStart)
}

// qualifier returns what comes before the name in the qualified name.
func (u *unit) qualifier() string {
	parent := u.outer
	if parent.isLazy() {
		parent = parent.outer
	}
	switch {
	case parent.outer == nil:
		return ""
	case !u.isLazy() && parent.scope.Lookup(symtable.Mangle(parent.class, u.code.Name)).Binding == symtable.GlobalExplicit:
		return ""
	case parent.scope.Kind == symtable.Function && !parent.isComprehension():
		return parent.code.QualName + ".<locals>."
	}
	return parent.code.QualName + "."
}

// isLazy reports whether the scope is one that the compiler adds, for annotations or generics.
func (u *unit) isLazy() bool { return u.scope.IsFunctionLike() && u.scope.Kind != symtable.Function }

func (u *unit) isComprehension() bool {
	return len(u.scope.Params) == 1 && u.scope.Params[0] == symtable.IteratorParam
}

func (u *unit) listDerefs() {
	var cells, frees []string
	for _, sym := range u.scope.Symbols {
		if sym.Binding == symtable.Cell || sym.Flags&symtable.DefCompCell != 0 {
			cells = append(cells, sym.Name)
		}
		if sym.Binding == symtable.Free || sym.Flags&symtable.DefFreeClass != 0 {
			frees = append(frees, sym.Name)
		}
	}
	slices.Sort(cells)
	slices.Sort(frees)
	u.cells.addAll(cells)
	u.frees.addAll(frees)
	if u.scope.NeedsClassCell {
		u.cells.add(symtable.ClassCell)
	}
	if u.scope.NeedsClassDict {
		u.cells.add(symtable.ClassDictCell)
	}
	if u.scope.HasConditionalAnnotations {
		u.cells.add(symtable.ConditionalAnnotations)
	}
}

// freeIndex returns the argument that names a free variable until the frame is laid out.
func (u *unit) freeIndex(name string) int { return ^u.frees.add(name) }

// leave returns the value on top of the stack if control gets this far, and finishes the code object.
func (c *compiler) leave() *bc.Code {
	c.emit(flow.NoPos(), bc.ReturnValue)
	u := c.unit
	u.code.Flags |= u.scopeFlags()
	u.code.Names = u.names.list
	u.out.Assemble(u.code, u.layOutFrame(), &c.folder, c.poll)
	c.unit, c.spare = u.outer, append(c.spare, u.out)
	return u.code
}

// leaveWithNone is leave for a scope that returns None at its end.
func (c *compiler) leaveWithNone() *bc.Code {
	c.loadConst(flow.NoPos(), bc.None{})
	return c.leave()
}

func (u *unit) scopeFlags() (flags bc.Flags) {
	s := u.scope
	switch {
	case s.Coroutine && s.Generator && s.IsFunctionLike():
		flags = bc.FlagAsyncGenerator
	case s.Coroutine:
		flags = bc.FlagCoroutine
	case s.Generator && s.IsFunctionLike():
		flags = bc.FlagGenerator
	}
	if !s.IsFunctionLike() {
		return flags
	}
	if s.Nested {
		flags |= bc.FlagNested
	}
	if s.Method {
		flags |= bc.FlagMethod
	}
	return flags | bc.FlagOptimized | bc.FlagNewLocals
}

// layOutFrame orders the variables: locals, the cells that are not also locals, then free variables.
func (u *unit) layOutFrame() flow.Frame {
	frame := flow.Frame{Params: len(u.scope.Params), Locals: len(u.locals.list)}
	names := u.locals.list
	kinds := make([]bc.LocalKind, len(names), len(names)+len(u.cells.list)+len(u.frees.list))
	for i, name := range names {
		kinds[i] = bc.KindLocal | u.paramKind(i)
		if _, ok := u.hidden[name]; ok {
			kinds[i] |= bc.KindHidden
		}
	}
	for _, name := range u.cells.list {
		slot := u.locals.find(name)
		if slot < 0 || slot >= frame.Locals {
			slot, names, kinds = len(names), append(names, name), append(kinds, 0)
		}
		kinds[slot] |= bc.KindCell
		frame.Cells = append(frame.Cells, slot)
	}
	for _, name := range u.frees.list {
		frame.Frees = append(frame.Frees, len(names))
		names, kinds = append(names, name), append(kinds, bc.KindFree)
	}
	u.code.LocalNames, u.code.LocalKinds = names, kinds
	return frame
}

func (u *unit) paramKind(slot int) bc.LocalKind {
	code := u.code
	variadic := slot - code.ArgCount - code.KwOnlyArgCount
	switch {
	case slot < code.PosOnlyArgCount:
		return bc.KindArgPositional
	case slot < code.ArgCount:
		return bc.KindArgPositional | bc.KindArgKeyword
	case variadic < 0:
		return bc.KindArgKeyword
	}
	if code.Flags&bc.FlagVarArgs != 0 {
		if variadic == 0 {
			return bc.KindArgVariadic | bc.KindArgPositional
		}
		variadic--
	}
	if code.Flags&bc.FlagVarKeywords != 0 && variadic == 0 {
		return bc.KindArgVariadic | bc.KindArgKeyword
	}
	return 0
}
