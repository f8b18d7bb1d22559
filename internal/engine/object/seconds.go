package object

import (
	"math"
	"time"
)

// Seconds is a length of time that Python code gives as an int or a float.
type Seconds time.Duration

// ToSeconds converts a length of time, rounding away from zero so that no wait ends early.
func ToSeconds(t *Thread, v Value) (Seconds, error) {
	length, isFloat := AsFloat(v)
	if !isFloat {
		if !v.HasIndex() {
			return 0, t.TypeErrorf("'%s' object cannot be interpreted as an integer or float", v.TypeName())
		}
		whole, err := t.ToSize(v, nil)
		if err != nil {
			return 0, err
		}
		length = float64(whole)
	}
	switch nanoseconds := math.Copysign(math.Ceil(math.Abs(length)*1e9), length); {
	case math.IsNaN(length):
		return 0, t.ValueErrorf("Invalid value NaN (not a number)")
	case math.Abs(nanoseconds) >= math.MaxInt64:
		return 0, t.Errorf(OverflowError, "timestamp out of range for C PyTime_t")
	default:
		return Seconds(nanoseconds), nil
	}
}
