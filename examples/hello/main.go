package main

import (
	"context"
	"fmt"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func main() {
	ctx := context.Background()
	lib := must(stdlib.Load())
	rt := must(runtime.New(runtime.Config{Stdlib: lib}))
	defer rt.Close()

	in := must(rt.NewInterpreter(ctx, interp.Config{Limits: interp.Limits{Memory: 64 << 20}}))
	defer in.Close()

	fmt.Println(must(interp.Eval[int](ctx, in, "6 * 7")))
	fmt.Println(must(interp.Call[float64](ctx, in, "statistics:median", []int{1, 9, 4, 5})))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
