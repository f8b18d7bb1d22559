package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const moduleDir = "../../.."

var generateLine = regexp.MustCompile(`(?m)^//go:generate go run \S*pygen`)

// gluedFolders returns the folders of the module that have glue or ask for it.
func gluedFolders(t *testing.T) map[string]bool {
	asks := map[string]bool{}
	err := filepath.WalkDir(filepath.Join(moduleDir, "internal"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		if dir := filepath.Dir(path); generateLine.Match(source) {
			asks[dir] = true
		} else if filepath.Base(path) == outputName && !asks[dir] {
			asks[dir] = false
		}
		return err
	})
	if err != nil || len(asks) == 0 {
		t.Fatalf("found %d folders: %v", len(asks), err)
	}
	return asks
}

func TestCommittedGlueIsFresh(t *testing.T) {
	loader := newLoader()
	for dir, asks := range gluedFolders(t) {
		want, err := generate(loader, dir)
		got, _ := os.ReadFile(filepath.Join(dir, outputName)) // a missing file is stale too
		switch {
		case err != nil:
			t.Error(err)
		case !asks:
			t.Errorf("%s has glue but no go:generate line", dir)
		case !bytes.Equal(got, want):
			t.Errorf("%s is stale: run make generate", filepath.Join(dir, outputName))
		}
	}
}

// glueFor returns the glue of a package that consists of declarations, which start on line 2.
func glueFor(t *testing.T, declarations string) (string, error) {
	dir := t.TempDir()
	source := `package sample; import "` + objectPath + "\"\n" + declarations
	if err := os.WriteFile(filepath.Join(dir, "sample.go"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	loader := newLoader()
	pkg, err := loader.load(dir)
	if err != nil {
		return "", err
	}
	pkg.root = moduleDir
	glue, err := generate(loader, dir)
	return string(glue), err
}

func TestGlueFollowsTheDirectives(t *testing.T) {
	for name, c := range map[string]struct {
		source       string
		want, absent []string
	}{
		"function": {
			source: "//py:function pad(text, /, fill=', ', *, width=?)\n//py:doc Pads text.\nfunc pad(text, fill string, width int) string",
			want:   []string{`"($module, text, /, fill=', ', *, width=<unrepresentable>)"`, `Doc: "Pads text."`, `string = ", "`, "pad(p0, p1, p2)"},
		},
		"table": {
			source: "//py:function extra.f()\nfunc f()",
			want:   []string{"var extraFunctions = ", "return object.None, nil"},
		},
		"names": {
			source: "var _, _ = names.write, names.type_",
			want:   []string{`WellKnownName("write")`, `WellKnownName("type")`},
		},
		"walk": {
			source: "//py:type m.box\ntype box struct {\nobject.Header\nitems []object.Value\nskipped any `walk:\"-\"`\n}",
			want:   []string{"boxType", "func asBox(", "range x.items", "SliceSize(x.items)"},
			absent: []string{"skipped"},
		},
		"own walk": {
			source: "//py:type m.box\ntype box struct {\nobject.Header\nf func()\n}\nfunc (*box) Walk(*object.Walker) {}",
			absent: []string{") Walk("},
		},
	} {
		t.Run(name, func(t *testing.T) {
			glue, err := glueFor(t, c.source)
			if err != nil {
				t.Fatal(err)
			}
			for _, text := range c.want {
				if !strings.Contains(glue, text) {
					t.Errorf("no %s in:\n%s", text, glue)
				}
			}
			for _, text := range c.absent {
				if strings.Contains(glue, text) {
					t.Errorf("%s in:\n%s", text, glue)
				}
			}
		})
	}
}

func TestMistakesAreReportedAtTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"//py:procedure f()\nfunc f()":                   "2:1: unknown directive py:procedure",
		"//py:function f\nfunc f()":                      "2:1: want a signature in parentheses",
		"//py:function f(a='x)\nfunc f(a string)":        "2:1: a string in the signature is not closed",
		"//py:function f(a=)\nfunc f(a string)":          "2:1: parameter a has an empty default",
		"//py:function f(a)\nfunc f()":                   "2:1: f has too few parameters",
		"//py:function f()\nfunc f(a int)":               "2:1: f has too many parameters",
		"//py:function f(a)\nfunc f(a chan int)":         "2:1: cannot convert an argument to chan int",
		"//py:function f()\nfunc f() chan int":           "2:1: cannot convert a result from chan int",
		"//py:function f()\nfunc f() (int, int)":         "2:1: f has too many results",
		"//py:function f()\n//py:function f()\nfunc f()": "3:1: glue_functions_f is defined twice",
		"//py:method m()\nfunc m(object.Value)":          "2:1: m has no py:type receiver",
		"//py:method box.m()\nfunc m(object.Value)":      "2:1: no type box in this package",
		"//py:type":                                        "2:1: py:type needs a name",
		"//py:type m.box":                                  "2:1: type m.box has no struct, so it needs var=",
		"//py:type m.box var=box shiny":                    `2:1: unknown option "shiny"`,
		"//py:type m.box\ntype box int":                    "3:6: box is not a struct",
		"//py:state\ntype state struct{ f func() }":        "3:22: cannot walk a func()",
		"//py:type b var=b\n\n//py:slot b.Shine\nfunc f()": "4:1: unknown slot Shine",
	} {
		if _, err := glueFor(t, source); err == nil || !strings.Contains(err.Error(), "sample.go:"+want) {
			t.Errorf("%s\ngot error %v, want %s", source, err, want)
		}
	}
}
