package serialize

import (
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A usage says when a custom serializer applies.
type usage struct{ onlyJSON, skipsNone bool }

func (u usage) applies(o output, v object.Value) bool {
	return (!u.onlyJSON || o != asPython) && (!u.skipsNone || !v.IsNone())
}

// A function is the node of a plain or a wrapping serializer that is written in Python.
type function struct {
	named
	callable              schema.Ref
	name                  string
	inner                 node // what a wrapping function's handler does, and what is done when the function does not apply
	result                node
	usage                 usage
	wraps                 bool
	takesModel, takesInfo bool
}

func (n *function) serialize(r *run, v object.Value, f filter) (object.Value, error) {
	if !n.usage.applies(r.objects, v) {
		return r.serialize(n.inner, v, filter{})
	}
	result, err := n.call(r, v, f)
	if err == nil {
		return r.serialize(n.result, result, filter{})
	}
	if e := unexpectedIn(err); e != nil {
		if err := r.complain(e); err != nil {
			return object.Null, err
		}
		return r.infer(v, f)
	}
	t, prefix := r.t, "Error calling function `"+n.name+"`: "
	switch {
	case object.Matches(err, ErrorType):
		return object.Null, failure(t, object.Unchecked[serializationError](t.Exception(err).Value()).message.Text())
	case object.Matches(err, object.RecursionError):
		return object.Null, failure(t, prefix+"RecursionError")
	}
	t.HoldError(err)
	return object.Null, reword(t, err, func(description string) error { return t.Chain(failure(t, prefix+description), err) })
}

func (n *function) call(r *run, v object.Value, f filter) (object.Value, error) {
	t := r.t
	args := make([]object.Value, 0, 4)
	if n.takesModel {
		if r.model.IsNull() {
			style := "plain"
			if n.wraps {
				style = "wrap"
			}
			return object.Null, t.Errorf(object.RuntimeError,
				"Function %s serializer expected to be run inside the context of a model field but no model was found", style)
		}
		args = append(args, r.model)
	}
	args = append(args, v)
	if n.wraps {
		h := &handler{Header: t.Header(handlerType), node: n.inner, place: r.here(), filter: f}
		h.place.output = r.objects
		args = append(args, h.Value())
	}
	if n.takesInfo {
		i := &info{Header: t.Header(infoType), options: r.options, filter: f}
		if n.takesModel {
			if i.field = r.field; i.field == nil {
				return object.Null, t.Errorf(object.RuntimeError, "Model field context expected for field serialization info but no model field was found")
			}
		}
		args = append(args, i.Value())
	}
	t.Hold(args...)
	return t.Call(r.table.At(n.callable), args...)
}

// A handler lets a wrapping function apply the serializer that it wraps.
//
//py:type pydantic_core._pydantic_core.SerializationCallable
type handler struct {
	object.Header
	node   node `walk:"shared" copy:"shared"`
	place  place
	filter filter
}

var handlerSignature = object.Signature{Name: "__call__", Owner: "SerializationCallable", Params: []string{"value", "index_key"}, Positional: 2, Required: 1}

//py:slot Call
func (h *handler) call(t *object.Thread, args object.Args) (object.Value, error) {
	var bound [2]object.Value
	if _, _, err := handlerSignature.Bind(t, bound[:], args.Values, args.Keywords); err != nil {
		return object.Null, err
	}
	v, key := bound[0], bound[1]
	r, err := start(t, &h.place)
	if err != nil {
		return object.Null, err
	}
	defer r.end()
	f, isKept := h.filter, true
	switch {
	case key.IsAbsent():
	case key.IsInt() && key.IntSign() >= 0:
		f, isKept, err = r.chooseIndex(f, fixedFilter{}, key)
	default:
		f, isKept, err = r.choose(f, fixedFilter{}, key)
	}
	if err != nil {
		return object.Null, err
	}
	if !isKept {
		omit, err := t.ImportAttr("pydantic_core._pydantic_core", names.PydanticOmit)
		if err != nil {
			return object.Null, err
		}
		return object.Null, t.RaiseValue(omit)
	}
	return r.finish(r.exactly(h.node, v, f))
}

//py:slot Repr
func (h *handler) repr() string { return "SerializationCallable(serializer=" + h.node.label() + ")" }

// formatted is the node that gives format(value, spec), or str(value) if it has no spec.
type formatted struct {
	named
	spec  schema.Ref
	usage usage
}

func (n *formatted) serialize(r *run, v object.Value, _ filter) (object.Value, error) {
	switch {
	case !n.usage.applies(r.output, v):
		return r.scalar(noneKind, v, formats{}) // v is None, or else the output takes any object
	case n.spec == 0:
		return r.str(r.t.Str(v))
	}
	spec := r.table.At(n.spec)
	s, err := r.t.Format(v, object.Unchecked[object.Str](spec))
	if err == nil {
		return r.str(s, nil)
	}
	return object.Null, reword(r.t, err, func(description string) error {
		message, err := r.t.Sprintf("Error calling `format(value, %s)`: %s", spec, description)
		switch {
		case err != nil:
			return err
		case r.output == asText:
			return textError(textErrorPrefix + message)
		}
		return failure(r.t, message)
	})
}
