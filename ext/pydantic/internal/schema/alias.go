package schema

import (
	"cmp"

	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/object"
)

// KeepName adds a name to the table, as the very str that code uses for it.
func (r *Reader) KeepName(name *object.Str) Ref {
	return r.Keep(r.T.InternName(cmp.Or(name, object.EmptyStr).Exact(r.T)).Value())
}

// Paths reads an alias or a discriminator: a str, a path, or a list of paths. A path is a str, and then strs and ints.
func (r *Reader) Paths(alias object.Value) [][]Ref {
	if name, ok := object.AsStr(alias); ok {
		return [][]Ref{{r.KeepName(name)}}
	}
	path, notPath := r.path(alias)
	if notPath == nil {
		return [][]Ref{path}
	}
	r.T.HoldError(notPath)
	paths, notChoices := r.choices(alias)
	switch list, ok := object.AsList(alias); {
	case notChoices == nil:
		return paths
	case !release.Is212(r.T):
		r.T.HoldError(notChoices)
		r.Fail(noAlias(r.T, WrongType(r.T, alias, "str"), notPath, notChoices))
	case ok && len(list.Items) > 0 && list.Items[0].IsA(object.StrType):
		r.Fail(notPath)
	default:
		r.Fail(notChoices)
	}
	return nil
}

// noAlias says why an alias has none of the three forms.
func noAlias(t *object.Thread, reasons ...error) error {
	text := "failed to extract enum ValidationAlias ('Str | AliasPath | AliasChoices')"
	for i, form := range []string{"Str", "AliasPath", "AliasChoices"} {
		cause := t.Exception(reasons[i]).Value()
		t.Hold(cause)
		reason, err := t.StrText(cause)
		if err != nil {
			return err
		}
		text += "\n- variant " + form + " (" + form + "): TypeError: failed to extract field ValidationAlias::" + form +
			".0, caused by " + cause.Type().ShortName() + ": " + reason
	}
	return t.TypeErrorf("%s", text)
}

func (r *Reader) choices(v object.Value) (paths [][]Ref, _ error) {
	list, ok := object.AsList(v)
	if !ok {
		return nil, WrongType(r.T, v, "list")
	} else if len(list.Items) == 0 {
		return nil, Errorf(r.T, "Lookup paths should have at least one element")
	}
	for _, v := range list.Items {
		path, err := r.path(v)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (r *Reader) path(v object.Value) (path []Ref, _ error) {
	list, ok := object.AsList(v)
	if !ok {
		return nil, WrongType(r.T, v, "list")
	} else if len(list.Items) == 0 {
		return nil, Errorf(r.T, "Each alias path should have at least one element")
	}
	for i, step := range list.Items {
		switch name, ok := object.AsStr(step); {
		case ok:
			path = append(path, r.KeepName(name))
		case i == 0:
			return nil, r.T.TypeErrorf("The first item in an alias path should be a string")
		case step.IsSmallInt():
			path = append(path, r.Keep(step))
		default:
			return nil, r.T.TypeErrorf("Item in an alias path should be a string or int")
		}
	}
	return path, nil
}
