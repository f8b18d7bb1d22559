package compile

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	bc "github.com/subpy/subpy/internal/compiler/bytecode"
	"github.com/subpy/subpy/internal/compiler/syntax"
)

func mustCompile(t *testing.T, src string, opts Options) *bc.Code {
	t.Helper()
	code, err := Source(src, opts)
	if err != nil {
		t.Fatalf("%.200s: %v", src, err)
	}
	return code
}

func firstInner(code *bc.Code) *bc.Code {
	i := slices.IndexFunc(code.Consts, func(c bc.Const) bool { _, ok := c.(*bc.Code); return ok })
	return code.Consts[i].(*bc.Code)
}

func listing(t *testing.T, code *bc.Code) string {
	t.Helper()
	list, err := bc.Decode(code)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, in := range list {
		parts = append(parts, in.String())
	}
	return strings.Join(parts, "; ")
}

func TestFunctionsAreOptimised(t *testing.T) {
	for body, want := range map[string]string{
		"return a + b":      "LOAD_FAST_BORROW_LOAD_FAST_BORROW 1; BINARY_OP 0; RETURN_VALUE",
		"return 2 * 3 + 1":  "LOAD_SMALL_INT 7; RETURN_VALUE",
		"a, b = b, a":       "LOAD_FAST_LOAD_FAST 16; STORE_FAST_STORE_FAST 16; LOAD_CONST 0; RETURN_VALUE",
		"del a; return a":   "DELETE_FAST 0; LOAD_FAST_CHECK 0; RETURN_VALUE",
		"return not a in b": "LOAD_FAST_BORROW_LOAD_FAST_BORROW 1; CONTAINS_OP 1; RETURN_VALUE",
		"return 0 and a":    "LOAD_SMALL_INT 0; RETURN_VALUE",
		"return a if a is None else b": "LOAD_FAST_BORROW 0; POP_JUMP_IF_NOT_NONE @14; NOT_TAKEN; " +
			"LOAD_FAST_BORROW 0; RETURN_VALUE; LOAD_FAST 1; RETURN_VALUE",
	} {
		code := firstInner(mustCompile(t, "def f(a, b): "+body, Options{}))
		if got := listing(t, code); got != "RESUME 0; "+want {
			t.Errorf("%s:\n got %s\nwant RESUME 0; %s", body, got, want)
		}
	}
}

func TestConstantsAreFolded(t *testing.T) {
	for src, want := range map[string]bc.Const{
		"-7 // 2":       bc.Int(-4),
		"2 ** -2":       bc.Float(0.25),
		"1 - 2j":        bc.Complex(1 - 2i),
		"True | False":  bc.Bool(true),
		"'héllo'[1::2]": bc.Str("él"),
		"(1, 'a') * 2":  bc.Tuple{bc.Int(1), bc.Str("a"), bc.Int(1), bc.Str("a")},
		"x in {1, 1.0}": bc.FrozenSet{bc.Int(1)},
		// These are left for run time, so their last constant is still an operand.
		"1 / 0.0":    bc.Float(0),
		"'a' * 5000": bc.Int(5000),
		"2 ** 1000":  bc.Int(1000),
	} {
		consts := mustCompile(t, src, Options{Options: syntax.Options{Mode: syntax.ModeEval}}).Consts
		if got := consts[len(consts)-1]; !bc.Equal(got, want) {
			t.Errorf("%s: got %#v, want %#v", src, got, want)
		}
	}
}

func TestOptimizeDropsAssertionsThenDocstrings(t *testing.T) {
	for level, want := range [][]string{{"__doc__", "a"}, {"__doc__"}, nil} {
		if got := mustCompile(t, "'text'\nassert a", Options{Optimize: level}).Names; !slices.Equal(got, want) {
			t.Errorf("level %d uses %q, want %q", level, got, want)
		}
	}
}

func TestTopLevelAwaitMakesACoroutine(t *testing.T) {
	if flags := mustCompile(t, "await x", Options{TopLevelAwait: true}).Flags; flags != bc.FlagCoroutine {
		t.Errorf("the flags are %#x", flags)
	}
}

