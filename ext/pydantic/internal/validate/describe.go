package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// An outline is a part of a plan as repr shows it: a head, and perhaps parts in brackets.
type outline struct {
	head, brackets string
	parts          []outline
}

func word(v any) outline { return outline{head: fmt.Sprint(v)} }

func quoted(text string) outline { return outline{head: strconv.Quote(text)} }

func wrapped(head string, part outline) outline { return outline{head, "()", []outline{part}} }

// variant takes the names and values of fields in turn. A value is an outline, or else is printed.
func variant(tag, structure string, fields ...any) outline {
	o := outline{head: structure}
	for pair := range slices.Chunk(fields, 2) {
		part, ok := pair[1].(outline)
		if !ok {
			part = word(pair[1])
		}
		part.head = fmt.Sprint(pair[0], ": ", part.head)
		o.brackets, o.parts = "{}", append(o.parts, part)
	}
	if tag == "" {
		return o
	}
	return wrapped(tag, o)
}

func plain(tag string, fields ...any) outline { return variant(tag, tag+"Validator", fields...) }

func size(n int) outline {
	if n < 0 {
		return word("None")
	}
	return wrapped("Some", word(n))
}

func (o outline) line() string {
	var b strings.Builder
	o.write(&b, "")
	return b.String()
}

// write puts each part on a line of its own, unless the margin is empty.
func (o outline) write(b *strings.Builder, margin string) {
	b.WriteString(o.head)
	if o.brackets == "" {
		return
	}
	opening, closing := o.brackets[:1], o.brackets[1:]
	if opening == "{" {
		if opening = " {"; margin == "" {
			opening, closing = " { ", " }"
		}
	}
	b.WriteString(opening)
	for i, part := range o.parts {
		if margin != "" {
			b.WriteString(margin + "    ")
			part.write(b, margin+"    ")
			b.WriteString(",")
			continue
		}
		if i > 0 {
			b.WriteString(", ")
		}
		part.write(b, "")
	}
	if len(o.parts) > 0 {
		b.WriteString(margin)
	}
	b.WriteString(closing)
}

//py:slot Repr
func (v *validator) repr(t *object.Thread) (string, error) {
	title, err := t.StrText(v.title)
	d, definitions := describer{v.table}, []node{}
	for _, def := range v.definitions {
		definitions = append(definitions, def.node)
	}
	var b strings.Builder
	b.WriteString("SchemaValidator(title=" + strconv.Quote(title) + ", validator=")
	d.node(v.root).write(&b, "\n")
	b.WriteString(", definitions=")
	d.list(definitions).write(&b, "\n")
	b.WriteString(", cache_strings=" + [...]string{"True", "'keys'", "False"}[v.cache] + ")")
	return b.String(), err
}

// A describer outlines a plan with the names that the compiled core prints, since people search a repr for them.
type describer struct{ table *schema.Table }

func (d describer) list(nodes []node) outline {
	o := outline{brackets: "[]"}
	for _, n := range nodes {
		o.parts = append(o.parts, d.node(n))
	}
	return o
}

func (d describer) optional(n node) outline {
	if n == nil || isAny(n) {
		return word("None")
	}
	return wrapped("Some", d.node(n))
}

func (d describer) fields(count int, at func(int) *field) outline {
	o := outline{brackets: "[]"}
	for i := range count {
		name := object.Unchecked[object.Str](d.table.At(at(i).name))
		o.parts = append(o.parts, variant("", "Field", "name", quoted(name.Text()), "validator", d.node(at(i).node)))
	}
	return o
}

func (d describer) record(tag string, r *record) outline {
	return plain(tag, "fields", d.fields(len(r.fields), func(i int) *field { return &r.fields[i].field }),
		"extra_behavior", [...]string{"", "Ignore", "Allow", "Forbid"}[r.extra], "extras_validator", d.optional(r.extraValue),
		"strict", r.isStrict, "loc_by_alias", r.locatesByAlias)
}

func (d describer) class(tag string, c *class) outline {
	return plain(tag, "revalidate", [...]string{"Never", "Always", "SubclassInstances"}[c.revalidates],
		"validator", d.node(c.inner), "frozen", c.isFrozen, "name", quoted(c.name()))
}

func (d describer) function(tag string, f *function) outline {
	return plain(tag, "validator", d.node(f.inner), "name", quoted(f.name()), "info_arg", f.takesInfo)
}

