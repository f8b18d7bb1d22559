package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/subpy/subpy/internal/algo/wtf8"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type _csv.Dialect subclassable
//py:doc The conventions of a kind of CSV file.
type dialect struct {
	object.Header
	syntax syntax
}

// deriveDialect is Dialect(base, **settings). base may be null.
func deriveDialect(t *object.Thread, base object.Value, settings *object.Dict) (*dialect, error) {
	var args []object.Value
	if !base.IsNull() {
		args = append(args, base)
	}
	v, err := t.CallDict(dialectType.Value(), args, settings)
	if err != nil {
		return nil, err
	}
	return object.Unchecked[dialect](v), nil
}

//py:new Dialect(dialect=?, delimiter=?, doublequote=?, escapechar=?, lineterminator=?, quotechar=?, quoting=?, skipinitialspace=?, strict=?)
func newDialect(t *object.Thread, cls *object.Type,
	base, delimiter, doubleQuote, escape, lineTerminator, quote, quoting, skipInitialSpace, strict object.Value,
) (_ *dialect, err error) {
	if !base.IsNull() && base.IsA(object.StrType) {
		if base, err = getDialect(t, base); err != nil {
			return nil, err
		}
	}
	overrides := []object.Value{delimiter, doubleQuote, escape, lineTerminator, quote, quoting, skipInitialSpace, strict}
	if !base.IsNull() && base.IsA(dialectType) && !slices.ContainsFunc(overrides, func(v object.Value) bool { return !v.IsNull() }) {
		return object.Unchecked[dialect](base), nil
	}
	defer t.Release(t.Hold(base))
	in := settingsReader{t: t, base: base}
	s := syntax{
		delimiter:      in.char(names.delimiter, delimiter, ','),
		doubleQuote:    in.flag(names.doublequote, doubleQuote, true),
		escape:         in.char(names.escapechar, escape, unset),
		lineTerminator: in.lineTerminator(lineTerminator),
		quote:          in.char(names.quotechar, quote, '"'),
	}
	s.quoting = in.quoting(quoting, s.quote)
	s.skipInitialSpace = in.flag(names.skipinitialspace, skipInitialSpace, false)
	s.strict = in.flag(names.strict, strict, false)
	if in.err != nil {
		return nil, in.err
	}
	d := object.New[dialect](t, cls)
	d.syntax = s
	return d, d.validate(t)
}

// A settingsReader converts each setting from its argument, or else from an attribute of base.
// It keeps the first error, and does nothing after it.
type settingsReader struct {
	t    *object.Thread
	base object.Value
	err  error
}

func (r *settingsReader) find(name *object.Str, argument object.Value) (object.Value, bool) {
	if r.err == nil && argument.IsNull() && !r.base.IsNull() {
		argument, r.err = r.t.LookupAttr(r.base, name)
	}
	return argument, r.err == nil && !argument.IsNull()
}

func (r *settingsReader) flag(name *object.Str, argument object.Value, flag bool) bool {
	if v, ok := r.find(name, argument); ok {
		flag, r.err = r.t.Truth(v)
	}
	return flag
}

func (r *settingsReader) char(name *object.Str, argument object.Value, c rune) rune {
	v, ok := r.find(name, argument)
	switch {
	case !ok:
	case name == names.delimiter:
		c, r.err = r.t.ToRune(v, `"delimiter" must be a unicode character`)
	case v.IsNone():
		c = unset
	default:
		c, r.err = r.t.ToRune(v, `"`+name.Text()+`" must be a unicode character or None`)
	}
	return c
}

func (r *settingsReader) lineTerminator(argument object.Value) string {
	if v, ok := r.find(names.lineterminator, argument); ok {
		if s, ok := object.AsStr(v); ok {
			return s.Text()
		}
		r.err = r.t.TypeErrorf(`"lineterminator" must be a string, not %s`, v.TypeName())
	}
	return "\r\n"
}

func (r *settingsReader) quoting(argument object.Value, quote rune) quoting {
	v, ok := r.find(names.quoting, argument)
	switch {
	case !ok && quote == unset:
		return quoteNone
	case !ok:
	case !v.Is(object.IntType):
		r.err = r.t.TypeErrorf(`"quoting" must be an integer, not %s`, v.TypeName())
	default:
		var n int32
		n, r.err = r.t.ToInt32(v)
		return quoting(n)
	}
	return quoteMinimal
}

func (d *dialect) validate(t *object.Thread) error {
	s := &d.syntax
	if s.quoting < quoteMinimal || s.quoting > quoteNotNull {
		return t.TypeErrorf(`bad "quoting" value`)
	}
	if s.quote == unset && s.quoting != quoteNone {
		return t.TypeErrorf("quotechar must be set if quoting enabled")
	}
	culprit := cmp.Or(
		s.misfit("delimiter", s.delimiter, true),
		s.misfit("escapechar", s.escape, !s.skipInitialSpace),
		s.misfit("quotechar", s.quote, !s.skipInitialSpace),
		clash("delimiter or escapechar", s.delimiter, s.escape),
		clash("delimiter or quotechar", s.delimiter, s.quote),
		clash("escapechar or quotechar", s.escape, s.quote),
	)
	if culprit != "" {
		return t.ValueErrorf("bad %s value", culprit)
	}
	return nil
}

// misfit names the settings to blame if c cannot have a special meaning.
func (s *syntax) misfit(name string, c rune, mayBeSpace bool) string {
	switch {
	case isBreak(c) || c == ' ' && !mayBeSpace:
		return name
	case c != unset && strings.Contains(s.lineTerminator, wtf8.FromRunes(c)):
		return name + " or lineterminator"
	}
	return ""
}

func clash(culprits string, a, b rune) string {
	if a == b && a != unset {
		return culprits
	}
	return ""
}

func charOrNone(t *object.Thread, c rune) *object.Str {
	if c == unset {
		return nil
	}
	return t.Char(c)
}

//py:getter delimiter
func (d *dialect) delimiter(t *object.Thread) *object.Str { return t.Char(d.syntax.delimiter) }

//py:getter escapechar
func (d *dialect) escape(t *object.Thread) *object.Str { return charOrNone(t, d.syntax.escape) }

//py:getter quotechar
func (d *dialect) quote(t *object.Thread) *object.Str { return charOrNone(t, d.syntax.quote) }

//py:getter lineterminator
func (d *dialect) lineTerminator() string { return d.syntax.lineTerminator }

//py:getter quoting
func (d *dialect) quoting() int { return int(d.syntax.quoting) }

//py:getter doublequote
func (d *dialect) doubleQuote() bool { return d.syntax.doubleQuote }

//py:getter skipinitialspace
func (d *dialect) skipInitialSpace() bool { return d.syntax.skipInitialSpace }

//py:getter strict
func (d *dialect) strict() bool { return d.syntax.strict }

//py:method __reduce__(*args)
//py:method __reduce_ex__(*args)
func (d *dialect) reduce(t *object.Thread, _ []object.Value) error {
	return t.TypeErrorf("cannot pickle '%s' instances", d.Type().ShortName())
}
