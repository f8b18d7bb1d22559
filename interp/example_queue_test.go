package interp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func ExampleQueue() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	lib, err := stdlib.Load()
	check(err)
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	check(err)
	defer rt.Close()

	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(err)
	check(in.Exec(ctx, `
def work(jobs, results):
    while (job := jobs.get()) is not None:
        results.put(sum(job))
`))
	jobs, results := rt.NewQueue(8), rt.NewQueue(8)
	done := make(chan error)
	go func() {
		_, err := interp.Call[any](ctx, in, "work", jobs, results)
		done <- err
	}()

	check(jobs.Put(ctx, []int{1, 2, 3}))
	total, err := interp.Get[int](ctx, results)
	check(err)
	fmt.Println(total)

	check(jobs.Put(ctx, nil))
	check(<-done)
	// Output: 6
}
