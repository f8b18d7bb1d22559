package main

import (
	"context"
	"fmt"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

const app = `
import statistics

orders = []

def add(*amounts):
    orders.extend(amounts)
    return statistics.mean(orders)
`

func main() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()

	// Load the application once.
	loaded := must(rt.NewInterpreter(ctx, interp.Config{}))
	must(interp.Run[any](ctx, loaded, app))
	template := must(rt.NewTemplate(ctx, loaded))

	// Each tenant gets a copy, with its own globals, rights and limits.
	for _, amount := range []int{10, 20} {
		tenant := must(template.NewInterpreter(ctx, interp.Config{Limits: interp.Limits{Memory: 64 << 20}}))
		fmt.Println(must(interp.Call[float64](ctx, tenant, "add", 1, amount))) // 5.5, then 10.5
		tenant.Close()
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
