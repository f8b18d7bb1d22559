// Package opcode is the module _opcode.
package opcode

import (
	"strings"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module describes the module.
var Module = &object.ModuleDef{
	Name:      "_opcode",
	Doc:       "Facts about opcodes, for the modules opcode and dis.",
	Functions: functions,
	Constants: func(add func(string, object.Value)) {
		add("ENABLE_SPECIALIZATION", object.Int(0))
		add("ENABLE_SPECIALIZATION_FT", object.Int(0))
	},
}

// toOp maps every number that is not an opcode to one value that is not Valid.
func toOp(t *object.Thread, v object.Value) (op, error) {
	n, err := t.ToInt32(v)
	if n < 0 || int(n) >= bytecode.NumOps {
		n = int32(bytecode.NumOps)
	}
	return op{bytecode.Op(n)}, err
}

type op struct{ bytecode.Op }

//py:function stack_effect(opcode, oparg=None, /, *, jump=None)
//py:doc Return the change in stack depth that an instruction makes.
func stackEffect(t *object.Thread, opcode op, oparg int32, jump object.Value) (int, error) {
	if !jump.IsNone() && !jump.IsBool() {
		return 0, t.ValueErrorf("stack_effect: jump must be False, True or None")
	}
	if !opcode.Valid() {
		return 0, t.ValueErrorf("invalid opcode or oparg")
	}
	return opcode.StackEffect(int(oparg), jump != object.False), nil
}

//py:function is_valid(opcode)
func isValid(opcode op) bool { return opcode.Valid() }

//py:function has_arg(opcode)
func hasArg(opcode op) bool { return opcode.HasArg() }

//py:function has_const(opcode)
func hasConst(opcode op) bool { return opcode.HasConst() }

//py:function has_name(opcode)
func hasName(opcode op) bool { return opcode.HasName() }

//py:function has_jump(opcode)
func hasJump(opcode op) bool { return opcode.HasJump() }

//py:function has_free(opcode)
func hasFree(opcode op) bool { return opcode.HasFree() }

//py:function has_local(opcode)
func hasLocal(opcode op) bool { return opcode.HasLocal() }

//py:function has_exc(opcode)
func hasExc(opcode op) bool { return opcode.SetsHandler() }

// nameList returns a list of words, each after a prefix.
func nameList(t *object.Thread, prefix, words string) *object.List {
	list := t.NewList(nil)
	for word := range strings.FieldsSeq(words) {
		list.Append(t, t.Text(prefix+word))
	}
	return list
}

//py:function get_intrinsic1_descs()
func unaryIntrinsics(t *object.Thread) *object.List {
	return nameList(t, "INTRINSIC_", "1_INVALID PRINT IMPORT_STAR STOPITERATION_ERROR ASYNC_GEN_WRAP UNARY_POSITIVE "+
		"LIST_TO_TUPLE TYPEVAR PARAMSPEC TYPEVARTUPLE SUBSCRIPT_GENERIC TYPEALIAS")
}

//py:function get_intrinsic2_descs()
func binaryIntrinsics(t *object.Thread) *object.List {
	return nameList(t, "INTRINSIC_", "2_INVALID PREP_RERAISE_STAR TYPEVAR_WITH_BOUND TYPEVAR_WITH_CONSTRAINTS "+
		"SET_FUNCTION_TYPE_PARAMS SET_TYPEPARAM_DEFAULT")
}

//py:function get_special_method_names()
func specialMethods(t *object.Thread) *object.List {
	return nameList(t, "", "__enter__ __exit__ __aenter__ __aexit__")
}

//py:function get_nb_ops()
func binaryOperators(t *object.Thread) *object.List {
	operators := strings.Fields("ADD AND FLOOR_DIVIDE LSHIFT MATRIX_MULTIPLY MULTIPLY REMAINDER OR POWER RSHIFT SUBTRACT TRUE_DIVIDE XOR")
	symbols := strings.Fields("+ & // << @ * % | ** >> - / ^")
	items := make([]object.Value, bytecode.NbSubscr+1)
	for i, name := range operators {
		items[i] = t.Pack(t.Text("NB_"+name), t.Text(symbols[i]))
		items[i+bytecode.NbInplace] = t.Pack(t.Text("NB_INPLACE_"+name), t.Text(symbols[i]+"="))
	}
	items[bytecode.NbSubscr] = t.Pack(t.Text("NB_SUBSCR"), t.Text("[]"))
	return t.NewList(items)
}

//py:function get_specialization_stats()
//py:doc Return None: bytecode is never specialised.
func specializationStats() {}

//py:function get_executor(code, offset)
func executor(t *object.Thread, _ object.Value, _ int32) error {
	return t.Errorf(object.RuntimeError, "Executors not available in this build")
}
