package builtins

import (
	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/frontend"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm"
	"github.com/subpy/subpy/internal/modules/ast"
)

// The flags of compile.
const (
	dontImplyDedent = 0x200
	onlyTree        = 0x400
	typeComments    = 0x1000
	topLevelAwait   = 0x2000
	allowIncomplete = 0x4000
	optimizedTree   = 0x8000

	futureFlags = 0x1FE0000 // most belong to features that are now always on
	knownFlags  = dontImplyDedent | onlyTree | typeComments | topLevelAwait | allowIncomplete | optimizedTree |
		futureFlags | int32(bytecode.FlagNested)
)

var modes = map[string]syntax.Mode{
	"exec": syntax.ModeExec, "eval": syntax.ModeEval, "single": syntax.ModeSingle, "func_type": syntax.ModeFuncType,
}

//py:function compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)
//py:doc Compile text or a syntax tree into a code object, or text into a tree.
func compileSource(t *object.Thread, source, filename object.Value, modeName string, flags int32, dontInherit bool, optimize, version int32) (object.Value, error) {
	name, err := t.FSPath(filename)
	if err == nil && !name.IsA(object.StrType) {
		name, err = t.Decode(name, "utf-8", "surrogateescape")
	}
	if err != nil {
		return object.Null, err
	}
	wantsTree := flags&onlyTree != 0
	mode, known := modes[modeName]
	switch {
	case flags&^knownFlags != 0:
		return object.Null, t.ValueErrorf("compile(): unrecognised flags")
	case optimize < -1 || optimize > 2:
		return object.Null, t.ValueErrorf("compile(): invalid optimize value")
	case !known && wantsTree:
		return object.Null, t.ValueErrorf("compile() mode must be 'exec', 'eval', 'single' or 'func_type'")
	case !known:
		return object.Null, t.ValueErrorf("compile() mode must be 'exec', 'eval' or 'single'")
	case mode == syntax.ModeFuncType && !wantsTree:
		return object.Null, t.ValueErrorf("compile() mode 'func_type' requires flag PyCF_ONLY_AST")
	}
	opts := frontend.Options(t, object.Unchecked[object.Str](name).Text(), mode)
	opts.DontImplyDedent, opts.TypeComments = flags&dontImplyDedent != 0, flags&typeComments != 0
	opts.AllowIncomplete, opts.TopLevelAwait = flags&allowIncomplete != 0, flags&topLevelAwait != 0
	if opts.Future = bytecode.Flags(flags) & futureFlags; !dontInherit {
		opts.Future |= vm.CurrentFlags(t) & futureFlags
	}
	if optimize >= 0 {
		opts.Optimize = int(optimize)
	}
	if wantsTree && version >= 0 {
		opts.FeatureVersion = int(version)
	}
	if err := t.Audit("compile", source, name); err != nil {
		return object.Null, err
	}
	return translate(t, source, opts, flags)
}

func translate(t *object.Thread, source object.Value, opts compile.Options, flags int32) (_ object.Value, err error) {
	var tree syntax.Mod
	switch {
	case isText(source):
		tree, err = frontend.Parse(t, source, opts)
	case !ast.IsNode(t, source):
		err = t.TypeErrorf("compile() arg 1 must be a string, bytes or AST object")
	case flags&(onlyTree|optimizedTree) == onlyTree:
		return source, nil
	default:
		tree, err = ast.FromPython(t, source, opts.Mode)
	}
	if err != nil {
		return object.Null, err
	}
	if flags&onlyTree != 0 {
		if err := compile.Preprocess(tree, opts, flags&optimizedTree != 0); err != nil {
			return object.Null, frontend.Error(t, err)
		}
		return ast.ToPython(t, tree)
	}
	code, err := frontend.CompileTree(t, tree, opts)
	if err != nil {
		return object.Null, err
	}
	return code.Value(), nil
}
