package runtime_test

import (
	"context"
	"fmt"
	"log"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

func ExampleRuntime_Lookup() {
	rt, err := runtime.New(runtime.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	if _, err := rt.NewInterpreter(context.Background(), interp.Config{}); err != nil {
		log.Fatal(err)
	}

	in, release, err := rt.Lookup(rt.IDs()[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rt.Destroy(in.ID()))
	release()
	fmt.Println(rt.Destroy(in.ID()), rt.IDs())
	// Output:
	// interpreter is in use: 1 has a counted reference
	// <nil> []
}
