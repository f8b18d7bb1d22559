package bytecode

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// decodeAll returns c with no Deferred left in it.
func decodeAll(c Const) Const {
	each := func(items []Const) []Const {
		items = slices.Clone(items)
		for i := range items {
			items[i] = decodeAll(items[i])
		}
		return items
	}
	switch c := c.(type) {
	case *Deferred:
		return decodeAll(c.Decode())
	case *Code:
		whole := *c
		whole.Consts = each(c.Consts)
		return &whole
	case Tuple:
		return Tuple(each(c))
	case FrozenSet:
		return FrozenSet(each(c))
	case Slice:
		return Slice{decodeAll(c.Start), decodeAll(c.Stop), decodeAll(c.Step)}
	}
	return c
}

func checkDeferAgrees(t interface{ Fatalf(string, ...any) }, data []byte) {
	want, wantErr := Unmarshal(data)
	got, err := Defer(data)
	if !reflect.DeepEqual(err, wantErr) || err == nil && !Equal(decodeAll(got), want) {
		t.Fatalf("Defer gave %v and %v, where Unmarshal gave %v and %v", got, err, want, wantErr)
	}
}

func TestDeferredCodeIsWhatUnmarshalReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		repeated := anyConst(2).Draw(t, "constant")
		data, err := Marshal(sampleCode(repeated, sampleCode(repeated), anyConst(2).Draw(t, "other")))
		if err != nil {
			t.Fatal(err)
		}
		root, _ := Defer(data)
		if name, qualName, kinds := root.(*Deferred).Head(); name != "f" || qualName != "C.f" || !slices.Equal(kinds, []LocalKind{KindLocal}) {
			t.Fatalf("the head is %q, %q, %v", name, qualName, kinds)
		}
		checkDeferAgrees(t, data)
		for range 20 {
			damaged := slices.Clone(data)
			damaged[rapid.IntRange(0, len(data)-1).Draw(t, "place")] = rapid.Byte().Draw(t, "byte")
			checkDeferAgrees(t, damaged)
			checkDeferAgrees(t, data[:rapid.IntRange(0, len(data)).Draw(t, "length")])
		}
	})
}

func FuzzDefer(f *testing.F) {
	data, _ := Marshal(sampleCode(Tuple{Str("x"), Int(1)}, sampleCode(Tuple{Str("x"), Int(1)}, FrozenSet{Bytes("b")})))
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) { checkDeferAgrees(t, data) })
}
