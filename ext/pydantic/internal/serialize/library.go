package serialize

import (
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/object"
)

// library has the objects of Python modules that serialization must recognize.
//
//py:state
type library struct {
	isLoaded, is212   bool
	missing           object.Value // pydantic_core.MISSING
	decimal, uuid     *object.Type
	enum, pattern     *object.Type
	url, multiHostURL *object.Type
	printable         []*object.Type // paths and IP addresses, which only inference asks for
}

var libraryKey = object.NewStateKey[library]()

func loadLibrary(t *object.Thread) (*library, error) {
	lib := libraryKey.Get(t)
	if lib.isLoaded {
		return lib, nil
	}
	core, err := t.Import("pydantic_core")
	if err != nil {
		return nil, err
	}
	if lib.missing, err = t.LookupAttr(core, names.MISSING); err != nil {
		return nil, err
	}
	classes := importer{t: t}
	lib.decimal = classes.get("decimal", names.Decimal)
	lib.uuid = classes.get("uuid", names.UUID)
	lib.enum = classes.get("enum", names.Enum)
	lib.pattern = classes.get("re", names.Pattern)
	lib.url = classes.get("pydantic_core", names.Url)
	lib.multiHostURL = classes.get("pydantic_core", names.MultiHostUrl)
	lib.is212, lib.isLoaded = release.Is212(t), classes.err == nil
	return lib, classes.err
}

// isPrintable reports whether the JSON of an instance of cls is its str.
func (lib *library) isPrintable(t *object.Thread, cls *object.Type) (bool, error) {
	if lib.printable == nil {
		classes := importer{t: t}
		printable := []*object.Type{classes.get("pathlib", names.Path)}
		for _, name := range []*object.Str{names.IPv4Address, names.IPv6Address, names.IPv4Network, names.IPv6Network} {
			printable = append(printable, classes.get("ipaddress", name))
		}
		if classes.err != nil {
			return false, classes.err
		}
		lib.printable = printable
	}
	return slices.ContainsFunc(lib.printable, cls.IsSubtype), nil
}

// An importer imports classes, and keeps its first error.
type importer struct {
	t   *object.Thread
	err error
}

func (im *importer) get(module string, name *object.Str) *object.Type {
	if im.err != nil {
		return nil
	}
	var v object.Value
	if v, im.err = im.t.ImportAttr(module, name); im.err != nil {
		return nil
	}
	cls, ok := object.AsType(v)
	if !ok {
		im.err = im.t.TypeErrorf("%s.%s is not a class", module, name.Text())
	}
	return cls
}
