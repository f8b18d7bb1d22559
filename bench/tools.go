package main

// What a script with tools costs.

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

const toolsScript = "bench/tools/script.py"

type forecast struct {
	City  string
	Highs []int
}

func toolsConfig() (interp.Config, error) {
	add := func(a, b int) int { return a + b }
	tools, err := interp.NewModule("tools", map[string]any{
		"weather": interp.Func{Params: []string{"city", "days"}, Async: true, Go: func(_ context.Context, city string, days int) forecast {
			return forecast{city, []int{18, 21, 19}[:days]}
		}},
		"wait":         interp.Func{Go: func() { time.Sleep(200 * time.Millisecond) }, Async: true},
		"add":          add,
		"add_in_place": interp.Func{Go: add, NonBlocking: true},
	})
	return interp.Config{Modules: []*interp.Module{tools}}, err
}

// withTools measures an interpreter that has imported them.
func withTools(measure func(*runtime.Runtime, interp.Config, *interp.Interpreter) (float64, error)) sample {
	return withRuntime(func(rt *runtime.Runtime) (float64, error) {
		config, err := toolsConfig()
		if err != nil {
			return 0, err
		}
		in, err := preparation{"import asyncio, json, tools", config}.start(rt)
		if err != nil {
			return 0, err
		}
		return measure(rt, config, in)
	})
}

// scriptWithTool compares a fresh copy with a process of CPython. The copy awaits at the top level, and has a scratch folder and budgets.
func (o options) scriptWithTool() pair {
	return pair{
		cpython: func() (float64, error) {
			return meanSeconds(10, func() error { _, err := output(o.cpython, toolsScript); return err })
		},
		subpy: withTools(func(rt *runtime.Runtime, config interp.Config, in *interp.Interpreter) (float64, error) {
			ctx := context.Background()
			text, err := os.ReadFile(toolsScript)
			if err != nil {
				return 0, err
			}
			script := strings.Replace(string(text), "asyncio.run(plan())", "await plan()", 1)
			if _, err := interp.Run[any](ctx, in, "await asyncio.sleep(0)"); err != nil {
				return 0, err
			}
			template, err := rt.NewTemplate(ctx, in)
			if err != nil {
				return 0, err
			}
			defer template.Close()
			config.Limits = interp.Limits{CPU: time.Second, GoCalls: 100}
			return meanSeconds(2000, func() error {
				config.Mounts = []interp.Mount{{At: "/tmp", FS: interp.NewScratch(1 << 20), Writable: true}}
				child, err := template.NewInterpreter(ctx, config)
				if err != nil {
					return err
				}
				_, err = interp.Run[string](ctx, child, script)
				return errors.Join(err, child.Close())
			})
		}),
	}
}

// timeSource times runs of some source, each of which does count things.
func timeSource(source string, runs, count int) sample {
	return withTools(func(_ *runtime.Runtime, _ interp.Config, in *interp.Interpreter) (float64, error) {
		seconds, err := meanSeconds(runs, func() error { _, err := interp.Run[any](context.Background(), in, source); return err })
		return seconds / float64(count), err
	})
}

func thousandTools() pair {
	return pair{
		reference: "one",
		cpython:   timeSource("await tools.wait()", 2, 1),
		subpy:     timeSource("await asyncio.gather(*(tools.wait() for _ in range(1000)))", 4, 1),
	}
}

func toolInPlace() pair {
	loop := func(function string) sample {
		return timeSource("def loop():\n    for i in range(100_000): tools."+function+"(i, 1)\nloop()", 3, 100_000)
	}
	return pair{reference: "plain", cpython: loop("add"), subpy: loop("add_in_place")}
}
