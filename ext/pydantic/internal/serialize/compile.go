package serialize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A plan is a compiled schema. It never changes.
type plan struct {
	root        node
	definitions []*definition
	formats     formats
	hasLaxForm  bool
}

// nodeSize is about what one node or field of a plan takes.
const nodeSize = 96

// A compiler makes one plan. After an error it goes on with stand-ins, and the plan is dropped.
type compiler struct {
	*schema.Reader
	plan
	byName       map[string]*definition
	unions       []*union
	usesPrebuilt bool
	is212        bool
}

func compile(t *object.Thread, table *schema.Table, root, config object.Value, usesPrebuilt bool) (*plan, error) {
	defer t.Release(t.Hold(table.Value()))
	c := &compiler{Reader: &schema.Reader{T: t, Table: table}, usesPrebuilt: usesPrebuilt, is212: release.Is212(t)}
	settings := c.Open(config)
	if c.is212 {
		c.root = c.described(c.Open(root), settings, false)
	} else {
		c.root = c.node(c.Open(root), settings)
	}
	for _, d := range c.definitions {
		if d.inner == nil {
			c.Failf("Definitions error: definition `%s` was never filled", d.name)
		}
	}
	c.formats = inferredFormats(settings)
	for i := 0; i < len(c.unions) && c.Err == nil; i++ {
		c.unions[i].retriesLax = hasLaxForm(c.unions[i], map[*definition]bool{})
		c.Fail(t.Poll())
	}
	if c.Err != nil {
		return nil, c.Err
	}
	compiled := c.plan
	compiled.hasLaxForm = hasLaxForm(c.root, map[*definition]bool{})
	return &compiled, nil
}

// within runs a step, and says in an error of that what was being built.
func (c *compiler) within(step func(), format, subject string) {
	if c.Err != nil {
		return
	}
	// A schema that contains itself would be named at each level.
	if step(); c.Err != nil && !object.Matches(c.Err, object.RecursionError) {
		c.Err = reword(c.T, cmp.Or(c.T.Poll(), c.Err), func(description string) error {
			return schema.Errorf(c.T, format+":\n  %s", subject, description)
		})
		c.T.HoldError(c.Err)
	}
}

func (c *compiler) named(parts ...string) named {
	name := strings.Join(parts, "")
	c.Fail(c.Table.Spend(c.T, len(name)))
	return named(name)
}

// child compiles the schema under key. If there is none, values are inferred.
func (c *compiler) child(d schema.Dict, key *object.Str, config schema.Dict) node {
	if !d.Has(key) {
		return anything
	}
	return c.node(d.Dict(key), config)
}

// required compiles the schema under key, which must be there.
func (c *compiler) required(d schema.Dict, key *object.Str, config schema.Dict) node {
	return c.child(d.Need(key), key, config)
}

func (c *compiler) node(d, config schema.Dict) node { return c.described(d, config, c.usesPrebuilt) }

// described compiles a schema, as its key "serialization" says.
func (c *compiler) described(d, config schema.Dict, mayReuse bool) node {
	if c.Fail(c.Table.Spend(c.T, nodeSize)); c.Err == nil {
		c.Fail(c.T.Enter())
	}
	if c.Err != nil {
		return anything
	}
	defer c.T.Leave()
	custom := d.Dict(names.serialization)
	n := anything
	switch typ := custom.Text(names.type_); typ {
	case "function-plain", "function-wrap":
		c.within(func() { n = c.function(d, custom, config, typ == "function-wrap") }, buildingFormat, typ)
	case "", "include-exclude-sequence", "include-exclude-dict", "base64":
		return c.plain(d, config, mayReuse)
	default:
		n = c.ofType(typ, custom, config)
	}
	return c.polymorphic(d, n)
}

// plain compiles a schema by its own type.
func (c *compiler) plain(d, config schema.Dict, mayReuse bool) node {
	typ := d.Need(names.type_).Text(names.type_)
	if mayReuse {
		if n := c.reuse(typ, d); n != nil {
			return c.polymorphic(d, n)
		}
	}
	return c.polymorphic(d, c.ofType(typ, d, config))
}

const buildingFormat = "Error building `%s` serializer"

