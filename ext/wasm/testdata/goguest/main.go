//go:build wasip1

// Goguest is an extension module that uses Go's standard library, and so WASI.
package main

import (
	"fmt"
	"os"
	"strings"
	"time"
	"unsafe"
)

func main() {}

// text carries strings both ways: Python puts an argument there, and finds the answer in its place.
var text [1 << 16]byte

//go:wasmexport text_address
func textAddress() unsafe.Pointer { return unsafe.Pointer(&text) }

func answer(s string, err error) int32 {
	if err != nil {
		s = err.Error()
	}
	return int32(copy(text[:], s))
}

//go:wasmexport read_file
func readFile(size int32) int32 {
	data, err := os.ReadFile(string(text[:size]))
	return answer(string(data), err)
}

//go:wasmexport write_file
func writeFile(size int32) int32 {
	return answer("written", os.WriteFile(string(text[:size]), []byte("from Go"), 0o666))
}

//go:wasmexport list_folder
func listFolder(size int32) int32 {
	entries, err := os.ReadDir(string(text[:size]))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return answer(strings.Join(names, " "), err)
}

//go:wasmexport keep_open
func keepOpen(size int32) int32 {
	var err error
	kept, err = os.Open(string(text[:size]))
	return answer("open", err)
}

var kept *os.File

//go:wasmexport close_kept
func closeKept(int32) int32 { return answer("closed", kept.Close()) }

//go:wasmexport getenv
func getenv(size int32) int32 { return answer(os.Getenv(string(text[:size])), nil) }

//go:wasmexport say
func say(size int32) int32 {
	_, err := fmt.Print(string(text[:size]))
	return answer("", err)
}

//go:wasmimport callbacks square
func square(n int64) int64

//go:wasmexport sum_of_squares
func sumOfSquares(a, b int64) int64 { return square(a) + square(b) }

//go:wasmexport sleep
func sleep(seconds float64) { time.Sleep(time.Duration(seconds * float64(time.Second))) }

//go:wasmexport fail
func fail() { panic("a planted bug") }

var counts = map[int32]int32{}

//go:wasmexport count
func count(key int32) int32 {
	counts[key]++
	return counts[key]
}
