package vm

import (
	"sync"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// A stringPool gives the bodies of one module one shared Str for each text, so that names mostly
// compare by pointer.
type stringPool struct {
	sync.Mutex
	byText map[string]*object.Str
	// sequences holds the tuples and frozensets already converted. A .pyc can share them, and
	// converting each use could take exponential time.
	sequences map[*bytecode.Const]object.Value
}

func (p *stringPool) str(text string) *object.Str {
	s := p.byText[text]
	if s == nil {
		if p.byText == nil {
			p.byText = map[string]*object.Str{}
		}
		s = object.SharedStr(text)
		p.byText[text] = s
	}
	return s
}

func (p *stringPool) strs(texts []string) []*object.Str {
	strs := make([]*object.Str, len(texts))
	for i, text := range texts {
		strs[i] = p.str(text)
	}
	return strs
}

// constant returns a shared value. Code nested in another constant, which no compiler makes, becomes None.
func (p *stringPool) constant(c bytecode.Const) object.Value {
	switch c := c.(type) {
	case bytecode.Ellipsis:
		return object.Ellipsis
	case bytecode.Bool:
		return object.Bool(bool(c))
	case bytecode.Int:
		return object.Int(c)
	case bytecode.BigInt:
		return object.SharedBigInt(c.Value)
	case bytecode.Float:
		return object.SharedFloat(float64(c))
	case bytecode.Complex:
		return object.SharedComplex(complex128(c)).Value()
	case bytecode.Str:
		return p.str(string(c)).Value()
	case bytecode.Bytes:
		return object.SharedBytes(string(c)).Value()
	case bytecode.Tuple:
		return p.sequence(c, object.TupleType)
	case bytecode.FrozenSet:
		return p.sequence(c, object.FrozenSetType)
	case bytecode.Slice:
		return (&object.Slice{
			Header: object.SharedHeader(object.SliceType),
			Start:  p.constant(c.Start), Stop: p.constant(c.Stop), Step: p.constant(c.Step),
		}).Value()
	}
	return object.None
}

func (p *stringPool) sequence(items []bytecode.Const, typ *object.Type) object.Value {
	var key *bytecode.Const
	if len(items) > 0 {
		key = &items[0]
		if v, ok := p.sequences[key]; ok && v.Is(typ) {
			return v
		}
	}
	values := make([]object.Value, len(items))
	for i, item := range items {
		values[i] = p.constant(item)
	}
	v := object.SharedTuple(values...).Value()
	if typ == object.FrozenSetType {
		v = object.SharedFrozenSet(values...)
	}
	if p.sequences == nil {
		p.sequences = map[*bytecode.Const]object.Value{}
	}
	p.sequences[key] = v
	return v
}

// internConstant returns the interpreter's canonical str for a constant that looks like a name, and any other as it is.
func internConstant(t *object.Thread, v object.Value) object.Value {
	if !v.Is(object.StrType) {
		return v
	}
	s := object.Unchecked[object.Str](v)
	for _, c := range s.Text() {
		if isWordChar := c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'; !isWordChar {
			return v
		}
	}
	return t.InternName(s).Value()
}

// Constant returns a shared value for a constant that is not code.
func Constant(c bytecode.Const) object.Value { return new(stringPool).constant(c) }

// ToConst is the inverse of Constant, and also converts code. It returns nil for any other kind of value.
func ToConst(t *object.Thread, v object.Value) (bytecode.Const, error) {
	switch v.Type() {
	case object.NoneType:
		return bytecode.None{}, nil
	case object.EllipsisType:
		return bytecode.Ellipsis{}, nil
	case object.BoolType:
		return bytecode.Bool(v == object.True), nil
	case object.IntType:
		small, large := v.IntParts()
		if large != nil {
			return bytecode.BigInt{Value: large}, nil
		}
		return bytecode.Int(small), nil
	case object.FloatType:
		f, _ := object.AsFloat(v)
		return bytecode.Float(f), nil
	case object.ComplexType:
		return bytecode.Complex(object.Unchecked[object.Complex](v).Number()), nil
	case object.StrType:
		return bytecode.Str(object.Unchecked[object.Str](v).Text()), nil
	case object.BytesType:
		return bytecode.Bytes(object.Unchecked[object.Bytes](v).Data()), nil
	case CodeType:
		return object.Unchecked[Code](v).Bytecode(t)
	case object.SliceType:
		s := object.Unchecked[object.Slice](v)
		parts, err := toConsts(t, []object.Value{s.Start, s.Stop, s.Step})
		if parts == nil {
			return nil, err
		}
		return bytecode.Slice{Start: parts[0], Stop: parts[1], Step: parts[2]}, nil
	case object.TupleType, object.FrozenSetType:
		tuple, err := t.TupleOf(v)
		if err != nil {
			return nil, err
		}
		switch items, err := toConsts(t, tuple.Items); {
		case items == nil:
			return nil, err
		case v.Is(object.TupleType):
			return bytecode.Tuple(items), nil
		default:
			return bytecode.FrozenSet(items), nil
		}
	}
	return nil, nil
}

// toConsts returns nil unless every value is a constant.
func toConsts(t *object.Thread, values []object.Value) ([]bytecode.Const, error) {
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	if err := t.Poll(); err != nil {
		return nil, err
	}
	consts := make([]bytecode.Const, len(values))
	for i, v := range values {
		var err error
		if consts[i], err = ToConst(t, v); consts[i] == nil || err != nil {
			return nil, err
		}
	}
	return consts, nil
}
