package leaf

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/temporal"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

// TzInfo is the zone of a time that was parsed.
//
//py:type pydantic_core._pydantic_core.TzInfo base=datetime.TZInfoType
//py:doc A time zone with a fixed offset from UTC.
type TzInfo struct {
	datetime.TZInfo
	seconds int
}

var utc = (&TzInfo{TZInfo: datetime.TZInfo{Header: object.SharedHeader(TzInfoType)}}).Value()

func isOffset(seconds int) bool {
	return -temporal.SecondsPerDay < seconds && seconds < temporal.SecondsPerDay
}

func newZone(t *object.Thread, seconds int) object.Value {
	if seconds == 0 {
		return utc
	}
	z := object.New[TzInfo](t, TzInfoType)
	z.seconds = seconds
	return z.Value()
}

// offsetOf asks a tzinfo for its offset at a datetime or None, and rounds that to seconds.
func offsetOf(t *object.Thread, zone, at object.Value) (offset int, isKnown bool, err error) {
	if z, ok := AsTzInfo(zone); ok {
		return z.seconds, true, nil
	}
	answer, err := t.CallMethod(zone, names.utcoffset, at)
	if err != nil || answer.IsNone() {
		return 0, false, err
	}
	seconds, micros, ok := datetime.DurationOf(answer)
	if !ok {
		return 0, false, schema.WrongType(t, answer, "timedelta")
	}
	return clampToInt32(math.Round(float64(seconds) + float64(micros)/temporal.MicrosPerSecond)), true, nil
}

func clampToInt32(x float64) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(min(max(x, math.MinInt32), math.MaxInt32))
}

//py:new TzInfo(seconds=0.0)
func newTzInfo(t *object.Thread, _ *object.Type, offset float64) (object.Value, error) {
	seconds := clampToInt32(offset)
	if !isOffset(seconds) {
		return object.Null, t.ValueErrorf("TzInfo offset must be strictly between -86400 and 86400 (24 hours) seconds, got %d", seconds)
	}
	return newZone(t, seconds), nil
}

//py:method utcoffset(dt)
func (z *TzInfo) utcOffset(t *object.Thread, _ object.Value) object.Value {
	return datetime.NewSeconds(t, int64(z.seconds))
}

//py:method tzname(dt)
func (z *TzInfo) name(object.Value) string { return z.str() }

//py:method dst(dt)
func (*TzInfo) dst(object.Value) {}

//py:method fromutc(dt)
func (z *TzInfo) fromUTC(t *object.Thread, moment object.Value) (object.Value, error) {
	if !moment.IsA(datetimeType) {
		return object.Null, schema.WrongArgument(t, "dt", moment, "datetime")
	}
	return t.CallMethod(moment, names.__add__, z.utcOffset(t, object.None))
}

//py:slot Str
func (z *TzInfo) str() string {
	if z.seconds == 0 {
		return "UTC"
	}
	sign, n := '+', z.seconds
	if n < 0 {
		sign, n = '-', -n
	}
	return fmt.Sprintf("%c%02d:%02d", sign, n/3600, n/60%60) + strings.TrimSuffix(fmt.Sprintf(":%02d", n%60), ":00")
}

//py:slot Repr
func (z *TzInfo) repr() string { return fmt.Sprintf("TzInfo(%d)", z.seconds) }

//py:slot Hash
func (z *TzInfo) hash() int64 { return int64(z.seconds) + temporal.SecondsPerDay }

//py:slot Compare
func (z *TzInfo) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.IsA(datetime.TZInfoType) {
		return object.NotImplemented, nil
	}
	offset, isKnown, err := offsetOf(t, other, object.None)
	if !isKnown {
		return object.NotImplemented, err
	}
	return object.Bool(op.Holds(cmp.Compare(z.seconds, offset))), nil
}

//py:method __deepcopy__(_memo)
func (z *TzInfo) deepCopy(t *object.Thread, _ *object.Dict) object.Value {
	return newZone(t, z.seconds)
}

//py:method __reduce__()
func (z *TzInfo) reduce(t *object.Thread) object.Value {
	return t.Pack(TzInfoType.Value(), t.Pack(object.Int(z.seconds)))
}
