package bytecode

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
)

// Marshal returns code as a .pyc file holds it. Equal code gives equal bytes.
// It fails only if code is nested more deeply than a reader would accept.
func Marshal(code *Code) ([]byte, error) {
	return MarshalObject(&Object{Const: code}, MarshalOptions{Version: MarshalVersion, AllowCode: true})
}

// MarshalOptions control MarshalObject.
type MarshalOptions struct {
	Version   int
	AllowCode bool
}

// MarshalObject writes an object graph. Before MarshalVersionRefs, each use of a shared node is a copy.
func MarshalObject(obj *Object, opts MarshalOptions) (data []byte, err error) {
	defer catchMarshalFailure(&err)
	w := marshalWriter{MarshalOptions: opts, objects: map[*Object]int{}, strings: map[string]int{}}
	w.object(obj)
	return w.out, nil
}

// The versions that introduced each feature.
const (
	versionBinaryFloats = 2
	versionShortForms   = 4
	versionSlices       = 5
)

type marshalWriter struct {
	MarshalOptions
	out     []byte
	depth   int
	refs    int
	objects map[*Object]int
	strings map[string]int // those inside constants, which are shared by value
}

func unmarshallable() { failMarshal(MarshalValueError, "unmarshallable object") }

func (w *marshalWriter) enter() {
	if w.depth++; w.depth > MaxMarshalDepth {
		failMarshal(MarshalValueError, "object too deeply nested to marshal")
	}
}

// writeRef writes a reference if key was written before. Otherwise it gives key the next index,
// and returns the flag to add to its tag.
func writeRef[K comparable](w *marshalWriter, seen map[K]int, key K) (flag byte, done bool) {
	if w.Version < MarshalVersionRefs {
		return 0, false
	}
	if index, ok := seen[key]; ok {
		w.counted(tagRef, index)
		return 0, true
	}
	seen[key] = w.refs
	w.refs++
	return flagRef, false
}

func (w *marshalWriter) object(obj *Object) {
	var flag byte
	if obj.Shared && !isSingleton(obj) {
		var done bool
		if flag, done = writeRef(w, w.objects, obj); done {
			return
		}
	}
	start := len(w.out)
	if s, ok := obj.Const.(Str); ok {
		w.str(string(s), obj.Interned)
	} else if obj.Kind == ObjectConst {
		w.constant(obj.Const)
	} else {
		w.container(obj)
	}
	w.out[start] |= flag
}

func isSingleton(obj *Object) bool {
	switch obj.Const.(type) {
	case None, Ellipsis, Bool:
		return true
	}
	return obj.Kind == ObjectStopIteration
}

func (w *marshalWriter) container(obj *Object) {
	w.enter()
	w.header(obj.Kind, len(obj.Items))
	for _, item := range obj.Items {
		w.object(item)
	}
	if obj.Kind == ObjectDict {
		w.out = append(w.out, tagNull)
	}
	w.depth--
}

func (w *marshalWriter) header(kind ObjectKind, n int) {
	tag := [...]byte{
		ObjectStopIteration: tagStopIteration, ObjectTuple: tagTuple, ObjectList: tagList, ObjectDict: tagDict,
		ObjectSet: tagSet, ObjectFrozenSet: tagFrozenSet, ObjectSlice: tagSlice,
	}[kind]
	switch {
	case tag == tagSlice && w.Version < versionSlices:
		unmarshallable()
	case tag == tagSlice || tag == tagDict || tag == tagStopIteration:
		w.out = append(w.out, tag)
	case tag == tagTuple && n < 256 && w.Version >= versionShortForms:
		w.out = append(w.out, tagSmallTuple, byte(n))
	default:
		w.counted(tag, n)
	}
}

func (w *marshalWriter) constant(c Const) {
	w.enter()
	switch c := c.(type) {
	case None:
		w.out = append(w.out, tagNone)
	case Ellipsis:
		w.out = append(w.out, tagEllipsis)
	case Bool:
		if c {
			w.out = append(w.out, tagTrue)
		} else {
			w.out = append(w.out, tagFalse)
		}
	case Int:
		if c == Int(int32(c)) {
			w.counted(tagInt32, int(c))
		} else {
			w.long(big.NewInt(int64(c)))
		}
	case BigInt:
		w.long(c.Value)
	case Float:
		w.floats(tagFloat, tagTextFloat, float64(c))
	case Complex:
		w.floats(tagComplex, tagTextComplex, real(c), imag(c))
	case Str:
		w.sharedStr(string(c))
	case Bytes:
		writeBytes(w, tagBytes, string(c))
	case Tuple:
		w.constants(ObjectTuple, c...)
	case FrozenSet:
		w.constants(ObjectFrozenSet, c...)
	case Slice:
		w.constants(ObjectSlice, c.Start, c.Stop, c.Step)
	case *Code:
		w.code(c)
	default:
		unmarshallable()
	}
	w.depth--
}

