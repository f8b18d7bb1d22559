package datetime

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/subpy/subpy/internal/engine/object"
)

const maxDays = 999_999_999

// A span is a duration too long for an int64 of microseconds.
type span struct {
	seconds int64
	micros  int64 // from 0 to 999999
}

func spanOf(seconds, micros int64) span {
	carry, micros := floorDivide(micros, second)
	return span{seconds + carry, micros}
}

func (s span) days() int64 {
	days, _ := floorDivide(s.seconds, secondsPerDay)
	return days
}

func (s span) secondsOfDay() int64 { return s.seconds - s.days()*secondsPerDay }

func (s span) negated() span { return spanOf(-s.seconds, -s.micros) }

// total returns the microseconds, and whether they fit with room for any moment to be added.
func (s span) total() (micros int64, fits bool) {
	const limit = 1 << 42
	return s.seconds*second + s.micros, -limit < s.seconds && s.seconds < limit
}

func (s span) bigTotal() *big.Int {
	n := big.NewInt(s.seconds)
	return n.Add(n.Mul(n, big.NewInt(second)), big.NewInt(s.micros))
}

func (s span) totalValue(t *object.Thread) object.Value {
	if micros, fits := s.total(); fits {
		return object.Int(micros)
	}
	return t.BigInt(s.bigTotal())
}

func spanOfInt(t *object.Thread, micros object.Value) (span, error) {
	small, large := micros.IntParts()
	if large == nil {
		return spanOf(0, small), nil
	}
	seconds, rest := new(big.Int).DivMod(large, big.NewInt(second), new(big.Int))
	if !seconds.IsInt64() {
		return span{}, errTooManyDays(t)
	}
	return span{seconds.Int64(), rest.Int64()}, nil
}

func errTooManyDays(t *object.Thread) error {
	return t.Errorf(object.OverflowError, "Python int too large to convert to C int")
}

//py:type datetime.timedelta subclassable attrs=deltaAttributes
//py:doc The difference between two dates or moments.
type delta struct {
	object.Header
	span
}

func sharedDelta(s span) *delta { return &delta{object.SharedHeader(deltaType), s} }

func deltaAttributes(add func(string, object.Value)) {
	add("min", sharedDelta(span{-maxDays * secondsPerDay, 0}).Value())
	add("max", sharedDelta(span{(maxDays+1)*secondsPerDay - 1, second - 1}).Value())
	add("resolution", sharedDelta(span{0, 1}).Value())
}

func (s span) instance(t *object.Thread, cls *object.Type) (object.Value, error) {
	switch days := s.days(); {
	case days < math.MinInt32 || days > math.MaxInt32:
		return object.Null, errTooManyDays(t)
	case days < -maxDays || days > maxDays:
		return object.Null, t.Errorf(object.OverflowError, "days=%d; must have magnitude <= %d", days, maxDays)
	}
	d := object.New[delta](t, cls)
	d.span = s
	return d.Value(), nil
}

func deltaOf(t *object.Thread, micros int64) *delta {
	d := object.New[delta](t, deltaType)
	d.span = spanOf(0, micros)
	return d
}

// A sum adds up the arguments of timedelta.
type sum struct {
	seconds, micros int64
	large           *big.Int // the microseconds of terms that could overflow the others
	fraction        float64  // of a microsecond
}

const smallTerm = 1 << 40

func (s *sum) addSmall(n, unit int64) {
	if unit >= second {
		s.seconds += n * (unit / second)
	} else {
		s.micros += n * unit
	}
}

