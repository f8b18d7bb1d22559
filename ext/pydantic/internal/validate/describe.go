package validate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/algo/numfmt"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:slot Repr
func (v *validator) repr(t *object.Thread) (string, error) {
	title, err := t.StrText(v.title)
	if err != nil {
		return "", err
	}
	d := describer{t, v.table}
	return outline.Of("SchemaValidator(title=%, validator=%, definitions=%, cache_strings=%)", title, d.node(v.root),
		outline.Each("[]", v.definitions, func(def *definition) outline.Outline { return d.node(def.node) }),
		outline.Word(v.cache, "True 'keys' False")).Page(t)
}

// A describer outlines a plan with the names that the compiled core prints.
type describer struct {
	t     *object.Thread
	table *schema.Table
}

// unkept stands for an object that only the compiled core keeps.
const unkept = schema.Ref(0)

// kind outlines a node whose structure is named after its tag.
func kind(tag, fields string, parts ...any) outline.Outline {
	return outline.Of(tag+"("+tag+"Validator { "+fields+" })", parts...)
}

func (d describer) text(ref schema.Ref) string {
	return object.Unchecked[object.Str](d.table.At(ref)).Text()
}

func (d describer) list(nodes []node) outline.Outline { return outline.Each("[]", nodes, d.node) }

func (d describer) optional(n node) outline.Outline {
	if n == nil {
		return outline.Of("None")
	}
	return outline.Some(true, d.node(n))
}

func (d describer) unlessAny(n node) outline.Outline {
	if isAny(n) {
		n = nil
	}
	return d.optional(n)
}

func (l lengths) outline() outline.Outline {
	return outline.Of("min_length: %, max_length: %", outline.Size(l.least), outline.Size(l.most))
}

func (l lengths) textOutline() outline.Outline {
	return outline.Of("max_length: %, min_length: %", outline.Size(l.most), outline.Size(l.least))
}

func (n naming) outline() outline.Outline {
	return outline.Of("validate_by_alias: %, validate_by_name: %", outline.Flag(n.aliasSetting), outline.Flag(n.nameSetting))
}

func (p extraPolicy) outline() outline.Outline { return outline.Word(p, "Unset Ignore Allow Forbid") }

func (r revalidation) outline() outline.Outline {
	return outline.Word(r, "Never Always SubclassInstances")
}

func styleOutline(s failure.Style) outline.Outline {
	return outline.Of("hide_input_in_errors: %, validation_error_cause: %", s.HidesInput, s.HasCause)
}

func (d describer) node(of node) outline.Outline {
	switch n := of.(type) {
	case *counted:
		return d.node(n.node)
	case *leafNode:
		return n.Outline()
	case anyNode:
		return outline.Of("Any(AnyValidator)")
	case noneNode:
		return outline.Of("None(NoneValidator)")
	case callableNode:
		return outline.Of("Callable(CallableValidator)")
	case sentinelNode:
		return outline.Of("MissingSentinel(MissingSentinelValidator)")
	case *boolNode:
		return kind("Bool", "strict: %", n.isStrict)
	case *intNode:
		if n.bounds != nil {
			return kind("ConstrainedInt", "strict: %, %", n.isStrict, d.bounds(n.bounds))
		}
		return kind("Int", "strict: %", n.isStrict)
	case *floatNode:
		if n.bounds != nil {
			return kind("ConstrainedFloat", "strict: %, allow_inf_nan: %, %", n.isStrict, n.allowsInfNaN, d.bounds(n.bounds))
		}
		return kind("Float", "strict: %, allow_inf_nan: %", n.isStrict, n.allowsInfNaN)
	case *strNode:
		return d.str(n)
	case *bytesNode:
		common := outline.Of("strict: %, bytes_mode: ValBytesMode { ser: % }", n.isStrict, outline.Of(outline.Camel(n.encoding)))
		if n.exist() {
			return outline.Of("ConstrainedBytes(BytesConstrainedValidator { %, % })", common, n.textOutline())
		}
		return kind("Bytes", "%", common)
	case *literalNode:
		return kind("Literal", "lookup: %, expected_repr: %, name: %", d.lookup(&n.lookup, d.objects(n.values)), d.text(n.expected), n.name())
	case *enumNode:
		tag := outline.Camel(cmp.Or(n.valueType, "plain")) + "Enum"
		return outline.Of(tag+"(EnumValidator { phantom: PhantomData<_pydantic_core::validators::enum_::"+tag+"Validator>, "+
			"class: %, lookup: %, missing: %, expected_repr: %, strict: %, class_repr: %, name: % })",
			n.class, d.lookup(&n.lookup, d.objects(n.members)), outline.Object(n.missing), d.text(n.expected), n.isStrict, d.text(n.className), n.name())
	case *classCheckNode:
		return kind(outline.Pick(n.wantsSubclass, "IsSubclass", "IsInstance"), "class: %, class_repr: %, name: %", n.class, d.text(n.className), n.name())
	case *listNode:
		return kind("List", "strict: %, item_validator: %, %, name: OnceLock(%), fail_fast: %",
			n.isStrict, d.unlessAny(n.item), n.outline(), n.name(), n.failsFast)
	case *setNode:
		return kind(outline.Pick(n.isFrozen, "FrozenSet", "Set"), "strict: %, item_validator: %, %, name: %, fail_fast: %",
			n.isStrict, d.node(n.item), n.outline(), n.name(), n.failsFast)
	case *tupleNode:
		return kind("Tuple", "strict: %, validators: %, variadic_item_index: %, %, name: %, fail_fast: %",
			n.isStrict, d.list(n.items), outline.Size(n.variadic), n.outline(), n.name(), n.failsFast)
	case *dictNode:
		return kind("Dict", "strict: %, key_validator: %, value_validator: %, %, fail_fast: %, name: %",
			n.isStrict, d.node(n.key), d.node(n.value), n.outline(), n.failsFast, n.name())
	case *generatorNode:
		return kind("Generator", "item_validator: %, %, name: %, %", d.optional(n.item), n.outline(), n.name(), styleOutline(n.style))
	}
	return d.wrapper(of)
}

