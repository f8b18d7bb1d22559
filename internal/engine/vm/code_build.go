package vm

import (
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

//py:new code(argcount, posonlyargcount, kwonlyargcount, nlocals, stacksize, flags, codestring, constants, names, varnames, filename, name, qualname, firstlineno, linetable, exceptiontable, freevars=(), cellvars=(), /)
func constructCode(t *object.Thread, _ *object.Type, argCount, posOnly, kwOnly, locals, stackSize, flags int32,
	instructions *object.Bytes, consts, globalNames, varNames *object.Tuple, filename, name, qualName *object.Str, firstLine int32,
	lineTable, exceptionTable *object.Bytes, freeVars, cellVars *object.Tuple,
) (*Code, error) {
	for i, count := range []int32{argCount, posOnly, kwOnly, locals} {
		if count < 0 {
			return nil, t.ValueErrorf("code: %s must not be negative", []string{"argcount", "posonlyargcount", "kwonlyargcount", "nlocals"}[i])
		}
	}
	source := &bytecode.Code{
		ArgCount: int(argCount), PosOnlyArgCount: int(posOnly), KwOnlyArgCount: int(kwOnly),
		StackSize: int(stackSize), Flags: bytecode.Flags(flags), FirstLine: int(firstLine),
		Name: name.Text(), QualName: qualName.Text(), Instructions: []byte(instructions.Data()),
		LineTable: []byte(lineTable.Data()), ExceptionTable: []byte(exceptionTable.Data()),
	}
	var lists [4][]string
	for i, tuple := range []*object.Tuple{globalNames, varNames, cellVars, freeVars} {
		for _, item := range tuple.Items {
			s, ok := object.AsStr(item)
			if !ok {
				return nil, t.TypeErrorf("name tuples must contain only strings, not '%s'", item.TypeName())
			}
			lists[i] = append(lists[i], s.Text())
		}
	}
	source.Names = lists[0]
	setLocals(source, lists[1], lists[2], lists[3])
	switch err := lower.CheckHeader(source); {
	case int(locals) != len(varNames.Items):
		return nil, t.ValueErrorf("code: co_nlocals != len(co_varnames)")
	case len(source.Instructions)%2 != 0:
		return nil, t.ValueErrorf("code: co_code is malformed")
	case err != nil:
		return nil, t.ValueErrorf("code: %v", err)
	}

	// The body is private to this code object, whose constants may be any objects.
	source.Consts = make([]bytecode.Const, len(consts.Items))
	for i, v := range consts.Items {
		if source.Consts[i] = (bytecode.None{}); v.IsSmallInt() {
			source.Consts[i] = bytecode.Int(v.SmallInt())
		}
	}
	code := NewCode(t, NewBody(source, Private), filename)
	code.setConstants(slices.Clone(consts.Items))
	return code, nil
}

func setLocals(source *bytecode.Code, variables, cells, free []string) {
	position := map[string]int{}
	add := func(name string, kind bytecode.LocalKind) {
		source.LocalNames, source.LocalKinds = append(source.LocalNames, name), append(source.LocalKinds, kind)
	}
	for i, name := range variables {
		position[name] = i
		add(name, bytecode.KindLocal)
	}
	for _, name := range cells {
		if i, ok := position[name]; ok {
			source.LocalKinds[i] |= bytecode.KindCell
		} else {
			add(name, bytecode.KindCell)
		}
	}
	for _, name := range free {
		add(name, bytecode.KindFree)
	}
	if source.Flags&bytecode.FlagOptimized != 0 {
		return
	}
	instructions, _ := bytecode.Decode(source) // bad code is reported when it is run
	for _, in := range instructions {
		if in.Op == bytecode.LoadFastAndClear && in.Arg < len(variables) {
			source.LocalKinds[in.Arg] |= bytecode.KindHidden
		}
	}
}

// constructorFields lists the attributes that give each argument of the constructor.
var constructorFields = []*object.Str{
	names.co_argcount, names.co_posonlyargcount, names.co_kwonlyargcount, names.co_nlocals, names.co_stacksize,
	names.co_flags, names.co_code, names.co_consts, names.co_names, names.co_varnames, names.co_filename, names.co_name,
	names.co_qualname, names.co_firstlineno, names.co_linetable, names.co_exceptiontable, names.co_freevars, names.co_cellvars,
}

//py:method replace(**changes)
//py:method __replace__(**changes)
//py:doc Return a copy of the code with some attributes changed.
func (c *Code) replace(t *object.Thread, changes *object.Dict) (object.Value, error) {
	args := make([]object.Value, len(constructorFields))
	for i, field := range constructorFields {
		var err error
		if args[i], err = t.GetAttr(c.Value(), field); err != nil {
			return object.Null, err
		}
	}
	if changes != nil {
		for key, value := range changes.All() {
			i := slices.IndexFunc(constructorFields, object.Unchecked[object.Str](key).Equal)
			if i < 0 {
				return object.Null, t.TypeErrorf("replace() got an unexpected keyword argument %s", key)
			}
			if value.IsSmallInt() && value.SmallInt() < 0 {
				return object.Null, t.ValueErrorf("%s must be a positive integer", constructorFields[i])
			}
			args[i] = value
		}
	}
	return t.Call(CodeType.Value(), args...)
}