func (c *compiler) ofType(typ string, d, config schema.Dict) node {
	n := anything
	c.within(func() { n = c.build(typ, d, config) }, buildingFormat, typ)
	if n == nil {
		c.Failf("Unknown serialization schema type: `%s`", typ)
		return anything
	}
	return n
}

// scalars has the nodes of the schemas that have no parts, under the default config.
var scalars = [...]scalar{
	{named: "str", kind: strKind, plainClass: object.StrType},
	{named: "int", kind: intKind, plainClass: object.IntType},
	{named: "float", kind: floatKind, plainClass: object.FloatType},
	{named: "bool", kind: boolKind, plainClass: object.BoolType},
	{named: "none", kind: noneKind, plainClass: object.NoneType},
	{named: "bytes", kind: bytesKind, plainClass: object.BytesType},
	{named: "complex", kind: complexKind},
	{named: "datetime", kind: datetimeKind},
	{named: "date", kind: dateKind},
	{named: "time", kind: timeKind},
	{named: "timedelta", kind: timedeltaKind},
	{named: "decimal", kind: decimalKind},
	{named: "uuid", kind: uuidKind},
	{named: "url", kind: urlKind},
	{named: "multi-host-url", kind: multiHostURLKind},
}

// build returns nil if there is no such type.
func (c *compiler) build(typ string, d, config schema.Dict) node {
	for _, s := range &scalars {
		if s.label() == typ {
			s.formats = formatsFor(s.kind, config)
			return new(s)
		}
	}
	switch typ {
	case "any", "function-plain", "is-instance", "is-subclass", "callable":
		return anything
	case "function-before", "function-after", "function-wrap", "custom-error":
		return c.required(d, names.schema, config)
	case "lax-or-strict":
		return c.required(d, names.strict_schema, config)
	case "call":
		return c.child(d, names.return_schema, config)
	case "chain":
		if steps := d.Need(names.steps).List(names.steps); len(steps) > 0 {
			return c.node(c.Open(steps[len(steps)-1]), config)
		}
		c.Failf("One or more steps are required for a chain serializer")
		return anything
	case "arguments":
		c.Failf("`arguments` validators require a custom serializer")
		return anything
	case "missing-sentinel":
		return missingSentinel{}
	case "nullable":
		return &nullable{c.required(d, names.schema, config)}
	case "json":
		return &embeddedJSON{c.child(d, names.schema, config)}
	case "json-or-python":
		json, python := c.required(d, names.json_schema, config), c.required(d, names.python_schema, config)
		return &jsonOrPython{c.named("json-or-python[json=", json.label(), ", python=", python.label(), "]"), json, python}
	case "default":
		return c.withDefault(d, config)
	case "literal":
		return c.literal(d)
	case "enum":
		return c.enum(d, config)
	case "format":
		if d.Need(names.formatting_string).Text(names.formatting_string) != "" {
			return &formatted{"format", d.Ref(names.formatting_string), c.usage(d, usage{true, true})}
		}
		fallthrough
	case "to-string":
		return &formatted{"to-string", 0, c.usage(d, usage{true, true})}
	case "list", "set", "frozenset", "generator":
		return c.collection(typ, d, config)
	case "tuple":
		return c.tuple(d, config)
	case "dict":
		key, value := c.child(d, names.keys_schema, config), c.child(d, names.values_schema, config)
		return &dict{c.named("dict[", key.label(), ", ", value.label(), "]"), key, value, c.fixedFilter(d, false)}
	case "union":
		return c.union(d, config)
	case "tagged-union":
		return c.taggedUnion(d, config)
	case "model":
		return c.model(d)
	case "dataclass":
		return c.dataclass(d)
	case "model-fields", "typed-dict", "dataclass-args":
		return c.fields(typ, d, config)
	case "definitions":
		c.define(d, config)
		return c.required(d, names.schema, config)
	case "definition-ref":
		return c.definition(d.Need(names.schema_ref).Text(names.schema_ref))
	}
	return nil
}

func (c *compiler) definition(name string) *definition {
	if c.byName == nil {
		c.byName = map[string]*definition{}
	}
	if c.byName[name] == nil {
		c.byName[name] = &definition{name: name}
		c.definitions = append(c.definitions, c.byName[name])
	}
	return c.byName[name]
}

