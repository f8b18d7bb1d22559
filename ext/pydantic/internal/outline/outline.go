// Package outline prints plans in the layout of the compiled core, since people search a repr for what it says.
package outline

import (
	"fmt"
	"strings"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// An Outline is text with parts in brackets, which can be laid out on one line or on many.
type Outline struct {
	form  string
	parts []any
}

// Of takes the one-line form, with a % for each part. A string is quoted, and an object shows its place in the plan's table.
func Of(form string, parts ...any) Outline { return Outline{form, parts} }

// Some is an optional part.
func Some(exists bool, part any) Outline {
	if !exists {
		return Of("None")
	}
	return Of("Some(%)", part)
}

// Size is an optional number, which is absent if it is negative.
func Size(n int) Outline { return Some(n >= 0, n) }

// Object is an optional object.
func Object(ref schema.Ref) Outline { return Some(ref != 0, ref) }

// Flag is an optional boolean.
func Flag(f schema.Flag) Outline { return Some(f != schema.Unset, f == schema.On) }

// Word is one of several words, by its index.
func Word[I ~int | ~uint8](i I, words string) Outline { return Of(strings.Fields(words)[i]) }

// Each puts the outlines of items between a pair of brackets.
func Each[T, P any](brackets string, items []T, describe func(T) P) Outline {
	parts := make([]any, len(items))
	for i, item := range items {
		parts[i] = describe(item)
	}
	return Of(brackets[:1]+strings.TrimSuffix(strings.Repeat("%, ", len(items)), ", ")+brackets[1:], parts...)
}

// Path outlines the path of an alias or a discriminator.
func Path(table *schema.Table, path []schema.Ref) Outline {
	key := func(ref schema.Ref) Outline {
		return Of("PathItemString(%)", object.Unchecked[object.Str](table.At(ref)).Text())
	}
	return Of("LookupPath { first_item: %, rest: % }", key(path[0]), Each("[]", path[1:], func(ref schema.Ref) Outline {
		switch step := table.At(ref); {
		case !step.IsSmallInt():
			return Of("S(%)", key(ref))
		case step.SmallInt() < 0:
			return Of("Neg(%)", -step.SmallInt())
		default:
			return Of("Pos(%)", step.SmallInt())
		}
	}))
}

// Discriminator outlines what finds the tag of a union: a function, or else paths.
func Discriminator(table *schema.Table, function schema.Ref, paths [][]schema.Ref) Outline {
	if function != 0 {
		return Of("Function(%)", function)
	}
	return Of("LookupPaths(%)", Each("[]", paths, func(path []schema.Ref) Outline { return Path(table, path) }))
}

// Default outlines a default value or its factory.
func Default(value, factory schema.Ref, takesData bool) Outline {
	switch {
	case value != 0:
		return Of("Default(%)", value)
	case factory != 0:
		return Of("DefaultFactory(%, %)", factory, takesData)
	}
	return Of("None")
}

// Line returns the outline on one line.
func (o Outline) Line(t *object.Thread) (string, error) {
	p := printer{t: t}
	p.outline(o)
	return string(p.text), p.err
}

// Page returns the outline with each part of its parts on a line of its own.
func (o Outline) Page(t *object.Thread) (string, error) {
	p, parts := printer{t: t, isPaged: true}, o.parts
	for piece := range strings.SplitSeq(o.form, "%") {
		if p.write(piece); len(parts) > 0 {
			p.part(parts[0])
			parts = parts[1:]
		}
	}
	return string(p.text), p.err
}

// A printer recurses no deeper than the compiler of the plan did.
type printer struct {
	t       *object.Thread
	text    []byte
	err     error
	isPaged bool
	depth   int
}

func (p *printer) write(text string) {
	if p.err == nil {
		p.text, p.err = p.t.AppendText(p.text, text)
	}
}

// endLine writes text, and starts a line whose depth differs by change.
func (p *printer) endLine(text string, change int) {
	if p.depth += change; p.err == nil {
		p.err = p.t.Poll()
		p.write(text + "\n" + strings.Repeat("    ", p.depth))
	}
}

func (p *printer) part(part any) {
	switch part := part.(type) {
	case Outline:
		p.outline(part)
	case string:
		p.write(jsonparse.Quote(part))
	case schema.Ref:
		p.outline(Of("Py(%)", Of(fmt.Sprintf("0x%016x", int(part)))))
	default:
		p.write(fmt.Sprint(part))
	}
}

func (p *printer) outline(o Outline) {
	for rest := o.form; rest != "" && p.err == nil; {
		next := rest[:1]
		switch rest = rest[1:]; {
		case next == "%":
			p.part(o.parts[0])
			o.parts = o.parts[1:]
		case !p.isPaged || o.form == "[]" || o.form == "{}":
			p.write(next)
		case strings.Contains("([{", next):
			p.endLine(next, 1)
			rest = strings.TrimPrefix(rest, " ")
		case strings.Contains(")]}", next):
			p.endLine(",", -1)
			p.write(next)
		case next == ",":
			p.endLine(next, 0)
			rest = strings.TrimPrefix(rest, " ")
		case next != " " || !strings.HasPrefix(rest, "}"):
			p.write(next)
		}
	}
}

// Itself is for [Each], if the items are parts already.
func Itself[T any](part T) T { return part }

// Pick chooses one of two words.
func Pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// Camel turns a name such as int_type into IntType.
func Camel(name string) (camel string) {
	for word := range strings.SplitSeq(name, "_") {
		camel += strings.ToUpper(word[:1]) + word[1:]
	}
	return camel
}
