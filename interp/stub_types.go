package interp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A flow says which way a value goes. Python may give more kinds of value than it gets.
type flow bool

const (
	toPython   flow = true
	fromPython flow = false
)

// A record is a struct as a TypedDict.
type record struct {
	typ        reflect.Type
	name       string
	isReceived bool // by Python, somewhere in the module
}

func (r *record) flow() flow { return flow(r.isReceived) }

func (s *stub) typeOfValue(v reflect.Value, hint string) string {
	if !v.IsValid() {
		return "None"
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		return strings.TrimSuffix(s.typeOf(v.Type(), toPython, hint), " | None")
	}
	return s.typeOf(v.Type(), toPython, hint)
}

// typeOf returns the annotation for a Go type. The hint names a struct that has no name.
func (s *stub) typeOf(typ reflect.Type, way flow, hint string) string {
	return s.typeWithin(nil, typ, way, hint)
}

func (s *stub) typeWithin(outer []reflect.Type, typ reflect.Type, way flow, hint string) string {
	if special := s.specialType(typ, way); special != "" {
		return special
	}
	if slices.Contains(outer, typ) { // only a struct can name itself
		return s.use("typing", "Any")
	}
	of := func(part reflect.Type, way flow) string { return s.typeWithin(append(outer, typ), part, way, hint) }
	builtin := func(name string) string { return s.use("builtins", name) }
	switch zero := reflect.Zero(typ); {
	case zero.CanInt(), zero.CanUint():
		return builtin("int")
	case zero.CanFloat():
		return builtin("float")
	case zero.CanComplex():
		return builtin("complex")
	}
	switch kind := typ.Kind(); {
	case kind == reflect.Bool:
		return builtin("bool")
	case kind == reflect.String:
		return builtin("str")
	case kind == reflect.Pointer:
		return strings.TrimSuffix(of(typ.Elem(), way), " | None") + " | None"
	case (kind == reflect.Slice || kind == reflect.Array && way == fromPython) && typ.Elem().Kind() == reflect.Uint8:
		return builtin("bytes")
	case (kind == reflect.Slice || kind == reflect.Array) && way == toPython:
		return builtin("list") + "[" + of(typ.Elem(), way) + "]"
	case kind == reflect.Slice || kind == reflect.Array:
		return s.use("collections.abc", "Sequence") + "[" + of(typ.Elem(), way) + "]"
	case kind == reflect.Map && way == toPython:
		return builtin("dict") + "[" + s.typeOfKey(typ.Key(), of) + ", " + of(typ.Elem(), way) + "]"
	case kind == reflect.Map:
		return s.use("collections.abc", "Mapping") + "[" + s.typeOfKey(typ.Key(), of) + ", " + of(typ.Elem(), way) + "]"
	case kind == reflect.Struct:
		return s.recordOf(typ, way, hint).name
	case isSequence(typ) && way == toPython:
		parts, _ := yielded(typ)
		return s.iteratorType() + "[" + s.tupleOf(parts, way, of) + "]"
	case kind == reflect.Func:
		return s.callableType(typ, way, of)
	}
	return s.use("typing", "Any")
}

// specialType returns nothing for a type that is converted by its kind.
func (s *stub) specialType(typ reflect.Type, way flow) string {
	if c := s.receiver; c != nil && c.value.Type() == typ {
		return c.name
	}
	if i := slices.IndexFunc(s.module.grants, func(g *grant) bool { return g.value.Type() == typ }); i >= 0 && typ.Kind() == reflect.Pointer {
		return s.classOf(s.module.grants[i].Exposed).name
	}
	f := formOf(typ)
	switch {
	case typ == timeType:
		return s.use("datetime", "datetime")
	case typ == durationType:
		return s.use("datetime", "timedelta")
	case typ == bigIntType:
		return s.use("builtins", "int")
	case typ == jsonNumberType:
		return s.use("builtins", "float")
	case typ == errorType && way == toPython:
		return s.use("builtins", "str") + " | None"
	case typ == objectType, typ == queueType, typ == exposedType, typ == funcType, way == toPython && f.marshalsJSON, way == fromPython && f.unmarshalsJSON:
		return s.use("typing", "Any")
	case way == toPython && (f.marshalsText || f.isError), way == fromPython && f.unmarshalsText:
		return s.use("builtins", "str")
	case way == toPython && isFile(typ):
		return s.use("typing", "BinaryIO")
	}
	return ""
}

