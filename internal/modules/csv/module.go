// Package csv is the module _csv: reading and writing delimited text.
package csv

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _csv.
var Module = &object.ModuleDef{
	Name:      "_csv",
	Doc:       "The reader, writer and dialects of module csv.",
	Functions: functions,
	Types:     []*object.Type{dialectType, csvError},
	Constants: func(add func(string, object.Value)) {
		add("Reader", readerType.Value())
		add("Writer", writerType.Value())
		add("QUOTE_MINIMAL", object.Int(quoteMinimal))
		add("QUOTE_ALL", object.Int(quoteAll))
		add("QUOTE_NONNUMERIC", object.Int(quoteNonNumeric))
		add("QUOTE_NONE", object.Int(quoteNone))
		add("QUOTE_STRINGS", object.Int(quoteStrings))
		add("QUOTE_NOTNULL", object.Int(quoteNotNull))
	},
	Init: func(t *object.Thread, m *object.Module) error {
		m.Set(t, names._dialects, stateOf(t).dialects.Value())
		return nil
	},
}

const defaultFieldLimit = 128 << 10

//py:exception _csv.Error var=csvError

// raise turns a complaint about the data, if there is one, into csv.Error.
func raise(t *object.Thread, err error) error {
	if err == nil {
		return nil
	}
	return t.Errorf(csvError, "%s", err.Error())
}

//py:state
type state struct {
	dialects   *object.Dict
	fieldLimit int
}

var stateKey = object.NewStateKey[state]()

// stateOf does not count on Init, since a script can reach the classes and functions without it.
func stateOf(t *object.Thread) *state {
	s := stateKey.Get(t)
	if s.dialects == nil {
		s.dialects, s.fieldLimit = t.NewDict(), defaultFieldLimit
	}
	return s
}

//py:function field_size_limit(new_limit=?)
//py:doc Return the greatest length of a field that a reader accepts, and optionally change it.
func fieldSizeLimit(t *object.Thread, limit object.Value) (int, error) {
	s := stateOf(t)
	old := s.fieldLimit
	if limit.IsNull() {
		return old, nil
	}
	if !limit.Is(object.IntType) {
		return 0, t.TypeErrorf("limit must be an integer")
	}
	n, err := t.ToInt(limit)
	if err == nil {
		s.fieldLimit = n
	}
	return old, err
}

//py:function register_dialect(name, dialect=?, /, **fmtparams)
//py:doc (name, /, dialect='excel', **fmtparams)
//py:doc --
//py:doc Give a name to a dialect.
func registerDialect(t *object.Thread, name, base object.Value, settings *object.Dict) error {
	if !name.IsA(object.StrType) {
		return t.TypeErrorf("dialect name must be a string")
	}
	d, err := deriveDialect(t, base, settings)
	if err != nil {
		return err
	}
	return stateOf(t).dialects.Set(t, name, d.Value())
}

//py:function unregister_dialect(name)
//py:doc Forget a named dialect.
func unregisterDialect(t *object.Thread, name object.Value) error {
	d, err := stateOf(t).dialects.Pop(t, name)
	return checkKnown(t, d, err)
}

//py:function get_dialect(name)
//py:doc Return a named dialect.
func getDialect(t *object.Thread, name object.Value) (object.Value, error) {
	d, err := stateOf(t).dialects.Get(t, name)
	return d, checkKnown(t, d, err)
}

func checkKnown(t *object.Thread, d object.Value, err error) error {
	if err == nil && d.IsNull() {
		return t.Errorf(csvError, "unknown dialect")
	}
	return err
}

//py:function list_dialects()
//py:doc Return the names of the dialects.
func listDialects(t *object.Thread) (*object.List, error) {
	return t.ListOf(stateOf(t).dialects.Value())
}
