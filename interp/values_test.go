package interp_test

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/subpy/subpy/interp"
)

type item struct {
	SKUCode string
	Price   float64 `py:"cost"`
	Note    *string `json:"memo,omitempty"`
	Hidden  int     `py:"-"`
}

type order struct{ Items []item }

func roundTrip[T any](t *testing.T, in *interp.Interpreter, value T, repr string) {
	t.Helper()
	if got, err := interp.Call[string](t.Context(), in, "repr", value); got != repr || err != nil {
		t.Errorf("%v is %s, %v in Python; want %s", value, got, err, repr)
	}
	if got, err := interp.Call[T](t.Context(), in, "same", value); !reflect.DeepEqual(got, value) || err != nil {
		t.Errorf("%v came back as %v, %v", value, got, err)
	}
}

func TestValuesGoInAndComeBack(t *testing.T) {
	in := start(t, interp.Config{}, "def same(x): return x")
	roundTrip(t, in, true, "True")
	roundTrip(t, in, int8(-8), "-8")
	roundTrip(t, in, uint64(math.MaxUint64), "18446744073709551615")
	roundTrip(t, in, new(big.Int).Lsh(big.NewInt(1), 70), "1180591620717411303424")
	roundTrip(t, in, 2.5+1i, "(2.5+1j)")
	roundTrip(t, in, "né\xff", `'né\udcff'`)
	roundTrip(t, in, []byte("ab"), "b'ab'")
	roundTrip(t, in, [2]float32{1, 2}, "[1.0, 2.0]")
	roundTrip(t, in, map[[2]int]string{{1, 2}: "a"}, "{(1, 2): 'a'}")
	roundTrip(t, in, map[string]any{"b": []any{1, nil}, "a": 1.5}, "{'a': 1.5, 'b': [1, None]}")
	roundTrip(t, in, (*int)(nil), "None")
	roundTrip(t, in, order{[]item{{SKUCode: "x", Price: 2}}}, "{'items': [{'sku_code': 'x', 'cost': 2.0, 'memo': None}]}")
	roundTrip(t, in, -90*time.Second, "datetime.timedelta(days=-1, seconds=86310)")
	roundTrip(t, in, time.Date(2020, 2, 29, 1, 2, 3, 4000, time.UTC), "datetime.datetime(2020, 2, 29, 1, 2, 3, 4, tzinfo=datetime.timezone.utc)")
}

func TestDataclassFillsAStructOrAMap(t *testing.T) {
	in := start(t, interp.Config{}, "import dataclasses\nItem = dataclasses.make_dataclass('Item', ['sku_code', 'cost'])")
	if got, err := interp.Eval[item](t.Context(), in, "Item('x', 3)"); got != (item{SKUCode: "x", Price: 3}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := interp.Eval[any](t.Context(), in, "Item('x', 3)"); !reflect.DeepEqual(got, map[string]any{"sku_code": "x", "cost": 3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestValueThatDoesNotFitNamesItsPlace(t *testing.T) {
	ctx, in := t.Context(), start(t, interp.Config{}, "loop = []\nloop.append(loop)")
	loop := []any{nil}
	loop[0] = loop
	for want, err := range map[string]error{
		"items[1].cost: want float64, got str": errorOf(interp.Eval[order](ctx, in, "{'items': [{}, {'cost': 'x'}]}")),
		`["k"]: the int does not fit in uint8`: errorOf(interp.Eval[map[string]uint8](ctx, in, "{'k': 256}")),
		"want int, got NoneType":               errorOf(interp.Eval[int](ctx, in, "None")),
		"want [2]int, got 1 items":             errorOf(interp.Eval[[2]int](ctx, in, "[1]")),
		"Go has no counterpart of object":      errorOf(interp.Eval[any](ctx, in, "object()")),
		"args[0]: Python has no counterpart":   errorOf(interp.Call[any](ctx, in, "id", make(chan<- int))),
		"contains itself":                      errorOf(interp.Eval[any](ctx, in, "loop")),
		"the value contains itself":            errorOf(interp.Call[any](ctx, in, "id", loop)),
	} {
		if _, ok := errors.AsType[*interp.ValueError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
