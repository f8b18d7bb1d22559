package validate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/leaf"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A compiler turns one schema into a plan. After an error it goes on with placeholders.
type compiler struct {
	schema.Reader
	reusesValidators bool
	definitions      []*definition
	byRef            map[string]*definition
	unnamed          []*listNode
	depth            int
}

// nodeSize is what the plan is charged for each node, field or choice.
const nodeSize = 160

// child compiles the schema that must be under key.
func (c *compiler) child(d schema.Dict, key *object.Str, config schema.Dict) node {
	return c.compile(d.Need(key).Get(key), config)
}

// optional compiles the schema under key, or returns nil.
func (c *compiler) optional(d schema.Dict, key *object.Str, config schema.Dict) node {
	if !d.Has(key) {
		return nil
	}
	return c.child(d, key, config)
}

// orAny compiles the schema under key, which accepts anything if it is left out.
func (c *compiler) orAny(d schema.Dict, key *object.Str, config schema.Dict) node {
	return cmp.Or[node](c.optional(d, key, config), anyNode{})
}

func (c *compiler) each(schemas []object.Value, config schema.Dict) (nodes []node) {
	for _, v := range schemas {
		nodes = append(nodes, c.compile(v, config))
	}
	return nodes
}

// stride is how many levels of a plan count as one level of recursion when it runs.
const stride = 16

func (c *compiler) compile(v object.Value, config schema.Dict) node {
	d := c.Open(v).Need(names.type_)
	typ := d.Text(names.type_)
	if c.Fail(c.Table.Spend(c.T, nodeSize)); typ == "invalid" {
		c.Failf("Cannot construct schema with `InvalidSchema` member.")
	}
	if c.Err == nil {
		c.Fail(c.T.Enter())
	}
	if c.Err != nil {
		return anyNode{}
	}
	defer c.T.Leave()
	c.depth++
	n := c.build(typ, d, config)
	c.depth--
	if n == nil && c.Err == nil {
		c.Failf("Unknown schema type: %s", strconv.Quote(typ))
	} else if c.Err != nil {
		c.explain("Error building " + strconv.Quote(typ) + " validator")
	}
	if c.Err != nil {
		return anyNode{}
	}
	if c.depth%stride != stride-1 || isAny(n) {
		return n
	}
	if outer, ok := n.(*defaultNode); ok { // its parent must see what it is
		outer.inner = &counted{outer.inner}
		return outer
	}
	return &counted{n}
}

// explain puts a heading over the error.
func (c *compiler) explain(heading string) {
	if object.Matches(c.Err, object.RecursionError) {
		return
	}
	text, err := failure.Describe(c.T, c.Err)
	if c.Err = nil; err != nil {
		c.Fail(err)
		return
	}
	c.Failf("%s:\n  %s", heading, object.Unchecked[object.Str](text).Text())
}

// counted stands at every few levels of a deep plan, so that Go's stack stays bounded.
type counted struct{ node }

func (n *counted) validate(s *state, v object.Value) (object.Value, error) {
	return s.descend(n.node, v)
}

func (n *counted) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	return s.assign(n.node, target, a)
}

