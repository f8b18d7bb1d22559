package serialize

import (
	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Repr
func (s *Serializer) repr(t *object.Thread) (string, error) {
	d := describer{s.table}
	return outline.Of("SchemaSerializer(serializer=%, definitions=%)", d.node(s.plan.root),
		outline.Each("[]", s.plan.definitions, func(def *definition) outline.Outline { return d.node(def.inner) })).Page(t)
}

// A describer outlines a plan with the names that the compiled core prints.
type describer struct{ table *schema.Table }

// tagged outlines a node whose structure is named after its tag.
func tagged(tag, fields string, parts ...any) outline.Outline {
	if fields != "" {
		fields = " { " + fields + " }"
	}
	return outline.Of(tag+"("+tag+"Serializer"+fields+")", parts...)
}

func (d describer) optional(n node) outline.Outline {
	if n == nil {
		return outline.Of("None")
	}
	return outline.Some(true, d.node(n))
}

func (d describer) unlessInferred(n node) outline.Outline {
	if n == anything {
		n = nil
	}
	return d.optional(n)
}

func (d describer) choices(u *union) outline.Outline {
	return outline.Of("UnionChoices { choices: % }", outline.Each("[]", u.choices, d.node))
}

func (f fixedFilter) outline() outline.Outline {
	return outline.Of("SchemaFilter { include: %, exclude: % }", outline.Object(f.include), outline.Object(f.exclude))
}

func (u usage) outline() outline.Outline {
	if u == (usage{}) {
		return outline.Of("Always")
	}
	return outline.Of(outline.Pick(u.onlyJSON, "Json", "") + outline.Pick(u.skipsNone, "UnlessNone", ""))
}

func (d describer) node(of node) outline.Outline {
	switch n := of.(type) {
	case *scalar:
		return n.outline()
	case *nullable:
		return tagged("Nullable", "serializer: %", d.node(n.inner))
	case *withDefault:
		return tagged("WithDefault", "default: %, serializer: %", outline.Default(n.value, n.factory, false), d.node(n.inner))
	case *jsonOrPython:
		return tagged("JsonOrPython", "json: %, python: %, name: %", d.node(n.json), d.node(n.python), n.label())
	case *embeddedJSON:
		return tagged("Json", "serializer: %", d.node(n.inner))
	case *definition:
		return outline.Of(`Recursive(DefinitionRefSerializer { definition: "...", retry_with_lax_check: % })`, hasLaxForm(n, map[*definition]bool{}))
	case *literal:
		return tagged("Literal", "expected_int: %, expected_str: %, expected_py: %, name: %",
			outline.Each("{}", n.ints, outline.Itself), outline.Each("{}", n.strs, outline.Itself), outline.Object(n.others), n.label())
	case *enum:
		return tagged("Enum", "class: %, serializer: %", n.class, d.unlessInferred(n.value))
	case missingSentinel:
		return tagged("MissingSentinel", "")
	case *formatted:
		if n.spec == 0 {
			return tagged("ToString", "when_used: %", n.usage.outline())
		}
		return tagged("Format", "format_func: %, formatting_string: %, when_used: %", schema.Ref(0), n.spec, n.usage.outline())
	case *list:
		return tagged("List", "item_serializer: %, filter: %, name: %", d.node(n.item), n.fixed.outline(), n.label())
	case *tuple:
		return tagged("Tuple", "serializers: %, variadic_item_index: %, filter: %, name: %",
			outline.Each("[]", n.items, d.node), outline.Size(n.variadic), n.fixed.outline(), n.label())
	case *set:
		return tagged(outline.Pick(n.class == object.SetType, "Set", "FrozenSet"), "item_serializer: %, name: %", d.node(n.item), n.label())
	case *generator:
		return tagged("Generator", "item_serializer: %, filter: %", d.node(n.item), n.fixed.outline())
	case *dict:
		return tagged("Dict", "key_serializer: %, value_serializer: %, filter: %, name: %", d.node(n.key), d.node(n.value), n.fixed.outline(), n.label())
	case *union:
		return tagged("Union", "choices: %, name: %", d.choices(n), n.label())
	case *taggedUnion:
		return tagged("TaggedUnion", "discriminator: %, choices: %, name: OnceLock(%)",
			outline.Discriminator(d.table, n.function, n.paths), d.choices(&n.union), n.label())
	case *function:
		return d.function(n)
	case *fields:
		return outline.Of(outline.Pick(n.isTypedDict, "TypedDict(TypedDictSerializer { serializer: % })", "Fields(%)"), d.fields(n))
	case *model:
		return tagged("Model", "class: %, serializer: %, has_extra: %, root_model: %, name: %", n.class, d.node(n.inner), n.hasExtra, n.isRoot, n.label())
	case *dataclass:
		return tagged("Dataclass", "class: %, serializer: %, fields: %, name: %",
			n.class, d.node(n.inner), outline.Each("[]", n.attributes, outline.Itself), n.label())
	case *prebuilt:
		return tagged("Prebuilt", "schema_serializer: %", n.serializer)
	case *polymorphic:
		const form = "PolymorphismTrampoline(PolymorphismTrampoline { class: %, serializer: %, enabled_from_config: % })"
		inner := d.node(n.inner)
		switch n.inner.(type) {
		case *model, *dataclass: // the compiled core wraps these twice
			inner = outline.Of(form, n.class, inner, n.isEnabled)
		}
		return outline.Of(form, n.class, inner, n.isEnabled)
	}
	return tagged("Any", "")
}

var scalarTags = [...]string{
	noneKind: "None", boolKind: "Bool", intKind: "Int", floatKind: "Float", strKind: "Str", bytesKind: "Bytes", complexKind: "Complex",
	datetimeKind: "Datetime", dateKind: "Date", timeKind: "Time", timedeltaKind: "TimeDelta", decimalKind: "Decimal", uuidKind: "Uuid",
	urlKind: "Url", multiHostURLKind: "MultiHostUrl",
}

func (s *scalar) outline() outline.Outline {
	tag := scalarTags[s.kind]
	switch s.kind {
	case floatKind:
		return tagged(tag, "inf_nan_mode: %", outline.Word(s.formats.infNaN, "Null Constants Strings"))
	case bytesKind:
		return tagged(tag, "bytes_mode: %", outline.Word(s.formats.bytes, "Utf8 Base64 Hex"))
	case datetimeKind, dateKind, timeKind, timedeltaKind:
		return tagged(tag, "temporal_mode: %", outline.Word(s.formats.temporal, "Iso8601 Seconds Milliseconds"))
	}
	return tagged(tag, "")
}

func (d describer) function(n *function) outline.Outline {
	head := outline.Of("func: %, name: %, function_name: %, return_serializer: %", n.callable, n.label(), n.name, d.node(n.result))
	tail := outline.Of("when_used: %, is_field_serializer: %, info_arg: %", n.usage.outline(), n.takesModel, n.takesInfo)
	if n.wraps {
		return tagged("FunctionWrap", "serializer: %, %, %", d.node(n.inner), head, tail)
	}
	return outline.Of("Function(FunctionPlainSerializer { %, fallback_serializer: %, % })", head, d.optional(n.inner), tail)
}

func (d describer) fields(n *fields) outline.Outline {
	alias := func(f field) string {
		if f.alias.str == 0 {
			return f.text
		}
		return object.Unchecked[object.Str](d.table.At(f.alias.str)).Text()
	}
	options := func(f field) outline.Outline {
		return outline.Of("serialize_by_alias: %, serialization_exclude_if: %", outline.Some(f.aliasByDefault, true), outline.Object(f.excludeIf))
	}
	declared := outline.Each("{}", n.declared, func(f field) outline.Outline {
		return outline.Of("%: SerField { key: %, alias: %, serializer: %, required: %, % }",
			f.text, f.text, outline.Some(f.alias.str != 0, alias(f)), d.optional(f.inner), f.isRequired, options(f))
	})
	computed := outline.Of("ComputedFields(%)", outline.Each("[]", n.computed, func(f field) outline.Outline {
		return outline.Of("ComputedField { property_name: %, serializer: %, alias: %, % }", f.text, d.node(f.inner), alias(f), options(f))
	}))
	return outline.Of("GeneralFieldsSerializer { fields: %, computed_fields: %, mode: %, extra_serializer: %, filter: %, required_fields: % }",
		declared, outline.Some(n.computed != nil, computed), outline.Word(n.extraMode, "SimpleDict TypedDictAllow ModelExtra"),
		d.unlessInferred(n.extra), fixedFilter{}.outline(), n.required)
}
