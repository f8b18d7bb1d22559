package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/subpy/subpy/internal/algo/textops"
	"github.com/subpy/subpy/internal/compiler/syntax"
	"github.com/subpy/subpy/internal/engine/object"
)

// A Func is a Go function with what a Python programmer needs to know about it. It can stand wherever a function can.
// [NewModule] has the rules for all Go functions.
type Func struct {
	// Go is the function.
	Go any

	// Params names its parameters, apart from a context, so that Python may give them as keywords. The name of a
	// variadic one is that of *args. If the last is a struct and gets no name, its fields are keywords instead.
	Params []string
	// Defaults makes the last parameters optional. Each call gets its own copy of a value.
	Defaults map[string]any
	// Doc is the docstring.
	Doc string

	// Async makes a call return a coroutine for asyncio. Awaiting that runs the function on a goroutine, while the other
	// tasks go on. Its context ends when the task is cancelled, the script is stopped or the interpreter is closed.
	Async bool
	// NonBlocking promises that the function returns at once, which makes a call several times cheaper. It then runs on
	// the interpreter's own goroutine, where nothing can stop it and it cannot call that interpreter.
	NonBlocking bool
}

// A function is a Func that has been checked. Any goroutine may use it.
type function struct {
	Func
	name string
	fn   reflect.Value

	params   []reflect.Type // those that Python gives; the last is a slice if fn is variadic
	results  []reflect.Type // without the error
	named    *object.Signature
	defaults []reflect.Value // one for each of named.Params, and invalid if that is required

	isMethod     bool // fn takes a receiver first
	isVariadic   bool
	takesContext bool
	canFail      bool
	needsLease   bool // its results may go on using its context, or have to be closed

	spares sync.Pool // of *invocation
}

var (
	contextType = reflect.TypeFor[context.Context]()
	funcType    = reflect.TypeFor[Func]()
)

// maxParams is how many an object.Signature can have.
const maxParams = 32

func newFunction(name string, spec Func, isMethod bool) (*function, error) {
	f := &function{Func: spec, name: name, fn: reflect.ValueOf(spec.Go), isMethod: isMethod}
	err := f.readType()
	if err == nil && (f.Params != nil || f.Defaults != nil) {
		err = f.nameParams()
	}
	if err != nil {
		return nil, &ValueError{Path: name, Reason: err.Error()}
	}
	return f, nil
}

func (f *function) readType() error {
	switch {
	case f.Go != nil && f.fn.Kind() != reflect.Func:
		return fmt.Errorf("want a function, got %T", f.Go)
	case f.Go == nil || f.fn.IsNil():
		return errors.New("the function is nil")
	case f.Async && f.NonBlocking:
		return errors.New("a function cannot be both Async and NonBlocking")
	}
	if f.params = slices.Collect(f.fn.Type().Ins()); f.isMethod {
		f.params = f.params[1:]
	}
	f.isVariadic = f.fn.Type().IsVariadic()
	f.params, f.takesContext = cutContext(f.params)
	f.results, f.canFail = cutError(slices.Collect(f.fn.Type().Outs()))
	for _, typ := range f.params {
		switch typ.Kind() {
		case reflect.Chan, reflect.UnsafePointer:
			return fmt.Errorf("a parameter cannot be a %v", typ)
		case reflect.Func:
			if f.NonBlocking {
				return errors.New("a NonBlocking function cannot call Python")
			}
		}
	}
	for _, typ := range f.results {
		if typ.Kind() == reflect.UnsafePointer || typ.Kind() == reflect.Chan && typ.ChanDir() == reflect.SendDir {
			return errors.New(noCounterpart(typ).Reason)
		}
		f.needsLease = f.needsLease || isClosedByScript(typ) || f.takesContext && mayHoldStream(typ, nil)
	}
	return nil
}

func cutContext(params []reflect.Type) (rest []reflect.Type, found bool) {
	if len(params) > 0 && params[0] == contextType {
		return params[1:], true
	}
	return params, false
}

func cutError(results []reflect.Type) (rest []reflect.Type, found bool) {
	if last := len(results) - 1; last >= 0 && results[last] == errorType {
		return results[:last], true
	}
	return results, false
}

func isIdentifier(name string) bool { return textops.IsName(name) && !syntax.IsKeyword(name) }

