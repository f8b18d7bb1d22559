package datetime

import (
	"github.com/subpy/subpy/internal/engine/object"
)

// TZInfo is the base of native time zones.
//
//py:type datetime.tzinfo subclassable
//py:doc The abstract base of time zones.
type TZInfo struct{ object.Header }

//py:new tzinfo(*args, **kwargs)
func newTZInfo(t *object.Thread, cls *object.Type, _ object.Args) *TZInfo {
	return object.New[TZInfo](t, cls)
}

// checkZone turns None into null.
func checkZone(t *object.Thread, zone object.Value) (object.Value, error) {
	switch {
	case zone.IsAbsent():
		return object.Null, nil
	case zone.IsA(TZInfoType):
		return zone, nil
	}
	return object.Null, t.TypeErrorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", zone.TypeName())
}

func checkOffset(t *object.Thread, d *delta) error {
	if micros, fits := d.total(); !fits || micros <= -day || micros >= day {
		return t.ValueErrorf("offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not %s", d.Value())
	}
	return nil
}

// asOffset returns the microseconds of a checked offset, or zero for none.
func (d *delta) asOffset() int64 {
	if d == nil {
		return 0
	}
	return d.seconds*second + d.micros
}

// askOffset calls utcoffset or dst. It returns nil for None, and if zone is null.
func askOffset(t *object.Thread, zone object.Value, method *object.Str, argument object.Value) (*delta, error) {
	if zone.IsNull() {
		return nil, nil
	}
	answer, err := t.CallMethod(zone, method, argument)
	if err != nil || answer.IsNone() {
		return nil, err
	}
	offset, ok := asDelta(answer)
	if !ok {
		return nil, t.TypeErrorf("tzinfo.%s() must return None or timedelta, not '%s'", method.Text(), answer.TypeName())
	}
	return offset, checkOffset(t, offset)
}

func errAbstract(t *object.Thread, method string) error {
	return t.Errorf(object.NotImplementedError, "a tzinfo subclass must implement %s()", method)
}

//py:method tzname(dt, /)
//py:doc Return the name of the zone at dt.
func (*TZInfo) abstractName(t *object.Thread, _ object.Value) error { return errAbstract(t, "tzname") }

//py:method utcoffset(dt, /)
//py:doc Return how far the zone is ahead of UTC at dt.
func (*TZInfo) abstractOffset(t *object.Thread, _ object.Value) error {
	return errAbstract(t, "utcoffset")
}

//py:method dst(dt, /)
//py:doc Return the adjustment for summer time at dt.
func (*TZInfo) abstractDST(t *object.Thread, _ object.Value) error { return errAbstract(t, "dst") }

// own checks the argument of fromutc.
func (z *TZInfo) own(t *object.Thread, v object.Value) (*datetime, error) {
	d, ok := asDatetime(v)
	if !ok {
		return nil, t.TypeErrorf("fromutc: argument must be a datetime")
	} else if d.zone != z.Value() {
		return nil, t.ValueErrorf("fromutc: dt.tzinfo is not self")
	}
	return d, nil
}

//py:method fromutc(dt, /)
//py:doc Return the local time at which UTC has the fields of dt.
func (z *TZInfo) fromUTC(t *object.Thread, v object.Value) (object.Value, error) {
	d, err := z.own(t, v)
	if err != nil {
		return object.Null, err
	}
	require := func(method *object.Str, of object.Value, complaint string) (offset *delta) {
		if err != nil {
			return nil
		}
		if offset, err = askOffset(t, z.Value(), method, of); err == nil && offset == nil {
			err = t.ValueErrorf("fromutc: %s", complaint)
		}
		return offset
	}
	offset := require(names.utcoffset, v, "non-None utcoffset() result required").asOffset()
	offset -= require(names.dst, v, "non-None dst() result required").asOffset()
	if err != nil {
		return object.Null, err
	}
	standard, err := d.plus(t, spanOf(0, offset))
	defer t.Release(t.Hold(standard))
	summer := require(names.dst, standard, "tz.dst() gave inconsistent results; cannot convert").asOffset()
	if err != nil || summer == 0 {
		return standard, err
	}
	return d.plus(t, spanOf(0, offset+summer))
}

