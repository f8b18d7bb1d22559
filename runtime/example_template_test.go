package runtime_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func ExampleRuntime_NewTemplate() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	in := must(rt.NewInterpreter(ctx, interp.Config{}))
	_ = in.Exec(ctx, "import json; basket = ['tea']")

	template := must(rt.NewTemplate(ctx, in))
	defer template.Close()
	for _, item := range []string{"cake", "jam"} {
		child := must(template.NewInterpreter(ctx, interp.Config{}))
		must(interp.Call[any](ctx, child, "basket.append", item))
		fmt.Println(interp.Eval[string](ctx, child, "json.dumps(basket)"))
		_ = child.Close()
	}
	// Output:
	// ["tea", "cake"] <nil>
	// ["tea", "jam"] <nil>
}

func ExampleTemplate_NewInterpreter() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	in := must(rt.NewInterpreter(ctx, interp.Config{Env: []string{"TENANT=nobody"}}))
	_ = in.Exec(ctx, "import os; at_import = os.environ['TENANT']")
	template := must(rt.NewTemplate(ctx, in))
	defer template.Close()

	// The environment is the copy's own, but what the template read from its own is in every copy.
	child := must(template.NewInterpreter(ctx, interp.Config{Env: []string{"TENANT=acme"}}))
	fmt.Println(interp.Eval[[]string](ctx, child, "[os.environ['TENANT'], at_import]"))
	// Output: [acme nobody] <nil>
}

func ExampleCopyError() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{Stdlib: must(stdlib.Load())}))
	defer rt.Close()
	in := must(rt.NewInterpreter(ctx, interp.Config{}))
	_ = in.Exec(ctx, "import json; json.source = open(json.__file__, 'rb', buffering=0)")

	_, err := rt.NewTemplate(ctx, in)
	if refusal, ok := errors.AsType[*runtime.CopyError](err); ok {
		fmt.Println(refusal.Path, "is", refusal.What)
	}
	// Output: json.source is an open file
}

func ExamplePoolConfig_preload() {
	ctx := context.Background()
	rt := must(runtime.New(runtime.Config{}))
	defer rt.Close()

	pool := must(rt.NewPool(ctx, runtime.PoolConfig{
		Preload: func(ctx context.Context, in *interp.Interpreter) error {
			fmt.Println("loading")
			return in.Exec(ctx, "seen = []")
		},
		MaxUses: 1, // each job gets a fresh copy
	}))
	for range 2 {
		_ = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) error {
			fmt.Println(interp.Eval[int](ctx, in, "seen.append('job') or len(seen)"))
			return nil
		})
	}
	// Output:
	// loading
	// 1 <nil>
	// 1 <nil>
}
