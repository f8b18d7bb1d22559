package leaf

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/internal/engine/object"
)

type decimalLeaf struct {
	basics
	class, parseError    schema.Ref
	allowsInfNaN         bool
	maxDigits, maxPlaces int // or -1
	multipleOf           schema.Ref
	bounds               []bound[schema.Ref]
}

func compileDecimal(d, config schema.Dict) input.Leaf {
	l := &decimalLeaf{
		basics:       basicsOf("decimal", d, config),
		class:        keepImported(d, "decimal", names.Decimal),
		parseError:   keepImported(d, "decimal", names.DecimalException),
		allowsInfNaN: d.Setting(config, names.allow_inf_nan).Or(false),
		maxDigits:    d.Size(names.max_digits),
		maxPlaces:    d.Size(names.decimal_places),
	}
	if d.Err != nil {
		return l
	}
	if !d.Table.At(l.class).IsA(object.TypeType) || !d.Table.At(l.parseError).IsA(object.TypeType) {
		d.Failf("decimal.Decimal or decimal.DecimalException is not a class")
	}
	if l.allowsInfNaN && l.countsDigits() {
		d.Fail(d.T.ValueErrorf("allow_inf_nan=True cannot be used with max_digits or decimal_places"))
	}
	keep := func(v object.Value) (schema.Ref, error) {
		limit, err := l.convert(&input.Mode{T: d.T, Table: d.Table, Strict: schema.Off}, v)
		return d.Keep(limit), err
	}
	if d.Has(names.multiple_of) && d.Err == nil {
		var err error
		l.multipleOf, err = keep(d.Get(names.multiple_of))
		d.Fail(uncoercible(d.T, err, names.multiple_of, "Decimal"))
	}
	l.bounds = boundsOf(d, "Decimal", keep)
	return l
}

func (l *decimalLeaf) countsDigits() bool { return l.maxDigits >= 0 || l.maxPlaces >= 0 }

func (l *decimalLeaf) convert(m *input.Mode, v object.Value) (_ object.Value, err error) {
	t, class, source := m.T, object.Unchecked[object.Type](m.Table.At(l.class)), v
	x, isFloat := object.AsFloat(v)
	switch {
	case v.Is(class):
		return v, nil
	case v.IsA(class):
		m.Floor(input.Strict)
		return t.Call(class.Value(), v)
	case l.wantsInstance(m):
		return reject(t, failure.IsInstanceOf, v, t.Text(class.QualName()))
	case isFloat && m.Kind == input.JSON:
		source = t.Text(failure.FormatFloat(x))
	case isFloat:
		text, err := t.Str(v)
		if err != nil {
			return object.Null, err
		}
		source = text.Value()
	case v.IsA(object.StrType), v.IsInt() && !v.IsBool():
	case !v.Is(object.TupleType) || release.Is212(t):
		return reject(t, failure.DecimalType, v)
	}
	floorForText(m)
	result, err := t.Call(class.Value(), source)
	switch {
	case failure.IsOrdinary(err) && v.Is(object.TupleType), object.Matches(err, object.TypeError):
		return reject(t, failure.DecimalType, v)
	case object.Matches(err, object.Unchecked[object.Type](m.Table.At(l.parseError))):
		return reject(t, failure.DecimalParsing, v)
	}
	return result, err
}

func (l *decimalLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t := m.T
	number, err := l.convert(m, v)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(number))
	if !l.allowsInfNaN {
		if isFinite, err := ask(t, number, names.is_finite); err != nil || !isFinite {
			return object.Null, orReject(t, err, failure.FiniteNumber, v)
		}
	}
	if l.countsDigits() {
		if err := l.checkDigits(t, v, number); err != nil {
			return object.Null, err
		}
	}
	if step := m.Table.At(l.multipleOf); !step.IsNull() {
		if ok, err := isMultiple(t, number, step); err != nil || !ok {
			return object.Null, orReject(t, err, failure.MultipleOf, v, step)
		}
	}
	isNaN := false
	if l.allowsInfNaN && l.bounds != nil {
		isNaN, err = ask(t, number, names.is_nan)
	}
	for _, b := range l.bounds {
		limit, holds := m.Table.At(b.limit), false
		if !isNaN && err == nil {
			holds, err = t.Compare(b.op, number, limit)
		}
		if err != nil || !holds {
			return object.Null, orReject(t, err, b.kind, v, limit)
		}
	}
	return number, nil
}

// orReject returns err or, if that is nil, a rejection.
func orReject(t *object.Thread, err error, kind *failure.Kind, v object.Value, context ...object.Value) error {
	if err != nil {
		return err
	}
	return failure.New(t, kind, v, context...)
}

func ask(t *object.Thread, number object.Value, method *object.Str) (bool, error) {
	answer, err := t.CallMethod(number, method)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

func isMultiple(t *object.Thread, number, step object.Value) (bool, error) {
	quotient, err := t.Binary(object.OpTrueDiv, number, step)
	if err != nil {
		return false, err
	}
	defer t.Release(t.Hold(quotient))
	fraction, err := t.Binary(object.OpMod, quotient, object.Int(1))
	if err != nil {
		return false, err
	}
	t.Hold(fraction)
	return t.Equal(fraction, object.Int(0))
}

// A shape counts the digits of a number, in all and after the point.
type shape struct{ digits, places int64 }

func shapeOf(t *object.Thread, number object.Value) (shape, error) {
	defer t.Release(t.Hold(number))
	parts, err := t.CallMethod(number, names.as_tuple)
	if err != nil {
		return shape{}, err
	}
	tuple, ok := object.AsTuple(parts)
	if !ok || len(tuple.Items) != 3 || !tuple.Items[1].IsA(object.TupleType) || !tuple.Items[2].IsSmallInt() {
		return shape{}, t.TypeErrorf("as_tuple() must return a sign, digits and an exponent")
	}
	digits, exponent := int64(len(object.Unchecked[object.Tuple](tuple.Items[1]).Items)), tuple.Items[2].SmallInt()
	return shape{max(digits+max(exponent, 0), -exponent), max(-exponent, 0)}, nil
}

// checkDigits lets a number pass each limit either as it is written or without its trailing zeros.
func (l *decimalLeaf) checkDigits(t *object.Thread, v, number object.Value) error {
	written, err := shapeOf(t, number)
	if err != nil {
		return err
	}
	least := written
	if normal, err := t.CallMethod(number, names.normalize); err == nil {
		if least, err = shapeOf(t, normal); err != nil {
			return err
		}
	} else if !failure.IsOrdinary(err) {
		return err
	}
	whole := max(l.maxDigits-l.maxPlaces, 0)
	switch {
	case l.maxDigits >= 0 && min(written.digits, least.digits) > int64(l.maxDigits):
		return failure.New(t, failure.DecimalMaxDigits, v, object.Int(l.maxDigits))
	case l.maxPlaces >= 0 && min(written.places, least.places) > int64(l.maxPlaces):
		return failure.New(t, failure.DecimalMaxPlaces, v, object.Int(l.maxPlaces))
	case l.maxDigits >= 0 && l.maxPlaces >= 0 && min(written.digits-written.places, least.digits-least.places) > int64(whole):
		return failure.New(t, failure.DecimalWholeDigits, v, object.Int(whole))
	}
	return nil
}
