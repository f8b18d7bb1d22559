package validate

import (
	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type anyNode struct{}

func (anyNode) name() string { return "any" }

func (anyNode) validate(s *state, v object.Value) (object.Value, error) {
	if s.Floor(input.Strict); s.mayRetry {
		return s.exposed(v)
	}
	return v, nil
}

func isAny(n node) bool {
	_, ok := n.(anyNode)
	return ok
}

type noneNode struct{}

func (noneNode) name() string { return "none" }

func (noneNode) validate(s *state, v object.Value) (object.Value, error) {
	if v.IsNone() {
		return v, nil
	}
	return s.reject(failure.NoneRequired, v)
}

type callableNode struct{}

func (callableNode) name() string { return "callable" }

func (callableNode) validate(s *state, v object.Value) (object.Value, error) {
	if s.Floor(input.Lax); v.IsCallable() {
		return v, nil
	}
	return s.reject(failure.CallableType, v)
}

type sentinelNode struct{}

func (sentinelNode) name() string { return "missing-sentinel" }

func (sentinelNode) validate(s *state, v object.Value) (object.Value, error) {
	if missing, err := missingSentinel.get(s.T); err != nil || v == missing {
		return missing, err
	}
	return s.reject(failure.MissingSentinelError, v)
}

// A classCheckNode is is-instance or is-subclass.
type classCheckNode struct {
	label
	class, className schema.Ref
	wantsSubclass    bool
}

func (c *compiler) classCheck(typ string, d schema.Dict) node {
	n := &classCheckNode{class: d.Need(names.cls).Ref(names.cls), wantsSubclass: typ == "is-subclass"}
	if n.wantsSubclass {
		d.Instance(names.cls, object.TypeType)
	} else if c.Err == nil {
		if _, err := c.T.IsInstance(object.Int(1), d.Get(names.cls)); failure.IsOrdinary(err) {
			c.Failf("'cls' must be valid as the first argument to 'isinstance'")
		} else {
			c.Fail(err)
		}
	}
	if c.Err != nil {
		return nil
	}
	name := c.className(d)
	n.label, n.className = c.generic(typ, name), c.Keep(c.T.Text(name))
	return n
}

func (c *compiler) className(d schema.Dict) string {
	if d.Has(names.cls_repr) {
		return d.Text(names.cls_repr)
	}
	if cls, ok := object.AsType(d.Get(names.cls)); ok {
		return cls.QualName()
	}
	return c.repr(d.Get(names.cls))
}

func (n *classCheckNode) validate(s *state, v object.Value) (object.Value, error) {
	method, kind, check := names.isinstance, failure.IsInstanceOf, (*object.Thread).IsInstance
	if n.wantsSubclass {
		method, kind, check = names.issubclass, failure.IsSubclassOf, (*object.Thread).IsSubclass
	}
	if s.Kind != input.Python {
		return s.reject(failure.NeedsPythonObject, v, method.Value())
	}
	if !n.wantsSubclass || v.IsA(object.TypeType) {
		if ok, err := check(s.T, v, s.at(n.class)); ok || err != nil {
			return v, err
		}
	}
	return s.reject(kind, v, s.at(n.className))
}

type nullableNode struct {
	label
	inner node
}

func (n *nullableNode) validate(s *state, v object.Value) (object.Value, error) {
	if v.IsNone() {
		return v, nil
	}
	return n.inner.validate(s, v)
}

type chainNode struct {
	label
	steps []node
}

func (c *compiler) chain(d, config schema.Dict) node {
	var steps []node
	for _, step := range c.each(d.Need(names.steps).List(names.steps), config) {
		if inner, ok := step.(*chainNode); ok {
			steps = append(steps, inner.steps...)
		} else {
			steps = append(steps, step)
		}
	}
	switch len(steps) {
	case 0:
		c.Failf("One or more steps are required for a chain validator")
	case 1:
		return steps[0]
	}
	return &chainNode{c.generic("chain", namesOf(steps)...), steps}
}

func (n *chainNode) validate(s *state, v object.Value) (object.Value, error) {
	v, err := n.steps[0].validate(s, v)
	for i := 1; i < len(n.steps) && err == nil; i++ {
		v, err = s.validateAs(input.Python, n.steps[i], v)
	}
	return v, err
}

type laxOrStrictNode struct {
	label
	lax, strict node
	isStrict    bool
}

func (n *laxOrStrictNode) validate(s *state, v object.Value) (object.Value, error) {
	if s.IsStrict(n.isStrict) {
		return n.strict.validate(s, v)
	}
	if s.ranksMatches {
		if result, err := n.strict.validate(s, v); err == nil || !isRejection(err) {
			return result, err
		}
		s.Floor(input.Lax)
	}
	return n.lax.validate(s, v)
}

// isRejection reports whether err is about the input, so that another validator may try.
func isRejection(err error) bool {
	return failure.Is(err) || failure.IsOrdinary(err) || err == failure.ErrOmit || err == failure.ErrUseDefault
}

type jsonOrPythonNode struct {
	label
	json, python node
}

func (n *jsonOrPythonNode) validate(s *state, v object.Value) (object.Value, error) {
	if s.Source == input.Python {
		return n.python.validate(s, v)
	}
	return n.json.validate(s, v)
}

type customErrorNode struct {
	label
	inner       node
	replacement schema.Ref
}

func (n *customErrorNode) validate(s *state, v object.Value) (object.Value, error) {
	result, err := n.inner.validate(s, v)
	if isRejection(err) {
		err = failure.Replace(s.T, s.at(n.replacement), v)
	}
	return result, err
}

type jsonNode struct {
	label
	inner node
}

func (n *jsonNode) validate(s *state, v object.Value) (object.Value, error) {
	parsed, err := s.parse(v)
	switch { // the input is ranked as bytes would rank it
	case err != nil:
		return object.Null, err
	case s.Kind == input.Python && !v.IsA(object.BytesType):
		s.Floor(input.Lax)
	case !v.Is(object.BytesType):
		s.Floor(input.Strict)
	}
	if isAny(n.inner) {
		return parsed, nil
	}
	outer := s.Source
	s.Source = input.JSON
	parsed, err = s.validateAs(input.JSON, n.inner, parsed)
	s.Source = outer
	return parsed, err
}

// parse reads the JSON document v.
func (s *state) parse(v object.Value) (object.Value, error) {
	text, ok := bytesOf(v)
	if str, isStr := object.AsStr(v); isStr {
		if text = str.Text(); !isUnicode(str) {
			return s.reject(failure.StringUnicode, v)
		}
	} else if !ok {
		return s.reject(failure.JSONType, v)
	}
	parsed, err := jsonparse.Parse(s.T, text, jsonparse.Options{AllowInfNaN: true, Cache: s.cache, Partial: s.partial})
	if fault, ok := err.(*jsonparse.SyntaxError); ok {
		return s.reject(failure.JSONInvalid, v, s.T.Text(fault.Error()))
	}
	return parsed, err
}

// A leafNode validates a date, a URL or the like.
type leafNode struct{ input.Leaf }

func (n *leafNode) name() string { return n.Name() }

func (n *leafNode) validate(s *state, v object.Value) (object.Value, error) {
	return n.Validate(&s.Mode, v)
}
