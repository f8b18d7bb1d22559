package runtime_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// must keeps the examples short.
func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleRuntime_NewPool() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()

	pool := must(rt.NewPool(ctx, runtime.PoolConfig{
		Setup:   func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, "seen = []") },
		MaxUses: 1, // no job sees what another left
	}))
	for range 2 {
		_ = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
			fmt.Println(interp.Eval[int](ctx, in, "seen.append('job') or len(seen)"))
			return nil
		})
	}
	// Output:
	// 1 <nil>
	// 1 <nil>
}

func ExamplePool_Do() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()
	pool := must(rt.NewPool(ctx, runtime.PoolConfig{Size: 2, MaxWaiting: 100}))

	var total int
	err := pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) (err error) {
		total, err = interp.Call[int](ctx, in, "sum", []int{1, 2, 3})
		return err
	})
	fmt.Println(total, err)
	// Output: 6 <nil>
}

func ExamplePool_Reload() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()

	app := fstest.MapFS{"prices.py": {Data: []byte("tea = 3")}}
	pool := must(rt.NewPool(ctx, runtime.PoolConfig{
		Interpreter: interp.Config{Path: []string{"/app"}, Mounts: []interp.Mount{{At: "/app", FS: app}}},
		Setup:       func(ctx context.Context, in *interp.Interpreter) error { return in.Exec(ctx, "import prices") },
	}))
	for _, source := range []string{"tea = 4", "tea = coffee"} {
		app["prices.py"].Data = []byte(source)
		fmt.Println(pool.Reload(ctx))
		_ = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
			fmt.Println(interp.Eval[int](ctx, in, "prices.tea"))
			return nil
		})
	}
	// Output:
	// <nil>
	// 4 <nil>
	// setting up an interpreter: NameError: name 'coffee' is not defined
	// 4 <nil>
}

func ExamplePool_Shutdown() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()
	pool := must(rt.NewPool(ctx, runtime.PoolConfig{}))

	fmt.Println(pool.Shutdown(ctx))
	fmt.Println(pool.Do(ctx, func(context.Context, *interp.Interpreter) error { return nil }))
	// Output:
	// <nil>
	// interpreter is closed
}

func ExampleRuntime_Stats() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()
	pool := must(rt.NewPool(ctx, runtime.PoolConfig{Name: "rules", Size: 3}))

	_ = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
		err := in.Exec(ctx, "1 / 0")
		fmt.Println("calls:", in.Stats().Calls, "busy:", pool.Stats().Busy)
		return err
	})
	s := rt.Stats()
	fmt.Println("interpreters:", s.Interpreters)
	fmt.Println(s.Pools[0].Name, "failed:", s.Pools[0].Failed)
	// Output:
	// calls: 1 busy: 1
	// interpreters: 3
	// rules failed: 1
}
