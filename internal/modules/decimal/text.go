package decimal

import (
	"strings"

	"github.com/subpy/subpy/internal/algo/decnum"
	"github.com/subpy/subpy/internal/engine/object"
)

// render returns the text of x in the thread's scratch buffer.
func render(t *object.Thread, x number, notation decnum.Notation) ([]byte, error) {
	var scratch []byte
	if x.Size() == 0 { // a longer number polls, which may run code that uses the buffer
		scratch = calculatorKey.OfThread(t).text[:0]
	}
	return evaluate(t, func(k *calc) []byte { return k.Append(scratch, x, notation) })
}

func spell(t *object.Thread, x number, engineering bool, ctx object.Value) (*object.Str, error) {
	c, err := contextOr(t, ctx)
	if err != nil {
		return nil, err
	}
	text, err := render(t, x, decnum.Notation{Engineering: engineering, Capitals: c.capitals})
	return t.CopyStr(object.ViewString(text), len(text)), err
}

//py:slot Str
func (d *decimal) str(t *object.Thread) (*object.Str, error) {
	return spell(t, d.number, false, object.None)
}

//py:slot Repr
func (d *decimal) repr(t *object.Thread) (string, error) {
	s, err := d.str(t)
	if err != nil {
		return "", err
	}
	return "Decimal('" + s.Text() + "')", nil
}

//py:method to_eng_string(context=None)
//py:doc Return the text of the number, with an exponent that is a multiple of three if it needs one.
func (d *decimal) engineering(t *object.Thread, ctx object.Value) (*object.Str, error) {
	return spell(t, d.number, true, ctx)
}

//py:method to_eng_string(x, /)
//py:doc Return the text of x, with an exponent that is a multiple of three if it needs one.
func (c *context) engineering(t *object.Thread, x number) (*object.Str, error) {
	return spell(t, x, true, c.Value())
}

//py:method to_sci_string(x, /)
//py:doc Return the text of x, in scientific notation if it needs an exponent.
func (c *context) scientific(t *object.Thread, x number) (*object.Str, error) {
	return spell(t, x, false, c.Value())
}

//py:method __format__(format_spec, override=?, /)
func (d *decimal) format(t *object.Thread, spec, conventions object.Value) (text string, err error) {
	s, ok := object.AsStr(spec)
	if !ok {
		return "", t.TypeErrorf("format arg must be str")
	}
	c := currentContext(t)
	f, ok := decnum.ParseFormat(s.Text(), c.capitals)
	if !ok {
		return "", t.ValueErrorf("invalid format string")
	}
	if strings.HasSuffix(s.Text(), "N") {
		if err := t.Warn(object.DeprecationWarning, "Format specifier 'N' is deprecated and slated for removal in Python 3.18"); err != nil {
			return "", err
		}
	}
	if f.Localized && conventions.IsNull() {
		if conventions, err = t.CallImported("locale", names.localeconv); err != nil {
			return "", err
		}
	}
	if !conventions.IsNull() {
		if err := localize(t, &f, conventions); err != nil {
			return "", err
		}
	}
	err = c.run(t, func(k *calc) { text = k.Format(d.number, &f) })
	return text, err
}

// localize applies a dict like that of locale.localeconv, whose grouping may also be a str.
func localize(t *object.Thread, f *decnum.Format, conventions object.Value) error {
	d, ok := object.AsDict(conventions)
	if !ok {
		return t.TypeErrorf("optional argument must be a dict")
	}
	for key, field := range map[*object.Str]*string{names.decimal_point: &f.Point, names.thousands_sep: &f.Separator} {
		if v := d.GetStr(key); !v.IsNull() {
			s, ok := object.AsStr(v)
			if !ok {
				return t.TypeErrorf("%s must be a str", key.Text())
			}
			if s.Len() > 1 {
				return t.ValueErrorf("invalid override dict")
			}
			*field = s.Text()
		}
	}
	grouping := d.GetStr(names.grouping)
	if grouping.IsNull() {
		return nil
	}
	if s, ok := object.AsStr(grouping); ok {
		if f.Groups = []byte(s.Text()); !s.IsASCII() {
			return t.ValueErrorf("invalid override dict")
		}
		return nil
	}
	sizes, err := t.BytesOf(grouping)
	if err == nil {
		f.Groups = []byte(sizes.Data())
	}
	return err
}
