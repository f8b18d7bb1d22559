package interp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

// startConverting returns an interpreter that fails if a conversion lets go of a value too soon.
func startConverting(t *testing.T, source string) *interp.Interpreter {
	t.Helper()
	return start(t, interp.Config{Options: interp.Options{X: []string{"walkalways"}}}, "def same(x): return x\n"+source)
}

func wantRepr(t *testing.T, in *interp.Interpreter, value any, want string) {
	t.Helper()
	if got, err := interp.Call[string](t.Context(), in, "repr", value); got != want || err != nil {
		t.Errorf("a %T is %s, %v in Python; want %s", value, got, err, want)
	}
}

func wantValue[T any](t *testing.T, in *interp.Interpreter, expression string, want T) {
	t.Helper()
	if got, err := interp.Eval[T](t.Context(), in, expression); !reflect.DeepEqual(got, want) || err != nil {
		t.Errorf("%s is %#v, %v in Go; want %#v", expression, got, err, want)
	}
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*interp.ValueError](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want a ValueError with %q", err, want)
	}
}

func wantUnsendable(t *testing.T, in *interp.Interpreter, value any, want string) {
	t.Helper()
	wantRefusal(t, errorOf(interp.Call[any](t.Context(), in, "id", value)), want)
}

func wantUnfit[T any](t *testing.T, in *interp.Interpreter, expression, want string) {
	t.Helper()
	wantRefusal(t, errorOf(interp.Eval[T](t.Context(), in, expression)), want)
}

// A grade has text methods, with pointer receivers.
type grade uint8

var errNoGrade = errors.New("no such grade")

func (g *grade) MarshalText() ([]byte, error) {
	if *g > 9 {
		return nil, errNoGrade
	}
	return []byte{"ABB"[*g]}, nil // which panics beyond 2
}

func (g *grade) UnmarshalText(text []byte) error {
	if *g = grade(text[0] - 'A'); *g > 1 { // which panics for no text
		return errNoGrade
	}
	return nil
}

// Money has JSON methods, and no exported field.
type Money struct{ cents int }

