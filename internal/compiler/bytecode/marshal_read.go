package bytecode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// ErrNotCode is Unmarshal's error for well-formed data that holds something else.
var ErrNotCode = errors.New("marshal data is not a code object")

// Unmarshal reads a code object, ignoring whatever follows it. Damage gives a *MarshalError.
// The result shares no memory with data. Its bytecode is not verified.
func Unmarshal(data []byte) (*Code, error) {
	return (&marshalReader{data: data, allowCode: true}).rootCode()
}

func (r *marshalReader) rootCode() (*Code, error) {
	obj, err := r.root()
	if err != nil {
		return nil, err
	}
	code, ok := obj.Const.(*Code)
	if !ok {
		return nil, ErrNotCode
	}
	return code, nil
}

// UnmarshalObject reads one object, ignoring whatever follows it.
func UnmarshalObject(data []byte, allowCode bool) (*Object, error) {
	r := marshalReader{data: data, allowCode: allowCode}
	return r.root()
}

// ReadObject reads one object from a stream, and not a byte more. The stream's errors are passed on.
func ReadObject(stream io.Reader, allowCode bool) (*Object, error) {
	r := marshalReader{stream: stream, allowCode: allowCode}
	return r.root()
}

// A marshalReader reads the inside of a code object straight into Consts, and all else into Objects.
//
// Users of a Const walk it as a tree, so a few references could cost them exponential time. The reader
// therefore weighs each constant as if its references were expanded, and bounds the total.
type marshalReader struct {
	data      []byte
	stream    io.Reader
	buffer    bytes.Buffer // holds what was last read from stream
	allowCode bool
	image     *image // what data is the rest of, if it has been scanned
	depth     int
	mutables  int // the lists and dicts around the object being read
	refs      []marshalRef
	consumed  int
	weight    int // of everything read so far; differences give the weight of one object
	expanded  int // the part of weight that references to constants will really cost
}

type marshalRef struct {
	constant Const // nil until complete, and for good if the object is not a constant
	object   *Object
	weight   int // 0 until complete
	mutables int
}

const (
	freeWeight    = 1 << 22
	weightPerByte = 16
	maxWeight     = 1 << 40 // saturates the weight of an Object, which may be of any size
	bytesPerUnit  = 64
	// maxPrealloc bounds what a count allocates before its items have been seen.
	maxPrealloc = 256
)

func badData(detail string) { failMarshal(MarshalValueError, "bad marshal data ("+detail+")") }

func (r *marshalReader) root() (obj *Object, err error) {
	defer catchMarshalFailure(&err)
	return r.item("object"), nil
}

// item reads an object that must not be the end marker.
func (r *marshalReader) item(owner string) *Object {
	obj := r.object()
	if obj == nil {
		failMarshal(MarshalTypeError, "NULL object in marshal data for "+owner)
	}
	return obj
}

// object returns nil at an end marker.
func (r *marshalReader) object() *Object {
	tag, shared := r.tag()
	switch tag {
	case tagNull:
		return nil
	case tagStopIteration:
		return &Object{Kind: ObjectStopIteration}
	case tagRef:
		return r.objectRef()
	}
	obj := &Object{Shared: shared}
	index, before := r.enter(shared)
	if shared {
		r.refs[index].object = obj
	}
	switch tag {
	case tagTuple, tagSmallTuple:
		r.items(obj, ObjectTuple, r.count(tag, "tuple"), "tuple")
	case tagList:
		r.mutables++
		r.items(obj, ObjectList, r.count(tag, "list"), "list")
		r.mutables--
	case tagSet:
		r.items(obj, ObjectSet, r.count(tag, "set"), "set")
	case tagFrozenSet:
		r.items(obj, ObjectFrozenSet, r.count(tag, "set"), "set")
	case tagSlice:
		r.items(obj, ObjectSlice, 3, "slice")
	case tagDict:
		r.mutables++
		r.dict(obj)
		r.mutables--
	default:
		obj.Const = r.constantBody(tag)
		obj.Interned = tag == tagInterned || tag == tagASCIIInterned || tag == tagShortASCIIInterned
	}
	r.leave(index, before, obj.Const)
	return obj
}

