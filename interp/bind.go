package interp

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// bind copies the arguments out of the interpreter, and appends them to the inputs.
func (call *invocation) bind(d *decoder, args object.Args) error {
	var room [4]object.Value
	values, err := call.arrange(d.t, room[:0], args)
	if err != nil {
		return err
	}
	if call.slots == nil {
		call.slots = make([]reflect.Value, len(values))
	}
	for i, v := range values {
		if v.IsNull() && isImmutable(call.defaults[i]) {
			call.inputs = append(call.inputs, call.defaults[i])
			continue
		}
		if v.IsNull() { // there and back makes a copy
			v, err = (&encoder{t: d.t, scope: d.scope}).encode(call.defaults[i])
		}
		if !call.slots[i].IsValid() {
			call.slots[i] = reflect.New(call.typeOfArgument(i)).Elem()
		}
		if call.inputs = append(call.inputs, call.slots[i]); err == nil {
			err = d.decode(v, call.slots[i])
		}
		if err != nil {
			return within(call.label(i), err)
		}
	}
	return nil
}

func (f *function) typeOfArgument(i int) reflect.Type {
	if last := len(f.params) - 1; i >= last && f.isVariadic {
		return f.params[last].Elem()
	}
	return f.params[i]
}

func isImmutable(v reflect.Value) bool {
	return v.IsZero() || v.CanInt() || v.CanUint() || v.CanFloat() || v.Kind() == reflect.Bool || v.Kind() == reflect.String || v.Kind() == reflect.Func
}

// label names an argument, in a path.
func (f *function) label(i int) string {
	switch {
	case f.named == nil:
		return fmt.Sprintf("args[%d]", i)
	case i < len(f.named.Params):
		return f.Params[i]
	case f.named.VarArgs:
		return fmt.Sprintf("%s[%d]", f.Params[len(f.named.Params)], i-len(f.named.Params))
	}
	return "keywords"
}

// arrange puts the arguments in the order of the parameters, in room if they fit. One that has a default may be null.
func (f *function) arrange(t *object.Thread, room []object.Value, args object.Args) ([]object.Value, error) {
	if f.named == nil {
		return f.arrangeUnnamed(t, args)
	}
	values := slices.Grow(room, len(f.named.Params))[:len(f.named.Params)]
	rest, keywords, err := f.named.Bind(t, values, args.Values, args.Keywords)
	if err != nil || !f.named.VarKeywords {
		return append(values, rest...), err
	}
	record, err := f.gather(t, keywords)
	return append(values, record), err
}

func (f *function) arrangeUnnamed(t *object.Thread, args object.Args) ([]object.Value, error) {
	values, fixed, qualifier := args.Positional(), len(f.params), ""
	if len(values) == fixed-1 && f.endsWithRecord() {
		record, err := f.gather(t, args.KeywordDict(t))
		return append(slices.Clip(values), record), err
	}
	if args.Keywords != nil {
		return nil, t.TypeErrorf("%s() takes no keyword arguments here", f.name)
	}
	if f.isVariadic {
		fixed, qualifier = fixed-1, "at least "
	}
	if len(values) < fixed || len(values) > fixed && qualifier == "" {
		return nil, t.TypeErrorf("%s() takes %s%s (%d given)", f.name, qualifier, object.Plural(fixed, "argument"), len(values))
	}
	return values, nil
}

// gather returns the keywords, which may be nil, as the dict for a last parameter that is a struct.
func (f *function) gather(t *object.Thread, keywords *object.Dict) (object.Value, error) {
	if keywords == nil {
		keywords = t.NewDict()
	}
	t.Hold(keywords.Value())
	record := formOf(f.params[len(f.params)-1])
	for key := range keywords.All() {
		if name := object.Unchecked[object.Str](key); !record.unmarshalsJSON && !record.hasField(name) {
			return object.Null, t.UnexpectedKeyword(f.name, name, slices.Concat(f.Params, record.fieldNames()))
		}
	}
	return keywords.Value(), nil
}
