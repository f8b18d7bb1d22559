package interp

import (
	"fmt"
	"reflect"

	"github.com/subpy/subpy/internal/algo/suggest"
	"github.com/subpy/subpy/internal/engine/object"
)

func (e *encoder) record(from reflect.Value, f form) (object.Value, error) {
	if f.obstacle != "" {
		return object.Null, &ValueError{Reason: f.obstacle}
	}
	dict := e.t.NewDictSized(len(f.fields))
	e.t.Hold(dict.Value())
	for _, field := range f.fields {
		member, _ := from.FieldByIndexErr(field.index) // behind a nil pointer, it is None
		if field.omits(member) {
			continue
		}
		value, err := e.encode(member)
		if err != nil {
			return object.Null, within(field.name.Text(), err)
		}
		dict.SetStr(e.t, field.name, value)
	}
	return dict.Value(), nil
}

func (d *decoder) record(v object.Value, into reflect.Value, f form) error {
	isMapping := v.Type().Has(object.FlagMapping)
	switch {
	case !isMapping && !v.Type().HasAttrs() && v.Type().IsShared(), f.unmarshalsText && len(f.fields) == 0:
		return mismatch(v, into)
	case f.obstacle != "":
		return &ValueError{Reason: f.obstacle}
	case isMapping && d.refusesUnknownKeys:
		if err := d.checkKeys(v, f); err != nil {
			return err
		}
	}
	filled := 0
	for _, field := range f.fields {
		member, err := d.lookup(v, field.name, isMapping)
		switch {
		case err != nil:
		case !member.IsNull():
			filled++
			err = d.member(member, into, field)
		case field.isRequired:
			err = &ValueError{Reason: "the field is required"}
		}
		if err != nil {
			return within(field.name.Text(), err)
		}
	}
	if filled > 0 {
		return nil
	}
	if isEmpty, err := d.isEmpty(v); isEmpty || err != nil {
		return err
	}
	return &ValueError{Reason: fmt.Sprintf("want %v, got %s with none of its fields", into.Type(), v.TypeName())}
}

// lookup returns a key or an attribute of v, or null.
func (d *decoder) lookup(v object.Value, name *object.Str, isMapping bool) (object.Value, error) {
	if !isMapping {
		return d.t.LookupAttr(v, name)
	}
	if !v.Is(object.DictType) { // a defaultdict would make the key
		if has, err := d.t.Contains(v, name.Value()); !has {
			return object.Null, err
		}
	}
	return d.t.LookupItem(v, name.Value())
}

// isEmpty reports whether v is a mapping, a dataclass or a namespace with nothing in it.
func (d *decoder) isEmpty(v object.Value) (bool, error) {
	switch {
	case v.Type().Has(object.FlagMapping):
		n, err := d.t.Len(v)
		return n == 0, err
	case v.Is(object.NamespaceType):
		return d.t.InstanceDict(v).Len() == 0, nil
	}
	entries, err := d.entries(v)
	return entries != nil && entries.Len() == 0, err
}

func (d *decoder) checkKeys(mapping object.Value, f form) error {
	for key, err := range d.t.Items(mapping) {
		if err == nil {
			err = d.t.Poll()
		}
		if err != nil {
			return err
		}
		name, ok := object.AsStr(key)
		if !ok {
			return &ValueError{Reason: "unknown key of type " + key.TypeName()}
		}
		if !f.hasField(name) {
			return &ValueError{Reason: fmt.Sprintf("unknown key %.60q%s", name.Text(), f.suggestField(name))}
		}
	}
	return nil
}

func (f form) suggestField(wrong *object.Str) string {
	if meant := suggest.Closest(wrong.Text(), f.fieldNames()); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}

// member decodes a field, and makes the embedded structs on the way to it.
func (d *decoder) member(v object.Value, into reflect.Value, f field) error {
	for _, i := range f.index {
		if into.Kind() == reflect.Pointer && into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		if into = reflect.Indirect(into).Field(i); into.Kind() == reflect.Pointer && !into.CanSet() {
			return unexported(into.Type())
		}
	}
	if f.isQuoted {
		if applies, err := d.unquote(v, into); applies {
			return err
		}
	}
	return d.decode(v, into)
}
