package leaf

import (
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/temporal"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

var _, _, _, timedeltaType = datetime.Classes()

type durationLeaf struct {
	basics
	format temporal.Format
	bounds []bound[temporal.Duration]
}

func compileDuration(d, config schema.Dict) input.Leaf {
	l := &durationLeaf{basics: basicsOf("timedelta", d, config), format: temporal.Format{IsPrecise: isPrecise(d, config)}}
	l.bounds = boundsOf(d, l.name, func(v object.Value) (temporal.Duration, error) {
		limit, err := readDuration(&input.Mode{T: d.T}, v, temporal.Format{}, false)
		return limit, explain(d.T, v, err, failure.TimeDeltaType, failure.TimeDeltaParsing)
	})
	return l
}

// readDuration converts a timedelta, text or a number. Its error is for explain.
func readDuration(m *input.Mode, v object.Value, format temporal.Format, isStrict bool) (temporal.Duration, error) {
	if seconds, micros, ok := datetime.DurationOf(v); ok {
		if !v.Is(timedeltaType) {
			m.Floor(input.Strict)
		}
		return temporal.Duration{Seconds: seconds, Micros: micros}, nil
	}
	switch text, isText, err := textOf(m.T, v); {
	case isStrict && m.Kind == input.Python:
		return temporal.Duration{}, errWrongType
	case err != nil:
		return temporal.Duration{}, err
	case isText:
		floorForText(m)
		return format.ParseDuration(text)
	}
	seconds, err := numberOf(m, v, isStrict)
	if err != nil {
		return temporal.Duration{}, err
	}
	return temporal.DurationOf(seconds)
}

func (l *durationLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t := m.T
	d, err := readDuration(m, v, l.format, m.IsStrict(l.isStrict))
	if err != nil {
		return object.Null, explain(t, v, err, failure.TimeDeltaType, failure.TimeDeltaParsing)
	}
	result := v
	if !v.IsA(timedeltaType) {
		if result, err = datetime.NewDuration(t, d.Seconds, d.Micros); err != nil {
			return object.Null, err
		}
	}
	for _, b := range l.bounds {
		if !b.op.Holds(d.Compare(b.limit)) {
			return reject(t, b.kind, result, t.Text(b.limit.String()))
		}
	}
	return result, nil
}
