// Package unicodedata is the module unicodedata.
package unicodedata

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/pace"
	"github.com/subpy/subpy/internal/algo/ucd"
	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines unicodedata.
var Module = &object.ModuleDef{
	Name:      "unicodedata",
	Doc:       "The Unicode Character Database.",
	Types:     []*object.Type{oldDatabaseType},
	Constants: addConstants,
	Init:      addFunctions,
}

// oldDatabase is the type of ucd_3_2_0, its only instance.
//
//py:type unicodedata.UCD
//py:doc Version 3.2 of the database, which IDNA needs.
type oldDatabase struct{ object.Header }

func addConstants(add func(string, object.Value)) {
	add("unidata_version", object.SharedStr(ucd.Current.Version()).Value())
	add("ucd_3_2_0", (&oldDatabase{object.SharedHeader(oldDatabaseType)}).Value())
}

// addFunctions binds the methods of UCD to the module, where they consult the current version.
func addFunctions(t *object.Thread, m *object.Module) error {
	for name, attribute := range oldDatabaseType.Dict().All() {
		if method, ok := object.AsMethodDescriptor(attribute); ok {
			m.Set(t, object.Unchecked[object.Str](name), t.NewBuiltin(method.Def, m.Value()).Value())
		}
	}
	return nil
}

func databaseOf(self object.Value) ucd.Database {
	if self.Is(oldDatabaseType) {
		return ucd.V3_2
	}
	return ucd.Current
}

//py:getter unidata_version
func (*oldDatabase) version() string { return ucd.V3_2.Version() }

// A character is a str of one code point.
type character rune

func toCharacter(t *object.Thread, v object.Value) (character, error) {
	c, err := t.ToRune(v, "argument must be a unicode character")
	return character(c), err
}

func properties(self object.Value, c character) ucd.Properties {
	return databaseOf(self).Properties(rune(c))
}

// orDefault returns v if the character has it, or else the caller's default, or else a ValueError.
func orDefault(t *object.Thread, v object.Value, has bool, fallback object.Value, complaint string) (object.Value, error) {
	switch {
	case has:
		return v, nil
	case fallback.IsNull():
		return object.Null, t.ValueErrorf("%s", complaint)
	}
	return fallback, nil
}

//py:method UCD.decimal(chr, default=?, /)
//py:doc Return a character's value as a decimal digit, or else default, or raise ValueError.
func decimal(t *object.Thread, self object.Value, c character, fallback object.Value) (object.Value, error) {
	n := properties(self, c).Decimal
	return orDefault(t, object.Int(n), n >= 0, fallback, "not a decimal")
}

//py:method UCD.digit(chr, default=?, /)
//py:doc Return a character's value as a digit, or else default, or raise ValueError.
func digit(t *object.Thread, _ object.Value, c character, fallback object.Value) (object.Value, error) {
	n := ucd.Digit(rune(c))
	return orDefault(t, object.Int(n), n >= 0, fallback, "not a digit")
}

//py:method UCD.numeric(chr, default=?, /)
//py:doc Return a character's numeric value as a float, or else default, or raise ValueError.
func numeric(t *object.Thread, self object.Value, c character, fallback object.Value) (object.Value, error) {
	x, ok := properties(self, c).Numeric()
	return orDefault(t, object.Float(x), ok, fallback, "not a numeric character")
}

//py:method UCD.name(chr, default=?, /)
//py:doc Return a character's name, or else default, or raise ValueError.
func nameOf(t *object.Thread, self object.Value, c character, fallback object.Value) (object.Value, error) {
	name := databaseOf(self).Name(rune(c))
	return orDefault(t, t.Text(name), name != "", fallback, "no such name")
}

//py:method UCD.lookup(name, /)
//py:doc Return the character or sequence that has a name, or raise KeyError.
func lookup(t *object.Thread, self object.Value, v object.Value) (string, error) {
	const longestName = 256
	var name string
	if s, ok := object.AsStr(v); ok {
		name = s.Text()
	} else if data, err := t.ToBytes(v); err == nil {
		name = string(data)
	} else {
		return "", err
	}
	if len(name) > longestName {
		return "", t.Errorf(object.KeyError, "name too long")
	}
	text, ok := databaseOf(self).Lookup(name)
	if !ok {
		return "", t.Errorf(object.KeyError, "undefined character name '%s'", strings.ToValidUTF8(name, "\uFFFD"))
	}
	return text, nil
}

//py:method UCD.category(chr, /)
//py:doc Return a character's general category.
func category(self object.Value, c character) string { return properties(self, c).Category }

//py:method UCD.bidirectional(chr, /)
//py:doc Return a character's bidirectional class.
func bidirectional(self object.Value, c character) string { return properties(self, c).Bidirectional }

//py:method UCD.east_asian_width(chr, /)
//py:doc Return a character's East Asian width.
func eastAsianWidth(self object.Value, c character) string { return properties(self, c).EastAsianWidth }

//py:method UCD.combining(chr, /)
//py:doc Return a character's canonical combining class.
func combining(self object.Value, c character) int { return int(properties(self, c).Combining) }

//py:method UCD.mirrored(chr, /)
//py:doc Return 1 if a character is mirrored in right-to-left text, and otherwise 0.
func mirrored(self object.Value, c character) int64 {
	return object.Bool(properties(self, c).Mirrored).SmallInt()
}

//py:method UCD.decomposition(chr, /)
//py:doc Return a character's decomposition mapping, or an empty string.
func decomposition(self object.Value, c character) string {
	return databaseOf(self).Decomposition(rune(c))
}

//py:method UCD.normalize(form, unistr, /)
//py:doc Convert a string to the form NFC, NFKC, NFD or NFKD.
func normalize(t *object.Thread, self object.Value, formName string, s *object.Str) (*object.Str, error) {
	form, ok := ucd.FormNamed(formName)
	switch {
	case !ok && s.Len() > 0:
		return nil, t.ValueErrorf("invalid normalization form")
	case s.IsASCII():
		return s.Exact(t), nil
	}
	var b []byte
	m := pace.Meter{Poller: t}
	for piece := range form.Pieces(s.Text(), &m) {
		if err := t.Poll(); err != nil {
			return nil, err
		}
		if err := t.ReserveItems(len(piece), ucd.MaxExpansion); err != nil {
			return nil, err
		}
		normal, err := databaseOf(self).NormalizePolling(form, piece, t.Poll)
		if err != nil {
			return nil, err
		}
		if b, err = t.AppendText(b, normal); err != nil {
			return nil, err
		}
	}
	return t.BuiltStr(b), m.Err
}

//py:method UCD.is_normalized(form, unistr, /)
//py:doc Say whether a string is in the form NFC, NFKC, NFD or NFKD.
func isNormalized(t *object.Thread, self object.Value, formName string, s *object.Str) (bool, error) {
	normal, err := normalize(t, self, formName, s)
	return err == nil && normal.Equal(s), err
}
