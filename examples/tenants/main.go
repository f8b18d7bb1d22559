// Command tenants is an HTTP service that runs each tenant's own Python rules under limits, in a fresh interpreter for each order.
//
//	PUT    /tenants/NAME/rules    store Python source that defines check(order)
//	POST   /tenants/NAME/check    call it with an order in JSON
//	GET    /tenants/NAME/stats    the statistics of the tenant's pool
//	DELETE /tenants/NAME          forget the tenant
//
// Try it:
//
//	curl -X PUT localhost:8080/tenants/acme/rules --data-binary '
//	import shop
//	def check(order):
//	    total = sum(shop.price(item) for item in order["items"])
//	    return {"allow": total < 1000, "reason": f"{total} cents"}'
//	curl localhost:8080/tenants/acme/check -d '{"items": ["tea", "cake"]}'
//
// It has no authentication: whoever reaches it can act as any tenant.
package main

import (
	"context"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/subpy/subpy/runtime"
	"github.com/subpy/subpy/stdlib"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to serve")
	timeout := flag.Duration("timeout", time.Second, "how long rules may take to load, or to check an order")
	flag.Parse()
	if err := run(*address, *timeout); err != nil {
		log.Fatal(err)
	}
}

func run(address string, timeout time.Duration) error {
	lib, err := stdlib.Load()
	if err != nil {
		return err
	}
	rt, err := runtime.New(runtime.Config{Stdlib: lib, Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer rt.Close()
	tenants, err := newRegistry(rt, timeout)
	if err != nil {
		return err
	}

	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := &http.Server{Addr: address, Handler: newHandler(tenants), ReadTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.ListenAndServe() }()
	slog.Info("serving", "address", address)
	select {
	case err := <-failed:
		return err
	case <-interrupted.Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return server.Shutdown(ctx)
}
