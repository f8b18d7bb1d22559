package compile

import (
	"slices"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/flow"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// arguments are those of a call or a class definition.
type arguments struct {
	pushed     int // positional ones already on the stack
	positional []syntax.Expr
	keywords   []*syntax.Keyword
}

func unpacksMapping(keyword *syntax.Keyword) bool { return keyword.Arg == "" }

func (a arguments) unpack() bool {
	return hasStarred(a.positional) || slices.ContainsFunc(a.keywords, unpacksMapping)
}

func (c *compiler) checkKeywords(keywords []*syntax.Keyword) {
	if len(keywords) < 2 {
		return
	}
	// Of several repeated names, the one to report is that which appears first.
	var seen nameList
	var repeated *syntax.Keyword
	for _, keyword := range keywords {
		known := len(seen.list)
		if i := seen.add(keyword.Arg); i < known && keyword.Arg != "" && (repeated == nil || i < seen.find(repeated.Arg)) {
			repeated = keyword
		}
	}
	if repeated != nil {
		c.fail(repeated.Pos, "keyword argument repeated: %s", repeated.Arg)
	}
}

func (c *compiler) call(e *syntax.Call) {
	c.checkKeywords(e.Keywords)
	args := arguments{positional: e.Args, keywords: e.Keywords}
	if method, ok := e.Func.(*syntax.Attribute); ok && c.isMethodCall(method, args) {
		namePos := atAttribute(method.Pos, method)
		if !c.superAttribute(method, true) {
			c.expr(method.Value)
			c.emitArg(namePos, bc.LoadAttr, c.nameIndex(method.Attr)<<1|1)
		}
		c.callOnStack(atAttribute(e.Pos, method), namePos, args)
		return
	}
	c.checkCallable(e.Func)
	c.expr(e.Func)
	end := c.inlineConsumer(e)
	c.emit(e.Func.Position(), bc.PushNull)
	c.callChecked(e.Pos, args)
	c.place(end)
}

// isMethodCall reports whether the call is to be made without creating a bound method.
func (c *compiler) isMethodCall(method *syntax.Attribute, args arguments) bool {
	if owner, ok := method.Value.(*syntax.Name); ok && c.table.Top.Lookup(owner.ID).Flags&symtable.DefImport != 0 {
		return false // probably a module
	}
	slots := len(args.positional) + len(args.keywords) + min(len(args.keywords), 1)
	return slots < flow.StackGuideline && !args.unpack()
}

// callWith calls what is on the stack.
func (c *compiler) callWith(pos syntax.Pos, args arguments) {
	c.checkKeywords(args.keywords)
	c.callChecked(pos, args)
}

func (c *compiler) callChecked(pos syntax.Pos, args arguments) {
	if len(args.positional)+2*len(args.keywords) <= flow.StackGuideline && !args.unpack() {
		c.callOnStack(pos, pos, args)
		return
	}
	if args.pushed == 0 && len(args.positional) == 1 && isStarred(args.positional[0]) {
		c.expr(args.positional[0].(*syntax.Starred).Value)
	} else {
		c.display(pos, bc.BuildTuple, args.pushed, args.positional)
	}
	if len(args.keywords) == 0 {
		c.emit(pos, bc.PushNull)
	} else {
		c.keywordDict(pos, args.keywords)
	}
	c.emit(pos, bc.CallFunctionEx)
}

func (c *compiler) callOnStack(pos, namesPos syntax.Pos, args arguments) {
	c.exprs(args.positional)
	count := args.pushed + len(args.positional) + len(args.keywords)
	if len(args.keywords) == 0 {
		c.emitArg(pos, bc.Call, count)
		return
	}
	names := make(bc.Tuple, len(args.keywords))
	for i, keyword := range args.keywords {
		names[i] = bc.Str(keyword.Arg)
		c.expr(keyword.Value)
	}
	c.loadConst(namesPos, names)
	c.emitArg(pos, bc.CallKw, count)
}

func (c *compiler) keywordDict(pos syntax.Pos, keywords []*syntax.Keyword) {
	d := dictBuilder{compiler: c, pos: pos, merge: bc.DictMerge}
	for len(keywords) > 0 {
		n := slices.IndexFunc(keywords, unpacksMapping)
		if n < 0 {
			n = len(keywords)
		}
		d.entries(n, flow.NoPos(), func(i int) {
			c.loadConst(pos, bc.Str(keywords[i].Arg))
			c.expr(keywords[i].Value)
		})
		if n == 0 {
			d.mapping(keywords[0].Value)
			n = 1
		}
		keywords = keywords[n:]
	}
}

// superAttribute loads super().name without creating the super object, and reports whether e has that form.
func (c *compiler) superAttribute(e *syntax.Attribute, method bool) bool {
	call, ok := e.Value.(*syntax.Call)
	if !ok || e.Attr == symtable.ClassCell || !c.isPlainSuper(call) {
		return false
	}
	c.expr(call.Func)
	arg := 0
	if len(call.Args) == 2 {
		c.exprs(call.Args)
		arg |= 2
	} else {
		c.loadName(call.Pos, symtable.ClassCell)
		c.loadName(call.Pos, c.locals.list[0])
	}
	if method {
		arg |= 1
	}
	c.emitArg(e.Pos, bc.LoadSuperAttr, c.nameIndex(e.Attr)<<2|arg)
	c.emit(atAttribute(e.Pos, e), bc.Nop)
	return true
}

func (c *compiler) isPlainSuper(call *syntax.Call) bool {
	name, ok := call.Func.(*syntax.Name)
	if !ok || name.ID != "super" || len(call.Keywords) > 0 ||
		c.scope.Lookup("super").Binding != symtable.GlobalImplicit ||
		c.table.Top.Lookup("super").Binding != symtable.Unresolved {
		return false
	}
	if len(call.Args) == 0 {
		return c.code.ArgCount > 0 && c.captureBinding(symtable.ClassCell) == symtable.Free
	}
	return len(call.Args) == 2 && !hasStarred(call.Args)
}

// inlineConsumer adds a fast path to all(...), any(...) or tuple(...) of a generator expression,
// taken if the function on the stack is the built-in one. It jumps to the label that is returned.
func (c *compiler) inlineConsumer(e *syntax.Call) (end flow.Label) {
	end = c.newLabel()
	name, ok := e.Func.(*syntax.Name)
	if !ok || len(e.Args) != 1 || len(e.Keywords) > 0 {
		return end
	}
	generator, ok := e.Args[0].(*syntax.GeneratorExp)
	if !ok || c.table.Scope(generator, symtable.Body).Coroutine {
		return end
	}
	builtin := slices.Index([]string{bc.CommonTuple: "tuple", bc.CommonAll: "all", bc.CommonAny: "any"}, name.ID)
	if builtin < 0 {
		return end
	}
	pos := name.Pos
	c.emitArg(pos, bc.Copy, 1)
	c.emitArg(pos, bc.LoadCommonConstant, builtin)
	c.compare(pos, syntax.Is)
	other := c.jumpAhead(pos, bc.PopJumpIfFalse)
	c.emit(pos, bc.PopTop)
	if builtin == bc.CommonTuple {
		c.collectTuple(pos, generator)
	} else {
		c.searchFor(pos, generator, builtin == bc.CommonAny, end)
	}
	c.jump(pos, bc.Jump, end)
	c.place(other)
	return end
}

func (c *compiler) collectTuple(pos syntax.Pos, generator syntax.Expr) {
	c.emit(pos, bc.BuildList)
	c.expr(generator)
	loop := c.here()
	finished := c.jumpAhead(pos, bc.ForIter)
	c.emitArg(pos, bc.ListAppend, 2)
	c.jump(pos, bc.Jump, loop)
	c.emit(flow.NoPos(), bc.Nop) // CPython has a dead block here, which affects what it borrows
	c.place(finished)
	c.emit(flow.NoPos(), bc.EndFor, bc.PopIter)
	c.emitArg(pos, bc.CallIntrinsic1, bc.IntrinsicListToTuple)
}

// searchFor jumps to found with truth if an item has that truth. Otherwise it pushes the opposite.
func (c *compiler) searchFor(pos syntax.Pos, generator syntax.Expr, truth bool, found flow.Label) {
	c.expr(generator)
	loop := c.here()
	finished := c.jumpAhead(pos, bc.ForIter)
	c.branch(pos, !truth, loop)
	c.emit(flow.NoPos(), bc.PopIter)
	c.loadConst(pos, bc.Bool(truth))
	c.jump(pos, bc.Jump, found)
	c.place(finished)
	c.emit(flow.NoPos(), bc.EndFor, bc.PopIter)
	c.loadConst(pos, bc.Bool(!truth))
}
