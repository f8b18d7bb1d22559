package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/subpy/subpy/interp"
)

// shopTools returns the members of the module tools. Each script gets its own, and so its own cart.
func shopTools() map[string]any {
	return map[string]any{
		"__doc__":  "The tools of a travel shop. A script may use await outside a function, and its last expression is its result.",
		"NotFound": interp.Exception{Is: errNotFound, Base: "LookupError", Doc: "There is no such city."},
		"cities":   interp.Func{Go: cities, Doc: "Lists the cities that have forecasts and tickets.", NonBlocking: true},
		"weather": interp.Func{
			Go: weather, Params: []string{"city", "days"}, Defaults: map[string]any{"days": 3}, Async: true,
			Doc: "Forecasts each day's highest temperature in Celsius, for up to five days.",
		},
		"cart": interp.Expose(&cart{}, "Add", "Total").
			Describe("Add", interp.Func{Params: []string{"city"}, Doc: "Adds a ticket."}).
			Describe("Total", interp.Func{Doc: "Returns the price of the tickets, in cents."}),
	}
}

var errNotFound = errors.New("no such city")

var destinations = map[string]struct {
	cents int
	highs []int
}{
	"Oslo": {12900, []int{12, 14, 11, 9, 13}},
	"Rome": {9900, []int{24, 27, 26, 22, 23}},
}

func cities() iter.Seq[string] { return slices.Values(slices.Sorted(maps.Keys(destinations))) }

type forecast struct {
	City  string
	Highs []int
}

// weather checks its arguments, as any tool must.
func weather(ctx context.Context, city string, days int) (forecast, error) {
	destination, ok := destinations[city]
	switch {
	case !ok:
		return forecast{}, fmt.Errorf("%w: %q", errNotFound, city)
	case days < 1 || days > len(destination.highs):
		return forecast{}, &interp.Error{Class: "ValueError", Message: "days must be from 1 to 5"}
	}
	select {
	case <-time.After(20 * time.Millisecond): // stands for a request to another service
		return forecast{city, destination.highs[:days]}, nil
	case <-ctx.Done():
		return forecast{}, ctx.Err()
	}
}

// A cart has a lock, since a script may have threads.
type cart struct {
	mu    sync.Mutex
	cents int
}

func (c *cart) Add(city string) error {
	destination, ok := destinations[city]
	if !ok {
		return fmt.Errorf("%w: %q", errNotFound, city)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cents += destination.cents
	return nil
}

func (c *cart) Total() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cents
}
