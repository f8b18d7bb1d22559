package interp

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/puzpuzpuz/xsync/v3"
)

// Exposed is a Go object that Python may call methods of. It can be a member of a [Module], an argument or a result.
type Exposed struct {
	value   reflect.Value
	methods *methodSet
}

var exposedType = reflect.TypeFor[Exposed]()

// Expose gives Python a Go object without copying it. A script sees its exported methods, in snake case, and no field.
// If some methods are named, as in Go or as in Python, it sees only those. The methods of an embedded type from
// package sync must be named, since misusing them ends the process.
//
// The methods follow the rules of [NewModule], and any number of goroutines may be in them at once. Where a method returns
// the object's own pointer type, the script gets that with the same methods. The object comes back to Go as itself.
//
// A name that is no method is an error where the result is used.
func Expose(v any, methods ...string) Exposed {
	value := reflect.ValueOf(v)
	if v == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return Exposed{methods: &methodSet{err: errors.New("cannot expose nil")}}
	}
	// Only this function lists methods, so a program that does not call it is linked without the unused ones.
	set, _ := methodSets.LoadOrCompute(methodSetKey{value.Type(), strings.Join(methods, ",") + fmt.Sprint(len(methods))}, func() *methodSet {
		return newMethodSet(value.Type(), slices.Collect(value.Type().Methods()), methods)
	})
	return Exposed{value, set}
}

// Describe returns e with a method described by f, whose field Go is ignored. The method is named as for [Expose].
func (e Exposed) Describe(method string, f Func) Exposed {
	if e.check() != nil {
		return e
	}
	set := &methodSet{class: e.methods.class, functions: slices.Clone(e.methods.functions)}
	if i := slices.IndexFunc(set.functions, func(f *function) bool { return f.name == methodName(method) }); i < 0 {
		set.err = fmt.Errorf("%v has no exposed method %s", e.value.Type(), method)
	} else {
		f.Go = set.functions[i].Go
		set.functions[i], set.err = newFunction(methodName(method), f, true)
	}
	return Exposed{e.value, set.sealed()}
}

func (e Exposed) check() error {
	switch {
	case e.methods == nil:
		return &ValueError{Reason: "the Exposed did not come from Expose"}
	case e.methods.err != nil:
		return &ValueError{Reason: e.methods.err.Error()}
	}
	return nil
}

// A methodSet is what an exposed object shows. It holds no object, and never changes.
type methodSet struct {
	class     string
	functions []*function
	shape     string // the same for sets that look the same to Python
	err       error
}

type methodSetKey struct {
	typ    reflect.Type
	chosen string
}

// methodSets is a memo of newMethodSet.
var methodSets = xsync.NewMapOf[methodSetKey, *methodSet]()

func newMethodSet(typ reflect.Type, all []reflect.Method, chosen []string) *methodSet {
	set := &methodSet{class: cmp.Or(className(indirect(typ)), "Object")}
	for _, method := range all {
		name := methodName(method.Name)
		isChosen := slices.ContainsFunc(chosen, func(c string) bool { return methodName(c) == name })
		if !isChosen && (len(chosen) > 0 || embedsSyncMethod(typ, method.Name, nil)) {
			continue
		}
		switch f, err := newFunction(name, Func{Go: method.Func.Interface()}, true); {
		case err != nil && isChosen:
			set.err = err
		case set.find(name) != nil:
			set.err = fmt.Errorf("%v has two methods named %s", typ, name)
		case err == nil:
			set.functions = append(set.functions, f)
		}
	}
	for _, name := range chosen {
		if set.err == nil && set.find(methodName(name)) == nil {
			set.err = fmt.Errorf("%v has no method %s", typ, name)
		}
	}
	return set.sealed()
}

func (set *methodSet) sealed() *methodSet {
	if set.shape = set.class; set.err == nil {
		for _, f := range set.functions {
			def := f.definition("self", nil)
			set.shape += fmt.Sprintf(" %s%s%q%t", def.Name, def.Signature, def.Doc, f.Async)
		}
	}
	return set
}

func (set *methodSet) find(name string) *function {
	if i := slices.IndexFunc(set.functions, func(f *function) bool { return f.name == name }); i >= 0 {
		return set.functions[i]
	}
	return nil
}

// methodName turns ListItems into list_items, and Import into import_.
func methodName(name string) string {
	if name = snakeCase(name); !isIdentifier(name) {
		return name + "_"
	}
	return name
}

// embedsSyncMethod reports whether typ embeds a type from package sync that has a method of some name.
func embedsSyncMethod(typ reflect.Type, name string, outer []reflect.Type) bool {
	if inner := indirect(typ); inner.PkgPath() == "sync" && len(outer) > 0 {
		_, byValue := inner.MethodByName(name)
		_, byPointer := reflect.PointerTo(inner).MethodByName(name)
		return byValue || byPointer
	} else if inner.Kind() == reflect.Struct && !slices.Contains(outer, inner) {
		for field := range inner.Fields() {
			if field.Anonymous && embedsSyncMethod(field.Type, name, append(outer, inner)) {
				return true
			}
		}
	}
	return false
}

// className turns cart into Cart, and Page[shop.Order] into PageOrder. It is empty for a type that has no name.
func className(typ reflect.Type) string {
	var words []string
	for qualified := range strings.FieldsFuncSeq(typ.Name(), func(r rune) bool { return strings.ContainsRune("[],", r) }) {
		words = append(words, qualified[strings.LastIndexByte(qualified, '.')+1:])
	}
	return camelCase(strings.Join(words, " "))
}
