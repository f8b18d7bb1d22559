package ast

import (
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/engine/object"
)

// The methods of ast.AST. They go by the _fields and _attributes of the class, which a subclass may change.

// declared returns the names in an attribute of the class of self.
func declared(t *object.Thread, self object.Value, attribute *object.Str) ([]*object.Str, error) {
	v, err := t.GetAttr(self.Type().Value(), attribute)
	if err != nil {
		return nil, err
	}
	items, err := t.TupleOf(v)
	if err != nil {
		return nil, err
	}
	result := make([]*object.Str, len(items.Items))
	for i, item := range items.Items {
		var ok bool
		if result[i], ok = object.AsStr(item); !ok {
			return nil, t.TypeErrorf("attribute name must be string, not '%s'", item.TypeName())
		}
	}
	return result, nil
}

func checkSelf(t *object.Thread, self object.Value, method string) error {
	if !IsNode(t, self) {
		return t.TypeErrorf("descriptor '%s' requires a 'ast.AST' object but received a '%s'", method, self.TypeName())
	}
	return nil
}

// fieldsOf returns the _fields of self, which was passed to a method.
func fieldsOf(t *object.Thread, self object.Value, method string) ([]*object.Str, error) {
	if err := checkSelf(t, self, method); err != nil {
		return nil, err
	}
	return declared(t, self, names._fields)
}

//py:function node.__init__(self, /, *args, **kwargs)
func initNode(t *object.Thread, self object.Value, args []object.Value, kwargs *object.Dict) error {
	unset, err := fieldsOf(t, self, "__init__")
	if err != nil {
		return err
	}
	if len(args) > len(unset) {
		return t.TypeErrorf("%s constructor takes at most %s", self.Type().ShortName(), object.Plural(len(unset), "positional argument"))
	}
	positional, unset := unset[:len(args)], unset[len(args):]
	for i, name := range positional {
		if err := t.SetAttr(self, name, args[i]); err != nil {
			return err
		}
	}
	if kwargs != nil {
		if unset, err = setKeywords(t, self, kwargs, positional, unset); err != nil {
			return err
		}
	}
	return setDefaults(t, self, unset)
}

