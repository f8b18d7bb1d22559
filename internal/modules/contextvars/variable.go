package contextvars

import "github.com/subpy/subpy/internal/engine/object"

// Variable is a context variable.
//
//py:type _contextvars.ContextVar generic
//py:doc A variable whose value belongs to the current context.
type Variable struct {
	object.Header
	name     object.Value `py:"name"`
	fallback object.Value // null if there is none
	serial   uint64       // its key in a trie
}

// NewVariable returns a variable with no default.
func NewVariable(t *object.Thread, name *object.Str) *Variable {
	s := stateKey.Get(t)
	s.variables++
	return &Variable{Header: t.Header(VariableType), name: name.Value(), serial: s.variables}
}

//py:new ContextVar(name, /, *, default=?)
func constructVariable(t *object.Thread, _ *object.Type, name, fallback object.Value) (*Variable, error) {
	text, ok := object.AsStr(name)
	if !ok {
		return nil, t.TypeErrorf("context variable name must be a str")
	}
	_, err := t.Hash(name)
	v := NewVariable(t, text)
	v.fallback = fallback
	return v, err
}

// Current returns the value in the current context, or null.
func (v *Variable) Current(t *object.Thread) object.Value {
	if c := threadKey.OfThread(t).current; c != nil {
		return c.values.get(v)
	}
	return object.Null
}

// Assign sets the value in the current context.
func (v *Variable) Assign(t *object.Thread, value object.Value) { currentContext(t).put(t, v, value) }

//py:method get(default=?, /)
//py:doc Return the value in the current context, or else the default given here or to the variable.
func (v *Variable) get(t *object.Thread, fallback object.Value) (object.Value, error) {
	value := v.Current(t).Or(fallback).Or(v.fallback)
	if value.IsNull() {
		return value, t.Raise(t.NewException(object.LookupError, v.Value()))
	}
	return value, nil
}

//py:method set(value, /)
//py:doc Set the value in the current context, and return a token that can undo that.
func (v *Variable) set(t *object.Thread, value object.Value) *token {
	c := currentContext(t)
	return &token{Header: t.Header(tokenType), context: c, variable: v, old: c.put(t, v, value)}
}

//py:method reset(token, /)
//py:doc Restore the value from before the call of set that returned token.
func (v *Variable) reset(t *object.Thread, arg object.Value) error {
	tok, ok := asToken(arg)
	switch {
	case !ok:
		return t.TypeErrorf("expected an instance of Token, got %s", arg)
	case tok.used:
		return t.Errorf(object.RuntimeError, "%s has already been used once", arg)
	case tok.variable != v:
		return t.ValueErrorf("%s was created by a different ContextVar", arg)
	case tok.context != threadKey.OfThread(t).current:
		return t.ValueErrorf("%s was created in a different Context", arg)
	}
	tok.used = true
	tok.context.put(t, v, tok.old)
	return nil
}

//py:slot Repr
func (v *Variable) repr(t *object.Thread) (string, error) {
	if v.fallback.IsNull() {
		return t.Sprintf("<ContextVar name=%s at %#x>", v.name, t.Address(v.Value()))
	}
	return t.Sprintf("<ContextVar name=%s default=%s at %#x>", v.name, v.fallback, t.Address(v.Value()))
}

//py:type _contextvars.Token generic attrs=tokenAttributes
//py:doc The means to undo one assignment to a context variable.
type token struct {
	object.Header
	context  *context
	variable *Variable    `py:"var"`
	old      object.Value // null if there was none
	used     bool
}

func tokenAttributes(add func(name string, v object.Value)) {
	add("MISSING", missing.Value())
	add("__hash__", object.None)
}

//py:new Token(*args, **kwargs)
func constructToken(t *object.Thread, _ *object.Type, _ object.Args) (*token, error) {
	return nil, t.Errorf(object.RuntimeError, "Tokens can only be created by ContextVars")
}

//py:slot Hash
func (tok *token) hash(t *object.Thread) (int64, error) {
	return 0, t.TypeErrorf("unhashable type: '%s'", tokenType.Name)
}

//py:getter old_value
func (tok *token) oldValue() object.Value { return tok.old.Or(missing.Value()) }

//py:method __enter__()
func (tok *token) enter() *token { return tok }

//py:method __exit__(type, val, tb, /)
func (tok *token) exit(t *object.Thread, _, _, _ object.Value) error {
	return tok.variable.reset(t, tok.Value())
}

//py:slot Repr
func (tok *token) repr(t *object.Thread) (string, error) {
	state := ""
	if tok.used {
		state = " used"
	}
	return t.Sprintf("<Token%s var=%s at %#x>", state, tok.variable.Value(), t.Address(tok.Value()))
}

//py:type Token.MISSING
type missingMarker struct{ object.Header }

var missing = &missingMarker{object.SharedHeader(missingMarkerType)}

//py:slot Repr
func (*missingMarker) repr() string { return "<Token.MISSING>" }
