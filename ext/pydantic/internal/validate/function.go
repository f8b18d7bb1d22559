package validate

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

// A function is a validator that the user wrote.
type function struct {
	label
	inner                       node // nil for a plain one
	callable, config, fieldName schema.Ref
	takesInfo                   bool
}

type (
	beforeNode struct{ function }
	afterNode  struct{ function }
	plainNode  struct{ function }
	wrapNode   struct {
		function
		style failure.Style
	}
)

func (c *compiler) function(typ string, d, config schema.Dict) node {
	var f function
	if typ != "function-plain" {
		f.inner = c.child(d, names.schema, config)
	}
	spec := d.Need(names.function).Dict(names.function).Need(names.function).Need(names.type_)
	f.callable, f.config = spec.Ref(names.function), c.Keep(config.Object())
	f.takesInfo = choice(spec, names.type_, "Invalid function type: `%s`", "no-info", "with-info") == 1
	if name := spec.Str(names.field_name); name != nil {
		f.fieldName = c.KeepName(name)
	}
	name := c.nameOrRepr(spec.Get(names.function)) + "()"
	if typ == "function-before" || typ == "function-after" {
		name += ", " + f.inner.name()
	}
	switch f.label = c.generic(typ, name); typ {
	case "function-before":
		return &beforeNode{f}
	case "function-after":
		return &afterNode{f}
	case "function-plain":
		return &plainNode{f}
	}
	return &wrapNode{f, failure.StyleOf(config)}
}

// call passes the function a value, and a handler unless that is null. It blames an error on the input.
func (f *function) call(s *state, input, v, handler object.Value) (object.Value, error) {
	t := s.T
	args := append(s.arguments[:0], v)
	if !handler.IsNull() {
		args = append(args, handler)
	}
	if f.takesInfo {
		args = append(args, f.info(s).Value())
	}
	mark := t.Hold(args...)
	result, err := t.CallVector(s.at(f.callable), args, nil)
	if t.Release(mark); err != nil {
		return object.Null, failure.FromException(t, err, input)
	}
	return result, nil
}

// callWithInput is call for the input itself.
func (f *function) callWithInput(s *state, v, handler object.Value) (object.Value, error) {
	exposed, err := s.exposed(v)
	if err != nil {
		return object.Null, err
	}
	return f.call(s, v, exposed, handler)
}

func (n *plainNode) validate(s *state, v object.Value) (object.Value, error) {
	return n.callWithInput(s, v, object.Null)
}

func (n *beforeNode) validate(s *state, v object.Value) (object.Value, error) {
	v, err := n.callWithInput(s, v, object.Null)
	if err != nil {
		return object.Null, err
	}
	return s.validateAs(input.Python, n.inner, v)
}

func (n *beforeNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	target, err := n.call(s, target, target, object.Null)
	if err != nil {
		return object.Null, err
	}
	return s.assign(n.inner, target, a)
}

func (n *afterNode) validate(s *state, v object.Value) (object.Value, error) {
	result, err := n.inner.validate(s, v)
	if err != nil {
		return object.Null, err
	}
	return n.call(s, v, result, object.Null)
}

func (n *afterNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	result, err := s.assign(n.inner, target, a)
	if err != nil {
		return object.Null, err
	}
	return n.call(s, target, result, object.Null)
}

func (n *wrapNode) validate(s *state, v object.Value) (object.Value, error) {
	h := n.handler(s, handlerType)
	defer s.T.Release(s.T.Hold(h.Value()))
	v, err := n.callWithInput(s, v, h.Value())
	s.Exactness, s.fieldsSet = h.saved.exactness, h.saved.fieldsSet
	return v, err
}

func (n *wrapNode) assign(s *state, target object.Value, a assignment) (object.Value, error) {
	h := n.handler(s, assignmentHandlerType)
	h.assignment = a
	return n.call(s, target, target, h.Value())
}

// suspended is a validation that Python code can take up again, at any time.
type suspended struct {
	scope
	table        *schema.Table
	source       input.Kind
	strict       schema.Flag
	exactness    input.Exactness
	ranksMatches bool
	fieldsSet    int
}

