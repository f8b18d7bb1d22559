package compile

import (
	"iter"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile/symtable"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

// The members of annotationlib.Format that compiled code supports.
const (
	formatValue                = 1
	formatValueWithFakeGlobals = 2
)

// A deferredAnnotation waits for the __annotate__ function of its module or class.
type deferredAnnotation struct {
	stmt *syntax.AnnAssign
	// number joins __conditional_annotations__ when the statement runs. It is -1 if that is certain.
	number int
}

// enterAnnotate starts a function that takes a format.
func (c *compiler) enterAnnotate(pos syntax.Pos, scope *symtable.Scope) {
	c.enter(scope, scope.Name, pos.Line)
	c.code.ArgCount, c.code.PosOnlyArgCount = 1, 1
	c.resume()
	c.emitArg(pos, bc.LoadFast, 0)
	c.loadConst(pos, bc.Int(formatValueWithFakeGlobals))
	c.compare(pos, syntax.Gt)
	supported := c.jumpAhead(pos, bc.PopJumpIfFalse)
	c.emitArg(pos, bc.LoadCommonConstant, bc.CommonNotImplementedError)
	c.emitArg(pos, bc.RaiseVarargs, 1)
	c.place(supported)
}

// leaveAnnotate ends an __annotate__ function and pushes it.
func (c *compiler) leaveAnnotate(pos syntax.Pos) {
	c.emit(pos, bc.ReturnValue)
	code := c.leaveWithNone()
	code.LocalNames[0] = "format" // until now it had a name that no annotation could refer to
	c.makeFunction(pos, code, 0)
}

// annotatedParams yields parameters in the order of __annotations__.
func annotatedParams(args *syntax.Arguments) iter.Seq[*syntax.Arg] {
	return func(yield func(*syntax.Arg) bool) {
		for _, group := range [...][]*syntax.Arg{args.Args, args.PosOnlyArgs, {args.VarArg}, args.KwOnlyArgs, {args.KwArg}} {
			for _, arg := range group {
				if arg != nil && arg.Annotation != nil && !yield(arg) {
					return
				}
			}
		}
	}
}

// signature pushes a function's __annotate__, if it has annotations, and returns that attribute.
func (c *compiler) signature(node syntax.Node, def *syntax.FunctionDef) int {
	scope := c.table.Scope(node, symtable.Signature)
	if !scope.HasAnnotations {
		return 0
	}
	c.enterAnnotate(def.Pos, scope)
	count := 0
	entry := func(name string, annotation syntax.Expr) {
		count++
		c.loadConst(def.Pos, bc.Str(c.mangle(name)))
		if c.futureAnnotations() {
			c.annotationText(annotation)
		} else {
			c.unpackedAnnotation(def.Pos, annotation)
		}
	}
	for arg := range annotatedParams(def.Args) {
		entry(arg.Arg, arg.Annotation)
	}
	if def.Returns != nil {
		entry("return", def.Returns)
	}
	c.emitArg(def.Pos, bc.BuildMap, count)
	c.leaveAnnotate(def.Pos)
	return bc.FunctionAnnotate
}

func (c *compiler) annotationText(e syntax.Expr) {
	c.loadConst(e.Position(), bc.Str(syntax.Unparse(e)))
}

// unpackedAnnotation evaluates e, where *Ts stands for the one item that Ts yields.
func (c *compiler) unpackedAnnotation(pos syntax.Pos, e syntax.Expr) {
	if starred, ok := e.(*syntax.Starred); ok {
		c.expr(starred.Value)
		c.emitArg(pos, bc.UnpackSequence, 1)
	} else {
		c.expr(e)
	}
}

func (c *compiler) annAssign(s *syntax.AnnAssign) {
	if s.Value != nil {
		c.expr(s.Value)
		c.expr(s.Target)
	}
	switch target := s.Target.(type) {
	case *syntax.Name:
		if s.Simple != 0 && !c.scope.IsFunctionLike() {
			c.annotateVariable(s, target.ID)
		}
	case *syntax.Attribute:
		if s.Value == nil {
			c.evaluateForEffect(target.Value)
		}
	case *syntax.Subscript:
		if s.Value == nil {
			c.evaluateForEffect(target.Value)
			c.evaluateKeyForEffect(target.Slice)
		}
	default:
		c.fail(s.Pos, "illegal target for annotation")
	}
}

func (c *compiler) evaluateForEffect(list ...syntax.Expr) {
	for _, e := range list {
		if e != nil {
			c.expr(e)
			c.emit(e.Position(), bc.PopTop)
		}
	}
}

func (c *compiler) evaluateKeyForEffect(key syntax.Expr) {
	switch key := key.(type) {
	case *syntax.Slice:
		c.evaluateForEffect(key.Lower, key.Upper, key.Step)
	case *syntax.Tuple:
		for _, part := range key.Elts {
			c.evaluateKeyForEffect(part)
		}
	default:
		c.evaluateForEffect(key)
	}
}

func (c *compiler) annotateVariable(s *syntax.AnnAssign, name string) {
	if c.futureAnnotations() {
		c.annotationText(s.Annotation)
		c.emitArg(s.Pos, bc.LoadName, c.names.add("__annotations__"))
		c.loadConst(s.Pos, bc.Str(c.mangle(name)))
		c.emit(s.Pos, bc.StoreSubscr)
		return
	}
	inClass := c.scope.Kind == symtable.Class
	if inClass && c.conditionalDepth == 0 {
		c.annotations = append(c.annotations, deferredAnnotation{s, -1})
		return
	}
	c.annotations = append(c.annotations, deferredAnnotation{s, c.conditionals})
	if inClass {
		c.emitArg(s.Pos, bc.LoadDeref, c.cells.find(symtable.ConditionalAnnotations))
	} else {
		c.emitArg(s.Pos, bc.LoadName, c.names.add(symtable.ConditionalAnnotations))
	}
	c.loadConst(s.Pos, bc.Int(c.conditionals))
	c.emitArg(s.Pos, bc.SetAdd, 1)
	c.emit(s.Pos, bc.PopTop)
	c.conditionals++
}

// defineAnnotate defines the function that evaluates the annotations of a module or a class.
func (c *compiler) defineAnnotate(pos syntax.Pos) {
	annotations, inClass, start := c.annotations, c.scope.Kind == symtable.Class, c.out.Len()
	if len(annotations) == 0 {
		return
	}
	c.enterAnnotate(pos, c.scope.Annotations)
	c.emit(pos, bc.BuildMap)
	for _, a := range annotations {
		at, skip := a.stmt.Pos, c.newLabel()
		if a.number >= 0 {
			c.loadConst(at, bc.Int(a.number))
			if inClass {
				c.emitArg(at, bc.LoadDeref, c.freeIndex(symtable.ConditionalAnnotations))
			} else {
				c.emitArg(at, bc.LoadGlobal, c.names.add(symtable.ConditionalAnnotations)<<1)
			}
			c.compare(at, syntax.In)
			c.jump(at, bc.PopJumpIfFalse, skip)
		}
		c.expr(a.stmt.Annotation)
		c.emitArg(at, bc.Copy, 2)
		c.loadConst(at, bc.Str(symtable.Mangle(c.class, a.stmt.Target.(*syntax.Name).ID)))
		c.emit(pos, bc.StoreSubscr)
		c.place(skip)
	}
	c.leaveAnnotate(pos)
	if inClass {
		c.storeName(pos, "__annotate_func__")
		return
	}
	c.storeName(pos, "__annotate__")
	c.out.Hoist(start) // a module's annotations can be read while it is still running
}
