package serialize

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/subpy/subpy/internal/engine/object"
)

// An outline is a part of the repr of a serializer, which has the layout and the names that pydantic's own core shows.
type outline struct {
	opening, closing string
	parts            []outline
}

func leafOutline(v any) outline { return outline{opening: fmt.Sprint(v)} }

func variant(name string, part outline) outline { return outline{name + "(", ")", []outline{part}} }

func keyed(key string, o outline) outline {
	o.opening = key + ": " + o.opening
	return o
}

// record is the outline of a node, given the names and values of its parts in turn.
func record(variantName, name string, parts ...any) outline {
	o := outline{opening: name}
	if len(parts) > 0 {
		o.opening, o.closing = name+" {", "}"
	}
	for pair := range slices.Chunk(parts, 2) {
		o.parts = append(o.parts, keyed(fmt.Sprint(pair[0]), outlineOf(pair[1])))
	}
	if variantName == "" {
		return o
	}
	return variant(variantName, o)
}

func optional(n node) outline {
	if n == nil {
		return leafOutline("None")
	}
	return variant("Some", outlineOf(n))
}

var scalarVariants = map[kind]string{
	noneKind: "None", boolKind: "Bool", intKind: "Int", floatKind: "Float", strKind: "Str", bytesKind: "Bytes", complexKind: "Complex",
	datetimeKind: "Datetime", dateKind: "Date", timeKind: "Time", timedeltaKind: "TimeDelta", decimalKind: "Decimal", uuidKind: "Uuid",
	urlKind: "Url", multiHostURLKind: "MultiHostUrl",
}

// outlineOf recurses no deeper than the compiler did.
func outlineOf(part any) outline {
	plain := func(name string, parts ...any) outline { return record(name, name+"Serializer", parts...) }
	switch n := part.(type) {
	case outline:
		return n
	case named:
		return leafOutline(strconv.Quote(string(n)))
	case []node:
		o := outline{opening: "[", closing: "]"}
		for _, item := range n {
			o.parts = append(o.parts, outlineOf(item))
		}
		return o
	case inferred:
		return plain("Any")
	case *scalar:
		return plain(scalarVariants[n.kind], n.settings()...)
	case *nullable:
		return plain("Nullable", "serializer", n.inner)
	case *withDefault:
		return plain("WithDefault", "serializer", n.inner)
	case *jsonOrPython:
		return plain("JsonOrPython", "json", n.json, "python", n.python, "name", n.named)
	case *embeddedJSON:
		return plain("Json", "serializer", n.inner)
	case *definition:
		return record("Recursive", "DefinitionRefSerializer", "definition", named("..."))
	case *literal:
		return plain("Literal", "name", n.named)
	case *enum:
		return plain("Enum", "sub_serializer", n.value)
	case missingSentinel:
		return plain("MissingSentinel")
	case *formatted:
		if n.spec == 0 {
			return plain("ToString")
		}
		return plain("Format")
	case *list:
		return plain("List", "item_serializer", n.item, "name", n.named)
	case *tuple:
		index := leafOutline("None")
		if n.variadic >= 0 {
			index = variant("Some", leafOutline(n.variadic))
		}
		return plain("Tuple", "serializers", n.items, "variadic_item_index", index, "name", n.named)
	case *set:
		if n.class == object.SetType {
			return plain("Set", "item_serializer", n.item, "name", n.named)
		}
		return plain("FrozenSet", "item_serializer", n.item, "name", n.named)
	case *generator:
		return plain("Generator", "item_serializer", n.item)
	case *dict:
		return plain("Dict", "key_serializer", n.key, "value_serializer", n.value, "name", n.named)
	case *union:
		return plain("Union", "choices", n.choices, "name", n.named)
	case *taggedUnion:
		return plain("TaggedUnion", "choices", n.choices, "name", n.named)
	case *function:
		if n.wraps {
			return plain("FunctionWrap", "serializer", n.inner, "name", n.named, "return_serializer", n.result)
		}
		return record("Function", "FunctionPlainSerializer", "name", n.named, "return_serializer", n.result, "fallback_serializer", optional(n.inner))
	case *fields:
		return n.outline()
	case *model:
		return plain("Model", "serializer", n.inner, "has_extra", n.hasExtra, "root_model", n.isRoot, "name", n.named)
	case *dataclass:
		return plain("Dataclass", "serializer", n.inner, "name", n.named)
	case *prebuilt:
		return plain("Prebuilt", "name", n.named)
	case *polymorphic:
		return record("PolymorphismTrampoline", "PolymorphismTrampoline", "serializer", n.inner, "enabled_from_config", n.isEnabled)
	}
	return leafOutline(part)
}

func (s *scalar) settings() []any {
	switch s.kind {
	case floatKind:
		return []any{"inf_nan_mode", [...]string{"Null", "Constants", "Strings"}[s.formats.infNaN]}
	case bytesKind:
		return []any{"bytes_mode", [...]string{"Utf8", "Base64", "Hex"}[s.formats.bytes]}
	case datetimeKind, dateKind, timeKind, timedeltaKind:
		return []any{"temporal_mode", [...]string{"Iso8601", "Seconds", "Milliseconds"}[s.formats.temporal]}
	}
	return nil
}

func (n *fields) outline() outline {
	table := func(fields []field) outline {
		o := outline{opening: "{", closing: "}"}
		for _, f := range fields {
			o.parts = append(o.parts, keyed(strconv.Quote(f.text), record("", "SerField", "serializer", optional(f.inner), "required", f.isRequired)))
		}
		return o
	}
	o := record("", "GeneralFieldsSerializer", "fields", table(n.declared), "computed_fields", table(n.computed),
		"mode", [...]string{"SimpleDict", "TypedDictAllow", "ModelExtra"}[n.extraMode], "required_fields", n.required)
	if n.isTypedDict {
		return record("TypedDict", "TypedDictSerializer", "serializer", o)
	}
	return variant("Fields", o)
}

// appendTo puts each part on a line of its own. The margin starts a line at the depth of o.
func (o outline) appendTo(t *object.Thread, b []byte, margin string) (_ []byte, err error) {
	if b, err = t.AppendText(b, o.opening); err != nil {
		return nil, err
	}
	for _, part := range o.parts {
		inner := margin + "    "
		if b, err = part.appendTo(t, append(b, inner...), inner); err != nil {
			return nil, err
		}
		b = append(b, ',')
	}
	if len(o.parts) > 0 {
		b = append(b, margin...)
	}
	return append(b, o.closing...), t.Poll()
}

//py:slot Repr
func (s *Serializer) repr(t *object.Thread) (string, error) {
	var definitions []node
	for _, d := range s.plan.definitions {
		definitions = append(definitions, d.inner)
	}
	text, err := outlineOf(s.plan.root).appendTo(t, []byte("SchemaSerializer(serializer="), "\n")
	if err == nil {
		text, err = outlineOf(definitions).appendTo(t, append(text, ", definitions="...), "\n")
	}
	return string(text) + ")", err
}
