package interp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

// Classes of the standard library are known by name, so that asking about one imports nothing.

// derivesFrom reports whether class is, or derives from, one of the named classes of a module.
func derivesFrom(class *object.Type, module string, names ...string) bool {
	return slices.ContainsFunc(class.MRO(), func(base *object.Type) bool {
		if !slices.Contains(names, base.ShortName()) {
			return false
		}
		home := base.ModuleName()
		return home == module || strings.TrimPrefix(home, "_py") == module // the version in pure Python
	})
}

func isDecimal(class *object.Type) bool  { return derivesFrom(class, "decimal", "Decimal") }
func isUUID(class *object.Type) bool     { return derivesFrom(class, "uuid", "UUID") }
func isDate(class *object.Type) bool     { return derivesFrom(class, "datetime", "date") }
func isDatetime(class *object.Type) bool { return derivesFrom(class, "datetime", "datetime") }
func isDuration(class *object.Type) bool { return derivesFrom(class, "datetime", "timedelta") }
func hasISOForm(class *object.Type) bool { return derivesFrom(class, "datetime", "date", "time") }

// isTextual reports whether the values of a class other than str have a text that says all about them.
func isTextual(class *object.Type) bool {
	return class != object.StrType && (isDecimal(class) || isUUID(class) || hasISOForm(class) ||
		derivesFrom(class, "fractions", "Fraction") || derivesFrom(class, "pathlib", "PurePath") ||
		derivesFrom(class, "ipaddress", "_IPAddressBase"))
}

// textOf converts a str, or a value of a textual class.
func (d *decoder) textOf(v object.Value) (_ string, err error) {
	if !v.IsA(object.StrType) && hasISOForm(v.Type()) {
		if v, err = d.t.CallMethod(v, names.isoformat); err != nil {
			return "", err
		}
		d.t.Hold(v)
	}
	s, ok := object.AsStr(v)
	if !ok {
		if s, err = d.t.Str(v); err != nil {
			return "", err
		}
	}
	text, ok := wtf8.ToOS(s.Text())
	if !ok {
		return "", &ValueError{Reason: "the str has a lone surrogate, which UTF-8 cannot hold"}
	}
	return text, d.spend(len(text))
}

// isCollection reports whether v is a sequence, a set or a view of a mapping.
func isCollection(v object.Value) bool {
	_, isSet := object.AsAnySet(v)
	return isSet || v.Type().Has(object.FlagSequence) ||
		v.IsA(object.DictViewType) || v.IsA(object.DictValuesViewType) || v.IsA(object.DictItemsViewType) ||
		!v.Type().IsShared() && derivesFrom(v.Type(), "collections.abc", "MappingView", "Set")
}

func isDataclass(v object.Value) bool { return !v.Type().Lookup(names.__dataclass_fields__).IsNull() }

func isEnum(class *object.Type) bool { return !class.IsShared() && derivesFrom(class, "enum", "Enum") }

// unwrapEnum returns the value of a member of an enum, held, and anything else as it is.
func (d *decoder) unwrapEnum(v object.Value) (_ object.Value, err error) {
	for depth := 0; isEnum(v.Type()); depth++ {
		if depth == maxNesting {
			return object.Null, tooDeep()
		}
		if v, err = d.t.GetAttr(v, names._value_); err != nil {
			return object.Null, err
		}
		d.t.Hold(v)
	}
	return v, nil
}

// wholeDecimal returns the int that a Decimal equals.
func (d *decoder) wholeDecimal(v object.Value, into reflect.Value) (object.Value, error) {
	n, err := d.t.IntOf(v)
	isWhole := false
	if err == nil {
		d.t.Hold(n)
		isWhole, err = d.t.Equal(n, v)
	}
	if err == nil && !isWhole || object.Matches(err, object.ValueError) || object.Matches(err, object.OverflowError) {
		err = &ValueError{Reason: fmt.Sprintf("want %v, got a Decimal that is not whole", into.Type())}
	}
	return n, err
}
