package interp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/subpy/subpy/interp"
)

// newInterpreter stands for Runtime.NewInterpreter, as the package's example shows it, and then runs some source.
func newInterpreter(c interp.Config, source string) (context.Context, *interp.Interpreter) {
	ctx := context.Background()
	rt, err := shared()
	if err != nil {
		log.Fatal(err)
	}
	in, err := rt.NewInterpreter(ctx, c)
	if err == nil {
		err = in.Exec(ctx, source)
	}
	if err != nil {
		log.Fatal(err)
	}
	return ctx, in
}

func ExampleEval() {
	ctx, in := newInterpreter(interp.Config{}, "")
	defer in.Close()

	fmt.Println(interp.Eval[map[string]int](ctx, in, "{word: len(word) for word in ('ab', 'cde')}"))
	// Output: map[ab:2 cde:3] <nil>
}

func ExampleCall() {
	ctx, in := newInterpreter(interp.Config{}, "")
	defer in.Close()

	type Item struct {
		UnitPrice float64
		SKU       string `py:"code"`
	}
	fmt.Println(interp.Call[string](ctx, in, "json:dumps", Item{2.5, "A1"}, interp.Keywords{"sort_keys": true}))

	_, err := interp.Call[[]Item](ctx, in, "json:loads", `[{"unit_price": "free"}]`)
	fmt.Println(err)
	// Output:
	// {"code": "A1", "unit_price": 2.5} <nil>
	// [0].unit_price: want float64, got str
}

func ExampleCall_async() {
	ctx, in := newInterpreter(interp.Config{}, `
import asyncio
async def both():
    return await asyncio.gather(asyncio.sleep(0, "a"), asyncio.sleep(0, "b"))
`)
	defer in.Close()

	fmt.Println(interp.Call[[]string](ctx, in, "both"))
	// Output: [a b] <nil>
}

func ExampleInvoke() {
	ctx, in := newInterpreter(interp.Config{}, "")
	defer in.Close()

	pattern, err := interp.Call[*interp.Object](ctx, in, "re:compile", `\d+`)
	if err != nil {
		log.Fatal(err)
	}
	defer pattern.Release()
	fmt.Println(interp.Invoke[[]string](ctx, pattern, "findall", "3 pears, 14 plums"))
	// Output: [3 14] <nil>
}

func ExampleNewModule() {
	stock, err := interp.NewModule("stock", map[string]any{
		"WAREHOUSE": "north",
		"count": func(_ context.Context, sku string) (int, error) {
			if sku != "A1" {
				return 0, &interp.Error{Class: "LookupError", Message: "no item " + sku}
			}
			return 7, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	_, in := newInterpreter(interp.Config{Stdout: os.Stdout, Modules: []*interp.Module{stock}}, `
import stock
print(stock.WAREHOUSE, stock.count("A1"))
try:
    stock.count("B2")
except LookupError as error:
    print(error)
`)
	defer in.Close()
	// Output:
	// north 7
	// no item B2
}

func ExampleError() {
	ctx, in := newInterpreter(interp.Config{}, "def share(n):\n    return 1 / n")
	defer in.Close()

	_, err := interp.Call[float64](ctx, in, "share", 0)
	if e, ok := errors.AsType[*interp.Error](err); ok && e.IsInstance("ArithmeticError") {
		fmt.Print(e.Traceback())
	}
	// Output:
	// Traceback (most recent call last):
	//   File "<string>", line 2, in share
	//     return 1 / n
	//            ~~^~~
	// ZeroDivisionError: division by zero
}

func ExampleInterpreter_Exec_deadline() {
	ctx, in := newInterpreter(interp.Config{}, "")
	defer in.Close()

	ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	fmt.Println(errors.Is(in.Exec(ctx, "while True: pass"), context.DeadlineExceeded))
	// Output: true
}

func ExampleCallPending() {
	ctx, in := newInterpreter(interp.Config{}, "stopping = []")
	defer in.Close()

	ended := make(chan error)
	go func() { ended <- in.Exec(ctx, "while not stopping: pass") }()
	_, err := interp.CallPending[any](ctx, in, "stopping.append", true)
	fmt.Println(err, <-ended)
	// Output: <nil> <nil>
}

func ExampleInterpreter_Shutdown() {
	ctx, in := newInterpreter(interp.Config{Stdout: os.Stdout}, "import atexit; atexit.register(print, 'goodbye')")

	fmt.Println(in.Shutdown(ctx))
	// Output:
	// goodbye
	// <nil>
}