func (r *marshalReader) objectRef() *Object {
	ref := r.ref()
	switch obj := ref.object; {
	case obj == nil:
		ref.object = &Object{Const: r.expand(ref), Shared: true}
		return ref.object
	case ref.weight > 0 || obj.Kind == ObjectList || obj.Kind == ObjectDict:
	case obj.Kind != ObjectTuple || ref.mutables == r.mutables:
		badData("invalid reference") // only a list or a dict can close a cycle
	}
	r.weight += ref.weight
	return ref.object
}

func (r *marshalReader) items(obj *Object, kind ObjectKind, n int, owner string) {
	obj.Kind, obj.Items = kind, make([]*Object, 0, min(n, maxPrealloc))
	constant := kind != ObjectList && kind != ObjectSet
	for range n {
		item := r.item(owner)
		obj.Items = append(obj.Items, item)
		constant = constant && item.Const != nil
	}
	if !constant {
		return
	}
	consts := make([]Const, n)
	for i, item := range obj.Items {
		consts[i] = item.Const
	}
	switch kind {
	case ObjectTuple:
		obj.Const = Tuple(consts)
	case ObjectFrozenSet:
		obj.Const = FrozenSet(consts)
	default:
		obj.Const = Slice{consts[0], consts[1], consts[2]}
	}
}

func (r *marshalReader) dict(obj *Object) {
	obj.Kind = ObjectDict
	for item := r.object(); item != nil; item = r.object() {
		obj.Items = append(obj.Items, item)
	}
	obj.Items = obj.Items[:len(obj.Items)&^1]
}

func (r *marshalReader) constant() Const {
	if r.image != nil {
		return r.imageConstant()
	}
	tag, shared := r.tag()
	if tag == tagRef {
		return r.expand(r.ref())
	}
	index, before := r.enter(shared)
	c := r.constantBody(tag)
	r.leave(index, before, c)
	return c
}

func (r *marshalReader) constantBody(tag byte) Const {
	switch tag {
	case tagNone:
		return None{}
	case tagEllipsis:
		return Ellipsis{}
	case tagFalse, tagTrue:
		return Bool(tag == tagTrue)
	case tagInt32:
		return Int(r.int32())
	case tagInt64:
		return Int(binary.LittleEndian.Uint64(r.take(8)))
	case tagLong:
		return r.long()
	case tagFloat:
		return Float(r.float())
	case tagTextFloat:
		return Float(r.textFloat())
	case tagComplex:
		return Complex(complex(r.float(), r.float()))
	case tagTextComplex:
		return Complex(complex(r.textFloat(), r.textFloat()))
	case tagBytes:
		return Bytes(r.take(r.count(tag, "bytes object")))
	case tagUnicode, tagInterned:
		return r.unicode(r.count(tag, "string"))
	case tagASCII, tagASCIIInterned, tagShortASCII, tagShortASCIIInterned:
		return r.latin1(r.count(tag, "string"))
	case tagTuple, tagSmallTuple:
		return Tuple(r.constants(r.count(tag, "tuple")))
	case tagFrozenSet:
		return FrozenSet(r.constants(r.count(tag, "set")))
	case tagSlice:
		return Slice{r.constant(), r.constant(), r.constant()}
	case tagCode:
		return r.code()
	case tagNull:
		failMarshal(MarshalTypeError, "NULL object in marshal data for object")
	case tagList, tagDict, tagSet, tagStopIteration:
		badData("code object holds a value that is not a constant")
	}
	badData("unknown type code")
	return nil
}

func (r *marshalReader) constants(n int) []Const {
	items := make([]Const, 0, min(n, maxPrealloc))
	for range n {
		items = append(items, r.constant())
	}
	return items
}