type annotator = func(reflect.Type, flow) string

func (s *stub) typeOfKey(typ reflect.Type, of annotator) string {
	if typ.Kind() == reflect.Array {
		return s.use("builtins", "tuple") + "[" + of(typ.Elem(), toPython) + ", ...]"
	}
	if typ != timeType && formOf(typ).marshalsText {
		return s.use("builtins", "str")
	}
	return of(typ, toPython)
}

func (s *stub) resultOf(results []reflect.Type, way flow, hint string) string {
	return s.tupleOf(results, way, func(typ reflect.Type, way flow) string { return s.typeOf(typ, way, hint) })
}

// tupleOf returns the type of no value, of one, or of a tuple of several.
func (s *stub) tupleOf(types []reflect.Type, way flow, of annotator) string {
	parts := annotateAll(types, way, of)
	switch len(parts) {
	case 0:
		return "None"
	case 1:
		return parts[0]
	}
	return s.use("builtins", "tuple") + "[" + strings.Join(parts, ", ") + "]"
}

func annotateAll(types []reflect.Type, way flow, of annotator) (parts []string) {
	for _, typ := range types {
		parts = append(parts, of(typ, way))
	}
	return parts
}

func (s *stub) callableType(typ reflect.Type, way flow, of annotator) string {
	params, _ := cutContext(slices.Collect(typ.Ins()))
	results, _ := cutError(slices.Collect(typ.Outs()))
	list, result := "["+strings.Join(annotateAll(params, !way, of), ", ")+"]", s.tupleOf(results, way, of)
	if typ.IsVariadic() {
		list = "..."
	}
	switch {
	case way == fromPython && len(results) == 0:
		result = s.use("builtins", "object")
	case way == fromPython && s.acceptsCoroutines:
		result += " | " + s.use("collections.abc", "Awaitable") + "[" + result + "]"
	}
	return s.use("collections.abc", "Callable") + "[" + list + ", " + result + "]"
}

func (s *stub) iteratorType() string {
	if s.iterator == "" {
		s.iterator = s.claim("Stream")
	}
	return s.iterator
}

// iteratorClass returns the definition of iteratorType, if that is used.
func (s *stub) iteratorClass() string {
	if s.iterator == "" {
		return ""
	}
	variable := "_T"
	for s.taken[variable] {
		variable += "_"
	}
	return variable + " = " + s.use("typing", "TypeVar") + `("` + variable + `", covariant=True)` + "\n\nclass " + s.iterator + "(" +
		s.use("collections.abc", "Iterator") + "[" + variable + "], " + s.use("collections.abc", "AsyncIterator") + "[" + variable + "], " +
		s.use("typing", "Protocol") + "):\n    def close(self) -> None: ...\n    async def aclose(self) -> None: ...\n"
}

func (s *stub) recordOf(typ reflect.Type, way flow, hint string) *record {
	r := s.records[typ]
	if r == nil {
		r = &record{typ: typ, name: s.claim(cmp.Or(className(typ), camelCase(hint), "Record"))}
		s.records[typ], s.ordered = r, append(s.ordered, r)
	}
	if way == toPython && !r.isReceived {
		r.isReceived = true
		for _, f := range formOf(typ).fields { // so is all that it holds
			s.typeOfField(r, f)
		}
	}
	return r
}

func (s *stub) typeOfField(r *record, f field) string {
	annotation := s.typeOf(r.typ.FieldByIndex(f.index).Type, r.flow(), r.name+" "+f.name.Text())
	for depth := 1; depth < len(f.index) && r.isReceived; depth++ {
		if r.typ.FieldByIndex(f.index[:depth]).Type.Kind() == reflect.Pointer {
			return strings.TrimSuffix(annotation, " | None") + " | None"
		}
	}
	return annotation
}

// camelCase turns "get_order result" into GetOrderResult.
func camelCase(words string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters := []rune(word); isIdentifier(name.String() + word + "_") {
			name.WriteString(strings.ToUpper(string(letters[:1])) + string(letters[1:]))
		}
	}
	return name.String()
}
