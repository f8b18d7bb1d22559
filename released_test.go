package subpy_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/manual"
)

// releasedAPI has a line for each Go name that the last release's README, docs and examples show, with its type.
const releasedAPI = "testdata/released_api.txt"

var record = flag.String("record", "", "rewrite "+releasedAPI+" from the release in this `folder`")

func TestReleasedAPIIsKeptOrHasAnUpgradeStep(t *testing.T) {
	if *record != "" {
		shown := shownFeatures(t, os.DirFS(*record))
		if err := os.WriteFile(releasedAPI, []byte(strings.Join(shown, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var present []string
	for name, files := range publicPackages(t, os.DirFS(".")) {
		present = append(present, features(name, files)...)
	}
	changelog := readFile(t, "CHANGELOG.md")
	for line := range strings.Lines(readFile(t, releasedAPI)) {
		name, _, _ := strings.Cut(line, " ")
		if line = strings.TrimSpace(line); !slices.Contains(present, line) && !manual.HasUpgradeStep(changelog, name) {
			t.Errorf("changed or gone, with no upgrade step in CHANGELOG.md: %s", line)
		}
	}
}

func readFile(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// features returns a line for each exported name, field and method of a package.
func features(pkg string, files []*ast.File) (lines []string) {
	add := func(name, description string) { lines = append(lines, pkg+"."+name+" "+description) }
	for _, d := range declarations(files) {
		if !d.isExported() {
			continue
		}
		switch node := d.node.(type) {
		case *ast.FuncType:
			add(d.name, strings.Repeat("[T] ", node.TypeParams.NumFields())+spell(node))
		case *ast.ValueSpec:
			add(d.name, "value")
		case *ast.TypeSpec:
			description, members := describe(node.Type)
			add(d.name, description)
			for _, member := range members {
				for _, name := range member.Names {
					if name.IsExported() {
						add(d.name+"."+name.Name, spell(member.Type))
					}
				}
			}
		}
	}
	return lines
}

func describe(typ ast.Expr) (description string, members []*ast.Field) {
	switch typ := typ.(type) {
	case *ast.StructType:
		return "type", typ.Fields.List
	case *ast.InterfaceType: // one more method would break its implementations
		return fmt.Sprintf("interface of %d methods", typ.Methods.NumFields()), typ.Methods.List
	case *ast.SelectorExpr: // what it is made of is another package's affair
		return "type", nil
	}
	return "type " + spell(typ), nil
}

// spell writes a type without the names of parameters and results, which callers do not depend on. It removes them from typ.
func spell(typ ast.Expr) string {
	unname := func(fields *ast.FieldList) {
		if fields == nil {
			return
		}
		var unnamed []*ast.Field
		for _, field := range fields.List {
			unnamed = append(unnamed, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
		}
		fields.List = unnamed
	}
	for node := range ast.Preorder(typ) {
		if signature, ok := node.(*ast.FuncType); ok {
			unname(signature.Params)
			unname(signature.Results)
		}
	}
	return types.ExprString(typ)
}

var (
	word         = regexp.MustCompile(`\w+`)
	markdownCode = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	goProse      = regexp.MustCompile("(?s)`[^`]*`" + `|"(\\.|[^"\\\n])*"|//[^\n]*`)
)

// shownWords returns, for each of a release's user docs and examples, the words in its code.
func shownWords(t *testing.T, release fs.FS) (pages [][]string) {
	walkFiles(t, release, []string{".md", ".go"}, func(name, text string) {
		switch isExample := strings.HasPrefix(name, "examples/") || strings.HasPrefix(path.Base(name), "example"); {
		case name == "docs/development.md" || name == "docs/architecture.md":
		case path.Ext(name) == ".md" && (isExample || name == "README.md" || path.Dir(name) == "docs"):
			pages = append(pages, word.FindAllString(strings.Join(markdownCode.FindAllString(text, -1), " "), -1))
		case isExample:
			pages = append(pages, word.FindAllString(goProse.ReplaceAllString(text, " "), -1))
		}
	})
	return pages
}

// shownFeatures returns those whose name is on a page that names their package, and the types that they mention.
// A field or a method counts only if its type does. Going by words, it errs towards keeping too much.
func shownFeatures(t *testing.T, release fs.FS) (shown []string) {
	pages := shownWords(t, release)
	for pkg, files := range publicPackages(t, release) {
		words := slices.Concat(slices.DeleteFunc(slices.Clone(pages), func(page []string) bool { return !slices.Contains(page, pkg) })...)
		var mentioned []string // by the features that are shown
		for rest, before := features(pkg, files), -1; len(rest) != before; {
			before = len(rest)
			rest = slices.DeleteFunc(rest, func(line string) bool {
				name, description, _ := strings.Cut(strings.TrimPrefix(line, pkg+"."), " ")
				owner, member, _ := strings.Cut(name, ".")
				if !slices.Contains(words, owner) && !slices.Contains(mentioned, owner) || member != "" && !slices.Contains(words, member) {
					return false
				}
				shown, mentioned = append(shown, line), append(mentioned, word.FindAllString(description, -1)...)
				return true
			})
		}
	}
	slices.Sort(shown)
	return slices.Compact(shown)
}