// enter starts an object. It returns its index among the references, or -1, and the weight so far.
func (r *marshalReader) enter(shared bool) (index, before int) {
	if r.depth++; r.depth > MaxMarshalDepth {
		failMarshal(MarshalValueError, "recursion limit exceeded")
	}
	if !shared {
		return -1, r.weight
	}
	r.refs = append(r.refs, marshalRef{mutables: r.mutables})
	return len(r.refs) - 1, r.weight
}

func (r *marshalReader) leave(index, before int, c Const) {
	r.depth--
	r.weight++
	if index >= 0 {
		// The counter may wrap around, which makes a difference look negative.
		r.refs[index].constant, r.refs[index].weight = c, int(min(uint(r.weight-before-1), maxWeight))+1
	}
}

func (r *marshalReader) ref() *marshalRef {
	index := r.int32()
	if index < 0 || index >= len(r.refs) {
		badData("invalid reference")
	}
	ref := &r.refs[index]
	if ref.constant == nil && (ref.object == nil || ref.object.Kind == ObjectConst) {
		badData("invalid reference")
	}
	return ref
}

// expand returns a constant that was read before, and charges for it.
func (r *marshalReader) expand(ref *marshalRef) Const {
	if ref.constant == nil {
		badData("code object holds a value that is not a constant")
	}
	r.weight += ref.weight
	r.expanded += ref.weight
	if r.expanded > freeWeight+weightPerByte*r.consumed {
		badData("references expand too far")
	}
	return ref.constant
}

func (r *marshalReader) tag() (tag byte, shared bool) {
	b := r.byte()
	switch tag = b &^ flagRef; tag {
	case tagNone, tagEllipsis, tagFalse, tagTrue:
		return tag, false // singletons never take an index
	}
	return tag, b&flagRef != 0
}

func (r *marshalReader) byte() byte {
	b := r.data
	if len(b) > 0 {
		r.data = b[1:]
		r.consumed++
	} else if b = r.next(1); len(b) == 0 {
		failMarshal(MarshalEOFError, "EOF read where object expected")
	}
	return b[0]
}

// take returns exactly n bytes, which are valid until the next read.
func (r *marshalReader) take(n int) []byte {
	b := r.next(n)
	if len(b) < n {
		if r.stream != nil {
			failMarshal(MarshalEOFError, "EOF read where not expected")
		}
		failMarshal(MarshalEOFError, "marshal data too short")
	}
	r.weight += n / bytesPerUnit
	return b
}

// next returns n bytes, or fewer at the end of the input.
func (r *marshalReader) next(n int) []byte {
	r.consumed += n
	if r.stream == nil {
		b := r.data[:min(n, len(r.data))]
		r.data = r.data[len(b):]
		return b
	}
	r.buffer.Reset()
	if _, err := io.CopyN(&r.buffer, r.stream, int64(n)); err != nil && err != io.EOF {
		panic(marshalFailure{err})
	}
	return r.buffer.Bytes()
}

func (r *marshalReader) takeString(n int) string {
	if r.image != nil {
		return viewText(r.take(n))
	}
	return string(r.take(n))
}

func (r *marshalReader) int32() int { return int(int32(binary.LittleEndian.Uint32(r.take(4)))) }

func (r *marshalReader) count(tag byte, what string) int {
	if tag == tagSmallTuple || tag == tagShortASCII || tag == tagShortASCIIInterned {
		return int(r.byte())
	}
	n := r.int32()
	if n < 0 {
		badData(what + " size out of range")
	}
	return n
}

func (r *marshalReader) float() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(r.take(8)))
}

func (r *marshalReader) textFloat() float64 {
	text := string(r.take(int(r.byte())))
	f, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "xX_") {
		badData("invalid float")
	}
	return f
}

