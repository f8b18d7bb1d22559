package manual

import (
	"testing"
	"testing/fstest"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/loader"
	"github.com/subpy/subpy/runtime"
)

func importsShop() fstest.MapFS {
	return fstest.MapFS{
		"shop/__init__.py": {},
		"shop/cart.py":     {Data: []byte("def total(prices): return sum(prices)")},
	}
}

func TestImportsFindAModuleOnAMount(t *testing.T) {
	ctx, rt, files := t.Context(), newRuntime(t), importsShop()
	in, err := rt.NewInterpreter(ctx, interp.Config{
		Path:   []string{"/app"},
		Mounts: []interp.Mount{{At: "/app", FS: files}},
	})
	check(t, err)
	total, err := interp.Call[int](ctx, in, "shop.cart:total", []int{3, 4})
	check(t, err)
	want(t, total, 7)
}

func TestImportsFindAModuleInTheHostsTable(t *testing.T) {
	ctx, files := t.Context(), importsShop()
	modules, err := loader.FrozenTree(files)
	check(t, err)
	rt, err := runtime.New(runtime.Config{Frozen: modules})
	check(t, err)
	defer rt.Close()

	in, err := rt.NewInterpreter(ctx, interp.Config{})
	check(t, err)
	total, err := interp.Call[int](ctx, in, "shop.cart:total", []int{3, 4})
	check(t, err)
	want(t, total, 7)
}