// nameParams checks Params and Defaults against the function.
func (f *function) nameParams() error {
	f.Params = slices.Clone(f.Params)
	s := &object.Signature{Name: f.name, Params: f.Params, VarArgs: f.isVariadic}
	s.VarKeywords = len(f.Params) == len(f.params)-1 && f.endsWithRecord()
	switch {
	case len(f.Params) != len(f.params) && !s.VarKeywords:
		return fmt.Errorf("Params has %s for %s", object.Plural(len(f.Params), "name"), object.Plural(len(f.params), "parameter"))
	case len(f.Params) > maxParams:
		return fmt.Errorf("Params has more than %d names", maxParams)
	}
	for i, name := range f.Params {
		if !isIdentifier(name) {
			return fmt.Errorf("%q cannot be the name of a parameter", name)
		}
		if slices.Contains(f.Params[:i], name) || s.VarKeywords && formOf(f.params[len(f.Params)]).hasField(object.SharedStr(name)) {
			return fmt.Errorf("two parameters are named %s", name)
		}
	}
	if s.VarArgs {
		s.Params = s.Params[:len(s.Params)-1]
	}
	s.Positional, f.named = len(s.Params), s
	return f.readDefaults()
}

func (f *function) endsWithRecord() bool {
	if len(f.params) == 0 {
		return false
	}
	typ := f.params[len(f.params)-1]
	return typ.Kind() == reflect.Struct && (len(formOf(typ).fields) > 0 || typ.NumField() == 0)
}

func (f *function) readDefaults() error {
	s := f.named
	for _, name := range slices.Sorted(maps.Keys(f.Defaults)) {
		if !slices.Contains(s.Params, name) {
			return fmt.Errorf("there is no parameter %s to have a default", name)
		}
	}
	f.defaults = make([]reflect.Value, len(s.Params))
	for i, name := range s.Params {
		given, isOptional := f.Defaults[name]
		switch {
		case isOptional:
			if f.defaults[i] = asConstant(given, f.params[i]); !f.defaults[i].IsValid() {
				return fmt.Errorf("the default of %s is %#v, which is no %v", name, given, f.params[i])
			}
		case i > 0 && f.defaults[i-1].IsValid():
			return fmt.Errorf("%s has no default, and follows a parameter that has one", name)
		default:
			s.Required |= 1 << i
		}
	}
	return nil
}

// asConstant gives a value the type typ, if Go would do that for a constant. Otherwise the result is invalid.
func asConstant(given any, typ reflect.Type) reflect.Value {
	v := reflect.ValueOf(given)
	isNumber := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }
	switch zero := reflect.Zero(typ); {
	case given == nil:
		if isNillable(typ) {
			return zero
		}
	case v.Type().AssignableTo(typ), v.Kind() == typ.Kind() && v.CanConvert(typ), v.CanFloat() && zero.CanFloat():
		return v.Convert(typ)
	case isNumber(v) && isNumber(zero):
		wrapsRound := zero.CanUint() && v.CanInt() && v.Int() < 0
		if converted := v.Convert(typ); converted.Convert(v.Type()).Equal(v) && !wrapsRound {
			return converted
		}
	}
	return reflect.Value{}
}

func isNillable(typ reflect.Type) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func}, typ.Kind())
}

// definition describes f to the engine. The signature starts with first, which is "$module" or "self".
func (f *function) definition(first string, call object.CallFunc) object.FuncDef {
	list := f.parameterList(first, f.spreadsRecord(), func(name string, _ reflect.Type, fallback string) string {
		if fallback != "" {
			return name + "=" + fallback
		}
		return name
	})
	def := object.FuncDef{Name: f.name, Signature: "(" + list + ")", Doc: f.Doc, Kind: object.KindFunction, Call: call}
	if !f.isMethod {
		def.Doc, def.IsHosted = cmp.Or(f.Doc, f.fn.Type().String()), true
	}
	return def
}

// parameterList returns the parameters as a def lists them, after first, with any last struct as keywords if spreads. Each is written by format, whose name
// has any stars, and whose fallback is empty if there is no default.
func (f *function) parameterList(first string, spreads bool, format func(name string, typ reflect.Type, fallback string) string) string {
	var parts []string
	if first != "" {
		parts = append(parts, first)
	}
	fixed, rest := len(f.params), "args"
	if f.isVariadic || spreads {
		fixed--
	}
	for i := 0; f.named == nil && i < fixed; i++ {
		parts = append(parts, format(fmt.Sprint("arg", i+1), f.params[i], ""))
	}
	if len(parts) > 0 && (f.named == nil || first != "self" || slices.Contains(f.Params, "self")) {
		parts = append(parts, "/")
	}
	for i := 0; f.named != nil && i < fixed; i++ {
		parts = append(parts, format(f.Params[i], f.params[i], literal(f.defaults[i])))
	}
	switch {
	case f.isVariadic:
		if f.named != nil {
			rest = f.Params[fixed]
		}
		parts = append(parts, format("*"+rest, f.params[fixed].Elem(), ""))
	case spreads:
		for rest = "fields"; slices.Contains(f.Params, rest); {
			rest += "_"
		}
		parts = append(parts, format("**"+rest, f.params[fixed], ""))
	}
	return strings.Join(parts, ", ")
}

// spreadsRecord reports whether the fields of the last parameter are keywords.
func (f *function) spreadsRecord() bool {
	if f.named != nil {
		return f.named.VarKeywords
	}
	return f.endsWithRecord()
}