func (d describer) node(of node) outline {
	name := quoted(of.name())
	switch n := of.(type) {
	case anyNode:
		return plain("Any")
	case noneNode:
		return plain("None")
	case callableNode:
		return plain("Callable")
	case sentinelNode:
		return plain("MissingSentinel")
	case *boolNode:
		return plain("Bool", "strict", n.isStrict)
	case *intNode:
		if n.bounds != nil {
			return plain("ConstrainedInt", "strict", n.isStrict)
		}
		return plain("Int", "strict", n.isStrict)
	case *floatNode:
		if n.bounds != nil {
			return plain("ConstrainedFloat", "strict", n.isStrict, "allow_inf_nan", n.allowsInfNaN)
		}
		return plain("Float", "strict", n.isStrict, "allow_inf_nan", n.allowsInfNaN)
	case *strNode:
		if n.isConstrained {
			return plain("StrConstrained", "strict", n.isStrict, "max_length", size(n.most), "min_length", size(n.least))
		}
		return plain("Str", "strict", n.isStrict, "coerce_numbers_to_str", n.coercesNumbers)
	case *bytesNode:
		return plain("Bytes", "strict", n.isStrict)
	case *literalNode:
		return plain("Literal", "name", name)
	case *enumNode:
		return plain("Enum", "strict", n.isStrict, "name", name)
	case *listNode:
		return plain("List", "strict", n.isStrict, "item_validator", d.optional(n.item), "min_length", size(n.least),
			"max_length", size(n.most), "name", wrapped("OnceLock", name), "fail_fast", n.failsFast)
	case *setNode:
		return plain(map[bool]string{false: "Set", true: "FrozenSet"}[n.isFrozen], "strict", n.isStrict, "item_validator", d.node(n.item),
			"min_length", size(n.least), "max_length", size(n.most), "name", name, "fail_fast", n.failsFast)
	case *tupleNode:
		return plain("Tuple", "strict", n.isStrict, "validators", d.list(n.items), "variadic_item_index", size(n.variadic),
			"min_length", size(n.least), "max_length", size(n.most), "name", name, "fail_fast", n.failsFast)
	case *dictNode:
		return plain("Dict", "strict", n.isStrict, "key_validator", d.node(n.key), "value_validator", d.node(n.value),
			"min_length", size(n.least), "max_length", size(n.most), "fail_fast", n.failsFast, "name", name)
	case *generatorNode:
		return plain("Generator", "item_validator", d.optional(n.item), "min_length", size(n.least), "max_length", size(n.most),
			"name", name, "hide_input_in_errors", n.style.HidesInput, "validation_error_cause", n.style.HasCause)
	case *nullableNode:
		return plain("Nullable", "validator", d.node(n.inner), "name", name)
	case *jsonNode:
		return plain("Json", "validator", d.optional(n.inner), "name", name)
	case *chainNode:
		return plain("Chain", "steps", d.list(n.steps), "name", name)
	case *unionNode:
		return plain("Union", "mode", map[bool]string{false: "LeftToRight", true: "Smart"}[n.isSmart], "choices", d.list(n.choices), "name", name)
	case *taggedUnionNode:
		return plain("TaggedUnion", "choices", d.list(n.choices), "from_attributes", n.fromAttributes, "name", name)
	case *defaultNode:
		return plain("WithDefault", "validator", d.node(n.inner), "validate_default", n.isValidated, "copy_default", n.needsCopies, "name", name)
	case *beforeNode:
		return d.function("FunctionBefore", &n.function)
	case *afterNode:
		return d.function("FunctionAfter", &n.function)
	case *wrapNode:
		return d.function("FunctionWrap", &n.function)
	case *typedDictNode:
		return d.record("TypedDict", &n.record)
	case *modelFieldsNode:
		return d.record("ModelFields", &n.record)
	case *modelNode:
		return d.class("Model", &n.class)
	case *dataclassNode:
		return d.class("Dataclass", &n.class)
	case *dataclassArgumentsNode:
		return plain("DataclassArgs", "fields", d.fields(len(n.fields), func(i int) *field { return &n.fields[i].field }))
	case *definition:
		return plain("DefinitionRef", "definition", name)
	case *borrowedNode:
		return plain("Prebuilt", "name", name)
	}
	// The other nodes, and the rest of a deep plan, go by their names: lax-or-strict[...] is LaxOrStrict.
	kind, _, _ := strings.Cut(of.name(), "[")
	var tag string
	for word := range strings.FieldsFuncSeq(kind, func(r rune) bool { return r == '-' }) {
		first, size := utf8.DecodeRuneInString(word)
		tag += string(unicode.ToUpper(first)) + word[size:]
	}
	return plain(tag, "name", name)
}