func (m Money) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"unit": "EUR", "cents": %d}`, m.cents), nil
}

func (m *Money) UnmarshalJSON(data []byte) error {
	parts := struct{ Cents *int }{&m.cents}
	return json.Unmarshal(data, &parts)
}

func TestTextMarshalersWorkBothWays(t *testing.T) {
	in, home := startConverting(t, ""), netip.MustParseAddr("127.0.0.1")
	roundTrip(t, in, home, "'127.0.0.1'")
	roundTrip(t, in, net.ParseIP("::1"), "'::1'")
	roundTrip(t, in, big.NewRat(1, 3), "'1/3'")
	roundTrip(t, in, (*netip.Addr)(nil), "None")
	roundTrip(t, in, []grade{0, 1}, "['A', 'B']")
	roundTrip(t, in, map[netip.Addr]grade{home: 1}, "{'127.0.0.1': 'B'}")
	roundTrip(t, in, map[slog.Level]slog.Level{slog.LevelWarn: slog.LevelInfo}, "{'WARN': 'INFO'}")
	wantRepr(t, in, big.NewFloat(1.5), "'1.5'")
	wantValue(t, in, "1", grade(1))
	wantValue(t, in, "[0.25, 3]", []*big.Rat{big.NewRat(1, 4), big.NewRat(3, 1)})
	if r, err := interp.Eval[*big.Rat](t.Context(), in, "'2' * 5000 + '/' + '1' * 5000"); err != nil || r.RatString() != "2" {
		t.Errorf("long text gave %v, %v", r, err)
	}
	wantUnfit[netip.Addr](t, in, "{}", "want netip.Addr, got dict")
	wantUnfit[netip.Addr](t, in, "None", "want netip.Addr, got NoneType")
	wantUnsendable(t, in, map[grade]int{1: 1, 2: 2}, "the same as another")
	wantUnfit[map[grade]int](t, in, "{'A': 1, 0: 2}", "two keys both become 0")
}

func TestJSONMarshalersWorkBothWays(t *testing.T) {
	in := startConverting(t, "loop = []\nloop.append(loop)")
	roundTrip(t, in, []Money{{250}}, "[{'unit': 'EUR', 'cents': 250}]")
	roundTrip(t, in, json.RawMessage(`{"b":[1.0,true,null,{}],"a":123456789012345678901,"<":"é\n"}`),
		`{'b': [1.0, True, None, {}], 'a': 123456789012345678901, '<': 'é\n'}`)
	roundTrip(t, in, []json.Number{"12", "1.5"}, "[12, 1.5]")
	wantRepr(t, in, json.RawMessage(nil), "None")
	wantValue(t, in, "None", json.RawMessage("null"))
	wantValue(t, in, "None", (*Money)(nil))
	wantValue(t, in, "b'[1, 2]'", json.RawMessage("[1, 2]"))
	wantValue(t, in, "{1: (b'ab', 1e100, ',', [])}", json.RawMessage(`{"1":["YWI=",1e+100,",",[]]}`))
	wantUnsendable(t, in, json.RawMessage("{"), "MarshalJSON of json.RawMessage: unexpected end")
	wantUnsendable(t, in, json.RawMessage("1e999"), "does not fit in a float")
	wantUnsendable(t, in, json.RawMessage(strings.Repeat("[", 2000)+strings.Repeat("]", 2000)), "nested more than")
	wantUnsendable(t, in, json.Number("0x1"), "not a number")
	for expression, want := range map[string]string{
		"b'{'":                  "not JSON",
		"{'a': [float('nan')]}": `["a"][0]: JSON has no number "NaN"`,
		"[object()]":            "JSON has no counterpart of object",
		"{1: 1, '1': 2}":        "two keys both become 1",
		"{(): 1}":               "a tuple cannot be a key",
		`'\udcff'`:              "lone surrogate",
		"loop":                  "contains itself",
	} {
		wantUnfit[json.RawMessage](t, in, expression, want)
	}
}

func TestJSONOfSharedPartsStaysWithinTheMemoryLimit(t *testing.T) {
	in := start(t, interp.Config{Limits: interp.Limits{Memory: 8 << 20}}, "x = 'x' * 1000\nfor _ in range(40): x = [x, x]")
	wantUnfit[json.RawMessage](t, in, "x", "larger than the interpreter's memory limit")
}

func TestMarshalerThatFailsOrPanicsGivesValueError(t *testing.T) {
	in := startConverting(t, "")
	for _, err := range []error{errorOf(interp.Call[any](t.Context(), in, "id", []grade{10})), errorOf(interp.Eval[[]grade](t.Context(), in, "['Z']"))} {
		if wantRefusal(t, err, "[0]: "); !errors.Is(err, errNoGrade) {
			t.Errorf("%v does not lead to the marshaler's error", err)
		}
	}
	for _, err := range []error{errorOf(interp.Call[any](t.Context(), in, "id", grade(3))), errorOf(interp.Eval[grade](t.Context(), in, "''"))} {
		if wantRefusal(t, err, "index out of range"); !errors.As(err, new(*interp.PanicError)) {
			t.Errorf("%v does not lead to a PanicError", err)
		}
	}
	wantAlive(t, in)
}

// A stuck value is not read until the test releases it.
type stuck struct{}

var stuckReads = make(chan chan struct{})

func (*stuck) UnmarshalText([]byte) error {
	release := make(chan struct{})
	stuckReads <- release
	<-release
	return nil
}

func TestStopDoesNotWaitForAnUnmarshalerOfLongText(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in, ended := start(t, interp.Config{}, ""), make(chan error)
	go func() { ended <- errorOf(interp.Eval[stuck](ctx, in, "'1' * 100_000")) }()
	defer close(<-stuckReads)
	if cancel(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the call was not stopped")
	}
}

// A Bill has its own marshaler, and also embeds one.
type Bill struct {
	Money
	Payer string
}

func (b *Bill) MarshalJSON() ([]byte, error) {
	return json.Marshal(fmt.Sprint(b.Payer, " owes ", b.cents))
}

// So does a tagged value, whose methods the compiler wraps.
type tagged[T any] struct {
	Money
	Tag T
}

func (v tagged[T]) MarshalJSON() ([]byte, error) { return json.Marshal(v.Tag) }

func TestPromotedMarshalerLosesNoField(t *testing.T) {
	type stamped struct {
		time.Time
		Name string
	}
	type priced struct {
		*Money
		Name string
	}
	type address struct{ netip.Addr }
	in := startConverting(t, "")
	roundTrip(t, in, priced{&Money{5}, "pen"}, "{'money': {'unit': 'EUR', 'cents': 5}, 'name': 'pen'}")
	roundTrip(t, in, address{netip.IPv6Loopback()}, "'::1'")
	wantRepr(t, in, Bill{Money{5}, "Al"}, "'Al owes 5'")
	wantRepr(t, in, tagged[int]{Tag: 7}, "7")
	wantUnsendable(t, in, struct {
		grade
		Name string
	}{}, "unexported embedded interp_test.grade")
	roundTrip(t, start(t, interp.Config{}, "def same(x): return x"), stamped{time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), "x"},
		"{'time': datetime.datetime(2020, 1, 2, 0, 0, tzinfo=datetime.timezone.utc), 'name': 'x'}")
}

func TestErrorBecomesItsMessage(t *testing.T) {
	type outcome struct{ Err error }
	in, missing := startConverting(t, ""), &fs.PathError{Op: "open", Path: "x", Err: syscall.ENOENT}
	wantRepr(t, in, fmt.Errorf("ordering: %w", errors.New("out of stock")), "'ordering: out of stock'")
	wantRepr(t, in, []error{missing, nil, (*fs.PathError)(nil)}, "['open x: no such file or directory', None, None]")
	wantRepr(t, in, missing, "{'op': 'open', 'path': 'x', 'err': 'no such file or directory'}")
	roundTrip(t, in, outcome{errors.New("late")}, "{'err': 'late'}")
	got, err := interp.Eval[outcome](t.Context(), in, "{'err': KeyError(1)}")
	if _ = wantException(t, got.Err, "KeyError"); err != nil {
		t.Error(err)
	}
}

func TestMapLosesNoEntry(t *testing.T) {
	in := startConverting(t, "")
	wantRepr(t, in, map[float64]int{math.NaN(): 1}, "{nan: 1}")
	wantUnsendable(t, in, map[any]int{1: 1, true: 2}, "the same as another")
	wantUnsendable(t, in, map[Money]int{{}: 1}, "cannot be the key of a dict")
	wantUnfit[map[float32]int](t, in, "{1.0: 1, 1.0000000001: 2}", "two keys both become 1")
}

func TestLibraryValuesHaveGoForms(t *testing.T) {
	in := start(t, interp.Config{}, `
