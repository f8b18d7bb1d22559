package serialize

import (
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// fits reports whether v will do for an instance of a class. Outside a union, anything will that has the attribute duck, if
// one is named.
func (r *run) fits(v object.Value, class schema.Ref, duck *object.Str) (bool, error) {
	switch cls := r.table.At(class); {
	case v.Type().Value() == cls:
		return true, nil
	case r.check == strictCheck:
		return false, nil
	case r.check == laxCheck || duck == nil:
		return r.t.IsInstance(v, cls)
	}
	attr, err := r.t.LookupAttr(v, duck)
	return !attr.IsNull(), err
}

// contents applies the inner node of a model or dataclass to what was taken from an instance.
func (r *run) contents(inner node, in instance, f filter) (object.Value, error) {
	if n, ok := inner.(*fields); ok && !n.isTypedDict && (n.extraMode == pairedExtras) != in.extras.IsNull() && isDictOrNone(in.extras) {
		return n.of(r, in, f)
	}
	contents, err := r.givenValues(in)
	if err != nil {
		return object.Null, err
	}
	if !in.extras.IsNull() {
		contents = r.t.Pack(contents, in.extras)
	}
	outer := r.model
	r.model = in.self
	result, err := r.exactly(inner, contents, f)
	r.model = outer
	return result, err
}

// givenValues returns the dict of those values of an instance that are to be output.
func (r *run) givenValues(in instance) (object.Value, error) {
	if in.given == nil && in.values != nil {
		return in.values.Value(), nil
	}
	kept := r.t.NewDict()
	r.t.Hold(kept.Value())
	return kept.Value(), r.eachValue(in, func(key, value object.Value) error {
		if ok, err := r.isGiven(in.given, key); !ok {
			return err
		}
		return kept.Set(r.t, key, value)
	})
}

type model struct {
	named
	class            schema.Ref
	inner            node
	hasExtra, isRoot bool
}

func (n *model) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	duck := names.__dict__
	if n.isRoot {
		duck = nil
	}
	switch ok, err := r.fits(v, n.class, duck); {
	case err != nil:
		return object.Null, err
	case !ok:
		return r.misfit(n.label(), v, f)
	case r.output == asKey:
		return r.str(r.t.Str(v))
	case n.isRoot:
		return n.root(r, v, f)
	}
	in, err := n.take(r, v)
	if err != nil {
		return object.Null, err
	}
	return r.contents(n.inner, in, f)
}

func (n *model) take(r *run, v object.Value) (in instance, err error) {
	in.self = v
	if in.values, err = r.dictAttr(v, names.__dict__); err != nil {
		return in, err
	}
	if r.excludeUnset {
		given, err := r.typedAttr(v, names.__pydantic_fields_set__, object.SetType)
		if err != nil {
			return in, err
		}
		in.given = object.Unchecked[object.Set](given)
	}
	if n.hasExtra {
		in.extras, err = r.typedAttr(v, names.__pydantic_extra__, object.ObjectType)
	}
	return in, err
}

func (n *model) root(r *run, v object.Value, f filter) (object.Value, error) {
	root, err := r.t.GetAttr(v, names.root)
	if err != nil {
		return object.Null, err
	}
	outerModel, outerField := r.model, r.field
	r.model, r.field = v, names.root
	result, err := r.fieldValue(n.inner, false, root, f)
	r.model, r.field = outerModel, outerField
	return result, err
}

type dataclass struct {
	named
	class      schema.Ref
	inner      node
	attributes []schema.Ref
}

func (n *dataclass) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	switch ok, err := r.fits(v, n.class, names.__dataclass_fields__); {
	case err != nil:
		return object.Null, err
	case !ok:
		return r.misfit(n.label(), v, f)
	case r.output == asKey:
		return r.str(r.t.Str(v))
	}
	return r.contents(n.inner, instance{self: v, attributes: n.attributes}, f)
}

// prebuilt is the node of a class whose own serializer is used again, instead of a new copy of its plan.
type prebuilt struct {
	named
	serializer schema.Ref
	hasLaxForm bool
}

func (n *prebuilt) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	s, outer := object.Unchecked[Serializer](r.table.At(n.serializer)), r.table
	r.table = s.table
	result, err := r.exactly(s.plan.root, v, f)
	r.table = outer
	return result, err
}

// polymorphic hands an instance of a subclass to the serializer of that, if the call or the config says so.
type polymorphic struct {
	class     schema.Ref
	inner     node
	isEnabled bool
}

func (n *polymorphic) label() string { return n.inner.label() }

func (n *polymorphic) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if r.polymorphic.Or(n.isEnabled) && r.output != asKey && r.check != strictCheck {
		cls, sub := object.Unchecked[object.Type](r.table.At(n.class)), v.Type()
		// A subclass that only inherits the serializer would come back here.
		if sub.IsSubtype(cls) && sub.Lookup(names.__pydantic_serializer__) != cls.Lookup(names.__pydantic_serializer__) {
			own, err := r.t.GetAttr(v, names.__pydantic_serializer__)
			if err != nil {
				return object.Null, err
			}
			return r.delegate(own, v, f)
		}
	}
	return r.exactly(n.inner, v, f)
}
