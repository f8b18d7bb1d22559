package finder_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/subpy/subpy/finder"
)

func ExamplePathFinder_Resolve() {
	files := finder.Mount{At: "/srv", FS: fstest.MapFS{
		"app/shop/__init__.py":  {},
		"app/shop/cart.py":      {},
		"app/plugins/tax.py":    {},
		"vendor/plugins/pay.py": {},
	}}
	p := finder.NewPathFinder(files, finder.Options{})
	for _, name := range []string{"shop.cart", "plugins", "plugins.pay"} {
		spec, err := p.Resolve(name, []string{"/srv/app", "/srv/vendor"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %v %q %q\n", spec.Name, spec.Kind, spec.Origin, spec.Locations)
	}
	// Output:
	// shop.cart: source "/srv/app/shop/cart.py" []
	// plugins: namespace "" ["/srv/app/plugins" "/srv/vendor/plugins"]
	// plugins.pay: source "/srv/vendor/plugins/pay.py" []
}

func ExampleFileFinder_Invalidate() {
	files := fstest.MapFS{"old.py": {}} // its directories have no modification times
	f := finder.NewFileFinder(finder.Mount{FS: files}, "/", finder.Options{})
	found := func() bool {
		spec, _ := f.Find("generated")
		return spec != nil
	}

	fmt.Println(found())
	files["generated.py"] = &fstest.MapFile{}
	fmt.Println(found())
	f.Invalidate()
	fmt.Println(found())
	// Output:
	// false
	// false
	// true
}
