package interp_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/subpy/subpy/interp"
)

func ExampleLimits_cpu() {
	ctx, in := newInterpreter(interp.Config{Limits: interp.Limits{CPU: 100 * time.Millisecond}}, "")
	defer in.Close()

	err := in.Exec(ctx, "while True: pass")
	if limit, ok := errors.AsType[*interp.LimitError](err); ok {
		fmt.Println("out of", limit.Limit, in.Stats().CPU >= 100*time.Millisecond)
	}
	fmt.Println(interp.Eval[int](ctx, in, "6 * 7")) // each call has a new budget
	// Output:
	// out of CPU true
	// 42 <nil>
}

func ExampleLimits_goCalls() {
	tools, err := interp.NewModule("tools", map[string]any{"upper": strings.ToUpper})
	if err != nil {
		log.Fatal(err)
	}
	ctx, in := newInterpreter(interp.Config{Modules: []*interp.Module{tools}, Limits: interp.Limits{GoCalls: 2}}, "import tools")
	defer in.Close()

	fmt.Println(interp.Eval[[]string](ctx, in, "[tools.upper(c) for c in 'ab']"))
	fmt.Println(interp.Eval[[]string](ctx, in, "[tools.upper(c) for c in 'abc']"))
	// Output:
	// [A B] <nil>
	// [] RuntimeError: too many calls of Go functions
}

func ExampleWithOutput() {
	ctx, in := newInterpreter(interp.Config{}, "import sys")
	defer in.Close()

	var output strings.Builder
	err := in.Exec(interp.WithOutput(ctx, &output, &output), `
print("checking", end=": ")
print("no such file", file=sys.stderr)`)
	fmt.Printf("%q %v\n", &output, err)
	// Output: "checking: no such file\n" <nil>
}
