package interp

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/subpy/subpy/internal/engine/object"
)

// A field is a struct field that Python sees.
type field struct {
	name  *object.Str // shared
	index []int
	tag
}

// A tag is what the "py" and "json" tags of a field say.
type tag struct {
	label      string // the name, if one is given
	isLeftOut  bool
	isRequired bool
	isQuoted   bool // ",string"
	omitEmpty  bool
	omitZero   bool
}

func parseTag(tags reflect.StructTag) tag {
	own, json := strings.Split(tags.Get("py"), ","), strings.Split(tags.Get("json"), ",")
	naming := own
	if own[0] == "" {
		naming = json
	}
	either := slices.Concat(own[1:], json[1:])
	return tag{
		label: naming[0], isLeftOut: len(naming) == 1 && naming[0] == "-",
		isRequired: slices.Contains(either, "required"), isQuoted: slices.Contains(either, "string"),
		// JSON omits fields to save bytes. A script would get a KeyError, so only the "py" tag can ask for that.
		omitEmpty: slices.Contains(own[1:], "omitempty"), omitZero: slices.Contains(own[1:], "omitzero"),
	}
}

// omits reports whether a value of the field is left out of the dict. v is invalid behind a nil pointer.
func (t tag) omits(v reflect.Value) bool {
	switch {
	case !t.omitEmpty && !t.omitZero:
		return false
	case !v.IsValid(), t.omitZero && isZero(v):
		return true
	case !t.omitEmpty, v.Kind() == reflect.Struct:
		return false
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Map, v.Kind() == reflect.Array:
		return v.Len() == 0
	}
	return v.IsZero()
}

func isZero(v reflect.Value) bool {
	if v.IsZero() || !v.CanInterface() {
		return v.IsZero()
	}
	if v.Kind() != reflect.Pointer {
		v = addressOf(v)
	}
	var answer bool
	if z, ok := v.Interface().(interface{ IsZero() bool }); ok {
		_ = guard(v.Type(), "IsZero", func() error { answer = z.IsZero(); return nil }) // if it panics, the field stays
	}
	return answer
}

// A fieldSearch collects the fields of a struct and of the structs that it embeds.
type fieldSearch struct {
	found     []field
	hidesData bool // some field is unexported, and not tagged "-"
	obstacle  string
	within    []reflect.Type
}

func (s *fieldSearch) visit(typ reflect.Type, path []int) {
	if slices.Contains(s.within, typ) {
		return
	}
	s.within = append(s.within, typ)
	for f := range typ.Fields() {
		tag, index, inner := parseTag(f.Tag), slices.Concat(path, f.Index), indirect(f.Type)
		embedsStruct := f.Anonymous && inner.Kind() == reflect.Struct
		embedsMarshaler, known := f.Anonymous && hasOwnForm(inner), len(s.found)
		switch {
		case tag.isLeftOut:
			continue
		case embedsStruct && tag.label == "" && (!embedsMarshaler || !f.IsExported()):
			s.visit(inner, index)
		case f.IsExported(), embedsStruct:
			s.found = append(s.found, field{object.SharedStr(cmp.Or(tag.label, snakeCase(f.Name))), index, tag})
		case f.Name != "_" && f.Type.Size() > 0:
			s.hidesData = true
		}
		if embedsMarshaler && len(s.found) == known {
			s.obstacle = unexported(f.Type).Error()
		}
	}
	s.within = s.within[:len(s.within)-1]
}

func indirect(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	return typ
}

// fieldsOf returns the fields of a struct, or else why it cannot be a dict.
func fieldsOf(typ reflect.Type) (fields []field, obstacle string) {
	var s fieldSearch
	if s.visit(typ, nil); len(s.found) == 0 && s.hidesData {
		return nil, fmt.Sprintf("%v has no exported fields", typ)
	}
	obstacle = s.obstacle
	for i, f := range s.found {
		order := 1 // against its strongest rival
		for j, rival := range s.found {
			if i != j && f.name.Equal(rival.name) {
				order = min(order, f.precedence(rival))
			}
		}
		if order == 0 {
			obstacle = fmt.Sprintf("%v has two fields named %s", typ, f.name.Text())
		} else if order > 0 {
			fields = append(fields, f)
		}
	}
	return fields, obstacle
}

// precedence is positive if f hides a field of the same name: by being less deeply embedded, or else by its tag.
func (f field) precedence(rival field) int {
	return cmp.Or(cmp.Compare(len(rival.index), len(f.index)), cmp.Compare(min(len(f.label), 1), min(len(rival.label), 1)))
}

// snakeCase turns UserID into user_id, and HTTPStatus into http_status.
func snakeCase(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(letter))
	}
	return b.String()
}
