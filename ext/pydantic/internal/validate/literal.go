package validate

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A lookup finds a value among those of a literal, an enum or the tags of a union.
type lookup struct {
	bools      [2]int // each is an index plus one
	ints       map[int64]int
	strs       map[string]int
	others     schema.Ref // a dict of indexes, by the values of other types
	primitives schema.Ref // a dict of indexes by the ints and strs, for an input that merely equals one
	unhashable []indexed
}

type indexed struct {
	value schema.Ref
	index int
}

const notFound = -1

func (c *compiler) lookup(values []object.Value) lookup {
	t := c.T
	l := lookup{ints: map[int64]int{}, strs: map[string]int{}}
	c.Fail(c.Table.Spend(t, len(values)*nodeSize/2))
	for i, v := range values {
		table := &l.primitives
		switch {
		case v.IsBool():
			l.bools[truth(v)], table = i+1, &l.others
		case v.IsSmallInt():
			l.ints[v.SmallInt()] = i
		case v.Is(object.StrType):
			l.strs[object.Unchecked[object.Str](v).Text()] = i
		default:
			table = &l.others
		}
		if *table == 0 {
			*table = c.Keep(t.NewDict().Value())
		}
		if err := t.SetItem(c.Table.At(*table), v, object.Int(i)); failure.IsOrdinary(err) {
			l.unhashable = append(l.unhashable, indexed{c.Keep(v), i})
		} else {
			c.Fail(err)
		}
	}
	return l
}

// find returns the index of v, or notFound.
func (l *lookup) find(s *state, v object.Value) (int, error) {
	if text, ok := object.AsStr(v); ok && s.Kind == input.Strings {
		if flag := parseBool(text.Text()); !flag.IsNull() && l.bools[truth(flag)] > 0 {
			v = flag
		}
	}
	switch {
	case v.IsBool():
		if i := l.bools[truth(v)]; i > 0 {
			return i - 1, nil
		}
	case v.IsSmallInt():
		if i, ok := l.ints[v.SmallInt()]; ok {
			return i, nil
		}
	case v.Is(object.IntType) && len(l.ints) > 0:
		if i, err := findIn(s, l.others, v); i != notFound || err != nil {
			return i, err
		}
		return notFound, failure.New(s.T, failure.IntParsingSize, v)
	case v.Is(object.StrType) && len(l.strs) > 0:
		str := object.Unchecked[object.Str](v)
		if i, ok := l.strs[str.Text()]; ok {
			return i, nil
		} else if !isUnicode(str) {
			return notFound, failure.New(s.T, failure.StringUnicode, v)
		}
	}
	if i, err := findIn(s, l.others, v); i != notFound || err != nil {
		return i, err
	}
	for _, candidate := range l.unhashable {
		if equal, err := s.T.Equal(s.at(candidate.value), v); equal || err != nil && !failure.IsOrdinary(err) {
			return candidate.index, err
		}
	}
	return findIn(s, l.primitives, v)
}

func findIn(s *state, table schema.Ref, v object.Value) (int, error) {
	if table == 0 {
		return notFound, nil
	}
	i, err := s.T.LookupItem(s.at(table), v)
	if failure.IsOrdinary(err) {
		return notFound, nil
	} else if err != nil || i.IsNull() {
		return notFound, err
	}
	return int(i.SmallInt()), nil
}

func (c *compiler) reprs(values []object.Value) (all []string) {
	for _, v := range values {
		all = append(all, c.repr(v))
	}
	return all
}

// alternatives keeps a text such as "1, 2 or 3".
func (c *compiler) alternatives(reprs []string) schema.Ref {
	last := len(reprs) - 1
	if last == 0 {
		return c.Keep(c.T.Text(reprs[0]))
	}
	return c.Keep(c.T.Text(strings.Join(reprs[:last], ", ") + " or " + reprs[last]))
}

type literalNode struct {
	label
	lookup
	values, expected schema.Ref
}