func (s *sum) add(t *object.Thread, v object.Value, unit int64, name string) error {
	switch {
	case v.IsNull():
		return nil
	case v.IsSmallInt() && -smallTerm < v.SmallInt() && v.SmallInt() < smallTerm:
		s.addSmall(v.SmallInt(), unit)
		return nil
	case v.IsInt():
		if v.Big().BitLen() > 2048 { // more than any float could cancel
			return errTooManyDays(t)
		}
		term := new(big.Int).Mul(v.Big(), big.NewInt(unit))
		if s.large != nil {
			term.Add(term, s.large)
		}
		s.large = term
		return nil
	}
	f, ok := object.AsFloat(v)
	if !ok {
		return t.TypeErrorf("unsupported type for timedelta %s component: %s", name, v.TypeName())
	}
	whole, err := t.Truncate(f)
	if err != nil {
		return err
	}
	micros, fraction := math.Modf(float64((f - math.Trunc(f)) * float64(unit)))
	s.micros += int64(micros)
	s.fraction += fraction
	return s.add(t, whole, unit, name)
}

// rounded returns the nearest span, or the even one of two.
func (s *sum) rounded(t *object.Thread) (span, error) {
	if s.fraction != 0 {
		odd := s.micros & 1
		if s.large != nil {
			odd ^= int64(s.large.Bit(0))
		}
		s.micros += int64(math.RoundToEven(s.fraction+float64(odd))) - odd
	}
	total := spanOf(s.seconds, s.micros)
	if s.large == nil {
		return total, nil
	}
	return spanOfInt(t, t.BigInt(s.large.Add(s.large, total.bigTotal())))
}

var deltaUnits = [...]struct {
	name string
	size int64
}{{"microseconds", 1}, {"milliseconds", millisecond}, {"seconds", second}, {"minutes", minute}, {"hours", hour}, {"days", day}, {"weeks", 7 * day}}

//py:new timedelta(days=?, seconds=?, microseconds=?, milliseconds=?, minutes=?, hours=?, weeks=?)
func newDelta(t *object.Thread, cls *object.Type, days, seconds, micros, millis, minutes, hours, weeks object.Value) (object.Value, error) {
	var total sum
	for i, v := range [...]object.Value{micros, millis, seconds, minutes, hours, days, weeks} {
		if err := total.add(t, v, deltaUnits[i].size, deltaUnits[i].name); err != nil {
			return object.Null, err
		}
	}
	s, err := total.rounded(t)
	if err != nil {
		return object.Null, err
	}
	return s.instance(t, cls)
}

//py:getter days
func (d *delta) getDays() int64 { return d.days() }

//py:getter seconds
func (d *delta) getSeconds() int64 { return d.secondsOfDay() }

//py:getter microseconds
func (d *delta) getMicroseconds() int64 { return d.micros }

//py:method total_seconds()
//py:doc Return the whole duration in seconds.
func (d *delta) totalSeconds(t *object.Thread) (object.Value, error) {
	return t.Binary(object.OpTrueDiv, d.totalValue(t), object.Int(second))
}

//py:slot Bool
func (d *delta) isNonzero() bool { return d.span != span{} }

//py:slot Hash
func (d *delta) hash() int64 { return hashOf(d.seconds*second + d.micros) }

//py:slot Compare
func (d *delta) compare(other object.Value, op object.CompareOp) object.Value {
	e, ok := asDelta(other)
	if !ok {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(cmp.Or(cmp.Compare(d.seconds, e.seconds), cmp.Compare(d.micros, e.micros))))
}

//py:slot Repr
func (d *delta) repr(t *object.Thread) object.Value {
	var parts []string
	for i, n := range [...]int64{d.days(), d.secondsOfDay(), d.micros} {
		if n != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	return t.Text(d.Value().TypeName() + "(" + cmp.Or(strings.Join(parts, ", "), "0") + ")")
}

//py:slot Str
func (d *delta) str(t *object.Thread) object.Value {
	b := make([]byte, 0, 40)
	if days := d.days(); days == 1 || days == -1 {
		b = fmt.Appendf(b, "%d day, ", days)
	} else if days != 0 {
		b = fmt.Appendf(b, "%d days, ", days)
	}
	c := clockAt(d.secondsOfDay()*second + d.micros)
	var room [16]byte
	text := c.appendISO(room[:0], c.autoLength())
	if c.hour < 10 {
		text = text[1:]
	}
	return t.Text(string(append(b, text...)))
}