// wrapper outlines a node that passes its input on to others.
func (d describer) wrapper(of node) outline.Outline {
	switch n := of.(type) {
	case *nullableNode:
		return kind("Nullable", "validator: %, name: %", d.node(n.inner), n.name())
	case *jsonNode:
		return kind("Json", "validator: %, name: %", d.unlessAny(n.inner), n.name())
	case *chainNode:
		return kind("Chain", "steps: %, name: %", d.list(n.steps), n.name())
	case *laxOrStrictNode:
		return kind("LaxOrStrict", "strict: %, lax_validator: %, strict_validator: %, name: %", n.isStrict, d.node(n.lax), d.node(n.strict), n.name())
	case *jsonOrPythonNode:
		return outline.Of("JsonOrPython(JsonOrPython { json: %, python: %, name: % })", d.node(n.json), d.node(n.python), n.name())
	case *customErrorNode:
		return kind("CustomError", "validator: %, custom_error: %, name: %", d.node(n.inner), failure.Outline(d.table.At(n.replacement)), n.name())
	case *unionNode:
		return d.union(n)
	case *taggedUnionNode:
		return kind("TaggedUnion", "discriminator: %, lookup: %, from_attributes: %, custom_error: %, tags_repr: %, discriminator_repr: %, name: %",
			outline.Discriminator(d.table, n.function, plainPaths(n.paths)), d.lookup(&n.tags, d.list(n.choices)), n.fromAttributes,
			d.replacement(n.replacement), d.text(n.expected), d.text(n.discriminator), n.name())
	case *defaultNode:
		return kind("WithDefault", "default: %, on_error: %, validator: %, validate_default: %, copy_default: %, name: %, undefined: %",
			outline.Default(n.value, n.factory, n.takesData), outline.Word(n.onError, "Raise Omit Default"), d.node(n.inner),
			n.isValidated, n.needsCopies, n.name(), unkept)
	case *beforeNode:
		return kind("FunctionBefore", "validator: %, %", d.node(n.inner), d.function(&n.function))
	case *afterNode:
		return kind("FunctionAfter", "validator: %, %", d.node(n.inner), d.function(&n.function))
	case *wrapNode:
		return kind("FunctionWrap", "validator: %, %, %", d.node(n.inner), d.function(&n.function), styleOutline(n.style))
	case *plainNode:
		return kind("FunctionPlain", "%", d.function(&n.function))
	case *callNode:
		return outline.Of("FunctionCall(CallValidator { function: %, arguments_validator: %, return_validator: %, name: % })",
			n.function, d.node(n.arguments), d.optional(n.result), n.name())
	case *definition:
		return kind("DefinitionRef", "definition: %", n.shown)
	case *borrowedNode:
		return kind("Prebuilt", "schema_validator: %", n.table)
	}
	return d.structure(of)
}

