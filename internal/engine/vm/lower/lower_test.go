package lower

import (
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/compile"
)

// function compiles the first function that source defines.
func function(t testing.TB, source string) *bytecode.Code {
	t.Helper()
	module, err := compile.Source(source, compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range module.Consts {
		if code, ok := c.(*bytecode.Code); ok {
			return code
		}
	}
	t.Fatalf("no function in %q", source)
	return nil
}

func TestLocalsAndNumbersNeedNoMoves(t *testing.T) {
	for source, want := range map[string][]Op{
		"def f(a, b): c = a + b; return c":           {Resume, Add, Return},
		"def f(n):\n while n > 0: n -= 1":            {Resume, JumpIfCompareTo, SubInt, Loop, ReturnConst},
		"def f(p): p.x += 1":                         {Resume, LoadAttr, AddInt, StoreAttr, ReturnConst},
		"def f(a, b): return g(a, b)":                {Resume, LoadGlobal, Call, Return},
		"def f(xs):\n for x in xs: pass":             {Resume, GetIter, ForIter, LoopForIter, ReturnConst},
		"def f(a):\n if a: b = 1\n return b":         {Resume, JumpIfTruth, LoadInt, CheckBound, Return},
		"def f(a): return a + (a := 2)":              {Resume, Move, LoadInt, AddInt, Return},
		"def f(a, b):\n if a is not b: return 'x'\n": {Resume, JumpIfIs, ReturnConst, ReturnConst},
	} {
		program, err := Lower(function(t, source))
		if err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		var got []Op
		for _, in := range program.Instrs {
			got = append(got, in.Op)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q lowers to %v, want %v", source, got, want)
		}
	}
}

// assemble takes pairs of an opcode and its argument.
func assemble(pairs ...int) *bytecode.Code {
	code := &bytecode.Code{Consts: []bytecode.Const{bytecode.None{}}}
	for pair := range slices.Chunk(pairs, 2) {
		code.Instructions = append(code.Instructions, byte(pair[0]), byte(pair[1]))
		code.Instructions = append(code.Instructions, make([]byte, 2*bytecode.Op(pair[0]).Caches())...)
	}
	return code
}

func TestForgedCodeIsRefused(t *testing.T) {
	const (
		load = int(bytecode.LoadConst)
		ret  = int(bytecode.ReturnValue)
	)
	for _, test := range []struct {
		want string
		code *bytecode.Code
	}{
		{"underflows", assemble(ret, 0)},
		{"runs off the end", assemble(load, 0)},
		{"bad argument", assemble(load, 1, ret, 0)},
		{"bad argument", assemble(int(bytecode.LoadFast), 0, ret, 0)},
		{"bad argument", assemble(int(bytecode.LoadName), 0, ret, 0)},
		{"may be null", assemble(int(bytecode.PushNull), 0, ret, 0)},
		{"depends on the path", assemble(load, 0, int(bytecode.JumpBackwardNoInterrupt), 2)},
		{"into an instruction", assemble(int(bytecode.JumpForward), 1, int(bytecode.ToBool), 0, ret, 0)},
		{"too small", &bytecode.Code{ArgCount: 1}},
	} {
		if _, err := Lower(test.code); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Lower(% x) = %v, want %q", test.code.Instructions, err, test.want)
		}
	}
}

func TestListIsSizedOnlyByItsLoopsIterator(t *testing.T) {
	// The slot under the list is null, and the loop's iterator is deeper.
	program, err := Lower(assemble(
		int(bytecode.LoadConst), 0, int(bytecode.LoadSmallInt), 0, int(bytecode.PushNull), 0,
		int(bytecode.BuildList), 0, int(bytecode.Swap), 4,
		int(bytecode.ForIter), 3, int(bytecode.ListAppend), 1, int(bytecode.JumpBackward), 5,
		int(bytecode.EndFor), 0, int(bytecode.ReturnValue), 0))
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(program.Instrs, func(in Instr) bool { return in.Op == BuildFor }) {
		t.Error("BuildFor would read a null register")
	}
}

const fuzzSeed = `
async def f(a, *b, c=1):
    with a as x:
        try:
            y = [i for i in b if i in x]
        except* E as e:
            del a
        finally:
            await g(*b, k=lambda: c)
    match a:
        case {1: z} | [z]: yield z < a < 3
`

func FuzzLoweredCodeStaysInsideItsFrame(f *testing.F) {
	seed := function(f, fuzzSeed)
	f.Add(seed.Instructions, seed.ExceptionTable)
	f.Fuzz(func(t *testing.T, instructions, handlers []byte) {
		code := *seed
		code.Instructions, code.ExceptionTable = instructions, handlers
		program, err := Lower(&code)
		if err != nil {
			return
		}
		for i, in := range program.Instrs {
			if in.Op <= lastRetargetable && int(in.A) >= program.Registers*RegisterSize {
				t.Errorf("instruction %d writes outside the frame", i)
			}
			if target := i + int(in.C)/InstrSize; in.Op >= Jump && in.Op <= JumpIfCompareTo && (target < 0 || target >= len(program.Instrs)) {
				t.Errorf("instruction %d jumps outside the program", i)
			}
		}
	})
}
