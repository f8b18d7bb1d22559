package bytecode

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestDecodeFoldsPrefixesAndFindsTargets(t *testing.T) {
	raw := []byte{byte(ExtendedArg), 1, byte(LoadConst), 2, byte(PopJumpIfTrue), 2, 0, 0, byte(JumpBackward), 6, 0, 0, byte(Nop), 0}
	want := []Instruction{{LoadConst, 258, 0, 2, -1}, {PopJumpIfTrue, 2, 4, 4, 12}, {JumpBackward, 6, 8, 8, 0}, {Nop, 0, 12, 12, -1}}
	if got, err := Decode(&Code{Instructions: raw}); !slices.Equal(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestDecodeRejectsMalformedCode(t *testing.T) {
	prefix := []byte{byte(ExtendedArg), 255}
	for name, raw := range map[string][]byte{
		"odd length":      {byte(Nop)},
		"unknown opcode":  {200, 0},
		"dangling prefix": prefix,
		"huge argument":   append(slices.Repeat(prefix, 4), byte(Nop), 0),
		"missing caches":  {byte(LoadAttr), 0},
		"jump outside":    {byte(JumpForward), 0},
	} {
		if _, err := Decode(&Code{Instructions: raw}); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestPositionsAreReadAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := LineWriter{Line: 5}
		var want []Position
		for range rapid.IntRange(1, 10).Draw(t, "runs") {
			draw := func(low, high int32) int32 { return rapid.Int32Range(low, high).Draw(t, "n") }
			line := max(w.Line+draw(-100, 100), 0)
			p := [...]Position{{line, line + draw(0, 1), draw(0, 200), draw(0, 200)}, {line, line, -1, -1}, {-1, -1, -1, -1}}[draw(0, 2)]
			units := int(draw(1, 20))
			w.Add(p, units)
			want = append(want, slices.Repeat([]Position{p}, units)...)
		}
		code := &Code{FirstLine: 5, LineTable: w.Table}
		for unit, p := range want {
			if got := code.PositionAt(2 * unit); got != p {
				t.Fatalf("unit %d is at %v, want %v", unit, got, p)
			}
		}
	})
}

func TestLinesMergesRunsOnOneLine(t *testing.T) {
	w := LineWriter{Line: 1}
	w.Add(Position{0, 1, 0, 0}, 1)
	w.Add(Position{3, 3, 0, 4}, 10)
	w.Add(Position{3, 3, 2, 9}, 1)
	w.Add(Position{-1, -1, -1, -1}, 2)
	got := slices.Collect((&Code{FirstLine: 1, LineTable: w.Table}).Lines())
	if want := []LineRange{{0, 2, 0}, {2, 24, 3}, {24, 28, -1}}; !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestHandlersAreReadAsWritten(t *testing.T) {
	want := []Handler{{0, 2, 4, 0, false}, {128, 9000, 1 << 28, 70, true}}
	table := AppendHandler(AppendHandler(nil, want[0]), want[1])
	if got, err := (&Code{ExceptionTable: table}).Handlers(); !slices.Equal(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, damaged := range [][]byte{table[:len(table)-1], slices.Repeat([]byte{0x7F}, 40)} {
		if _, err := (&Code{ExceptionTable: damaged}).Handlers(); err == nil {
			t.Errorf("%x was accepted", damaged)
		}
	}
}

func TestEqualTellsApartWhatPythonDoesNot(t *testing.T) {
	distinct := []Const{
		Int(0), Bool(false), Float(0), Float(math.Copysign(0, -1)), Complex(0), Str(""), Bytes(""),
		Tuple{}, FrozenSet{}, Tuple{Int(1)}, Tuple{Bool(true)}, FrozenSet{Int(1)}, FrozenSet{Float(1)},
	}
	for i, a := range distinct {
		for j, b := range distinct {
			if Equal(a, b) != (i == j) {
				t.Errorf("Equal(%#v, %#v) = %v", a, b, i != j)
			}
		}
	}
	if !Equal(FrozenSet{Int(1), Str("a")}, FrozenSet{Str("a"), Int(1)}) {
		t.Error("the order of a set matters")
	}
}
