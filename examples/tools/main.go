// Command tools is an HTTP service that runs each posted script in a fresh interpreter, with tools, a scratch folder and budgets.
//
//	GET  /tools.pyi    what a script can call, to show to a model or an editor
//	POST /run          run the body, and answer with its value, output, files and traceback, in JSON
//
// Try it:
//
//	curl localhost:8080/run --data-binary '
//	import asyncio, tools
//	forecasts = await asyncio.gather(tools.weather("Oslo"), tools.weather("Rome", days=2))
//	print("asked for", len(forecasts))
//	open("report.txt", "w").write(str(forecasts))
//	max(high for forecast in forecasts for high in forecast["highs"])'
//
// It has no authentication: whoever reaches it can run scripts.
package main

import (
	"context"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

var defaultBudget = budget{
	limits:  interp.Limits{CPU: time.Second, GoCalls: 100, Memory: 64 << 20, Output: 64 << 10, Threads: 8, Children: 1},
	elapsed: 10 * time.Second,
	files:   4 << 20,
}

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to serve")
	flag.Parse()
	log.Fatal(serve(*address))
}

func serve(address string) error {
	lib, err := stdlib.Load()
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib, Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer rt.Close()
	scripts, err := newRunner(context.Background(), rt, shopTools, defaultBudget)
	if err != nil {
		return err
	}
	slog.Info("serving", "address", address)
	server := &http.Server{Addr: address, Handler: newHandler(scripts), ReadTimeout: 10 * time.Second}
	return server.ListenAndServe()
}
