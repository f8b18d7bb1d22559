package zoneinfo

import (
	"sort"

	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/modules/datetime"
)

// Units, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// A period is a way of keeping time, such as Central European Summer Time.
type period struct {
	offset, saving       int32
	utcOffset, dst, name object.Value // what the methods of tzinfo answer
}

func newPeriod(t *object.Thread, offset, saving int32, name object.Value) period {
	return period{offset, saving, datetime.NewSeconds(t, int64(offset)), datetime.NewSeconds(t, int64(saving)), name}
}

// A change is the moment in UTC at which clocks go from one offset to another.
type change struct {
	at            int64
	before, after int32
}

// onWall returns the first local time that counts as after the change. Of the times that are
// skipped or repeated, those with a fold do and the others do not, as PEP 495 has it.
func (c change) onWall(fold bool) int64 {
	if fold {
		return c.at + int64(min(c.before, c.after))
	}
	return c.at + int64(max(c.before, c.after))
}

// repeats reports whether the change makes clocks show, at a moment in UTC, what they have shown before.
func (c change) repeats(moment int64) bool {
	return c.at <= moment && moment < c.at+int64(c.before)-int64(c.after)
}

// A history is a table of changes, and a rule for the time after them.
type history struct {
	periods []period
	first   int // the period before the first change
	changes []change
	begun   []uint8 // the period that each change begins
	rule    rule
}

func (h *history) isFixed() bool {
	if h.rule.hasSummer || len(h.periods) > 1 {
		return false
	}
	if len(h.periods) == 0 {
		return true
	}
	only, last := &h.periods[0], &h.rule.standard
	onlyName, _ := object.AsStr(only.name)
	lastName, _ := object.AsStr(last.name)
	return only.offset == last.offset && only.saving == last.saving && onlyName.Equal(lastName)
}

// after returns the period that holds after some number of changes.
func (h *history) after(changes int) *period {
	if changes == 0 {
		return &h.periods[h.first]
	}
	return &h.periods[h.begun[changes-1]]
}

func (h *history) atWall(moment int64, fold bool) *period {
	n := len(h.changes)
	if n == 0 || moment > h.changes[n-1].onWall(fold) {
		return h.rule.atWall(moment, fold)
	}
	return h.after(sort.Search(n, func(i int) bool { return h.changes[i].onWall(fold) > moment }))
}

func (h *history) atUTC(moment int64) (_ *period, fold bool) {
	n := len(h.changes)
	if n == 0 || moment > h.changes[n-1].at {
		p, fold := h.rule.atUTC(moment)
		return p, fold || n > 0 && h.changes[n-1].repeats(moment)
	}
	past := sort.Search(n, func(i int) bool { return h.changes[i].at > moment })
	return h.after(past), past > 0 && h.changes[past-1].repeats(moment)
}
