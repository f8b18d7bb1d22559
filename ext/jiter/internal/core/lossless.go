package core

import (
	"strings"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/internal/engine/object"
)

//py:type jiter.LosslessFloat
//py:doc A number from JSON, as it was written.
type losslessFloat struct {
	object.Header
	text string
}

func losslessFloatOf(t *object.Thread, text string) (object.Value, error) {
	if err := t.Reserve(len(text)); err != nil {
		return object.Null, err
	}
	t.Charge(len(text))
	f := object.New[losslessFloat](t, losslessFloatType)
	f.text = strings.Clone(text)
	return f.Value(), nil
}

func decimalOf(t *object.Thread, text string) (object.Value, error) {
	return t.CallImported("decimal", names.Decimal, t.CopyStr(text, len(text)).Value())
}

//py:new LosslessFloat(raw)
func newLosslessFloat(t *object.Thread, _ *object.Type, raw object.Value) (object.Value, error) {
	if raw.IsA(object.StrType) {
		return object.Null, t.TypeErrorf("argument 'raw': Can't extract `str` to `Vec`")
	} else if !raw.IsSequence() {
		return object.Null, jsonparse.WrongType(t, "raw", raw, "Sequence")
	}
	b, err := t.BytesOf(raw)
	if err != nil {
		return object.Null, err
	}
	defer t.Release(t.Hold(b.Value()))
	if _, err := jsonparse.LoadFloat(t, b.Data()); err != nil {
		return object.Null, err
	}
	return losslessFloatOf(t, b.Data())
}

//py:method as_decimal()
//py:doc Return the number as a Decimal.
func (f *losslessFloat) asDecimal(t *object.Thread) (object.Value, error) {
	return decimalOf(t, f.text)
}

//py:slot Float
func (f *losslessFloat) float(t *object.Thread) (float64, error) {
	return jsonparse.LoadFloat(t, f.text)
}

//py:method __bytes__()
func (f *losslessFloat) bytes() []byte { return []byte(f.text) }

//py:slot Str
func (f *losslessFloat) str() string { return f.text }

//py:slot Repr
func (f *losslessFloat) repr() string { return "LosslessFloat(" + f.text + ")" }