func (c *compiler) literal(d schema.Dict) node {
	values := d.Need(names.expected).List(names.expected)
	if len(values) == 0 {
		c.Failf("`expected` should have length > 0")
		return nil
	}
	reprs := c.reprs(values)
	return &literalNode{c.generic("literal", reprs...), c.lookup(values), c.Keep(c.T.Pack(values...)), c.alternatives(reprs)}
}

func (s *state) item(tuple schema.Ref, i int) object.Value {
	return object.Unchecked[object.Tuple](s.at(tuple)).Items[i]
}

func (n *literalNode) validate(s *state, v object.Value) (object.Value, error) {
	switch i, err := n.find(s, v); {
	case err != nil:
		return object.Null, err
	case i != notFound:
		return s.item(n.values, i), nil
	}
	return s.reject(failure.LiteralError, v, s.at(n.expected))
}

type enumNode struct {
	label
	lookup
	class, className, members, expected, missing schema.Ref
	valueType                                    string // "" unless the members are ints, strs or floats too
	isStrict                                     bool
}

func (c *compiler) enum(d, config schema.Dict) node {
	members := d.Need(names.members).List(names.members)
	if len(members) == 0 {
		c.Failf("`members` should have length > 0")
	}
	values := c.T.NewList(nil)
	c.T.Hold(values.Value())
	for i := 0; i < len(members) && c.Err == nil; i++ {
		v, err := c.T.GetAttr(members[i], names.value)
		c.Fail(err)
		values.Append(c.T, v.Or(object.None))
	}
	n := &enumNode{class: c.Keep(d.Need(names.cls).Instance(names.cls, object.TypeType)), valueType: d.Text(names.sub_type)}
	if !slices.Contains([]string{"", "int", "str", "float"}, n.valueType) {
		c.Failf("`sub_type` must be one of: 'int', 'str', 'float' or None")
	}
	if c.Err != nil {
		return nil
	}
	name := c.className(d)
	n.label, n.className = c.generic(strings.TrimPrefix(n.valueType+"-enum", "-"), name), c.Keep(c.T.Text(name))
	n.lookup, n.members, n.expected = c.lookup(values.Items), c.Keep(c.T.Pack(members...)), c.alternatives(c.reprs(values.Items))
	n.missing, n.isStrict = d.Ref(names.missing), isStrict(d, config)
	return n
}

func (n *enumNode) validate(s *state, v object.Value) (object.Value, error) {
	t, cls := s.T, s.class(n.class)
	if v.Is(cls) {
		return v, nil
	}
	if s.Source == input.Python && s.IsStrict(n.isStrict) {
		return s.reject(failure.IsInstanceOf, v, s.at(n.className))
	}
	s.Floor(input.Lax)
	if i, err := n.findMember(s, v); err != nil {
		return object.Null, err
	} else if i != notFound {
		return s.item(n.members, i), nil
	}
	finders := [...]schema.Ref{n.class, n.missing} // its metaclass may know other values
	if s.Kind != input.Python {
		finders[0] = 0
	}
	for _, finder := range finders {
		if finder == 0 {
			continue
		}
		switch member, err := t.Call(s.at(finder), v); {
		case failure.IsOrdinary(err), err == nil && member.IsNone():
		case err != nil || member.IsA(cls):
			return member, err
		default:
			return object.Null, t.TypeErrorf("error in %s._missing_: returned %s instead of None or a valid member", cls.ShortName(), member)
		}
	}
	return s.reject(failure.Enum, v, s.at(n.expected))
}

func (n *enumNode) findMember(s *state, v object.Value) (_ int, err error) {
	switch n.valueType {
	case "int":
		v, err = s.integer(v, n.isStrict)
	case "str":
		v, err = s.text(v, n.isStrict, false)
	case "float":
		v, err = s.float(v, n.isStrict)
	}
	switch {
	case failure.Is(err):
		return notFound, nil
	case err != nil:
		return notFound, err
	case n.valueType == "int" && !v.IsInt(): // the value of another enum's member
		return notFound, failure.New(s.T, failure.IntParsingSize, v)
	}
	defer s.T.Release(s.T.Hold(v))
	return n.find(s, v)
}
