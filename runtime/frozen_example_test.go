package runtime_test

import (
	"context"
	"fmt"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

// Frozen modules need no files. [loader.FrozenTree] makes them from an embedded folder.
func ExampleNew_frozen() {
	rt, err := runtime.New(runtime.Config{Frozen: []loader.Frozen{
		{Name: "shop", Package: true, Source: "TAX = 20"},
		{Name: "shop.cart", Source: "from . import TAX\ndef total(net): return net * (100 + TAX) // 100"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	ctx := context.Background()
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(interp.Call[int](ctx, in, "shop.cart:total", 250))
	// Output: 300 <nil>
}
