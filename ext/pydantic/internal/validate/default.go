package validate

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type errorPolicy uint8

const (
	raiseOnError errorPolicy = iota
	omitOnError
	defaultOnError
)

type defaultNode struct {
	label
	inner                               node
	value, factory                      schema.Ref
	onError                             errorPolicy
	takesData, isValidated, needsCopies bool
}

func (c *compiler) withDefault(d, config schema.Dict) node {
	n := &defaultNode{value: d.Ref(names.default_), factory: d.Ref(names.default_factory)}
	if n.value != 0 && n.factory != 0 {
		c.Failf("'default' and 'default_factory' cannot be used together")
	}
	n.onError = errorPolicy(choice(d, names.on_error, "Invalid on_error: `%s`", "raise", "omit", "default"))
	if n.onError == defaultOnError && !hasDefault(n) {
		c.Failf("'on_error = default' requires a `default` or `default_factory`")
	}
	n.inner = c.child(d, names.schema, config)
	n.label, n.takesData = c.generic("default", n.inner.name()), n.factory != 0 && d.Flag(names.default_factory_takes_data).Or(false)
	n.isValidated = d.Setting(config, names.validate_default).Or(false)
	if n.value != 0 && c.Err == nil {
		_, err := c.T.Hash(d.Get(names.default_))
		if n.needsCopies = failure.IsOrdinary(err); !n.needsCopies {
			c.Fail(err)
		}
	}
	return n
}

func hasDefault(n node) bool {
	d, ok := n.(*defaultNode)
	return ok && (d.value != 0 || d.factory != 0)
}

func omitsOnError(n node) bool {
	d, ok := n.(*defaultNode)
	return ok && d.onError == omitOnError
}

func (n *defaultNode) validate(s *state, v object.Value) (result object.Value, err error) {
	if v != schema.Undefined {
		result, err = n.inner.validate(s, v)
		switch {
		case err == nil:
			return result, nil
		case err == failure.ErrUseDefault:
		case n.onError == raiseOnError || !isRejection(err):
			return object.Null, err
		case n.onError == omitOnError:
			return object.Null, failure.ErrOmit
		}
	}
	if !hasDefault(n) {
		return v, err
	}
	return s.defaultOf(n)
}

// defaultOf returns null if the node has no default.
func (s *state) defaultOf(of node) (object.Value, error) {
	if !hasDefault(of) {
		return object.Null, nil
	}
	n := of.(*defaultNode)
	v, err := n.produce(s)
	if err != nil || !n.isValidated {
		return v, err
	}
	defer s.T.Release(s.T.Hold(v))
	if err := s.T.Enter(); err != nil { // an invalid default can ask for itself
		return object.Null, err
	}
	defer s.T.Leave()
	return s.validateAs(input.Python, n, v)
}

func (n *defaultNode) produce(s *state) (object.Value, error) {
	t, v := s.T, s.at(n.value)
	switch {
	case n.factory != 0 && !n.takesData:
		return t.Call(s.at(n.factory))
	case n.factory != 0 && s.hasFieldError:
		return s.reject(failure.DefaultFactoryNotCalled, schema.Undefined)
	case n.factory != 0 && s.data == nil:
		return t.Call(s.at(n.factory), object.EmptyTuple.Value())
	case n.factory != 0:
		return t.Call(s.at(n.factory), s.data.Value())
	case !n.needsCopies:
		return v, nil
	case v.Is(object.ListType) && len(object.Unchecked[object.List](v).Items) == 0:
		return t.NewList(nil).Value(), nil
	case v.Is(object.DictType) && object.Unchecked[object.Dict](v).Len() == 0:
		return t.NewDict().Value(), nil
	}
	copier, err := deepCopy.get(t)
	if err != nil {
		return object.Null, err
	}
	return t.Call(copier, v)
}
