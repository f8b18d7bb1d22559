package interp_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/subpy/subpy/interp"
)

func ExampleNewScratch() {
	scratch := interp.NewScratch(1 << 20)
	if err := scratch.WriteFile("in/names.txt", []byte("bo\nada\n")); err != nil {
		log.Fatal(err)
	}
	ctx, in := newInterpreter(interp.Config{
		Mounts: []interp.Mount{{At: "/tmp", FS: scratch, Writable: true}},
		Dir:    "/tmp",
	}, `
with open("in/names.txt") as names, open("sorted.txt", "w") as result:
    result.writelines(sorted(names))
`)
	err := in.Exec(ctx, `with open("large", "wb") as file: file.write(bytes(2 << 20))`)
	if limit, ok := errors.AsType[*interp.LimitError](err); ok {
		fmt.Println(limit)
	}
	in.Close()

	sorted, err := fs.ReadFile(scratch, "sorted.txt")
	fmt.Printf("%q %v\n", sorted, err)
	// Output:
	// the limit Quota was reached
	// "ada\nbo\n" <nil>
}
