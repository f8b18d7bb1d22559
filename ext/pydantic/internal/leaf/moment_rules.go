package leaf

import (
	"time"

	"github.com/subpy/subpy/ext/internal/jsonparse"
	"github.com/subpy/subpy/ext/pydantic/internal/failure"
	"github.com/subpy/subpy/ext/pydantic/internal/schema"
	"github.com/subpy/subpy/ext/pydantic/internal/temporal"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/host/clocks"
)

// A nowRule keeps a date or datetime in the past or the future.
type nowRule struct {
	side      int // as Compare has it, or 0 for no rule
	offset    int
	hasOffset bool // or else that of local time applies
}

func nowRuleOf(d schema.Dict) (rule nowRule) {
	switch op := d.Text(names.now_op); {
	case op == "past":
		rule.side = -1
	case op == "future":
		rule.side = 1
	case d.Has(names.now_op):
		d.Failf("Invalid now_op %s", jsonparse.Quote(op))
	default:
		return rule
	}
	rule.offset, rule.hasOffset = d.Int(names.now_utc_offset)
	return rule
}

func localOffset(t *object.Thread) (int, error) {
	local, err := t.CallImported("time", names.localtime)
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Hold(local))
	offset, err := t.GetAttr(local, names.tm_gmtoff)
	if err != nil {
		return 0, err
	}
	return t.ToInt(offset)
}

func (rule nowRule) check(t *object.Thread, class *momentClass, v object.Value, moment temporal.Moment) (err error) {
	if !rule.hasOffset {
		if rule.offset, err = localOffset(t); err != nil {
			return err
		}
	}
	now, source := temporal.At(clocks.Now(t.Sched).In(time.FixedZone("", rule.offset))), "DateTime::now()"
	if now.Offset, now.IsAware = rule.offset, true; class == dates {
		now, source = now.Date(), "Date::today()"
	}
	switch {
	case !isOffset(rule.offset):
		return schema.Errorf(t, "%s error: %s", source, string(temporal.ErrZoneRange))
	case moment.Compare(now) == rule.side:
		return nil
	case rule.side < 0:
		return failure.New(t, class.past, v)
	}
	return failure.New(t, class.future, v)
}

type zoneDemand uint8

const (
	anyZone zoneDemand = iota
	noZone
	someZone
	givenZone
)

// A zoneRule is a tz_constraint.
type zoneRule struct {
	demand zoneDemand
	offset int
}

func zoneRuleOf(d schema.Dict) zoneRule {
	word, isWord := object.AsStr(d.Get(names.tz_constraint).Or(object.None))
	switch {
	case isWord && word.Text() == "naive":
		return zoneRule{demand: noZone}
	case isWord && word.Text() == "aware":
		return zoneRule{demand: someZone}
	case isWord:
		d.Failf("Invalid tz_constraint %s", jsonparse.Quote(word.Text()))
	default:
		if offset, ok := d.Int(names.tz_constraint); ok {
			return zoneRule{givenZone, offset}
		}
	}
	return zoneRule{}
}

func (rule zoneRule) check(t *object.Thread, v object.Value, moment temporal.Moment) error {
	switch {
	case rule.demand == noZone && moment.IsAware:
		return failure.New(t, failure.TimezoneNaive, v)
	case rule.demand >= someZone && !moment.IsAware:
		return failure.New(t, failure.TimezoneAware, v)
	case rule.demand == givenZone && moment.Offset != rule.offset:
		return failure.New(t, failure.TimezoneOffset, v, object.Int(rule.offset), object.Int(moment.Offset))
	}
	return nil
}