func (s *state) suspend() suspended {
	saved := suspended{s.scope, s.Table, s.Source, s.Strict, s.Exactness, s.ranksMatches, s.fieldsSet}
	saved.visits = append([]visit(nil), s.visits...)
	s.T.Charge(object.SliceSize(saved.visits))
	return saved
}

func (saved *suspended) resume(t *object.Thread) *state {
	s := begin(t, saved.table)
	visits := append(s.visits, saved.visits...)
	s.scope, s.Strict, s.Exactness, s.ranksMatches, s.fieldsSet = saved.scope, saved.strict, saved.exactness, saved.ranksMatches, saved.fieldsSet
	s.visits, s.Source = visits, saved.source
	return s
}

// A handler runs the inner schema of a wrap validator.
//
//py:type pydantic_core._pydantic_core.ValidatorCallable
type handler struct {
	object.Header
	plan       *wrapNode `walk:"shared" copy:"shared"`
	saved      suspended
	assignment assignment
}

//py:type pydantic_core._pydantic_core.AssignmentValidatorCallable
type assignmentHandler struct{ handler }

func (n *wrapNode) handler(s *state, cls *object.Type) *handler {
	h := &handler{Header: s.T.Header(cls), plan: n, saved: s.suspend()}
	s.T.Charge(object.SizeOf(h))
	return h
}

var handlerSignature = object.Signature{
	Name: "__call__", Owner: "ValidatorCallable", Params: []string{"input_value", "outer_location"}, Positional: 2, Required: 1,
}

//py:slot ValidatorCallable.Call
//py:slot AssignmentValidatorCallable.Call
func callHandler(t *object.Thread, self object.Value, args object.Args) (object.Value, error) {
	var bound [2]object.Value
	if _, _, err := handlerSignature.Bind(t, bound[:], args.Values, args.Keywords); err != nil {
		return object.Null, err
	}
	h, v, place := object.Unchecked[handler](self), bound[0], bound[1]
	s := h.saved.resume(t)
	defer s.end()
	var err error
	if h.assignment.field != nil {
		v, err = s.assign(h.plan.inner, v, h.assignment)
	} else {
		v, err = s.descend(h.plan.inner, v)
	}
	if h.saved.exactness, h.saved.fieldsSet = s.Exactness, s.fieldsSet; err == nil {
		return v, nil
	}
	if !place.IsAbsent() {
		err = failure.At(t, err, place)
	}
	return object.Null, h.plan.style.Raise(t, err, t.Text(self.Type().ShortName()), input.Python)
}

//py:slot ValidatorCallable.Repr
//py:slot ValidatorCallable.Str
//py:slot AssignmentValidatorCallable.Repr
//py:slot AssignmentValidatorCallable.Str
func handlerRepr(t *object.Thread, self object.Value) (string, error) {
	h := object.Unchecked[handler](self)
	return outline.Of(self.Type().ShortName()+"(%)", describer{t, h.saved.table}.node(h.plan.inner)).Line(t)
}

//py:type pydantic_core._pydantic_core.ValidationInfo
type info struct {
	object.Header
	config    object.Value `py:"config"`
	context   object.Value `py:"context"`
	data      *object.Dict `py:"data"`
	fieldName *object.Str  `py:"field_name"`
	source    input.Kind
}

func (f *function) info(s *state) *info {
	i := &info{s.T.Header(infoType), s.at(f.config), s.context, s.data, cmp.Or(s.fieldName, s.str(f.fieldName)), s.Source}
	s.T.Charge(object.SizeOf(i))
	return i
}

//py:getter mode
func (i *info) mode() string { return input.KindNames[i.source] }

//py:slot Repr
func (i *info) repr(t *object.Thread) (string, error) {
	data, fieldName := object.None, object.None
	if i.data != nil {
		data = i.data.Value()
	}
	if i.fieldName != nil {
		fieldName = i.fieldName.Value()
	}
	return t.Sprintf("ValidationInfo(config=%s, context=%s, data=%s, field_name=%s)",
		i.config.Or(object.None), i.context.Or(object.None), data, fieldName)
}