import collections, datetime, enum, ipaddress, pathlib, uuid
from decimal import Decimal
from fractions import Fraction
day, key = datetime.date(2020, 2, 29), uuid.UUID(int=1)
class Colour(enum.Enum): RED = "red"; GRADE = "B"; PAIR = (1, 2); NOTHING = None
class Size(enum.IntEnum): BIG = 3`)
	const keyText = "00000000-0000-0000-0000-000000000001"
	midnight := time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC)
	wantValue(t, in, "[Decimal('1.10'), day, key, Colour.RED, Colour.PAIR, Colour.NOTHING, Size.BIG, datetime.time(1, 2), pathlib.Path('/a')]",
		[]any{"1.10", midnight, keyText, "red", []any{1, 2}, nil, 3, "01:02:00", "/a"})
	wantValue(t, in, "[Decimal('1.10'), day, key, Colour.RED]", []string{"1.10", "2020-02-29", keyText, "red"})
	wantValue(t, in, "{Decimal(1): 1, day: 2, key: 3, Colour.RED: 4}", map[any]any{"1": 1, midnight: 2, keyText: 3, "red": 4})
	wantValue(t, in, "{day: Decimal('2.5')}", map[time.Time]float64{midnight: 2.5})
	wantValue(t, in, "{key: Decimal('3.00')}", map[[16]byte]int{{15: 1}: 3})
	wantValue(t, in, "{Colour.GRADE: ipaddress.ip_address('::1')}", map[grade]netip.Addr{1: netip.IPv6Loopback()})
	wantValue(t, in, "[Decimal('0.25'), Fraction(1, 4)]", []*big.Rat{big.NewRat(1, 4), big.NewRat(1, 4)})
	wantValue(t, in, "Decimal('1.10')", json.Number("1.10"))
	wantValue(t, in, "{Colour.RED: [Decimal('1.10'), day, datetime.datetime(2020, 1, 2), Size.BIG]}",
		json.RawMessage(`{"red":[1.10,"2020-02-29","2020-01-02T00:00:00Z",3]}`))
	wantValue(t, in, "Colour.RED", struct{ Name, Value string }{"RED", "red"})
	for _, class := range []string{"dict", "collections.OrderedDict", "collections.UserDict"} {
		wantValue[any](t, in, "(lambda d: (d.keys(), d.values(), d.items()))("+class+"(a=1))", []any{[]any{"a"}, []any{1}, []any{[]any{"a", 1}}})
	}
	wantUnfit[int](t, in, "Decimal('1.5')", "not whole")
	wantUnfit[int](t, in, "Decimal('NaN')", "not whole")
	wantUnfit[float64](t, in, "Decimal('1e999')", "does not fit in float64")
	wantUnfit[[4]byte](t, in, "key", "got 16 bytes")
	wantUnfit[any](t, in, "{Colour.RED: 1, 'red': 2}", "two keys both become red")
}
