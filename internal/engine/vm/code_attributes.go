package vm

import (
	"bytes"
	"math"
	"slices"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:getter co_argcount
func (c *Code) argCount() int { return c.source().ArgCount }

//py:getter co_posonlyargcount
func (c *Code) posOnlyArgCount() int { return c.source().PosOnlyArgCount }

//py:getter co_kwonlyargcount
func (c *Code) kwOnlyArgCount() int { return c.source().KwOnlyArgCount }

//py:getter co_stacksize
func (c *Code) stackSize() int { return c.source().StackSize }

//py:getter co_flags
func (c *Code) flagBits() int { return int(c.Flags()) }

// FirstLine returns the line on which the code is defined.
//
//py:getter co_firstlineno
func (c *Code) FirstLine() int { return c.source().FirstLine }

//py:getter co_code
//py:getter _co_code_adaptive
func (c *Code) instructionBytes() []byte { return c.source().Instructions }

//py:getter co_linetable
func (c *Code) lineTable() []byte { return c.source().LineTable }

//py:getter co_exceptiontable
func (c *Code) exceptionTable() []byte { return c.source().ExceptionTable }

//py:getter co_consts
func (c *Code) constTuple(t *object.Thread) *object.Tuple { return t.NewTuple(c.constants(t)...) }

//py:getter co_names
func (c *Code) nameTuple(t *object.Thread) *object.Tuple {
	tuple := t.MakeTuple(len(c.body.parts().names))
	for i, name := range c.body.parts().names {
		tuple.Items[i] = t.InternName(name).Value()
	}
	return tuple
}

func (c *Code) localsOfKind(t *object.Thread, kind bytecode.LocalKind) *object.Tuple {
	var found []object.Value
	for i, k := range c.source().LocalKinds {
		if k&kind != 0 && i < len(c.localNames()) {
			found = append(found, t.InternName(c.localNames()[i]).Value())
		}
	}
	return t.NewTuple(found...)
}

//py:getter co_varnames
func (c *Code) varNames(t *object.Thread) *object.Tuple { return c.localsOfKind(t, bytecode.KindLocal) }

//py:getter co_cellvars
func (c *Code) cellVars(t *object.Thread) *object.Tuple { return c.localsOfKind(t, bytecode.KindCell) }

//py:getter co_freevars
func (c *Code) freeVars(t *object.Thread) *object.Tuple { return c.localsOfKind(t, bytecode.KindFree) }

//py:getter co_nlocals
func (c *Code) localCount(t *object.Thread) int { return len(c.varNames(t).Items) }

//py:method _varname_from_oparg(oparg)
func (c *Code) localName(t *object.Thread, index int) (*object.Str, error) {
	if index < 0 || index >= len(c.localNames()) {
		return nil, t.Errorf(object.IndexError, "tuple index out of range")
	}
	return c.localNames()[index], nil
}

func orNone[N int | int32](n N) object.Value {
	if n < 0 {
		return object.None
	}
	return object.Int(n)
}

//py:method co_lines()
func (c *Code) lines(t *object.Thread) (object.Value, error) {
	list := t.NewList(nil)
	for r := range c.source().Lines() {
		list.Append(t, t.Pack(object.Int(r.Start), object.Int(r.End), orNone(r.Line)))
	}
	return t.Iter(list.Value())
}

//py:method co_positions()
func (c *Code) positions(t *object.Thread) (object.Value, error) {
	list := t.NewList(nil)
	hideColumns := t.Interp.Options.XFlag("no_debug_ranges")
	for r := range c.source().Positions() {
		if hideColumns {
			r.EndLine, r.Col, r.EndCol = r.Line, -1, -1
		}
		position := t.Pack(orNone(r.Line), orNone(r.EndLine), orNone(r.Col), orNone(r.EndCol))
		for range (r.End - r.Start) / 2 {
			list.Append(t, position)
		}
	}
	return t.Iter(list.Value())
}

//py:method co_branches()
func (c *Code) branches(t *object.Thread) (object.Value, error) {
	instructions, err := bytecode.Decode(c.source())
	if err != nil {
		return object.Null, t.ValueErrorf("%v", err)
	}
	list := t.NewList(nil)
	add := func(from, left, right int) {
		list.Append(t, t.Pack(object.Int(from), object.Int(left), object.Int(right)))
	}
	for _, in := range instructions {
		switch in.Op {
		case bytecode.ForIter:
			add(in.Offset, in.End(), in.Target+4) // past END_FOR and POP_ITER
		case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue, bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
			add(in.Offset, in.End()+2, in.Target) // past NOT_TAKEN
		case bytecode.EndAsyncFor:
			add(in.Target, in.Target+4, in.End())
		}
	}
	return t.Iter(list.Value())
}

//py:getter co_lnotab
func (c *Code) legacyLineTable(t *object.Thread) ([]byte, error) {
	var table []byte
	offset, line := 0, c.FirstLine()
	for r := range c.source().Lines() {
		if r.Line < 0 || r.Line == line {
			continue
		}
		for ; r.Start-offset > math.MaxUint8; offset += math.MaxUint8 {
			table = append(table, math.MaxUint8, 0)
		}
		for line != r.Line {
			step := min(max(r.Line-line, math.MinInt8), math.MaxInt8)
			table = append(table, byte(r.Start-offset), byte(step))
			offset, line = r.Start, line+step
		}
		if err := t.Reserve(len(table)); err != nil {
			return nil, err
		}
	}
	return table, t.Warn(object.DeprecationWarning, "co_lnotab is deprecated, use co_lines instead.")
}

//py:slot Hash
func (c *Code) hash(t *object.Thread) (int64, error) {
	source := c.source()
	return t.Hash(t.Pack(c.Name().Value(), c.constTuple(t).Value(), t.AdoptBytes(source.Instructions).Value(),
		object.Int(source.FirstLine), object.Int(source.ArgCount), object.Int(source.PosOnlyArgCount), object.Int(source.KwOnlyArgCount)))
}

//py:slot Compare
func (c *Code) compare(t *object.Thread, v object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := AsCode(v)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	a, b := c.source(), other.source()
	equal := a.Name == b.Name && a.ArgCount == b.ArgCount && a.PosOnlyArgCount == b.PosOnlyArgCount &&
		a.KwOnlyArgCount == b.KwOnlyArgCount && a.Flags == b.Flags && a.FirstLine == b.FirstLine &&
		slices.Equal(a.Names, b.Names) && slices.Equal(a.LocalNames, b.LocalNames) &&
		bytes.Equal(a.Instructions, b.Instructions) && bytes.Equal(a.LineTable, b.LineTable) &&
		bytes.Equal(a.ExceptionTable, b.ExceptionTable)
	var err error
	if equal {
		equal, err = sameConstant(t, c.constTuple(t).Value(), other.constTuple(t).Value())
	}
	return object.Bool(equal == (op == object.OpEq)), err
}

// sameConstant is equality that tells 1 from 1.0 and 0.0 from -0.0.
func sameConstant(t *object.Thread, a, b object.Value) (bool, error) {
	if equal, err := t.Equal(a, b); !equal || a.Type() != b.Type() {
		return false, err
	}
	switch a.Type() {
	case object.FloatType, object.ComplexType, object.FrozenSetType, object.SliceType:
		return sameRepr(t, a, b)
	case object.TupleType:
		for i, item := range object.Unchecked[object.Tuple](a).Items {
			if same, err := sameConstant(t, item, object.Unchecked[object.Tuple](b).Items[i]); !same {
				return false, err
			}
		}
	}
	return true, nil
}

func sameRepr(t *object.Thread, a, b object.Value) (bool, error) {
	first, err := t.ReprText(a)
	if err != nil {
		return false, err
	}
	second, err := t.ReprText(b)
	// Equal frozensets may list their items in different orders, so only the characters are compared.
	x, y := []byte(first), []byte(second)
	slices.Sort(x)
	slices.Sort(y)
	return err == nil && bytes.Equal(x, y), err
}
