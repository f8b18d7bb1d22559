// Package locale is the module _locale. It has the C locale, with and without UTF-8 in its name,
// and each interpreter chooses for itself.
package locale

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module defines _locale.
var Module = &object.ModuleDef{
	Name:      "_locale",
	Doc:       "The conventions of the C locale.",
	Functions: functions,
	Types:     []*object.Type{localeError},
	Constants: addConstants,
}

//py:exception locale.Error var=localeError

// The categories have Linux's numbers on every system. There is no number 6 among them: that is LC_ALL.
var categories = [...]string{"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES"}

const (
	characterCategory = 0
	allCategories     = len(categories)
	utf8Locale        = "C.UTF-8"
)

func addConstants(add func(string, object.Value)) {
	for number, name := range categories {
		add(name, object.Int(number))
	}
	add("LC_ALL", object.Int(allCategories))
	add("CHAR_MAX", object.Int(math.MaxInt8))
	for item := range items {
		add(item.name, object.Int(item.key))
	}
}

// A choice has the name of a locale for each category.
type choice [len(categories)]string

//py:state
type state struct{ chosen choice }

var stateKey = object.NewStateKey[state]()

func current(t *object.Thread) *choice {
	c := &stateKey.Get(t).chosen
	if c[characterCategory] == "" {
		*c = choice{utf8Locale, "C", "C", "C", "C", "C"}
	}
	return c
}

func (c *choice) name(category int) string {
	if category != allCategories {
		return c[category]
	}
	if !slices.ContainsFunc(c[:], func(name string) bool { return name != c[0] }) {
		return c[0]
	}
	var parts []string
	for i, name := range c {
		parts = append(parts, categories[i]+"="+name)
	}
	return strings.Join(parts, ";")
}

// resolve returns the locale that a name gives to a category, or "" if there is none.
func resolve(t *object.Thread, category int, name string) string {
	switch name {
	case "C", "POSIX":
		return "C"
	case utf8Locale, "C.utf8", "C.UTF8", "C.utf-8":
		return name
	case "":
		// Programs ask for the user's locale as they start, and few are ready for a refusal.
		for _, variable := range []string{"LC_ALL", categories[category], "LANG"} {
			if wanted, _ := t.Interp.Host.Env.Get(variable); wanted != "" {
				return cmp.Or(resolve(t, category, wanted), utf8Locale)
			}
		}
		if category == characterCategory {
			return utf8Locale
		}
		return "C"
	}
	for part := range strings.SplitSeq(name, ";") {
		if own, ok := strings.CutPrefix(part, categories[category]+"="); ok && !strings.Contains(own, "=") {
			return resolve(t, category, own)
		}
	}
	return ""
}

//py:function setlocale(category, locale=None, /)
//py:doc Return the locale of a category, after changing it if one is given.
func setLocale(t *object.Thread, category int, name *object.Str) (string, error) {
	if category < 0 || category > allCategories {
		return "", t.Errorf(localeError, "locale query failed")
	}
	chosen := *current(t)
	if name != nil {
		if err := checkText(t, name.Text()); err != nil {
			return "", err
		}
		for i := range chosen {
			if category == i || category == allCategories {
				if chosen[i] = resolve(t, i, name.Text()); chosen[i] == "" {
					return "", t.Errorf(localeError, "unsupported locale setting")
				}
			}
		}
		*current(t) = chosen
	}
	return chosen.name(category), nil
}

//py:function localeconv()
//py:doc Return the conventions for numbers and money.
func conventions(t *object.Thread) *object.Dict {
	result := t.NewDict()
	for name := range strings.FieldsSeq("int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign thousands_sep") {
		result.SetStr(t, t.InternText(name), t.Text(""))
	}
	for name := range strings.FieldsSeq("int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn") {
		result.SetStr(t, t.InternText(name), object.Int(math.MaxInt8))
	}
	result.SetStr(t, names.decimal_point, t.Text("."))
	result.SetStr(t, names.grouping, t.NewList(nil).Value())
	result.SetStr(t, names.mon_grouping, t.NewList(nil).Value())
	return result
}

func checkText(t *object.Thread, text string) error {
	if strings.Contains(text, "\x00") {
		return t.ValueErrorf("embedded null character")
	}
	return nil
}

//py:function strcoll(os1, os2, /)
//py:doc Compare two strings by their code points.
func collate(t *object.Thread, a, b string) (int, error) {
	return strings.Compare(a, b), cmp.Or(checkText(t, a), checkText(t, b))
}

//py:function strxfrm(string, /)
//py:doc Return a key that sorts as strcoll does.
func sortKey(t *object.Thread, text string) (string, error) { return text, checkText(t, text) }

//py:function getencoding()
func encoding() string { return "UTF-8" }