func (c *compiler) define(d, config schema.Dict) {
	for _, item := range d.Need(names.definitions).List(names.definitions) {
		entry := c.Open(item)
		def := c.definition(entry.Need(names.ref).Text(names.ref))
		inner := c.node(entry, config)
		if def.inner != nil {
			c.Failf("Duplicate ref: `%s`", def.name)
		}
		def.inner = inner
	}
}

func (c *compiler) withDefault(d, config schema.Dict) node {
	if d.Has(names.default_) && d.Has(names.default_factory) {
		c.Failf("'default' and 'default_factory' cannot be used together")
	}
	n := &withDefault{inner: c.required(d, names.schema, config), value: d.Ref(names.default_)}
	if d.Has(names.default_factory) && !d.Flag(names.default_factory_takes_data).Or(false) {
		n.factory = d.Ref(names.default_factory)
	}
	return n
}

func (c *compiler) literal(d schema.Dict) node {
	expected := d.Need(names.expected).List(names.expected)
	if len(expected) == 0 {
		c.Failf("`expected` should have length > 0")
	}
	n := &literal{}
	var reprs []string
	var others []object.Value
	for _, v := range expected {
		if c.Fail(c.Table.Spend(c.T, object.ValueSize)); c.Err != nil {
			break
		}
		text, err := c.T.ReprText(v)
		c.Fail(err)
		reprs = append(reprs, text)
		if number, ok := smallInt(v); ok {
			n.ints = append(n.ints, number)
		} else if s, ok := object.AsStr(v); ok {
			n.strs = append(n.strs, s.Text())
		} else {
			others = append(others, v)
		}
	}
	if others != nil {
		n.others = c.Keep(c.T.NewList(others).Value())
	}
	n.named = c.named("literal[", strings.Join(reprs, ","), "]")
	return n
}

func (c *compiler) enum(d, config schema.Dict) node {
	n := &enum{value: anything}
	n.class, _ = c.class(d)
	switch sub := d.Text(names.sub_type); sub {
	case "":
	case "int", "str", "float":
		n.value = c.build(sub, d, config)
	default:
		c.Failf("`sub_type` must be one of: 'int', 'str', 'float' or None")
	}
	return n
}

func (c *compiler) collection(typ string, d, config schema.Dict) node {
	item := c.child(d, names.items_schema, config)
	name := c.named(typ, "[", item.label(), "]")
	switch typ {
	case "set":
		return &set{name, object.SetType, item}
	case "frozenset":
		return &set{name, object.FrozenSetType, item}
	case "generator":
		return &generator{"generator", item, c.fixedFilter(d, true)}
	}
	return &list{name, item, c.fixedFilter(d, true)}
}

func (c *compiler) tuple(d, config schema.Dict) node {
	n := &tuple{variadic: d.Size(names.variadic_item_index)}
	for _, item := range d.Need(names.items_schema).List(names.items_schema) {
		n.items = append(n.items, c.node(c.Open(item), config))
	}
	labels := labelsOf(n.items)
	if n.variadic >= len(labels) {
		c.Failf("`variadic_item_index` is out of range")
	} else if n.variadic >= 0 {
		labels = slices.Insert(labels, n.variadic+1, "...")
	}
	n.named, n.fixed = c.named("tuple[", strings.Join(labels, ", "), "]"), c.fixedFilter(d, true)
	return n
}

func labelsOf(nodes []node) (labels []string) {
	for _, n := range nodes {
		labels = append(labels, n.label())
	}
	return labels
}

func (c *compiler) fixedFilter(d schema.Dict, isByIndex bool) fixedFilter {
	custom := d.Dict(names.serialization)
	side := func(key *object.Str) schema.Ref {
		if custom.Get(key).IsAbsent() {
			return 0
		}
		given := custom.Instance(key, object.SetType)
		if c.Err != nil {
			return 0
		}
		copied := c.T.NewSet()
		ref := c.Keep(copied.Value())
		c.Fail(copied.Update(c.T, given))
		for item := range copied.All() {
			if isByIndex && c.Err == nil {
				_, err := toSize(c.T, item)
				c.Fail(err)
			}
		}
		return ref
	}
	return fixedFilter{side(names.include), side(names.exclude)}
}

