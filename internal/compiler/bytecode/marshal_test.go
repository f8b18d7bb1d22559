package bytecode

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sampleCode(consts ...Const) *Code {
	return &Code{
		ArgCount: 1, StackSize: 2, Flags: FlagOptimized, Instructions: []byte{byte(Resume), 0},
		Consts: consts, Names: []string{"x", "é"}, LocalNames: []string{"x"}, LocalKinds: []LocalKind{KindLocal},
		Filename: "m.py", Name: "f", QualName: "C.f", FirstLine: 7, LineTable: []byte{0xF8}, ExceptionTable: []byte{},
	}
}

func anyConst(depth int) *rapid.Generator[Const] {
	return rapid.Custom(func(t *rapid.T) Const {
		items := func() []Const { return rapid.SliceOfN(anyConst(depth-1), 3, 5).Draw(t, "items") }
		switch rapid.IntRange(0, min(6+4*depth, 10)).Draw(t, "kind") {
		case 0:
			return rapid.SampledFrom([]Const{None{}, Ellipsis{}, Bool(true), Bool(false), Str("\xed\xa0\x80")}).Draw(t, "fixed")
		case 1:
			return Int(rapid.Int64().Draw(t, "int"))
		case 2:
			return NewInt(new(big.Int).Lsh(big.NewInt(rapid.Int64().Draw(t, "int")), rapid.UintRange(0, 200).Draw(t, "shift")))
		case 3:
			return Float(rapid.Float64().Draw(t, "float"))
		case 4:
			return Complex(complex(rapid.Float64().Draw(t, "real"), math.Inf(-1)))
		case 5:
			return Str(rapid.String().Draw(t, "str"))
		case 6:
			return Bytes(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		case 7:
			return Tuple(items())
		case 8:
			return FrozenSet(items())
		case 9:
			return sampleCode(items()...)
		}
		return Tuple{}
	})
}

func TestConstantsSurviveEveryVersion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := anyConst(2).Draw(t, "constant")
		for version := range MarshalVersion + 1 {
			data, err := MarshalObject(&Object{Const: c}, MarshalOptions{Version: version, AllowCode: true})
			if err != nil {
				t.Fatal(err)
			}
			if back, err := UnmarshalObject(data, true); err != nil || !Equal(back.Const, c) {
				t.Fatalf("version %d gave back %#v, %v", version, back, err)
			}
		}
	})
}

func TestCodeKeepsEveryField(t *testing.T) {
	code := sampleCode(Slice{Int(1), None{}, Str("x")}, sampleCode(None{}))
	data, err := Marshal(code)
	if err != nil {
		t.Fatal(err)
	}
	if back, err := Unmarshal(data); err != nil || !reflect.DeepEqual(back, code) {
		t.Fatalf("got %+v, %v", back, err)
	}
	for n := range len(data) {
		_, err := Unmarshal(data[:n])
		if e, ok := errors.AsType[*MarshalError](err); !ok || e.Kind != MarshalEOFError {
			t.Fatalf("the first %d bytes gave %v", n, err)
		}
	}
}

func TestEncodingIsCPythons(t *testing.T) {
	for want, c := range map[string]Const{
		"i\xfe\xff\xff\xff":                         Int(-2),
		"l\xfd\xff\xff\xff\x00\x00\x00\x00\x00\x04": Int(-1 << 40),
		"g\x00\x00\x00\x00\x00\x00\xf8?":            Float(1.5),
		"u\x02\x00\x00\x00é":                        Str("é"),
		")\x03\xfa\x01ar\x00\x00\x00\x00:NT.":       Tuple{Str("a"), Str("a"), Slice{None{}, Bool(true), Ellipsis{}}},
	} {
		if got, err := MarshalObject(&Object{Const: c}, MarshalOptions{Version: MarshalVersion}); string(got) != want {
			t.Errorf("%#v: got %q, %v; want %q", c, got, err, want)
		}
	}
}

