package interp_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func Example() {
	ctx := context.Background()
	lib, err := stdlib.Load()
	if err != nil {
		log.Fatal(err)
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	app := fstest.MapFS{"rules.py": {Data: []byte("def check(order): return {'ok': order['total'] < 100}")}}
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Stdout: os.Stdout,
		Path:   []string{"/app"},
		Mounts: []interp.Mount{{At: "/app", FS: app}},
		Limits: interp.Limits{Memory: 64 << 20},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()

	type Order struct{ Total int }
	type Verdict struct{ OK bool }
	fmt.Println(in.Exec(ctx, "import rules; print(rules.__file__)"))
	fmt.Println(interp.Eval[int](ctx, in, "6 * 7"))
	fmt.Println(interp.Call[Verdict](ctx, in, "rules:check", Order{Total: 30}))
	// Output:
	// /app/rules.py
	// <nil>
	// 42 <nil>
	// {true} <nil>
}
