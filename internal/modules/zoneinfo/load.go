package zoneinfo

import (
	"math"
	"slices"

	"github.com/subpy/subpy/internal/engine/object"
)

// tables are the contents of a TZif file, which RFC 8536 describes.
type tables struct {
	begun, moments []int64 // for each change
	offsets, isDST []int64 // for each period
	names          []object.Value
	footer         string // a TZ string, or empty
}

// integers converts a tuple of ints, and clamps their size to a bound.
func integers(v object.Value, bound int64) (all []int64, ok bool) {
	items, ok := v.ExactItems()
	for _, item := range items {
		if !item.IsSmallInt() {
			return nil, false
		}
		all = append(all, min(max(item.SmallInt(), -bound), bound))
	}
	return all, ok
}

// tablesOf converts the result of load_data. It checks all of it, since a script can replace that function.
func tablesOf(data object.Value) (file tables, ok bool) {
	parts, _ := data.ExactItems()
	if len(parts) != 6 {
		return file, false
	}
	const farthest = math.MaxInt64 / 2 // leaves room to add an offset
	bounds := [...]int64{math.MaxInt32, farthest, math.MaxInt32, 1}
	for i, column := range []*[]int64{&file.begun, &file.moments, &file.offsets, &file.isDST} {
		if *column, ok = integers(parts[i], bounds[i]); !ok {
			return file, false
		}
	}
	file.names, _ = parts[4].ExactItems()
	if footer, ok := object.AsBytes(parts[5]); ok {
		file.footer = footer.Data()
	}
	periods := len(file.offsets)
	return file, len(file.begun) == len(file.moments) && len(file.isDST) == periods && len(file.names) == periods &&
		!slices.ContainsFunc(file.begun, func(i int64) bool { return i < 0 || i > math.MaxUint8 || i >= int64(periods) }) &&
		!slices.ContainsFunc(file.names, func(name object.Value) bool { return !name.IsA(object.StrType) })
}

// savings estimates how far each period is ahead of standard time, which a file does not say.
// It compares a period of summer time with the first standard one, at another offset, that it borders on.
func (file *tables) savings() []int64 {
	savings := make([]int64, len(file.offsets))
	for i := 1; i < len(file.begun); i++ {
		p, neighbors := file.begun[i], []int{i - 1, i + 1}
		if i+1 == len(file.begun) || int(p)+1 == len(savings) { // CPython does not look ahead from the last period
			neighbors = neighbors[:1]
		}
		for _, j := range neighbors {
			if other := file.begun[j]; savings[p] == 0 && file.isDST[p] != 0 && file.isDST[other] == 0 {
				savings[p] = file.offsets[p] - file.offsets[other]
			}
		}
	}
	for p, saving := range savings {
		if saving == 0 && file.isDST[p] != 0 {
			savings[p] = hour
		}
	}
	return savings
}

func (file *tables) history(t *object.Thread) (h history, err error) {
	h.periods = make([]period, len(file.offsets))
	for p, saving := range file.savings() {
		h.periods[p] = newPeriod(t, int32(file.offsets[p]), int32(saving), file.names[p])
	}
	h.first = max(slices.Index(file.isDST, 0), 0)
	h.changes, h.begun = make([]change, len(file.moments)), make([]uint8, len(file.moments))
	var former int64
	for i, p := range file.begun {
		h.changes[i], h.begun[i] = change{file.moments[i], h.periods[former].offset, h.periods[p].offset}, uint8(p)
		former = p
	}
	t.Charge(object.SliceSize(h.periods) + object.SliceSize(h.changes) + object.SliceSize(h.begun))
	switch {
	case file.footer != "":
		h.rule, err = parseRule(t, file.footer)
	case len(h.changes) > 0:
		h.rule.standard = h.periods[former]
	case len(h.periods) > 0:
		h.rule.standard = h.periods[len(h.periods)-1]
	default:
		err = t.ValueErrorf("No time zone information found.")
	}
	return h, err
}

func load(t *object.Thread, cls *object.Type, stream, key object.Value) (*zone, error) {
	data, err := t.CallImported("zoneinfo._common", names.load_data, stream)
	if err != nil {
		return nil, err
	}
	file, ok := tablesOf(data)
	if !ok {
		return nil, t.ValueErrorf("Invalid data result from zoneinfo._common.load_data")
	}
	h, err := file.history(t)
	if err != nil {
		return nil, err
	}
	z := object.New[zone](t, cls)
	z.history, z.key = h, key
	return z, nil
}