// build returns nil for an unknown type.
func (c *compiler) build(typ string, d, config schema.Dict) node {
	switch typ {
	case "any":
		return anyNode{}
	case "none":
		return noneNode{}
	case "bool":
		return &boolNode{"bool", isStrict(d, config)}
	case "int":
		return c.integer(d, config)
	case "float":
		return c.float(d, config)
	case "str":
		return c.str(d, config)
	case "bytes":
		return c.bytes(d, config)
	case "literal":
		return c.literal(d)
	case "enum":
		return c.enum(d, config)
	case "missing-sentinel":
		return sentinelNode{}
	case "is-instance", "is-subclass":
		return c.classCheck(typ, d)
	case "callable":
		return callableNode{}
	case "list":
		return c.list(d, config)
	case "set", "frozenset":
		return c.set(typ, d, config)
	case "tuple":
		return c.tuple(d, config)
	case "generator":
		return c.generator(d, config)
	case "dict":
		return c.dict(d, config)
	case "function-before", "function-after", "function-wrap", "function-plain":
		return c.function(typ, d, config)
	case "default":
		return c.withDefault(d, config)
	case "nullable":
		inner := c.child(d, names.schema, config)
		return &nullableNode{c.generic(typ, inner.name()), inner}
	case "union":
		return c.union(d, config)
	case "tagged-union":
		return c.taggedUnion(d, config)
	case "chain":
		return c.chain(d, config)
	case "lax-or-strict":
		lax, strict := c.child(d, names.lax_schema, config), c.child(d, names.strict_schema, config)
		return &laxOrStrictNode{c.generic(typ, "lax="+lax.name(), "strict="+strict.name()), lax, strict, isStrict(d, config)}
	case "json-or-python":
		json, python := c.child(d, names.json_schema, config), c.child(d, names.python_schema, config)
		return &jsonOrPythonNode{c.generic(typ, "json="+json.name(), "python="+python.name()), json, python}
	case "custom-error":
		replacement := c.Keep(failure.Replacement(d.Need(names.custom_error_type)))
		inner := c.child(d, names.schema, config)
		return &customErrorNode{c.generic(typ, inner.name()), inner, replacement}
	case "json":
		inner := c.orAny(d, names.schema, config)
		return &jsonNode{c.generic(typ, inner.name()), inner}
	case "typed-dict":
		return c.typedDict(d)
	case "model-fields":
		return c.modelFields(d, config)
	case "model", "dataclass":
		return c.class(typ, d)
	case "dataclass-args":
		return c.dataclassArguments(d, config)
	case "arguments":
		return c.arguments(d, config)
	case "arguments-v3":
		return c.signature(d, config)
	case "call":
		return c.call(d, config)
	case "definitions":
		return c.define(d, config)
	case "definition-ref":
		return c.definition(d.Need(names.schema_ref).Text(names.schema_ref))
	}
	if plan := leaf.Compile(typ, d, config); plan != nil {
		return &leafNode{plan}
	}
	return nil
}

// generic returns a name such as dict[str,int].
func (c *compiler) generic(base string, parts ...string) label {
	return c.label(base + "[" + strings.Join(parts, ",") + "]")
}

// label charges for a name, which can be twice as long at each level.
func (c *compiler) label(name string) label {
	if c.Fail(c.Table.Spend(c.T, len(name))); c.Err != nil {
		return ""
	}
	return label(name)
}

func namesOf(nodes []node) (all []string) {
	for _, n := range nodes {
		all = append(all, n.name())
	}
	return all
}

func (c *compiler) repr(v object.Value) string {
	if c.Err != nil {
		return ""
	}
	text, err := c.T.ReprText(v)
	c.Fail(err)
	return text
}

// ownName returns the __name__ of v, if it has one.
func (c *compiler) ownName(v object.Value) (_ string, ok bool) {
	if c.Err != nil {
		return "", false
	}
	name, err := c.T.LookupAttr(v, names.__name__)
	if c.Fail(err); err != nil || name.IsNull() {
		return "", false
	}
	if text, ok := object.AsStr(name); ok {
		return text.Text(), true
	}
	c.Fail(schema.WrongType(c.T, name, "str"))
	return "", false
}

func (c *compiler) nameOrRepr(v object.Value) string {
	if name, ok := c.ownName(v); ok {
		return name
	}
	return c.repr(v)
}

// choice returns the index among choices of the text under key, or 0 if there is none. The complaint has a place for any other text.
func choice(d schema.Dict, key *object.Str, complaint string, choices ...string) int {
	s := d.Str(key)
	if s == nil {
		return 0
	}
	i := slices.Index(choices, s.Text())
	if i < 0 || s.Len() == 0 {
		d.Failf(complaint, s.Text())
	}
	return max(i, 0)
}

// either returns d and key if that is there, and otherwise the config and its key.
func either(d schema.Dict, key *object.Str, config schema.Dict, configKey *object.Str) (schema.Dict, *object.Str) {
	if d.Has(key) {
		return d, key
	}
	return config, configKey
}

func isStrict(d, config schema.Dict) bool { return d.Setting(config, names.strict).Or(false) }

func extraPolicyOf(d, config schema.Dict, fallback extraPolicy) extraPolicy {
	if v := d.Get(names.extra_behavior); v.IsAbsent() {
		if config.Get(names.extra_fields_behavior).IsAbsent() {
			return fallback
		}
		return extraPolicy(choice(config, names.extra_fields_behavior, "Invalid extra_behavior: `%s`", extraPolicies...))
	}
	return extraPolicy(choice(d, names.extra_behavior, "Invalid extra_behavior: `%s`", extraPolicies...))
}
