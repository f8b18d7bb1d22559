package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var sharedLoader = sync.OnceValues(newLoader)

func testLoader(t *testing.T) *loader {
	loader, err := sharedLoader()
	if err != nil {
		t.Fatal(err)
	}
	return loader
}

func TestCommittedGlueIsFresh(t *testing.T) {
	loader := testLoader(t)
	dirs, err := gluedFolders(loader.root)
	if err != nil || len(dirs) == 0 {
		t.Fatalf("found %d folders: %v", len(dirs), err)
	}
	for _, dir := range dirs {
		want, err := generate(loader, dir)
		got, _ := os.ReadFile(filepath.Join(dir, outputName)) // a missing file is stale too
		if err != nil {
			t.Error(err)
		} else if !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run make generate", filepath.Join(dir, outputName))
		}
	}
}

// glueFor returns the glue of a package that consists of declarations, which start on line 2.
func glueFor(t *testing.T, declarations string) (string, error) {
	dir := t.TempDir()
	source := `package sample; import ("bytes"; "` + objectPath + "\")\n" + declarations
	if err := os.WriteFile(filepath.Join(dir, "sample.go"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	glue, err := generate(testLoader(t), dir)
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
			source: "//py:type m.box\ntype box struct {\nobject.Header\nitems []object.Value\nskipped any `walk:\"opaque\" copy:\"shared\"`\n}",
			want:   []string{"boxType", "func asBox(", "range x.items", "SliceSize(x.items)"},
			absent: []string{"skipped"},
		},
		"walk of owned memory": {
			source: "//py:state\ntype state struct{ parts map[string]*part }\ntype part struct{ list *object.List; count int }",
			want:   []string{"MapSize(x.parts)", "SizeOf(", "func (x *part) Walk(", "w.Value(x.list.Value())"},
			absent: []string{"count"},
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
		"//py:type b var=b\n\n//py:slot b.Shine\nfunc f()": "4:1: unknown slot Shine",
	} {
		if _, err := glueFor(t, source); err == nil || !strings.Contains(err.Error(), "sample.go:"+want) {
			t.Errorf("%s\ngot error %v, want %s", source, err, want)
		}
	}
}

func TestCopyTagsChooseHowAFieldIsRelinked(t *testing.T) {
	for field, want := range map[string]string{
		"f object.Value":                           "x.f = c.Value(x.f)",
		"f *object.Dict":                           "x.f = object.Counterpart(c, x.f)",
		"f []byte":                                 "x.f = c.Bytes(x.f)",
		"f []int":                                  "x.f = object.CloneSlice(c, x.f)",
		"f map[int]int":                            "object.EmptyLike(c, x.f)",
		"f *int `walk:\"opaque\" copy:\"deep\"`":   "x.f = object.Clone(c, x.f)",
		"f any `walk:\"opaque\" copy:\"reset\"`":   "object.Reset(&x.f)",
		"f any `walk:\"opaque\" copy:\"refused\"`": "c.Refuse(",
		"f []int `copy:\"shared\"`":                "the state is plain data",
		"f any `walk:\"opaque\"`":                  "needs a copy tag",
		"f any `walk:\"opaque\" copy:\"deep\"`":    "cannot copy f: nothing is known of a",
		"f int `copy:\"more\"`":                    "no relinkMore reads it",
		"f int `copy:\"-\"`":                       `the tag "-" is none of`,
	} {
		glue, err := glueFor(t, "//py:state\ntype state struct {\n"+field+"\n}")
		if got := fmt.Sprint(glue, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", field, got, want)
		}
	}
}

func TestFieldsOfUnknownKindsAreRefused(t *testing.T) {
	for field, want := range map[string]string{
		"f func()":                           "nothing is known of a func()",
		"f any":                              "nothing is known of a",
		"f []chan int":                       "nothing is known of a chan int",
		"f map[int]interface{ Close() }":     "nothing is known of a interface{Close()}",
		"f missing":                          "nothing is known of a invalid type",
		"f *bytes.Buffer":                    "the field buf of package bytes is out of reach",
		"f generic[func()]":                  "nothing is known of a func()",
		"f *link":                            "a link leads to another",
		"f []object.Value `walk:\"opaque\"`": "it is tagged opaque, but leads to Python objects",
		"f any `walk:\"more\"`":              "no walkMore reads it",
		"f any `walk:\"-\"`":                 `the tag "-" is none of`,
		"Box":                                "it is written by hand",
	} {
		_, err := glueFor(t, "//py:type m.box\ntype box struct {\nobject.Header\n"+field+`
}
type generic[T any] struct{ item T }
type link struct{ next *link }
type Box struct{ f func() }
func (*Box) Walk(*object.Walker) {}`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %s", field, err, want)
		}
	}
}
