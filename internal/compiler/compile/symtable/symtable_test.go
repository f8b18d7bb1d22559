package symtable

import (
	"testing"

	"github.com/subpy/subpy/internal/compiler/syntax"
)

func TestBindingOfXInTheLastScope(t *testing.T) {
	for src, want := range map[string]Binding{
		"def f(x): pass":           Local,
		"def f(): x":               GlobalImplicit,
		"def f(): global x":        GlobalExplicit,
		"def f(x): [x for y in z]": Local,
		"def f(x): lambda: x":      Free,
		"def f(x):\n def g():\n  global x\n  lambda: x": GlobalImplicit,
		"def f(x):\n class C:\n  x = 1\n  def m(): x":   Free,
		"def f(x):\n class C:\n  x = 1\n  type A = x":   GlobalImplicit,
		"def f():\n [x for x in y]\n lambda: x":         GlobalImplicit,
		"def f():\n ((x := y) for y in z)":              Free,
		"class C:\n x = 1\n def m(): x":                 GlobalImplicit,
		"def f[x](): x":                                 Free,
		"def f():\n y: x":                               Unresolved,
	} {
		tree, err := syntax.Parse(src, syntax.Options{})
		if err != nil {
			t.Fatal(err)
		}
		table, err := Build(tree, Options{})
		if err != nil {
			t.Fatal(err)
		}
		scope := table.Top
		for len(scope.Children) > 0 {
			scope = scope.Children[len(scope.Children)-1]
		}
		if got := scope.Lookup("x").Binding; got != want {
			t.Errorf("%q: got %d, want %d", src, got, want)
		}
	}
}

func TestOnlyPrivateNamesAreMangled(t *testing.T) {
	for _, c := range [][3]string{{"C", "__x", "_C__x"}, {"__C", "__x", "_C__x"}, {"C", "__x__", "__x__"}, {"_", "__x", "__x"}, {"C", "__a.b", "__a.b"}} {
		if got := Mangle(c[0], c[1]); got != c[2] {
			t.Errorf("Mangle(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
