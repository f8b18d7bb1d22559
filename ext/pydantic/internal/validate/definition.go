package validate

import (
	"cmp"
	"slices"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A definition is a schema that others refer to by name, and perhaps itself too.
type definition struct {
	ref      string
	node     node
	label    string
	isNaming bool
	shown    string // by repr: the label, if the name of another node needed it
}

// A visit is an object that a definition is validating. To meet it again is to have found a cycle.
type visit struct {
	input      object.Value
	definition *definition `walk:"shared" copy:"shared"`
}

// MaxVisits bounds the depth of recursive data.
const MaxVisits = 255

const unknownName = "..."

func (c *compiler) definition(ref string) *definition {
	def := c.byRef[ref]
	if def == nil {
		def = &definition{ref: ref}
		c.byRef[ref], c.definitions = def, append(c.definitions, def)
	}
	return def
}

func (c *compiler) define(d, config schema.Dict) node {
	for _, v := range d.Need(names.definitions).List(names.definitions) {
		ref := c.Open(v).Need(names.ref).Text(names.ref)
		n := c.compile(v, config)
		def := c.definition(ref)
		if def.node != nil {
			c.Failf("Duplicate ref: `%s`", ref)
		}
		def.node = n
	}
	return c.child(d, names.schema, config)
}

// finish settles the names that waited for a definition. After it, nothing writes to the plan.
func (c *compiler) finish(root node) {
	root.name()
	for _, def := range c.definitions {
		def.shown = cmp.Or(def.label, unknownName)
	}
	for _, def := range c.definitions {
		if def.node == nil {
			c.Failf("Definitions error: definition `%s` was never filled", def.ref)
		}
		def.label = cmp.Or(def.name(), unknownName)
	}
	for _, list := range c.unnamed {
		list.label = c.label(list.name())
	}
}

func (def *definition) name() string {
	if def.label != "" {
		return def.label
	}
	if def.node == nil || def.isNaming {
		return unknownName
	}
	def.isNaming = true
	def.label, def.isNaming = def.node.name(), false
	return def.label
}

func (def *definition) enter(s *state, v object.Value) error {
	if len(s.visits) >= MaxVisits || slices.Contains(s.visits, visit{v, def}) {
		return failure.New(s.T, failure.RecursionLoop, v)
	}
	s.visits = append(s.visits, visit{v, def})
	return nil
}

func (s *state) leave() {
	last := len(s.visits) - 1
	s.visits[last], s.visits = visit{}, s.visits[:last]
}

func (def *definition) validate(s *state, v object.Value) (object.Value, error) {
	if s.Kind == input.Python {
		if err := def.enter(s, v); err != nil {
			return object.Null, err
		}
		defer s.leave()
	}
	s.partial = jsonparse.PartialOff
	return s.descend(def.node, v)
}

func (def *definition) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	if err := def.enter(s, target); err != nil {
		return object.Null, err
	}
	defer s.leave()
	return s.assign(def.node, target, a)
}

// A borrowedNode runs the validator that a class already has.
type borrowedNode struct {
	root  node
	table schema.Ref
}

// borrow returns nil unless the schema's class is complete and has a validator that does just what the schema says.
func (c *compiler) borrow(typ string, d schema.Dict, cls *object.Type) node {
	if !c.reusesValidators || typ == "dataclass" && d.Has(names.generic_origin) {
		return nil
	}
	own := cls.Dict()
	v := own.GetStr(names.__pydantic_validator__)
	if v.IsNull() || own.GetStr(names.__pydantic_complete__) != object.True {
		return nil
	}
	other, ok := asValidator(v)
	if !ok {
		return nil
	}
	root := other.root
	if def, ok := root.(*definition); ok {
		root = def.node
	}
	switch root.(type) {
	case *afterNode, *wrapNode: // the schema around d calls those functions already
		return nil
	}
	return &borrowedNode{other.root, c.Keep(other.table.Value())}
}

func (n *borrowedNode) name() string { return n.root.name() }

func (n *borrowedNode) validate(s *state, v object.Value) (object.Value, error) {
	outer := s.Table
	s.Table = object.Unchecked[schema.Table](s.at(n.table))
	v, err := s.descend(n.root, v)
	s.Table = outer
	return v, err
}

func (n *borrowedNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	outer := s.Table
	s.Table = object.Unchecked[schema.Table](s.at(n.table))
	v, err := s.assign(n.root, target, a)
	s.Table = outer
	return v, err
}