func (c *compiler) union(d, config schema.Dict) node {
	n := &union{}
	for _, choice := range d.Need(names.choices).List(names.choices) {
		if labelled, ok := object.AsTuple(choice); ok && len(labelled.Items) > 0 {
			choice = labelled.Items[0]
		}
		n.choices = append(n.choices, c.node(c.Open(choice), config))
	}
	if len(n.choices) == 1 {
		return n.choices[0]
	}
	c.finishUnion(n, "Union[")
	return n
}

func (c *compiler) finishUnion(n *union, opening string) {
	if len(n.choices) == 0 {
		c.Failf("One or more union choices required")
	}
	n.named = c.named(opening, strings.Join(labelsOf(n.choices), ", "), "]")
	c.unions = append(c.unions, n)
}

func (c *compiler) taggedUnion(d, config schema.Dict) node {
	tags := c.T.NewDict()
	n := &taggedUnion{tags: c.Keep(tags.Value())}
	if v := d.Need(names.discriminator).Get(names.discriminator); c.Err == nil && v.IsCallable() {
		n.function = c.Keep(v)
	} else if c.Err == nil {
		n.paths = c.Paths(v)
	}
	c.eachEntry(d, names.choices, func(tag, choice object.Value) {
		key, err := tagKey(c.T, tag, c.is212)
		if c.Fail(err); err == nil {
			c.T.Hold(key)
			c.Fail(tags.Set(c.T, key, object.Int(len(n.choices))))
		}
		n.choices = append(n.choices, c.node(c.Open(choice), config))
	})
	c.finishUnion(&n.union, "TaggedUnion[")
	return n
}

// eachEntry visits the entries of the dict under key, which must be there, until there is an error.
func (c *compiler) eachEntry(d schema.Dict, key *object.Str, visit func(key, value object.Value)) {
	entries := d.Need(key).Dict(key)
	if c.Err != nil {
		return
	}
	copied := object.Unchecked[object.Dict](entries.Object()).Copy(c.T)
	c.T.Hold(copied.Value())
	for key, value := range copied.All() {
		if visit(key, value); c.Err != nil {
			return
		}
	}
}

func (c *compiler) usage(d schema.Dict, fallback usage) usage {
	switch word := d.Str(names.when_used); {
	case word == nil:
		return fallback
	case slices.Contains([]string{"always", "unless-none", "json", "json-unless-none"}, word.Text()):
		return usage{onlyJSON: strings.HasPrefix(word.Text(), "json"), skipsNone: strings.HasSuffix(word.Text(), "none")}
	default:
		c.Failf("Invalid value for `when_used`: %q", word.Text())
		return fallback
	}
}

// function compiles the schema d, whose serialization is by a function that custom describes.
func (c *compiler) function(d, custom, config schema.Dict, wraps bool) node {
	n := &function{
		callable:   custom.Need(names.function).Ref(names.function),
		wraps:      wraps,
		takesModel: custom.Flag(names.is_field_serializer).Or(false),
		takesInfo:  custom.Flag(names.info_arg).Or(false),
		usage:      c.usage(custom, usage{}),
	}
	if c.Err != nil {
		return anything
	}
	n.name = c.functionName(c.Table.At(n.callable))
	switch {
	case wraps && custom.Has(names.schema):
		n.inner = c.child(custom, names.schema, config)
	case wraps || n.usage != usage{}:
		n.inner = c.plain(d, config, c.usesPrebuilt)
	}
	n.result = c.child(custom, names.return_schema, config)
	if wraps {
		n.named = c.named("wrap_function[", n.name, ", ", n.inner.label(), "]")
	} else {
		n.named = c.named("plain_function[", n.name, "]")
	}
	return n
}

func (c *compiler) functionName(callable object.Value) string {
	name, err := c.T.LookupAttr(callable, names.__name__)
	if c.Fail(err); err != nil {
		return ""
	}
	if s, ok := object.AsStr(name.Or(object.None)); ok {
		return s.Text()
	}
	text, err := c.T.ReprText(callable)
	c.Fail(err)
	return text
}
