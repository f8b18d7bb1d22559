package validate

import (
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type unionNode struct {
	label
	choices     []node
	labels      []schema.Ref // zero for a choice that goes by its name
	replacement schema.Ref
	isSmart     bool
}

func (c *compiler) union(d, config schema.Dict) node {
	n := &unionNode{}
	var parts []string
	for _, v := range d.Need(names.choices).List(names.choices) {
		name := object.Null
		if pair, ok := object.AsTuple(v); ok && len(pair.Items) == 2 {
			text, err := c.T.Str(pair.Items[1])
			if c.Fail(err); err == nil {
				v, name = pair.Items[0], text.Value()
			}
		}
		n.labels = append(n.labels, c.Keep(name))
		one := c.compile(v, config)
		if n.choices = append(n.choices, one); name.IsNull() {
			parts = append(parts, one.name())
		} else {
			parts = append(parts, object.Unchecked[object.Str](name).Text())
		}
	}
	n.isSmart = choice(d, names.mode, "Invalid union mode: `%s`, expected `smart` or `left_to_right`", "smart", "left_to_right") == 0
	if len(n.choices) == 0 {
		c.Failf("One or more union choices required")
	} else if len(n.choices) == 1 && d.Flag(names.auto_collapse).Or(true) {
		return n.choices[0]
	}
	n.label, n.replacement = c.generic("union", parts...), c.Keep(failure.Replacement(d))
	return n
}

// A match says how well a choice suited the input.
type match struct {
	exactness input.Exactness
	fieldsSet int
}

func (m match) beats(other match) bool {
	if m.fieldsSet != noFields && other.fieldsSet != noFields && m.fieldsSet != other.fieldsSet {
		return m.fieldsSet > other.fieldsSet
	}
	return m.exactness > other.exactness
}

func (n *unionNode) validate(s *state, v object.Value) (object.Value, error) {
	outer, ranksMatches, mayRetry := match{s.Exactness, s.fieldsSet}, s.ranksMatches, s.mayRetry
	s.ranksMatches, s.mayRetry = ranksMatches || n.isSmart, true
	result, best, err := n.choose(s, v)
	if s.ranksMatches, s.mayRetry = ranksMatches, mayRetry; n.isSmart {
		s.Exactness, s.fieldsSet = outer.exactness, outer.fieldsSet
		if err == nil {
			if s.Floor(best.exactness); best.fieldsSet != noFields {
				s.countFields(best.fieldsSet)
			}
		}
	}
	return result, err
}

func (n *unionNode) choose(s *state, v object.Value) (result object.Value, best match, err error) {
	t := s.T
	errs := failure.Collect(t)
	defer errs.Close()
	held, omits := t.Hold(object.Null), false
	var room [4]*failure.Lines
	rejections := room[:0] // they get their places only if every choice fails
	for _, one := range n.choices {
		if n.isSmart {
			s.Exactness, s.fieldsSet = input.Exact, noFields
		}
		candidate, err := one.validate(s, v)
		if lines, ok := err.(*failure.Lines); ok {
			rejections = append(rejections, lines)
			t.Hold(lines.Value())
			err = t.Poll()
		} else if err != nil && err == failure.ErrOmit && n.isSmart && !release.Is212(t) {
			omits, err = true, t.Poll()
		} else if err == nil {
			this := match{s.Exactness, s.fieldsSet}
			if !n.isSmart || this == (match{input.Exact, noFields}) {
				return candidate, this, nil
			}
			if result.IsNull() || this.beats(best) {
				result, best = candidate, this
				t.Rehold(held, result)
			}
			err = t.Poll()
		}
		if err != nil {
			return object.Null, best, err
		}
	}
	switch {
	case !result.IsNull():
		return result, best, nil
	case omits:
		return object.Null, best, failure.ErrOmit
	case n.replacement != 0:
		return object.Null, best, failure.Replace(t, s.at(n.replacement), v)
	}
	for i, lines := range rejections {
		place := s.at(n.labels[i])
		if place.IsNull() {
			place = t.Text(n.choices[i].name())
		}
		if err := errs.Add(lines, place); err != nil {
			return object.Null, best, err
		}
	}
	return object.Null, best, errs.Err()
}

type taggedUnionNode struct {
	label
	tags                    lookup
	choices                 []node
	paths                   []path // to the tag, unless a function finds it
	function                schema.Ref
	discriminator, expected schema.Ref // for messages
	replacement             schema.Ref
	fromAttributes          bool
}

func (c *compiler) taggedUnion(d, config schema.Dict) node {
	n := &taggedUnionNode{fromAttributes: d.Setting(config, names.from_attributes).Or(true)}
	discriminator := d.Need(names.discriminator).Get(names.discriminator)
	choices := d.Need(names.choices).Instance(names.choices, object.DictType)
	if c.Err != nil {
		return nil
	}
	var described []string
	if discriminator.IsCallable() {
		n.function, described = c.Keep(discriminator), []string{c.discriminatorName(discriminator)}
	} else {
		n.paths = c.paths(discriminator)
		for _, p := range n.paths {
			described = append(described, p.describe(c.Table))
		}
	}
	var tags []object.Value
	for tag, v := range object.Unchecked[object.Dict](choices).All() {
		c.T.Hold(tag)
		tags, n.choices = append(tags, tag), append(n.choices, c.compile(v, config))
	}
	n.label, n.tags, n.replacement = c.generic("tagged-union", namesOf(n.choices)...), c.lookup(tags), c.Keep(failure.Replacement(d))
	n.discriminator, n.expected = c.Keep(c.T.Text(strings.Join(described, " | "))), c.Keep(c.T.Text(strings.Join(c.reprs(tags), ", ")))
	return n
}

// discriminatorName is what messages call the function that finds a tag. Unlike a validator, that must have a name.
func (c *compiler) discriminatorName(function object.Value) string {
	name, err := c.T.GetAttr(function, names.__name__)
	if c.Fail(err); err != nil {
		return ""
	}
	defer c.T.Release(c.T.Hold(name))
	text, err := c.T.Str(name)
	if c.Fail(err); err != nil {
		return ""
	}
	return text.Text() + "()"
}

func (n *taggedUnionNode) validate(s *state, v object.Value) (object.Value, error) {
	t := s.T
	tag, err := n.tagOf(s, v)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(tag))
	if !tag.IsNull() {
		if i, err := n.tags.find(s, tag); err != nil && !failure.Is(err) {
			return object.Null, err
		} else if i != notFound {
			if v, err = n.choices[i].validate(s, v); err != nil {
				return object.Null, failure.At(t, err, tag)
			}
			return v, nil
		}
	}
	switch {
	case n.replacement != 0:
		return object.Null, failure.Replace(t, s.at(n.replacement), v)
	case tag.IsNull():
		return s.reject(failure.UnionTagNotFound, v, s.at(n.discriminator))
	}
	text, err := t.Str(tag)
	if err != nil {
		return object.Null, err
	}
	return s.reject(failure.UnionTagInvalid, v, s.at(n.discriminator), text.Value(), s.at(n.expected))
}

// tagOf returns null if v has no tag.
func (n *taggedUnionNode) tagOf(s *state, v object.Value) (object.Value, error) {
	if n.function == 0 {
		m, err := s.fieldSource(v, false, s.fromAttributes.Or(n.fromAttributes))
		if err != nil {
			return object.Null, err
		} else if m.value.IsNull() {
			return s.reject(failure.DictType, v)
		}
		tag, _, err := m.find(s, n.paths)
		return tag, err
	}
	tag, err := s.exposed(v)
	if err == nil {
		defer s.T.Release(s.T.Hold(tag))
		tag, err = s.T.Call(s.at(n.function), tag)
	}
	if err != nil || tag.IsNone() {
		return object.Null, err
	}
	return tag, nil
}