func (w *marshalWriter) constants(kind ObjectKind, items ...Const) {
	w.header(kind, len(items))
	for _, item := range items {
		w.constant(item)
	}
}

func (w *marshalWriter) int32(n int) {
	if n > math.MaxInt32 {
		unmarshallable()
	}
	w.out = binary.LittleEndian.AppendUint32(w.out, uint32(n))
}

func (w *marshalWriter) counted(tag byte, n int) {
	w.out = append(w.out, tag)
	w.int32(n)
}

func writeBytes[S string | []byte](w *marshalWriter, tag byte, s S) {
	w.counted(tag, len(s))
	w.out = append(w.out, s...)
}

func (w *marshalWriter) long(value *big.Int) {
	n := (value.BitLen() + longDigitBits - 1) / longDigitBits
	w.counted(tagLong, n*value.Sign())
	magnitude := value.FillBytes(make([]byte, 2*n+4))
	for i := range n {
		bit := i * longDigitBits
		window := binary.BigEndian.Uint32(magnitude[len(magnitude)-4-bit/8:])
		w.out = binary.LittleEndian.AppendUint16(w.out, uint16(window>>(bit%8))&(1<<longDigitBits-1))
	}
}

func (w *marshalWriter) floats(tag, textTag byte, parts ...float64) {
	if w.Version >= versionBinaryFloats {
		w.out = append(w.out, tag)
		for _, f := range parts {
			w.out = binary.LittleEndian.AppendUint64(w.out, math.Float64bits(f))
		}
		return
	}
	w.out = append(w.out, textTag)
	for _, f := range parts {
		text := strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', 17, 64), "+"))
		w.out = append(append(w.out, byte(len(text))), text...)
	}
}

func (w *marshalWriter) sharedStr(s string) {
	if flag, done := writeRef(w, w.strings, s); !done {
		start := len(w.out)
		w.str(s, false)
		w.out[start] |= flag
	}
}

func (w *marshalWriter) str(s string, interned bool) {
	pick := func(plain, internedTag byte) byte {
		if interned && w.Version >= MarshalVersionRefs {
			return internedTag
		}
		return plain
	}
	switch {
	case w.Version < versionShortForms || !wtf8.IsASCII(s):
		writeBytes(w, pick(tagUnicode, tagInterned), s)
	case len(s) < 256:
		w.out = append(append(w.out, pick(tagShortASCII, tagShortASCIIInterned), byte(len(s))), s...)
	default:
		writeBytes(w, pick(tagASCII, tagASCIIInterned), s)
	}
}

func (w *marshalWriter) names(names []string) {
	w.header(ObjectTuple, len(names))
	for _, name := range names {
		w.sharedStr(name)
	}
}

func (w *marshalWriter) code(c *Code) {
	if !w.AllowCode {
		failMarshal(MarshalValueError, "marshalling code objects is disallowed")
	}
	w.counted(tagCode, c.ArgCount)
	w.int32(c.PosOnlyArgCount)
	w.int32(c.KwOnlyArgCount)
	w.int32(c.StackSize)
	w.int32(int(c.Flags))
	writeBytes(w, tagBytes, c.Instructions)
	// A reader counts the tuples of constants and names, and their items, as two more levels.
	w.enter()
	w.enter()
	w.depth--
	w.constants(ObjectTuple, c.Consts...)
	w.depth--
	w.names(c.Names)
	w.names(c.LocalNames)
	writeBytes(w, tagBytes, string(c.LocalKinds))
	w.sharedStr(c.Filename)
	w.sharedStr(c.Name)
	w.sharedStr(c.QualName)
	w.int32(c.FirstLine)
	writeBytes(w, tagBytes, c.LineTable)
	writeBytes(w, tagBytes, c.ExceptionTable)
}