func TestErrorsHaveCPythonsWordingAndPlace(t *testing.T) {
	for src, want := range map[string]string{
		"return":                        "1:1-1:7 'return' outside function",
		"while a: pass\nelse: break":    "2:7-2:12 'break' outside loop",
		"def f(a, a): pass":             "1:10-1:11 duplicate argument 'a' in function definition",
		"def f():\n nonlocal a":         "2:2-2:12 no binding for nonlocal 'a' found",
		"def f(): await x":              "1:10-1:17 'await' outside async function",
		"f(a=1, a=2)":                   "1:8-1:11 keyword argument repeated: a",
		"from __future__ import braces": "1:24-1:30 not a chance",
		"match a:\n case [x, x]: pass":  "2:11-2:12 multiple assignments to name 'x' in pattern",
	} {
		_, err := Source(src, Options{})
		e, ok := errors.AsType[*syntax.Error](err)
		if !ok {
			t.Errorf("%q gave %v", src, err)
		} else if got := fmt.Sprintf("%d:%d-%d:%d %s", e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg); got != want {
			t.Errorf("%q: got %s, want %s", src, got, want)
		}
	}
}

func TestAFinallyClauseWarnsOnce(t *testing.T) {
	var opts Options
	var got []syntax.Warning
	opts.Warn = func(w syntax.Warning) error { got = append(got, w); return nil }
	mustCompile(t, "try: pass\nfinally: x is 1", opts)
	if want := []syntax.Warning{{Msg: `"is" with 'int' literal. Did you mean "=="?`, Line: 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAWarningCanBeAnError(t *testing.T) {
	var opts Options
	opts.Warn = func(syntax.Warning) error { return syntax.ErrWarningIsError }
	_, err := Source("x = 1()", opts)
	if e, ok := errors.AsType[*syntax.Error](err); !ok || e.Offset != 5 {
		t.Errorf("got %v", err)
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	cycle := &syntax.UnaryOp{}
	cycle.Operand = cycle
	_, err := Tree(&syntax.Expression{Body: cycle}, Options{})
	if e, ok := errors.AsType[*syntax.Error](err); !ok || e.Kind != syntax.TooDeep {
		t.Errorf("got %v", err)
	}
}

func TestExponentialCodeIsRefused(t *testing.T) {
	var src strings.Builder
	for depth := range 60 {
		indent := strings.Repeat(" ", depth)
		if depth%10 == 0 {
			src.WriteString(indent + "def f():\n")
		} else {
			src.WriteString(indent + "try: pass\n" + indent + "finally:\n")
		}
	}
	_, err := Source(src.String()+strings.Repeat(" ", 60)+"pass", Options{})
	if e, ok := errors.AsType[*syntax.Error](err); !ok || e.Kind != syntax.TooComplex {
		t.Errorf("got %v", err)
	}
}

// programs returns small sources that between them use all of the language. Package conform
// checks that they compile exactly as in CPython.
func programs(tb testing.TB) []string {
	text, err := os.ReadFile("testdata/programs.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(string(text), "\n\n")
}

func FuzzCompile(f *testing.F) {
	for _, program := range programs(f) {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, src string) {
		code, err := Bytes([]byte(src), Options{TopLevelAwait: true})
		if _, ok := errors.AsType[*syntax.Error](err); ok {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		checkWellFormed(t, code)
	})
}

func checkWellFormed(t *testing.T, code *bc.Code) {
	_, err := bc.Disassemble(code)
	if err = errors.Join(err, code.Validate()); err != nil {
		t.Fatalf("%s: %v", code.QualName, err)
	}
	for _, c := range code.Consts {
		if inner, ok := c.(*bc.Code); ok {
			checkWellFormed(t, inner)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	valid := slices.DeleteFunc(programs(b), func(src string) bool {
		_, err := Source(src, Options{})
		return err != nil || strings.Contains(src, "__future__")
	})
	src := strings.Repeat(strings.Join(valid, "\n")+"\n", 10)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := Source(src, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
