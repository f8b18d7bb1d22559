package serialize

import (
	"cmp"
	"strconv"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// class reads the class that a schema is for, and its name.
func (c *compiler) class(d schema.Dict) (schema.Ref, named) {
	v := d.Need(names.cls).Instance(names.cls, object.TypeType)
	if v.IsNull() {
		return 0, ""
	}
	return c.Keep(v), named(object.Unchecked[object.Type](v).ShortName())
}

// reuse returns a node for the serializer that the class of a schema already has, or nil.
func (c *compiler) reuse(typ string, d schema.Dict) node {
	// A generic dataclass is one class for all its arguments, so its own serializer is not that of the schema.
	if typ != "model" && typ != "typed-dict" && (typ != "dataclass" || d.Has(names.generic_origin)) {
		return nil
	}
	cls, ok := object.AsType(d.Get(names.cls).Or(object.None))
	if !ok || cls.IsShared() || cls.Dict().GetStr(names.__pydantic_complete__) != object.True {
		return nil
	}
	s, ok := AsSerializer(cls.Dict().GetStr(names.__pydantic_serializer__).Or(object.None))
	if !ok {
		return nil
	}
	root := s.plan.root
	if p, ok := root.(*polymorphic); ok {
		root = p.inner
	}
	// The schema has the same wrapping function, which would then run twice.
	if fn, ok := root.(*function); ok && fn.wraps {
		return nil
	}
	return &prebuilt{named(root.label()), c.Keep(s.Value()), s.plan.hasLaxForm}
}

// polymorphic lets subclasses take the place of n, if d is the schema of a model or dataclass.
func (c *compiler) polymorphic(d schema.Dict, n node) node {
	if typ := d.Text(names.type_); c.is212 || typ != "model" && typ != "dataclass" {
		return n
	}
	class, _ := c.class(d)
	return &polymorphic{class, n, d.Dict(names.config).Flag(names.polymorphic_serialization).Or(false)}
}

func (c *compiler) allowsExtras(d, config schema.Dict) bool {
	holder, key := d, names.extra_behavior
	if d.Get(key).IsAbsent() {
		holder, key = config, names.extra_fields_behavior
	}
	if holder.Get(key).IsAbsent() {
		return false
	}
	behavior := holder.Text(key)
	if behavior != "allow" && behavior != "forbid" && behavior != "ignore" {
		c.Failf("Invalid extra_behavior: `%s`", behavior)
	}
	return behavior == "allow"
}

// A model has its own config, and inherits none. So has a dataclass.
func (c *compiler) model(d schema.Dict) node {
	config := d.Dict(names.config)
	n := &model{hasExtra: c.allowsExtras(d, config), isRoot: d.Flag(names.root_model).Or(false)}
	n.class, n.named = c.class(d)
	n.inner = c.required(d, names.schema, config)
	return n
}

func (c *compiler) dataclass(d schema.Dict) node {
	n := &dataclass{}
	n.class, n.named = c.class(d)
	n.inner = c.required(d, names.schema, d.Dict(names.config))
	for _, name := range d.Need(names.fields).Sequence(names.fields) {
		n.attributes = append(n.attributes, c.Keep(c.str(name)))
	}
	return n
}

// str returns v, which must be a str.
func (c *compiler) str(v object.Value) object.Value {
	if v.IsNull() || v.IsA(object.StrType) {
		return v
	}
	c.Fail(schema.WrongType(c.T, v, "str"))
	return object.Null
}

func (c *compiler) fields(typ string, d, config schema.Dict) node {
	n := &fields{indexOf: map[string]int{}, isTypedDict: typ == "typed-dict"}
	switch allows := c.allowsExtras(d, config); {
	case allows && typ == "model-fields":
		n.extraMode = pairedExtras
	case allows:
		n.extraMode = inlineExtras
	case d.Has(names.extras_schema):
		c.Failf("extras_schema can only be used if extra_behavior=allow")
	}
	n.extra = c.child(d, names.extras_schema, config)
	if typ == "dataclass-args" {
		for i, item := range d.Need(names.fields).List(names.fields) {
			if spec := c.Open(item); !spec.Flag(names.init_only).Or(false) {
				c.declare(n, spec.Need(names.name).Get(names.name), spec, config, true, strconv.Itoa(i))
			}
		}
	} else {
		isTotal := cmp.Or(d.Flag(names.total), config.Flag(names.typed_dict_total)).Or(true)
		c.eachEntry(d, names.fields, func(name, item object.Value) {
			spec := c.Open(item)
			c.declare(n, name, spec, config, !n.isTypedDict || spec.Flag(names.required).Or(isTotal), "")
		})
	}
	for _, item := range d.List(names.computed_fields) {
		spec := c.Open(item)
		f := c.field(spec.Need(names.property_name).Get(names.property_name), spec, names.alias, config)
		c.within(func() { f.inner = c.required(spec, names.return_schema, config) }, "Computed field `%s`", f.text)
		f.isComputed = true
		n.computed = append(n.computed, f)
	}
	return n
}

// declare adds a field. Errors call it subject, or else by its name.
func (c *compiler) declare(n *fields, name object.Value, spec, config schema.Dict, isRequired bool, subject string) {
	f := c.field(name, spec, names.serialization_alias, config)
	if !spec.Flag(names.serialization_exclude).Or(false) {
		spec.Need(names.schema).Dict(names.schema)
		c.within(func() { f.inner = c.child(spec, names.schema, config) }, "Field `%s`", cmp.Or(subject, f.text))
	}
	if f.isRequired = isRequired; isRequired {
		n.required++
	}
	n.indexOf[f.text] = len(n.declared)
	n.declared = append(n.declared, f)
}

func (c *compiler) field(name object.Value, spec schema.Dict, aliasKey *object.Str, config schema.Dict) field {
	f := field{
		name:           c.fieldName(name),
		alias:          c.fieldName(spec.Get(aliasKey)),
		excludeIf:      spec.Ref(names.serialization_exclude_if),
		aliasByDefault: config.Flag(names.serialize_by_alias).Or(false),
	}
	if c.Err == nil {
		f.text = object.Unchecked[object.Str](name).Text()
		c.Fail(c.Table.Spend(c.T, nodeSize+len(f.name.quoted)+len(f.alias.quoted)))
	}
	return f
}

func (c *compiler) fieldName(v object.Value) fieldName {
	if c.str(v).IsNull() {
		return fieldName{}
	}
	s := object.Unchecked[object.Str](v).Exact(c.T)
	name := fieldName{str: c.Keep(s.Value())}
	if len(s.Text()) < slack/2 && isVerbatim(s.Text()) {
		name.quoted = `"` + s.Text() + `"`
	}
	return name
}
