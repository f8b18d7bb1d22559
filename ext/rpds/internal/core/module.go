// Package core is the module rpds.rpds: collections that never change, whose methods return new ones that share their parts.
//
// Each part is an object, so that the heap walk counts it once. Since nothing changes, whoever holds a collection holds its items.
package core

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// AbstractClasses is the one Python module that the core imports.
const AbstractClasses = "_collections_abc"

// Module defines rpds.rpds.
var Module = &object.ModuleDef{
	Name:  "rpds.rpds",
	Doc:   "Persistent collections.",
	Types: []*object.Type{hashTrieMapType, hashTrieSetType, listType, stackType, queueType},
	Init:  initModule,
}

func initModule(t *object.Thread, m *object.Module) error {
	var exported []object.Value
	for _, class := range m.Definition().Types {
		exported = append(exported, t.Text(class.ShortName()))
	}
	m.Set(t, names.__all__, t.NewList(exported).Value())
	for _, r := range []struct {
		abstract *object.Str
		class    *object.Type
	}{
		{names.Mapping, hashTrieMapType}, {names.Set, hashTrieSetType},
		{names.KeysView, keysViewType}, {names.ValuesView, valuesViewType}, {names.ItemsView, itemsViewType},
	} {
		abstract, err := t.ImportAttr(AbstractClasses, r.abstract)
		if err == nil {
			_, err = t.CallMethod(abstract, names.register, r.class.Value())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isAbstractly reports whether v is an instance of a class of collections.abc.
func isAbstractly(t *object.Thread, v object.Value, class *object.Str) (bool, error) {
	abstract, err := t.ImportAttr(AbstractClasses, class)
	if err != nil {
		return false, err
	}
	return t.IsInstance(v, abstract)
}

// inParameter adds to an error, if there is one, the name of the parameter whose argument caused it.
func inParameter(t *object.Thread, err error, name string) error {
	if err != nil {
		t.AddNote(err, "while processing '"+name+"'")
	}
	return err
}

func notAnInstance(t *object.Thread, v object.Value, class *object.Type) error {
	return t.TypeErrorf("'%s' object is not an instance of '%s'", v.Type().QualName(), class.ShortName())
}
