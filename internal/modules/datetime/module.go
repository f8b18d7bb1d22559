// Package datetime is the module _datetime.
//
// Offsets, and moments of the years 1 to 9999, are counts of microseconds in an int64. A moment counts from 1970.
package datetime

import "github.com/subpy/subpy/internal/engine/object"

//go:generate go run github.com/subpy/subpy/internal/tools/pygen

// Module is _datetime.
var Module = &object.ModuleDef{
	Name:  "_datetime",
	Doc:   "Dates, times of day, durations and time zones.",
	Types: []*object.Type{dateType, datetimeType, timeOfDayType, deltaType, TZInfoType, timezoneType},
	Constants: func(add func(string, object.Value)) {
		add("MINYEAR", object.Int(minYear))
		add("MAXYEAR", object.Int(maxYear))
		add("UTC", utc.Value())
	},
}

// Units, in microseconds.
const (
	millisecond = 1000
	second      = 1000 * millisecond
	minute      = 60 * second
	hour        = 60 * minute
	day         = 24 * hour
)

const secondsPerDay = day / second

// floorDivide is divmod for a positive divisor.
func floorDivide(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}

// hashOf spreads n over the low bits, which whole seconds would leave empty.
func hashOf(n int64) int64 {
	mixed := uint64(n) * 0x9E3779B97F4A7C15
	return int64((mixed ^ mixed>>32) >> 1)
}

// override stores each argument that was given in the field of the same position.
func override(t *object.Thread, fields []int32, args ...object.Value) (err error) {
	for i, arg := range args {
		if arg.IsNull() {
			continue
		}
		if fields[i], err = t.ToInt32(arg); err != nil {
			return err
		}
	}
	return nil
}

// requireDay checks the arguments that only a pickle may omit.
func requireDay(t *object.Thread, month, day object.Value) error {
	switch {
	case month.IsNull():
		return t.TypeErrorf("function missing required argument 'month' (pos 2)")
	case day.IsNull():
		return t.TypeErrorf("function missing required argument 'day' (pos 3)")
	}
	return nil
}
