package leaf

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/release"
	"github.com/subpy/subpy/internal/engine/object"
)

type complexLeaf struct{ basics }

// Validate heeds only the strictness of the schema, and not that of the call, as pydantic does.
func (l *complexLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t, isText, otherwise := m.T, v.IsA(object.StrType), failure.ComplexType
	isPlainNumber := v.Is(object.IntType) || v.Is(object.FloatType)
	switch {
	case v.IsA(object.ComplexType):
		m.Floor(input.Strict)
		return v, nil
	case l.isStrict && m.Kind == input.Python:
		return reject(t, failure.IsInstanceOf, v, t.Text("complex"))
	case m.Kind == input.Python:
		if release.Is212(t) && !isText && !isPlainNumber {
			return reject(t, otherwise, v)
		}
		m.Floor(input.Lax)
	case isText:
		m.Floor(input.Strict)
		otherwise = failure.ComplexStrParsing
	case !isPlainNumber || isHugeInJSON(m, v):
		return reject(t, otherwise, v)
	case l.isStrict:
		return reject(t, failure.ComplexStrParsing, v)
	default:
		m.Floor(input.Lax)
	}
	result, err := t.Call(object.ComplexType.Value(), v)
	if failure.IsOrdinary(err) {
		return reject(t, otherwise, v)
	}
	return result, err
}
