package leaf

import (
	"errors"
	"math"

	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/input"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/temporal"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

var dateType, timeType, datetimeType, _ = datetime.Classes()

// A momentClass is what sets dates, times and datetimes apart.
type momentClass struct {
	typ                *object.Type
	wrongType, parsing *failure.Kind
	past, future       *failure.Kind
	parse              func(temporal.Format, string) (temporal.Moment, error)
	format             func(temporal.Moment) string
}

var (
	dates = &momentClass{
		dateType, failure.DateType, failure.DateParsing, failure.DatePast, failure.DateFuture,
		temporal.Format.ParseDate, temporal.Moment.DateText,
	}
	times = &momentClass{
		timeType, failure.TimeType, failure.TimeParsing, nil, nil,
		temporal.Format.ParseTime, temporal.Moment.TimeText,
	}
	datetimes = &momentClass{
		datetimeType, failure.DatetimeType, failure.DatetimeParsing, failure.DatetimePast, failure.DatetimeFuture,
		temporal.Format.ParseDatetime, temporal.Moment.DatetimeText,
	}
)

func (c *momentClass) has(v object.Value) bool {
	return v.IsA(c.typ) && (c != dates || !v.IsA(datetimeType))
}

// A momentLeaf validates a date, a time or a datetime.
type momentLeaf struct {
	basics
	class  *momentClass
	format temporal.Format
	bounds []bound[temporal.Moment]
	now    nowRule
	zone   zoneRule
}

func compileMoment(typ string, d, config schema.Dict) input.Leaf {
	l := &momentLeaf{basics: basicsOf(typ, d, config), class: datetimes}
	switch typ {
	case "date":
		l.class = dates
	case "time":
		l.class = times
	}
	if l.class != dates {
		l.format.IsPrecise, l.zone = isPrecise(d, config), zoneRuleOf(d)
	}
	if l.class != times {
		l.format.Unit, l.now = unitOf(config), nowRuleOf(d)
	}
	l.bounds = boundsOf(d, typ, func(v object.Value) (temporal.Moment, error) {
		if l.class.has(v) || l.class == datetimes && v.IsA(dateType) {
			return momentOf(d.T, v)
		}
		limit, err := l.class.read(&input.Mode{T: d.T}, v, temporal.Format{}, false)
		return limit, l.class.explain(d.T, v, err, l.class.parsing)
	})
	return l
}

func isPrecise(d, config schema.Dict) bool {
	if !d.Has(names.microseconds_precision) {
		d = config
	}
	precision := d.Str(names.microseconds_precision)
	if precision != nil && precision.Text() != "truncate" && precision.Text() != "error" {
		d.Failf("Invalid `microseconds_precision`, must be one of \"truncate\" or \"error\"")
	}
	return precision != nil && precision.Text() == "error"
}

func unitOf(config schema.Dict) temporal.Unit {
	switch unit := config.Text(names.val_temporal_unit); {
	case unit == "seconds":
		return temporal.Seconds
	case unit == "milliseconds":
		return temporal.Milliseconds
	case unit != "infer" && config.Has(names.val_temporal_unit):
		config.Failf("Invalid temporal_unit_mode serialization mode: `%s`, expected seconds, milliseconds or infer", unit)
	}
	return temporal.Infer
}

// errWrongType is for an input that is neither text nor a number that could be read.
var errWrongType = errors.New("wrong type")

// numberOf returns what a lax validator of dates or durations takes for a number. Every one in range fits a float.
func numberOf(m *input.Mode, v object.Value, isStrict bool) (float64, error) {
	if isStrict || m.Kind == input.Strings || m.Kind == input.JSON && v.IsBool() || isHugeInJSON(m, v) || !v.IsNumber() {
		return 0, errWrongType
	}
	m.Floor(input.Lax)
	x, err := m.T.ToFloat(v)
	if failure.IsOrdinary(err) {
		err = errWrongType
	}
	return x, err
}

// read converts text or a number. Its error is for explain.
func (c *momentClass) read(m *input.Mode, v object.Value, format temporal.Format, isStrict bool) (temporal.Moment, error) {
	text, isText, err := textOf(m.T, v)
	switch {
	case isStrict && m.Kind == input.Python, v.IsBool(), !isText && c == dates:
		return temporal.Moment{}, errWrongType
	case err != nil:
		return temporal.Moment{}, err
	case isText:
		floorForText(m)
		return c.parse(format, text)
	case c == times && !isStrict && isHugeInJSON(m, v):
		return temporal.TimeOf(math.Inf(1))
	}
	x, err := numberOf(m, v, isStrict)
	switch {
	case err != nil:
		return temporal.Moment{}, err
	case c == times:
		return temporal.TimeOf(x)
	}
	return format.Unit.Datetime(x)
}

// explain turns what read said of v into a rejection.
func (c *momentClass) explain(t *object.Thread, v object.Value, err error, parsing *failure.Kind) error {
	return explain(t, v, err, c.wrongType, parsing)
}

func explain(t *object.Thread, v object.Value, err error, wrongType, parsing *failure.Kind) error {
	if reason, ok := err.(temporal.Error); ok {
		return failure.New(t, parsing, v, t.Text(string(reason)))
	}
	if err == errWrongType {
		return failure.New(t, wrongType, v)
	}
	return err
}

// convert reads what is no instance. A lax date may be given as a datetime at midnight, and a lax datetime as a date.
func (l *momentLeaf) convert(m *input.Mode, v object.Value) (temporal.Moment, error) {
	t, isStrict := m.T, m.IsStrict(l.isStrict)
	moment, err := l.class.read(m, v, l.format, isStrict)
	if _, isUnparsed := err.(temporal.Error); isStrict || l.class == times || !isUnparsed && err != errWrongType {
		return moment, l.class.explain(t, v, err, l.class.parsing)
	}
	m.Floor(input.Lax)
	other, parsing, unit := dates, failure.DatetimeFromDateParsing, temporal.Infer
	if l.class == dates {
		other, parsing, unit = datetimes, failure.DateFromDatetimeParsing, l.format.Unit
	}
	var second error
	if other.has(v) {
		moment, second = momentOf(t, v)
	} else {
		moment, second = other.read(m, v, temporal.Format{Unit: unit}, false)
	}
	switch {
	case second == errWrongType:
		return moment, l.class.explain(t, v, err, l.class.parsing)
	case second != nil:
		return moment, l.class.explain(t, v, second, parsing)
	case moment.SinceMidnight != 0:
		return moment, failure.New(t, failure.DateFromDatetimeInexact, v)
	}
	return moment.Date(), nil
}

func (l *momentLeaf) Validate(m *input.Mode, v object.Value) (object.Value, error) {
	t := m.T
	if l.class.has(v) {
		if !v.Is(l.class.typ) {
			m.Floor(input.Strict)
		}
		return v, l.checkInstance(t, v)
	}
	moment, err := l.convert(m, v)
	if err == nil {
		err = l.check(t, v, moment)
	}
	switch {
	case err != nil:
		return object.Null, err
	case moment.Year == 0 && l.class != times:
		return reject(t, l.class.parsing, v, t.Text("year 0 is out of range"))
	}
	fields := datetime.Fields{Year: moment.Year, Month: moment.Month, Day: moment.Day, SinceMidnight: moment.SinceMidnight}
	if moment.IsAware {
		fields.Zone = newZone(t, moment.Offset)
	}
	return fields.New(t, l.class.typ), nil
}

func (l *momentLeaf) isConstrained() bool {
	return l.bounds != nil || l.now.side != 0 || l.zone.demand != anyZone
}

func (l *momentLeaf) checkInstance(t *object.Thread, v object.Value) error {
	if !l.isConstrained() {
		return nil
	}
	moment, err := momentOf(t, v)
	if failure.IsOrdinary(err) && l.class == datetimes {
		return failure.Caused(t, failure.DatetimeObjectInvalid, v, err)
	}
	if err != nil {
		return err
	}
	return l.check(t, v, moment)
}

func (l *momentLeaf) check(t *object.Thread, v object.Value, moment temporal.Moment) error {
	for _, b := range l.bounds {
		if !b.op.Holds(moment.Compare(b.limit)) {
			return failure.New(t, b.kind, v, t.Text(l.class.format(b.limit)))
		}
	}
	if l.now.side != 0 {
		if err := l.now.check(t, l.class, v, moment); err != nil {
			return err
		}
	}
	return l.zone.check(t, v, moment)
}

func fieldsOf(f datetime.Fields) temporal.Moment {
	return temporal.Moment{Year: f.Year, Month: f.Month, Day: f.Day, SinceMidnight: f.SinceMidnight}
}

// momentOf reads a date, a time or a datetime, and asks its zone for the offset.
func momentOf(t *object.Thread, v object.Value) (moment temporal.Moment, err error) {
	fields := datetime.FieldsOf(v)
	if moment = fieldsOf(fields); !fields.Zone.IsNull() {
		if !v.IsA(datetimeType) {
			v = object.None
		}
		moment.Offset, moment.IsAware, err = offsetOf(t, fields.Zone, v)
	}
	return moment, err
}