func TestDamagedDataIsReported(t *testing.T) {
	for data, want := range map[string]string{
		"?":                                  "unknown type code",
		"0":                                  "NULL object",
		"s\xff\xff\xff\x7fabc":               "marshal data too short",
		"[\xff\xff\xff\x7fN":                 "EOF read where object expected",
		"(\xff\xff\xff\xff":                  "tuple size out of range",
		"u\x01\x00\x00\x00\xff":              "not UTF-8",
		"r\x00\x00\x00\x00":                  "invalid reference",
		"\xa9\x01r\x00\x00\x00\x00":          "invalid reference",
		"l\x01\x00\x00\x00\x00\x80":          "digit out of range",
		"l\x01\x00\x00\x00\x00\x00":          "unnormalized",
		"f\x030x1":                           "invalid float",
		"c" + string(make([]byte, 20)) + "N": "wrong type",
		strings.Repeat(")\x01", 100_000):     "recursion limit exceeded",
	} {
		if _, err := UnmarshalObject([]byte(data), true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", data, err, want)
		}
	}
	if _, err := Unmarshal([]byte("N")); !errors.Is(err, ErrNotCode) {
		t.Errorf("None gave %v", err)
	}
}

func TestReferencesInCodeCannotExplode(t *testing.T) {
	data := "c" + string(make([]byte, 20)) + "s\x00\x00\x00\x00" + ")\x40\xa9\x00"
	for i := range 63 {
		ref := "r" + string([]byte{byte(i), 0, 0, 0})
		data += "\xa9\x02" + ref + ref
	}
	if _, err := Unmarshal([]byte(data)); err == nil || !strings.Contains(err.Error(), "expand too far") {
		t.Fatalf("got %v", err)
	}
}

func TestCyclesSurviveAStream(t *testing.T) {
	tuple := &Object{Kind: ObjectTuple, Shared: true}
	tuple.Items = []*Object{{Kind: ObjectList, Items: []*Object{tuple}}}
	data, err := MarshalObject(tuple, MarshalOptions{Version: MarshalVersion})
	if err != nil {
		t.Fatal(err)
	}
	stream := bytes.NewBuffer(append(data, "rest"...))
	back, err := ReadObject(stream, false)
	if err != nil || back.Items[0].Items[0] != back || stream.String() != "rest" {
		t.Fatalf("got %+v, %v, leaving %q", back, err, stream)
	}
	if _, err := MarshalObject(tuple, MarshalOptions{Version: 2}); err == nil {
		t.Error("version 2 wrote a cycle")
	}
}

func TestWhatIsWrittenIsNeverTooDeepToRead(t *testing.T) {
	code := sampleCode()
	for range MaxMarshalDepth/2 - 3 {
		code = sampleCode(code)
	}
	for {
		data, err := Marshal(code)
		if err != nil {
			return
		}
		if _, err := Unmarshal(data); err != nil {
			t.Fatal(err)
		}
		code = sampleCode(code)
	}
}

func FuzzUnmarshal(f *testing.F) {
	seed, err := Marshal(sampleCode(Tuple{Int(1 << 40), Float(1), Str("x")}, FrozenSet{Bytes("b")}, sampleCode()))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add([]byte("\xdb\x02\x00\x00\x00r\x00\x00\x00\x00{NS0"))
	f.Fuzz(func(t *testing.T, data []byte) {
		obj, err := UnmarshalObject(data, true)
		if err != nil {
			return
		}
		if code, ok := obj.Const.(*Code); ok {
			_, _ = Disassemble(code) // may fail, but must not panic
		}
		again, err := MarshalObject(obj, MarshalOptions{Version: MarshalVersion, AllowCode: true})
		if err != nil {
			return // references can nest constants more deeply than the data did
		}
		if _, err := UnmarshalObject(again, true); err != nil {
			t.Fatalf("cannot read back what was written: %v", err)
		}
	})
}
