package interp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/subpy/subpy/interp"
)

// newToolUser returns an interpreter that has imported members as the module tools.
func newToolUser(members map[string]any) (context.Context, *interp.Interpreter) {
	tools, err := interp.NewModule("tools", members)
	if err != nil {
		log.Fatal(err)
	}
	return newInterpreter(interp.Config{Modules: []*interp.Module{tools}, Stdout: os.Stdout}, "import tools")
}

func ExampleRun() {
	ctx, in := newInterpreter(interp.Config{}, "")
	defer in.Close()

	fmt.Println(interp.Run[int](ctx, in, "import asyncio\nprices = await asyncio.sleep(0, [3, 4])\nlen(prices)"))
	fmt.Println(interp.Run[float64](ctx, in, "sum(prices) / 2"))

	_, err := interp.Run[any](ctx, in, "prices[2]")
	if e, ok := errors.AsType[*interp.Error](err); ok {
		fmt.Print(e.Traceback())
	}
	// Output:
	// 2 <nil>
	// 3.5 <nil>
	// Traceback (most recent call last):
	//   File "<run 3>", line 1, in <module>
	//     prices[2]
	//     ~~~~~~^^^
	// IndexError: list index out of range
}

type Forecast struct {
	City  string
	Highs []int
}

func weather(_ context.Context, city string, days int) (Forecast, error) {
	return Forecast{city, []int{18, 21, 19, 17}[:days]}, nil
}

var weatherTool = interp.Func{
	Go: weather, Params: []string{"city", "days"}, Defaults: map[string]any{"days": 3},
	Doc: "Forecasts the highest temperature of each day.", Async: true,
}

func ExampleFunc() {
	ctx, in := newToolUser(map[string]any{
		"weather": weatherTool,
		"upper":   interp.Func{Go: strings.ToUpper, Params: []string{"text"}, NonBlocking: true},
	})
	defer in.Close()

	fmt.Println(interp.Run[[]Forecast](ctx, in, `
import asyncio, inspect
print(inspect.signature(tools.weather))
await asyncio.gather(tools.weather("Oslo"), tools.weather(tools.upper("rome"), days=1))`))
	// Output:
	// (city, days=3)
	// [{Oslo [18 21 19]} {ROME [18]}] <nil>
}

func ExampleFunc_callback() {
	ctx, in := newToolUser(map[string]any{
		"sort": func(words []string, compare func(a, b string) int) []string {
			return slices.SortedFunc(slices.Values(words), compare)
		},
	})
	defer in.Close()

	fmt.Println(interp.Run[[]string](ctx, in, `tools.sort(["three", "a", "to"], lambda a, b: len(a) - len(b))`))
	// Output: [a to three] <nil>
}

type Cart struct{ items []string }

func (c *Cart) AddItem(sku string) { c.items = append(c.items, sku) }
func (c *Cart) Count() int         { return len(c.items) }
func (c *Cart) Checkout()          { c.items = nil }

func ExampleExpose() {
	cart := &Cart{}
	ctx, in := newToolUser(map[string]any{"cart": interp.Expose(cart, "AddItem", "Count")})
	defer in.Close()

	same, err := interp.Run[*Cart](ctx, in, `
tools.cart.add_item("tea")
print(tools.cart.count(), hasattr(tools.cart, "checkout"), hasattr(tools.cart, "items"))
tools.cart`)
	fmt.Println(same == cart, err)
	// Output:
	// 1 False False
	// true <nil>
}

func ExampleExposed_Describe() {
	cart := interp.Expose(&Cart{}).Describe("AddItem", interp.Func{Params: []string{"sku"}, Doc: "Adds one item.", Async: true})
	ctx, in := newToolUser(map[string]any{"cart": cart})
	defer in.Close()

	fmt.Println(interp.Run[int](ctx, in, "await tools.cart.add_item(sku='tea')\ntools.cart.count()"))
	// Output: 1 <nil>
}

func ExampleException() {
	errNoOrder := errors.New("no such order")
	ctx, in := newToolUser(map[string]any{
		"NotFound": interp.Exception{Is: errNoOrder, Base: "LookupError"},
		"cancel":   func(id int) error { return fmt.Errorf("cancelling %d: %w", id, errNoOrder) },
	})
	defer in.Close()

	fmt.Println(in.Exec(ctx, `
try:
    tools.cancel(7)
except tools.NotFound as error:
    print(repr(error))`))
	// Output:
	// NotFound('cancelling 7: no such order')
	// <nil>
}

func ExampleModule_Stub() {
	tools, err := interp.NewModule("tools", map[string]any{"weather": weatherTool})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(tools.Stub())
	// Output:
	// from typing import TypedDict
	//
	// class Forecast(TypedDict):
	//     city: str
	//     highs: list[int]
	//
	// async def weather(city: str, days: int = 3) -> Forecast:
	//     """Forecasts the highest temperature of each day."""
}

func ExampleStream() {
	ctx, in := newInterpreter(interp.Config{Stdout: os.Stdout}, `
async def years(first):
    try:
        while True:
            yield first
            first += 1
    finally:
        print("closed")`)
	defer in.Close()

	for year, err := range interp.Stream[int](ctx, in, "years", 2030) {
		if fmt.Println(year, err); year == 2031 {
			break
		}
	}
	// Output:
	// 2030 <nil>
	// 2031 <nil>
	// closed
}

func ExampleCall_iteratorsAndFiles() {
	ctx, in := newInterpreter(interp.Config{}, `
def label(labels, source, sink):
    for name, line in zip(labels, source):
        print(name, line.decode().strip(), file=sink)`)
	defer in.Close()

	_, err := interp.Call[any](ctx, in, "label", slices.Values([]string{"a:", "b:"}), strings.NewReader("one\ntwo\n"), os.Stdout)
	fmt.Println(err)
	// Output:
	// a: one
	// b: two
	// <nil>
}