//py:type datetime.timezone base=TZInfoType attrs=timezoneAttributes
//py:doc A time zone at a fixed offset from UTC.
type timezone struct {
	TZInfo
	offset *delta
	name   object.Value // may be null
}

func isFixed(zone object.Value) bool { return !zone.IsNull() && zone.Is(timezoneType) }

func sharedZone(offset int64) *timezone {
	return &timezone{TZInfo: TZInfo{object.SharedHeader(timezoneType)}, offset: sharedDelta(spanOf(0, offset))}
}

var utc = sharedZone(0)

func timezoneAttributes(add func(string, object.Value)) {
	add("utc", utc.Value())
	add("min", sharedZone(minute-day).Value())
	add("max", sharedZone(day-minute).Value())
}

//py:new timezone(offset, name=?)
func newTimezone(t *object.Thread, cls *object.Type, offset *delta, name object.Value) (object.Value, error) {
	if name.IsNull() && !offset.isNonzero() {
		return utc.Value(), nil
	}
	if !name.IsNull() && !name.IsA(object.StrType) {
		return object.Null, t.TypeErrorf("timezone() argument 2 must be str, not %s", name.TypeName())
	}
	z := object.New[timezone](t, cls)
	z.offset, z.name = offset, name
	return z.Value(), checkOffset(t, offset)
}

func checkMoment(t *object.Thread, method string, v object.Value) error {
	if v.IsNone() || v.IsA(datetimeType) {
		return nil
	}
	return t.TypeErrorf("%s(dt) argument must be a datetime instance or None, not %s", method, v.TypeName())
}

//py:method tzname(dt, /)
//py:doc Return the zone's name, or one such as UTC+01:00.
func (z *timezone) getName(t *object.Thread, v object.Value) (object.Value, error) {
	return z.str(t), checkMoment(t, "tzname", v)
}

//py:method utcoffset(dt, /)
//py:doc Return the fixed offset.
func (z *timezone) getOffset(t *object.Thread, v object.Value) (*delta, error) {
	return z.offset, checkMoment(t, "utcoffset", v)
}

//py:method dst(dt, /)
//py:doc Return None.
func (*timezone) getDST(t *object.Thread, v object.Value) error { return checkMoment(t, "dst", v) }

//py:method fromutc(dt, /)
//py:doc Return dt plus the offset.
func (z *timezone) fromUTC(t *object.Thread, v object.Value) (object.Value, error) {
	d, err := z.own(t, v)
	if err != nil {
		return object.Null, err
	}
	return d.plus(t, z.offset.span)
}

//py:slot Compare
func (z *timezone) compare(other object.Value, op object.CompareOp) object.Value {
	if y, ok := asTimezone(other); ok && op.IsEquality() {
		return z.offset.compare(y.offset.Value(), op)
	}
	return object.NotImplemented
}

//py:slot Hash
func (z *timezone) hash() int64 { return z.offset.hash() }

//py:slot Str
func (z *timezone) str(t *object.Thread) object.Value {
	switch {
	case !z.name.IsNull():
		return z.name
	case !z.offset.isNonzero():
		return t.Text("UTC")
	}
	return t.Text(string(appendOffset([]byte("UTC"), z.offset, ":")))
}

//py:slot Repr
func (z *timezone) repr(t *object.Thread) (_ object.Value, err error) {
	text := ".utc"
	if !z.name.IsNull() {
		text, err = t.Sprintf("(%s, %s)", z.offset.Value(), z.name)
	} else if z != utc {
		text, err = t.Sprintf("(%s)", z.offset.Value())
	}
	return t.Text("datetime.timezone" + text), err
}
