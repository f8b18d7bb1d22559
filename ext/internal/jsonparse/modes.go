package jsonparse

import (
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// A CacheMode says which short strings are shared between documents.
type CacheMode uint8

// The cache modes.
const (
	CacheAll CacheMode = iota
	CacheKeys
	CacheNone
)

// A PartialMode says what becomes of a document that is cut short.
type PartialMode uint8

// The partial modes.
const (
	PartialOff             PartialMode = iota // it is a fault
	PartialOn                                 // its unfinished value is dropped
	PartialTrailingStrings                    // likewise, unless that is a string
)

// CacheModeOf converts the argument of some name. Null is CacheAll.
func CacheModeOf(t *object.Thread, argument string, v object.Value) (CacheMode, error) {
	switch v {
	case object.Bool(true):
		return CacheAll, nil
	case object.Bool(false):
		return CacheNone, nil
	}
	i, err := Choice(t, argument, v, "Invalid string cache mode, should be `'all'`, '`keys`', `'none`' or a `bool`", "all", "keys", "none")
	return CacheMode(i), err
}

// PartialModeOf converts the argument of some name. Null is PartialOff.
func PartialModeOf(t *object.Thread, argument string, v object.Value) (PartialMode, error) {
	switch v {
	case object.Bool(true):
		return PartialOn, nil
	case object.Bool(false):
		return PartialOff, nil
	}
	i, err := Choice(t, argument, v, "Invalid partial mode, should be `'off'`, `'on'`, `'trailing-strings'` or a `bool`", "off", "on", "trailing-strings")
	return PartialMode(i), err
}

// Choice finds an argument among choices, or raises the complaint. Null is the first choice.
func Choice(t *object.Thread, argument string, v object.Value, complaint string, choices ...string) (int, error) {
	if v.IsNull() {
		return 0, nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return 0, t.TypeErrorf("argument '%s': %s", argument, complaint)
	}
	if i := slices.Index(choices, s.Text()); i >= 0 {
		return i, nil
	}
	return 0, t.ValueErrorf("%s", complaint)
}

// Flag converts an argument that must be a bool, if it is not null.
func Flag(t *object.Thread, argument string, v object.Value, fallback bool) (bool, error) {
	switch {
	case v.IsNull():
		return fallback, nil
	case v.IsBool():
		return v == object.Bool(true), nil
	}
	return false, WrongType(t, argument, v, "bool")
}

// WrongType raises the TypeError for an argument that is not of the class wanted.
func WrongType(t *object.Thread, argument string, v object.Value, want string) error {
	if v.IsNone() {
		return t.TypeErrorf("argument '%s': 'None' is not an instance of '%s'", argument, want)
	}
	return t.TypeErrorf("argument '%s': '%s' object is not an instance of '%s'", argument, v.Type().QualName(), want)
}
