// Command prometheus exports subpy's statistics at /metrics. Each request to /work runs a job in a pool.
//
// It is a Go module of its own, so that subpy does not depend on the Prometheus client.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to serve")
	flag.Parse()
	log.Fatal(run(*address))
}

func run(address string) error {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		return err
	}
	defer rt.Close()
	handler, err := newHandler(context.Background(), rt)
	if err != nil {
		return err
	}
	log.Printf("serving http://%s/work and /metrics", address)
	return (&http.Server{Addr: address, Handler: handler, ReadTimeout: 10 * time.Second}).ListenAndServe()
}

func newHandler(ctx context.Context, rt *runtime.Runtime) (http.Handler, error) {
	pool, err := rt.NewPool(ctx, runtime.PoolConfig{Name: "squares", Size: 2, MaxWaiting: 100})
	if err != nil {
		return nil, err
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{rt})

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /work", func(w http.ResponseWriter, r *http.Request) {
		var total int
		err := pool.Do(r.Context(), func(ctx context.Context, in *interp.Interpreter) (err error) {
			total, err = interp.Eval[int](ctx, in, "sum(n * n for n in range(1000))")
			return err
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, total) // it fails only if the client has left
	})
	return mux, nil
}
