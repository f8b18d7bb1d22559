package temporal

import (
	"math"
	"testing"
)

func check[In comparable, Out any](t *testing.T, read func(In) (Out, error), show func(Out) string, cases map[In]Error) {
	t.Helper()
	for input, want := range cases {
		result, err := read(input)
		got := show(result)
		if err != nil {
			got = err.Error()
		}
		if got != string(want) {
			t.Errorf("%v gives %q, want %q", input, got, want)
		}
	}
}

func TestDatesAreReadFromTextAndWholeTimestamps(t *testing.T) {
	check(t, Format{}.ParseDate, Moment.DateText, map[string]Error{
		"2024-02-29": "2024-02-29", "86400": "1970-01-02", "1654646400000": "2022-06-08",
		"2023-02-29": errDayRange, "2023-13-01": errMonthRange, "2023-1-1": errTooShort, "1": errInexactDate, "2020-01-01T": errExtra,
	})
}

func TestTimesKeepTheirOffsetsAndSixPlaces(t *testing.T) {
	check(t, Format{}.ParseTime, Moment.TimeText, map[string]Error{
		"01:02": "01:02:00", "01:02:03,1234567z": "01:02:03.123456Z", "23:59−0130": "23:59:00-01:30",
		"24:00": errHourRange, "01:02:03.": errNoFraction, "01:02+24:00": ErrZoneRange, "01:02+01": errZoneMinute,
	})
	check(t, Format{IsPrecise: true}.ParseTime, Moment.TimeText, map[string]Error{"01:02:03.1234567": errLongFraction})
}

func TestTimestampsAreSecondsUpToTheWatershed(t *testing.T) {
	check(t, Format{}.ParseDatetime, Moment.DatetimeText, map[string]Error{
		"2020-01-01_01:02": "2020-01-01T01:02:00", "-1.5": "1969-12-31T23:59:58.500000Z", "2020-01-01": errSeparator,
	})
	check(t, Infer.Datetime, Moment.DatetimeText, map[float64]Error{
		2e10: "2603-10-11T11:33:20Z", 2e10 + 1: "1970-08-20T11:33:20.001000Z", 1.9999999: "1970-01-01T00:00:02Z",
		math.Inf(1): errTooLate, -1e30: errTooEarly, math.NaN(): errNaN,
	})
	check(t, Milliseconds.Datetime, Moment.DatetimeText, map[float64]Error{1500.5: "1970-01-01T00:00:01.500500Z"})
}

func TestDurationsAreReadInEachForm(t *testing.T) {
	check(t, Format{}.ParseDuration, Duration.String, map[string]Error{
		"P1Y2M3W4DT5H": "450 days and 5 hours", "P1.5D": "1 day and 12 hours", "PT0S": "0 seconds", "100:00": "4 days and 4 hours",
		"-1 day, 23:00:00": "-2 days and 1 hour", "P1.5DT1H": errEarlyFraction, "P1000000000D": errTooManyDays, "1 da": errDayWord,
	})
}

func TestOffsetsCountOnlyIfBothMomentsHaveOne(t *testing.T) {
	west := Moment{SinceMidnight: 1, Offset: -3600, IsAware: true}
	if west.Compare(Moment{SinceMidnight: 2, IsAware: true}) <= 0 || west.Compare(Moment{SinceMidnight: 2}) >= 0 {
		t.Error("the order is wrong")
	}
}

func FuzzADatetimeIsInRange(f *testing.F) {
	f.Add("2020-01-01T01:02:03.4+05:06")
	f.Add("-1.5e10")
	f.Add("P1Y2DT3.5S")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := (Format{}).ParseDatetime(text); err == nil {
			if again, err := (Format{}).ParseDatetime(m.DatetimeText()); err != nil || again != m {
				t.Errorf("%q gives %+v, and that gives %+v, %v", text, m, again, err)
			}
		}
		if d, err := (Format{}).ParseDuration(text); err == nil && (d.Micros < 0 || d.Micros >= MicrosPerSecond) {
			t.Errorf("%q gives %+v", text, d)
		}
	})
}