// structure outlines a node that has fields or parameters.
func (d describer) structure(of node) outline.Outline {
	switch n := of.(type) {
	case *typedDictNode:
		fields := outline.Each("[]", n.fields, func(f recordField) outline.Outline {
			return outline.Of("TypedDictField { name: %, lookup_path_collection: %, required: %, validator: % }",
				d.text(f.name), d.paths(f.paths), f.isRequired, d.node(f.node))
		})
		return kind("TypedDict", "fields: %, extra_behavior: %, extras_validator: %, strict: %, loc_by_alias: %, %, cls_name: %", fields,
			n.extra.outline(), d.optional(n.extraValue), n.isStrict, n.locatesByAlias, n.outline(), outline.Some(n.label != "typed-dict", n.name()))
	case *modelFieldsNode:
		fields := outline.Each("[]", n.fields, func(f recordField) outline.Outline {
			return outline.Of("Field { name: %, lookup_path_collection: %, validator: %, frozen: % }",
				d.text(f.name), d.paths(f.paths), d.node(f.node), f.isFrozen)
		})
		return kind("ModelFields", "fields: %, model_name: %, extra_behavior: %, extras_validator: %, extras_keys_validator: %, "+
			"strict: %, from_attributes: %, loc_by_alias: %, %", fields, d.text(n.modelName), n.extra.outline(),
			d.optional(n.extraValue), d.optional(n.extraKey), n.isStrict, n.fromAttributes, n.locatesByAlias, n.outline())
	case *modelNode:
		return kind("Model", "revalidate: %, validator: %, %, post_init: %, frozen: %, custom_init: %, root_model: %, undefined: %, name: %",
			n.revalidates.outline(), d.node(n.inner), n.outline(), outline.Object(n.postInit), n.isFrozen, n.hasCustomInit, n.isRoot, unkept, n.name())
	case *dataclassNode:
		return kind("Dataclass", "strict: %, validator: %, %, fields: %, post_init: %, revalidate: %, name: %, frozen: %, slots: %",
			n.isStrict, d.node(n.inner), n.outline(), outline.Each("[]", n.fieldNames, outline.Itself), outline.Object(n.postInit),
			n.revalidates.outline(), n.name(), n.isFrozen, n.hasSlots)
	case *dataclassArgumentsNode:
		return d.dataclassArguments(n)
	case *argumentsNode:
		return d.arguments(n)
	case *signatureNode:
		parameters := outline.Each("[]", n.parameters, func(p parameter) outline.Outline {
			return outline.Of("Parameter { name: %, mode: %, lookup_path_collection: %, validator: % }",
				d.text(p.name), outline.Of(outline.Camel(parameterModes[p.mode])), d.paths(p.paths), d.node(p.node))
		})
		return kind("ArgumentsV3", "parameters: %, positional_params_count: %, loc_by_alias: %, extra: %, %",
			parameters, n.positional, n.locatesByAlias, n.extra.outline(), n.outline())
	}
	return outline.Of("%", of.name())
}

func (n *class) outline() outline.Outline {
	return outline.Of("class: %, generic_origin: %", n.cls, outline.Object(n.origin))
}

func (d describer) bounds(bounds []bound) outline.Outline {
	limit := func(kind *failure.Kind) outline.Outline {
		i := slices.IndexFunc(bounds, func(b bound) bool { return b.kind == kind })
		if i < 0 {
			return outline.Of("None")
		}
		switch v := d.table.At(bounds[i].limit); {
		case v.IsSmallInt():
			return outline.Of("Some(I64(%))", v.SmallInt())
		case v.IsInt():
			return outline.Of("Some(Big(%))", v.Big())
		default:
			f, _ := object.AsFloat(v)
			return outline.Some(true, outline.Of(strings.Replace(numfmt.ReprFloat(f), "e+", "e", 1)))
		}
	}
	return outline.Of("multiple_of: %, le: %, lt: %, ge: %, gt: %", limit(failure.MultipleOf),
		limit(failure.LessThanEqual), limit(failure.LessThan), limit(failure.GreaterThanEqual), limit(failure.GreaterThan))
}

func (d describer) str(n *strNode) outline.Outline {
	if !n.isConstrained {
		return kind("Str", "strict: %, coerce_numbers_to_str: %", n.isStrict, n.coercesNumbers)
	}
	fields := "strict: %, pattern: %, %, strip_whitespace: %, to_lower: %, to_upper: %, coerce_numbers_to_str: %"
	if !release.Is212(d.t) {
		fields += ", ascii_only: %"
	}
	return kind("StrConstrained", fields, n.isStrict, n.pattern.Outline(), n.textOutline(), n.strips, n.lowers, n.uppers, n.coercesNumbers, n.isASCII)
}

// objects outlines the items of a tuple.
func (d describer) objects(tuple schema.Ref) outline.Outline {
	return outline.Each("[]", object.Unchecked[object.Tuple](d.table.At(tuple)).Items, func(object.Value) schema.Ref { return tuple })
}

