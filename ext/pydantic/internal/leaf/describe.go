package leaf

import (
	"slices"

	"github.com/subpy/subpy/ext/pydantic/internal/outline"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/temporal"
	"github.com/subpy/subpy/internal/engine/object"
)

func outlineBounds[T, P any](bounds []bound[T], describe func(T) P) outline.Outline {
	limit := func(op object.CompareOp) outline.Outline {
		if i := slices.IndexFunc(bounds, func(b bound[T]) bool { return b.op == op }); i >= 0 {
			return outline.Some(true, describe(bounds[i].limit))
		}
		return outline.Of("None")
	}
	return outline.Of("le: %, lt: %, ge: %, gt: %", limit(object.OpLe), limit(object.OpLt), limit(object.OpGe), limit(object.OpGt))
}

func outlinePrecision(f temporal.Format) outline.Outline {
	return outline.Of("microseconds_precision: " + outline.Pick(f.IsPrecise, "Error", "Truncate"))
}

func outlineDate(m temporal.Moment) outline.Outline {
	return outline.Of("Date { year: %, month: %, day: % }", m.Year, m.Month, m.Day)
}

func outlineTime(m temporal.Moment) outline.Outline {
	seconds := m.SinceMidnight / 1e6
	return outline.Of("Time { hour: %, minute: %, second: %, microsecond: %, tz_offset: % }",
		seconds/3600, seconds/60%60, seconds%60, m.SinceMidnight%1e6, outline.Some(m.IsAware, m.Offset))
}

func outlineDatetime(m temporal.Moment) outline.Outline {
	return outline.Of("DateTime { date: %, time: % }", outlineDate(m), outlineTime(m))
}

func (l *momentLeaf) Outline() outline.Outline {
	now := outline.Some(l.now.side != 0, outline.Of("NowConstraint { op: "+outline.Pick(l.now.side < 0, "Past", "Future")+", utc_offset: % }",
		outline.Some(l.now.hasOffset, l.now.offset)))
	zone := outline.Of([...]string{"None", "Some(Naive)", "Some(Aware(None))", "Some(Aware(Some(%)))"}[l.zone.demand], l.zone.offset)
	unit := outline.Of("val_temporal_unit: %", outline.Word(l.format.Unit, "Infer Seconds Milliseconds"))
	constraints := func(form string, parts ...any) outline.Outline {
		return outline.Of("strict: %, constraints: %", l.isStrict, outline.Some(l.isConstrained(), outline.Of(form, parts...)))
	}
	switch l.class {
	case dates:
		return outline.Of("Date(DateValidator { %, % })", constraints("DateConstraints { %, today: % }", outlineBounds(l.bounds, outlineDate), now), unit)
	case times:
		return outline.Of("Time(TimeValidator { %, % })",
			constraints("TimeConstraints { %, tz: % }", outlineBounds(l.bounds, outlineTime), zone), outlinePrecision(l.format))
	}
	return outline.Of("Datetime(DateTimeValidator { %, %, % })",
		constraints("DateTimeConstraints { %, now: %, tz: % }", outlineBounds(l.bounds, outlineDatetime), now, zone), outlinePrecision(l.format), unit)
}

func outlineDuration(d temporal.Duration) outline.Outline {
	const day = 24 * 60 * 60
	isPositive, seconds, micros := d.Seconds >= 0, d.Seconds, d.Micros
	if !isPositive {
		if seconds = -seconds; micros > 0 {
			seconds, micros = seconds-1, 1e6-micros
		}
	}
	return outline.Of("Duration { positive: %, day: %, second: %, microsecond: % }", isPositive, seconds/day, seconds%day, micros)
}

func (l *durationLeaf) Outline() outline.Outline {
	return outline.Of("Timedelta(TimeDeltaValidator { strict: %, constraints: %, % })", l.isStrict,
		outline.Some(l.bounds != nil, outline.Of("TimedeltaConstraints { % }", outlineBounds(l.bounds, outlineDuration))), outlinePrecision(l.format))
}

func (l *uuidLeaf) Outline() outline.Outline {
	return outline.Of("Uuid(UuidValidator { strict: %, version: % })", l.isStrict, outline.Some(l.version != 0, l.version))
}

func (l *decimalLeaf) Outline() outline.Outline {
	return outline.Of("Decimal(DecimalValidator { strict: %, allow_inf_nan: %, check_digits: %, multiple_of: %, %, max_digits: %, decimal_places: % })",
		l.isStrict, l.allowsInfNaN, l.maxDigits >= 0 || l.maxPlaces >= 0, outline.Object(l.multipleOf),
		outlineBounds(l.bounds, outline.Itself[schema.Ref]), outline.Size(l.maxDigits), outline.Size(l.maxPlaces))
}

func (l *complexLeaf) Outline() outline.Outline {
	return outline.Of("Complex(ComplexValidator { strict: % })", l.isStrict)
}

func outlineText(text *string) outline.Outline {
	if text == nil {
		return outline.Of("None")
	}
	return outline.Some(true, *text)
}

func (l *urlLeaf) Outline() outline.Outline {
	tag := l.class.ShortName()
	schemes := outline.Of("(%, %)", outline.Each("{}", l.schemes, outline.Itself), l.expectedSchemes)
	return outline.Of(tag+"("+tag+"Validator { strict: %, max_length: %, allowed_schemes: %, host_required: %, "+
		"default_host: %, default_port: %, default_path: %, name: %, preserve_empty_path: % })",
		l.isStrict, outline.Size(l.maxLength), outline.Some(l.schemes != nil, schemes), l.needsHost,
		outlineText(l.host), outline.Size(l.port), outlineText(l.path), l.name, l.preservesEmptyPath)
}

// Outline describes a pattern, which may be nil, for a repr.
func (p *Pattern) Outline() outline.Outline {
	switch {
	case p == nil:
		return outline.Of("None")
	case p.native == nil:
		return outline.Of("Some(Pattern { pattern: %, engine: PythonRe(%) })", p.Source, p.python)
	}
	return outline.Of("Some(Pattern { pattern: %, engine: RustRegex(Regex(%)) })", p.Source, p.Source)
}