// long reads a signed count of 15-bit digits, then the digits from the least significant.
func (r *marshalReader) long() Const {
	count := r.int32()
	if count == math.MinInt32 {
		badData("long size out of range")
	}
	n := max(count, -count)
	digits := r.take(2 * n)
	magnitude := make([]byte, (n*longDigitBits+7)/8+2)
	for i := range n {
		digit := uint32(binary.LittleEndian.Uint16(digits[2*i:]))
		if digit >= 1<<longDigitBits {
			badData("digit out of range in long")
		}
		if digit == 0 && i == n-1 {
			badData("unnormalized long data")
		}
		bit := i * longDigitBits
		for at, rest := len(magnitude)-1-bit/8, digit<<(bit%8); rest != 0; at, rest = at-1, rest>>8 {
			magnitude[at] |= byte(rest)
		}
	}
	value := new(big.Int).SetBytes(magnitude)
	if count < 0 {
		value.Neg(value)
	}
	return NewInt(value)
}

func (r *marshalReader) unicode(n int) Str {
	s := r.takeString(n)
	if !wtf8.Valid(s) {
		badData("string is not UTF-8")
	}
	return Str(s)
}

// latin1 reads a string tagged as ASCII. Like CPython, it takes any other byte for a code point.
func (r *marshalReader) latin1(n int) Str {
	s := r.takeString(n)
	if wtf8.IsASCII(s) {
		return Str(s)
	}
	var text []byte
	for i := range len(s) {
		text = wtf8.AppendRune(text, rune(s[i]))
	}
	return Str(text)
}

func (r *marshalReader) code() *Code {
	if !r.allowCode {
		failMarshal(MarshalValueError, "unmarshalling code objects is disallowed")
	}
	code := new(Code)
	r.counts(code)
	code.Instructions, code.Consts, code.Names, code.LocalNames = r.table(), r.codeConstants(), r.names(), r.names()
	code.LocalKinds, code.Filename, code.Name, code.QualName = viewKinds(r.table()), r.text(), r.text(), r.text()
	code.FirstLine, code.LineTable, code.ExceptionTable = r.int32(), r.table(), r.table()
	if err := code.Validate(); err != nil {
		failMarshal(MarshalValueError, err.Error())
	}
	return code
}

func (r *marshalReader) counts(code *Code) {
	code.ArgCount, code.PosOnlyArgCount, code.KwOnlyArgCount = r.int32(), r.int32(), r.int32()
	code.StackSize, code.Flags = r.int32(), Flags(r.int32())
}

// isUnboxed reports whether the next object has a tag, and can be read without making a Const for references to name.
func (r *marshalReader) isUnboxed(tag byte) bool {
	if len(r.data) == 0 || r.data[0] != tag && (r.image == nil || r.data[0] != tag|flagRef) {
		return false
	}
	r.byte()
	r.weight++
	return true
}

func (r *marshalReader) table() []byte {
	defer r.resume(r.follow())
	if !r.isUnboxed(tagBytes) {
		return []byte(codeField[Bytes](r.constant()))
	}
	table := r.take(r.count(tagBytes, "bytes object"))
	if r.image != nil {
		return slices.Clip(table)
	}
	return bytes.Clone(table)
}

func (r *marshalReader) text() string {
	defer r.resume(r.follow())
	if r.isUnboxed(tagShortASCIIInterned) || r.isUnboxed(tagShortASCII) {
		return string(r.latin1(int(r.byte())))
	}
	return string(codeField[Str](r.constant()))
}

func (r *marshalReader) codeConstants() []Const {
	defer r.resume(r.follow())
	if r.isUnboxed(tagSmallTuple) {
		return r.nested(int(r.byte()))
	}
	return codeField[Tuple](r.constant())
}

// nested is constants for a tuple that enter has not counted.
func (r *marshalReader) nested(n int) []Const {
	r.enter(false)
	defer func() { r.depth-- }()
	return r.constants(n)
}

func (r *marshalReader) names() []string {
	defer r.resume(r.follow())
	if r.isUnboxed(tagSmallTuple) {
		names := make([]string, r.byte())
		for i := range names {
			names[i] = r.text()
		}
		return names
	}
	items := codeField[Tuple](r.constant())
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = string(codeField[Str](item))
	}
	return names
}

func codeField[T Const](c Const) T {
	field, ok := c.(T)
	if !ok {
		badData("field of a code object has the wrong type")
	}
	return field
}
