package loader_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/subpy/subpy/finder"
	"github.com/subpy/subpy/loader"
)

// A tool can ask whether a .pyc file is fresh without compiling anything.
func ExampleLoader_Check() {
	header := loader.Header{
		Flags: loader.HashBased | loader.CheckSource,
		Hash:  loader.SourceHash(uint64(loader.Magic), []byte("x = 1\n")),
	}
	files := fstest.MapFS{
		"m.py":                          {Data: []byte("x = 1\n")},
		"__pycache__/m.cpython-314.pyc": {Data: header.Append(nil)},
	}
	l := loader.Loader[any]{FS: finder.Mount{At: "/app", FS: files}}

	fmt.Println(l.CachePath("/app/m.py"), l.Check("/app/m.py"))
	files["m.py"].Data = []byte("x = 2\n")
	fmt.Println(l.Check("/app/m.py"))
	// Output:
	// /app/__pycache__/m.cpython-314.pyc <nil>
	// bytecode is stale
}

// Tenants share the code of equal files, and only of those.
func ExampleCache() {
	cache := loader.NewCache[string](1 << 20)
	for _, source := range []string{"limit = 1", "limit = 2", "limit = 1"} {
		l := loader.Loader[string]{
			FS:       finder.Mount{FS: fstest.MapFS{"rules.py": {Data: []byte(source)}}},
			Compiler: new(textCompiler),
			Cache:    cache,
		}
		code, err := l.LoadSource(context.Background(), "/rules.py")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(code, "hits:", cache.Stats().Hits)
	}
	// Output:
	// O0(limit = 1) hits: 0
	// O0(limit = 2) hits: 0
	// O0(limit = 1) hits: 1
}