func indexes[K cmp.Ordered](m map[K]int) outline.Outline {
	return outline.Some(len(m) > 0, outline.Each("{}", slices.Sorted(maps.Keys(m)), func(key K) outline.Outline {
		return outline.Of("%: %", key, m[key])
	}))
}

func (d describer) lookup(l *lookup, values outline.Outline) outline.Outline {
	bools := outline.Of("BoolLiteral { true_id: %, false_id: % }", outline.Size(l.bools[1]-1), outline.Size(l.bools[0]-1))
	unhashable := outline.Each("[]", l.unhashable, func(v indexed) outline.Outline { return outline.Of("(%, %)", v.value, v.index) })
	hasBools, hasOthers := l.bools != [2]int{}, l.others != 0 && object.Unchecked[object.Dict](d.table.At(l.others)).Len() > 0
	return outline.Of("LiteralLookup { expected_bool: %, expected_int: %, expected_str: %, expected_py_dict: %, expected_py_values: %, "+
		"expected_py_primitives: %, values: % }", outline.Some(hasBools, bools), indexes(l.ints), indexes(l.strs), outline.Some(hasOthers, l.others),
		outline.Some(l.unhashable != nil, unhashable), outline.Some(hasBools || l.primitives != 0, l.primitives), values)
}

func (d describer) replacement(ref schema.Ref) outline.Outline {
	if ref == 0 {
		return outline.Of("None")
	}
	return outline.Some(true, failure.Outline(d.table.At(ref)))
}

func (d describer) union(n *unionNode) outline.Outline {
	choices := make([]outline.Outline, len(n.choices))
	for i, label := range n.labels {
		if label == 0 {
			choices[i] = outline.Of("(%, None)", d.node(n.choices[i]))
		} else {
			choices[i] = outline.Of("(%, Some(%))", d.node(n.choices[i]), d.text(label))
		}
	}
	return kind("Union", "mode: %, choices: %, custom_error: %, name: %",
		outline.Of(outline.Pick(n.isSmart, "Smart", "LeftToRight")), outline.Each("[]", choices, outline.Itself), d.replacement(n.replacement), n.name())
}

func (d describer) function(f *function) outline.Outline {
	return outline.Of("func: %, config: %, name: %, field_name: %, info_arg: %", f.callable, f.config, f.name(), outline.Object(f.fieldName), f.takesInfo)
}

func plainPaths(paths []path) (all [][]schema.Ref) {
	for _, p := range paths {
		all = append(all, p)
	}
	return all
}

func (d describer) paths(paths []path) outline.Outline {
	last, describe := len(paths)-1, func(p path) outline.Outline { return outline.Path(d.table, p) }
	return outline.Of("LookupPathCollection { by_name: %, by_alias: % }", describe(paths[last]), outline.Each("[]", paths[:last], describe))
}

func (d describer) dataclassArguments(n *dataclassArgumentsNode) outline.Outline {
	initOnly := 0
	fields := outline.Each("[]", n.fields, func(f dataclassField) outline.Outline {
		if f.isInitOnly {
			initOnly++
		}
		return outline.Of("Field { kw_only: %, name: %, init: %, init_only: %, lookup_path_collection: %, validator: %, frozen: % }",
			f.isKeywordOnly, d.text(f.name), f.isInInit, f.isInitOnly, d.paths(f.paths), d.node(f.node), f.isFrozen)
	})
	return kind("DataclassArgs", "fields: %, positional_count: %, init_only_count: %, dataclass_name: %, validator_name: %, "+
		"extra_behavior: %, extras_validator: %, loc_by_alias: %, %", fields, n.positional, outline.Some(n.collectsInitOnly, initOnly),
		d.text(n.className), n.name(), n.extra.outline(), d.optional(n.extraValue), n.locatesByAlias, n.outline())
}

func (d describer) arguments(n *argumentsNode) outline.Outline {
	parameters := outline.Each("[]", n.parameters, func(p parameter) outline.Outline {
		byKeyword := p.mode != positionalOnly
		return outline.Of("Parameter { positional: %, name: %, kwarg_key: %, validator: %, lookup_path_collection: % }",
			p.mode != keywordOnly, d.text(p.name), outline.Some(byKeyword, p.name), d.node(p.node), outline.Some(byKeyword, d.paths(p.paths)))
	})
	return kind("Arguments", "parameters: %, positional_params_count: %, var_args_validator: %, var_kwargs_mode: %, var_kwargs_validator: %, "+
		"loc_by_alias: %, extra: %, %", parameters, n.positional, d.optional(n.surplus),
		outline.Of(outline.Pick(n.unpacksKeywords, "UnpackedTypedDict", "Uniform")), d.optional(n.keywords), n.locatesByAlias, n.extra.outline(), n.outline())
}