// setKeywords returns the fields that are still unset.
func setKeywords(t *object.Thread, self object.Value, kwargs *object.Dict, positional, unset []*object.Str) ([]*object.Str, error) {
	for key, value := range kwargs.All() {
		var err error
		name := object.Unchecked[object.Str](key)
		if i := slices.IndexFunc(unset, name.Equal); i >= 0 {
			unset = slices.Delete(unset, i, i+1)
		} else if slices.ContainsFunc(positional, name.Equal) {
			err = t.TypeErrorf("%s got multiple values for argument %s", self.TypeName(), key)
		} else {
			err = checkAttribute(t, self, name)
		}
		if err == nil {
			err = t.SetAttr(self, name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return unset, nil
}

func deprecate(t *object.Thread, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return t.Warn(object.DeprecationWarning, "%s", message)
}

func checkAttribute(t *object.Thread, self object.Value, name *object.Str) error {
	attributes, err := declared(t, self, names._attributes)
	if err != nil || slices.ContainsFunc(attributes, name.Equal) {
		return err
	}
	return deprecate(t, "%s.__init__ got an unexpected keyword argument %s. Support for arbitrary keyword arguments "+
		"is deprecated and will be removed in Python 3.15.", self.TypeName(), name.Value())
}

func setDefaults(t *object.Thread, self object.Value, unset []*object.Str) error {
	if len(unset) == 0 {
		return nil
	}
	types, err := t.LookupAttr(self.Type().Value(), names._field_types)
	if types.IsNull() || err != nil {
		return err
	}
	defer t.Release(t.Hold(types))
	s, load := stateKey.Get(t), loadSchema().load
	for _, name := range unset {
		typ, err := t.LookupItem(types, name.Value())
		switch {
		case err != nil:
		case typ.IsNull():
			err = deprecate(t, "Field %s is missing from %s._field_types. This will become an error in Python 3.15.", name.Value(), self.TypeName())
		case typ.Is(object.UnionType): // the class supplies None
		case typ.Is(object.GenericAliasType):
			err = t.SetAttr(self, name, t.NewList(nil).Value())
		case typ == s.classes[load.base.index].Value():
			err = t.SetAttr(self, name, s.singleton(t, load))
		default:
			err = deprecate(t, "%s.__init__ missing 1 required positional argument: %s. This will become an error in Python 3.15.",
				self.TypeName(), name.Value())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

//py:function node.__reduce__(self, /)
func reduceNode(t *object.Thread, self object.Value) (object.Value, error) {
	fields, err := fieldsOf(t, self, "__reduce__")
	if err != nil {
		return object.Null, err
	}
	// Passing None for the fields that the state will set keeps __init__ from warning.
	var placeholders []object.Value
	for _, name := range fields {
		if self.OwnAttr(name).IsNull() {
			break
		}
		placeholders = append(placeholders, object.None)
	}
	return t.Pack(self.Type().Value(), t.Pack(placeholders...), t.InstanceDict(self).Value()), nil
}

//py:function node.__replace__(self, /, **fields)
//py:doc Return a copy of the node with some fields changed.
func replaceNode(t *object.Thread, self object.Value, changes *object.Dict) (object.Value, error) {
	fields, err := fieldsOf(t, self, "__replace__")
	if err != nil {
		return object.Null, err
	}
	attributes, err := declared(t, self, names._attributes)
	if err != nil {
		return object.Null, err
	}
	known, values := slices.Concat(fields, attributes), t.NewDict()
	defer t.Release(t.Hold(values.Value()))
	for _, name := range known {
		if v := self.OwnAttr(name); !v.IsNull() {
			values.SetStr(t, name, v)
		}
	}
	if changes != nil {
		for key, value := range changes.All() {
			name := object.Unchecked[object.Str](key)
			if !slices.ContainsFunc(known, name.Equal) {
				return object.Null, t.TypeErrorf("%s.__replace__ got an unexpected keyword argument %s.", self.TypeName(), key)
			}
			values.SetStr(t, name, value)
		}
	}
	if err := checkComplete(t, self, fields, values); err != nil {
		return object.Null, err
	}
	return t.CallDict(self.Type().Value(), nil, values)
}

// checkComplete fails if values lacks a field that is not optional.
func checkComplete(t *object.Thread, self object.Value, fields []*object.Str, values *object.Dict) error {
	types, err := t.LookupAttr(self.Type().Value(), names._field_types)
	if err != nil {
		return err
	}
	typeOf, ok := object.AsDict(types.Or(object.None))
	var missing []string
	for _, name := range fields {
		if values.GetStr(name).IsNull() && (!ok || !typeOf.GetStr(name).Or(object.None).Is(object.UnionType)) {
			missing = append(missing, textops.QuoteStr(name.Text()))
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return t.TypeErrorf("%s.__replace__ missing %s: %s.", self.TypeName(), object.Plural(len(missing), "keyword argument"), strings.Join(missing, ", "))
}

//py:function node.__repr__(self, /)
func reprNode(t *object.Thread, self object.Value) (string, error) {
	const levelsShown = 3
	return describeNode(t, self, levelsShown)
}

func describeNode(t *object.Thread, node object.Value, levels int) (string, error) {
	fields, err := fieldsOf(t, node, "__repr__")
	if err != nil || levels == 0 || !t.EnterRepr(node) {
		return node.TypeName() + "(...)", err
	}
	defer t.LeaveRepr()
	parts := make([]string, len(fields))
	for i, name := range fields {
		value, err := t.GetAttr(node, name)
		if err == nil {
			parts[i], err = describeField(t, value, levels-1)
		}
		if err != nil {
			return "", err
		}
		parts[i] = name.Text() + "=" + parts[i]
	}
	return node.TypeName() + "(" + strings.Join(parts, ", ") + ")", nil
}

// describeField shows only the ends of a sequence.
func describeField(t *object.Thread, v object.Value, levels int) (string, error) {
	items, ok := v.ExactItems()
	if !ok || len(items) == 0 {
		return describeValue(t, v, levels)
	}
	last := items[len(items)-1]
	defer t.Release(t.Hold(last))
	text, err := describeValue(t, items[0], levels)
	if err == nil && len(items) > 1 {
		if text += ", "; len(items) > 2 {
			text += "..., "
		}
		var end string
		end, err = describeValue(t, last, levels)
		text += end
	}
	if v.Is(object.TupleType) {
		return "(" + text + ")", err
	}
	return "[" + text + "]", err
}

func describeValue(t *object.Thread, v object.Value, levels int) (string, error) {
	defer t.Release(t.Hold(v))
	if IsNode(t, v) {
		return describeNode(t, v, levels)
	}
	return t.ReprText(v)
}
