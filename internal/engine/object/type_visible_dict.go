package object

import "slices"

// visibleDicts is an interpreter's copies of the namespaces of built-in types that have static methods.
//
//py:state
type visibleDicts struct {
	owners []*Type
	dicts  []*Dict
}

var visibleDictsKey = NewStateKey[visibleDicts]()

// visibleDict is the namespace that Python sees. A staticmethod is mutable, so a built-in type holds
// the bare function, and each interpreter that looks gets a copy in which that is wrapped.
func (typ *Type) visibleDict(t *Thread) *Dict {
	isStatic := func(def FuncDef) bool { return def.Kind == KindStaticMethod }
	if !typ.IsShared() || !slices.ContainsFunc(typ.static.spec.Methods, isStatic) {
		return typ.Dict()
	}
	copies := visibleDictsKey.Get(t)
	if i := slices.Index(copies.owners, typ); i >= 0 {
		return copies.dicts[i]
	}
	dict := typ.Dict().Copy(t)
	for _, def := range typ.static.spec.Methods {
		if isStatic(def) {
			name := SharedStr(def.Name)
			dict.SetStr(t, name, t.NewStaticMethod(dict.GetStr(name)))
		}
	}
	copies.owners, copies.dicts = append(copies.owners, typ), append(copies.dicts, dict)
	return dict
}
