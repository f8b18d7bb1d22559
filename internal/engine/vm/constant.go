package vm

import (
	"sync"
	"sync/atomic"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/engine/object"
)

// A unit is what the bodies of one module have in common. It gives them one shared Str for each text,
// so that names mostly compare by pointer.
type unit struct {
	origin   Origin
	dataSize int    // of the marshal data that its code is decoded from, if any
	text     string // the source, if it is kept for tracebacks
	// report, if set, is told of the memory that the bodies take on as they are converted and lowered.
	report   func(bytes int) (isCached bool)
	isCached atomic.Bool // as of the last walk

	sync.Mutex // guards the rest
	byText     object.StrTable
	// sequences holds the tuples and frozensets already converted. A .pyc can share them, and
	// converting each use could take exponential time.
	sequences   map[*bytecode.Const]object.Value
	weighed     []object.Value // those of its values that a walk counts itself
	weighedSize int            // of their contents
	size        int            // of the bodies, and of the other values
}

func (u *unit) grow(bytes int) {
	if u.report != nil {
		u.report(bytes)
	}
}

// made notes a new value, with contents of some bytes.
func (u *unit) made(v object.Value, contents int) object.Value {
	if !u.origin.weighs(contents) {
		u.size += constantSize
		return v
	}
	if u.weighed = append(u.weighed, object.Weighed(v)); contents == anySize {
		return v
	}
	if u.weighedSize += contents; u.dataSize == 0 {
		u.size = max(u.size-contents, 0) // it shares them with the source, and counts them from now on
	}
	return v
}

func (u *unit) str(text string) *object.Str {
	// A constant can outlive its code, and must not keep all the data that it lay in.
	s, isNew := u.byText.Str(text, u.dataSize > 0 && u.origin != Library)
	if isNew {
		u.made(s.Value(), len(text))
	}
	return s
}

func (u *unit) strs(texts []string) []*object.Str {
	strs := make([]*object.Str, len(texts))
	for i, text := range texts {
		strs[i] = u.str(text)
	}
	return strs
}

// constant returns a shared value. Code nested in another constant, which no compiler makes, becomes None.
func (u *unit) constant(c bytecode.Const) object.Value {
	switch c := c.(type) {
	case bytecode.Ellipsis:
		return object.Ellipsis
	case bytecode.Bool:
		return object.Bool(bool(c))
	case bytecode.Int:
		return object.Int(c)
	case bytecode.BigInt:
		return u.made(object.SharedBigInt(c.Value), c.Value.BitLen()/8)
	case bytecode.Float:
		return object.SharedFloat(float64(c))
	case bytecode.Complex:
		return u.made(object.SharedComplex(complex128(c)).Value(), 0)
	case bytecode.Str:
		return u.str(string(c)).Value()
	case bytecode.Bytes:
		if c == "" {
			return object.EmptyBytes.Value()
		}
		return u.made(object.SharedBytes(string(c)).Value(), len(c))
	case bytecode.Tuple:
		return u.sequence(c, object.TupleType)
	case bytecode.FrozenSet:
		return u.sequence(c, object.FrozenSetType)
	case bytecode.Slice:
		return u.made((&object.Slice{
			Header: object.SharedHeader(object.SliceType),
			Start:  u.constant(c.Start), Stop: u.constant(c.Stop), Step: u.constant(c.Step),
		}).Value(), anySize)
	}
	return object.None
}

func (u *unit) sequence(items []bytecode.Const, typ *object.Type) object.Value {
	var key *bytecode.Const
	if len(items) > 0 {
		key = &items[0]
		if v, ok := u.sequences[key]; ok && v.Is(typ) {
			return v
		}
	}
	values := make([]object.Value, len(items))
	for i, item := range items {
		values[i] = u.constant(item)
	}
	v := object.SharedTuple(values...).Value()
	if typ == object.FrozenSetType {
		v = object.SharedFrozenSet(values...)
	}
	if u.sequences == nil {
		u.sequences = map[*bytecode.Const]object.Value{}
	}
	u.size += tableEntrySize
	if u.sequences[key] = v; len(items) == 0 {
		return v
	}
	return u.made(v, anySize)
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
func Constant(c bytecode.Const) object.Value { return new(unit).constant(c) }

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
