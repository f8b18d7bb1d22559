package locale

import (
	"strconv"
	"time"

	"github.com/subpy/subpy/internal/engine/object"
)

// An item is something that nl_langinfo can tell. The keys are glibc's.
type item struct {
	name  string
	key   int
	value string
}

var singleItems = []item{
	{"CODESET", 14, "UTF-8"}, {"RADIXCHAR", 0x10000, "."}, {"THOUSEP", 0x10001, ""},
	{"AM_STR", 0x20026, "AM"}, {"PM_STR", 0x20027, "PM"},
	{"D_T_FMT", 0x20028, "%a %b %e %H:%M:%S %Y"}, {"D_FMT", 0x20029, "%m/%d/%y"},
	{"T_FMT", 0x2002a, "%H:%M:%S"}, {"T_FMT_AMPM", 0x2002b, "%I:%M:%S %p"},
	{"ERA", 0x2002c, ""}, {"ERA_D_FMT", 0x2002e, ""}, {"ALT_DIGITS", 0x2002f, ""},
	{"ERA_D_T_FMT", 0x20030, ""}, {"ERA_T_FMT", 0x20031, ""}, {"_DATE_FMT", 0x2006c, "%a %b %e %H:%M:%S %Z %Y"},
	{"CRNCYSTR", 0x4000f, "-"}, {"YESEXPR", 0x50000, "^[yY]"}, {"NOEXPR", 0x50001, "^[nN]"},
}

func items(yield func(item) bool) {
	// Each run of abbreviations is followed by the full names.
	calendar := func(prefix string, firstKey, count int, name func(i int) string) bool {
		for i := range count {
			full := item{prefix + strconv.Itoa(i+1), firstKey + count + i, name(i)}
			if !yield(item{"AB" + full.name, firstKey + i, full.value[:3]}) || !yield(full) {
				return false
			}
		}
		return true
	}
	for _, single := range singleItems {
		if !yield(single) {
			return
		}
	}
	if calendar("DAY_", 0x20000, 7, func(i int) string { return time.Weekday(i).String() }) {
		calendar("MON_", 0x2000e, 12, func(i int) string { return time.Month(i + 1).String() })
	}
}

//py:function nl_langinfo(key, /)
//py:doc Return one fact about the locale.
func languageInfo(t *object.Thread, key int) (string, error) {
	for item := range items {
		if item.key == key {
			return item.value, nil
		}
	}
	return "", t.ValueErrorf("unsupported langinfo constant")
}
