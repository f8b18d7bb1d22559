package main

// What a copy of a template costs. A time is a mean over many cycles of Go's collector, which has its default settings.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

const forksScript = "bench/web/forks.py"

// withApplication loads and warms an application of bench/web.
func withApplication(module string) preparation {
	p := preparation{statement: fmt.Sprintf("import client; client.load(%q)", module), config: withFlask.config}
	p.config.Path = []string{"bench/web"}
	return p
}

// A source makes copies, which have no rights.
type source struct{ *runtime.Template }

// withCopies measures the copies of an interpreter that p has prepared, and that has then grown by a factor.
func (p preparation) withCopies(factor int64, measure func(source) (float64, error)) sample {
	return withRuntime(func(rt *runtime.Runtime) (float64, error) {
		in, err := p.start(rt)
		if err != nil {
			return 0, err
		}
		for wanted := factor * in.Stats().Memory; factor > 1 && in.Stats().Memory < wanted; {
			if _, err := interp.Call[any](context.Background(), in, "ballast:add", 50); err != nil {
				return 0, err
			}
		}
		template, err := rt.NewTemplate(context.Background(), in)
		if err := errors.Join(err, in.Close()); err != nil {
			return 0, err
		}
		defer template.Close()
		return measure(source{template})
	})
}

// start returns copies that have each served some requests. They last as long as the runtime.
func (s source) start(count, requests int) (copies []*interp.Interpreter, err error) {
	copies = make([]*interp.Interpreter, count)
	for i := 0; i < count && err == nil; i++ {
		copies[i], err = s.NewInterpreter(context.Background(), interp.Config{})
		for n := 0; n < requests && err == nil; n++ {
			err = request(copies[i])
		}
	}
	return copies, err
}

func request(in *interp.Interpreter) error {
	_, err := interp.Call[int](context.Background(), in, "client:request")
	return err
}

// copyTime is how long a sample goes on making copies.
const copyTime = 2 * time.Second

// cycle times making a copy, using it and closing it.
func cycle(use func(*interp.Interpreter) error) func(source) (float64, error) {
	return func(s source) (float64, error) {
		start, count := time.Now(), 0.0
		for ; time.Since(start) < copyTime; count++ {
			in, err := s.NewInterpreter(context.Background(), interp.Config{})
			if err != nil {
				return 0, err
			}
			if err := errors.Join(use(in), in.Close()); err != nil {
				return 0, err
			}
		}
		return time.Since(start).Seconds() / count, nil
	}
}

func (o options) copyAndDump() pair {
	return pair{
		cpython: printedNumber(o.cpython, interpretersScript, "lifecycle", withImports.statement+"; json.dumps({'a': [1, 2]})", "20"),
		subpy: withImports.withCopies(1, cycle(func(in *interp.Interpreter) error {
			_, err := interp.Call[string](context.Background(), in, "json:dumps", map[string][]int{"a": {1, 2}})
			return err
		})),
	}
}

func (o options) copyAndServe(module string) pair {
	return pair{
		cpython: printedNumber(o.cpython, forksScript, "serve", module, "200"),
		subpy:   withApplication(module).withCopies(1, cycle(request)),
	}
}

// copyOrStart compares a copy with a new CPython, which must import the application before it can serve the request.
func (o options) copyOrStart() pair {
	const script = "import sys; sys.path.insert(0, 'bench/web'); import client, shop; client.app = shop.app; client.request()"
	p := o.copyAndServe("shop")
	p.cpython = func() (float64, error) {
		return meanSeconds(5, func() error { _, err := output(o.cpython, "-c", script); return err })
	}
	return p
}

// copySize compares the heap and stack of a copy with the pages that a fork has written to.
func (o options) copySize(requests int) pair {
	const count = 500
	return pair{
		cpython: printedNumber(o.cpython, forksScript, "size", "shop", strconv.Itoa(requests)),
		subpy: withApplication("shop").withCopies(1, func(s source) (float64, error) {
			before := inUse()
			_, err := s.start(count, requests)
			return (inUse() - before) / count, err
		}),
	}
}

// copyOrProcessSize compares an idle copy with the pages that a CPython of its own has written to.
func (o options) copyOrProcessSize() pair {
	p := o.copySize(0)
	p.cpython = printedNumber(o.cpython, forksScript, "alone", "shop", "0")
	return p
}

func copyOfLarger() pair {
	shop, measure := withApplication("shop"), cycle(request)
	return pair{reference: "plain", cpython: shop.withCopies(1, measure), subpy: shop.withCopies(10, measure)}
}

// callInCrowd compares a crowd with ten copies. The call is a further request, to a copy that is chosen at random.
func (o options) callInCrowd() pair {
	among := func(count int) sample {
		return withApplication("shop").withCopies(1, func(s source) (float64, error) {
			copies, err := s.start(count, 1)
			seconds, random := make([]float64, 3000), rand.New(rand.NewPCG(1, 2))
			for i := 0; i < len(seconds) && err == nil; i++ {
				start := time.Now()
				err = request(copies[random.IntN(count)])
				seconds[i] = time.Since(start).Seconds()
			}
			slices.Sort(seconds)
			return seconds[len(seconds)*99/100], err
		})
	}
	return pair{reference: "ten", cpython: among(10), subpy: among(o.crowd)}
}
