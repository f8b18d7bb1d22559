package interp

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// literal returns a default as Python source: an ellipsis if it has no plain spelling, and "" if v is invalid.
// The text is ASCII, as inspect.signature demands.
func literal(v reflect.Value) string {
	if !v.IsValid() {
		return ""
	}
	switch {
	case isNillable(v.Type()) && v.IsNil():
		return "None"
	case v.Kind() == reflect.Interface:
		return literal(v.Elem())
	case v.Type() == durationType || v.Type() == jsonNumberType || formOf(v.Type()).marshals():
	case v.Kind() == reflect.Bool && v.Bool():
		return "True"
	case v.Kind() == reflect.Bool:
		return "False"
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat() && !math.IsInf(v.Float(), 0) && !math.IsNaN(v.Float()):
		text := strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case v.Kind() == reflect.String && utf8.ValidString(v.String()):
		return strconv.QuoteToASCII(v.String()) // Python knows all of its escapes
	}
	return "..."
}
