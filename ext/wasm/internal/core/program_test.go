package core

import (
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/subpy/subpy/internal/algo/wasmfile/wasmtest"
)

func unmeasured(f func() error) error { return f() }

func TestFileIsCompiledOnceAndFreedWhenUnused(t *testing.T) {
	padded := func(size int) []byte {
		file := wasmtest.Module{Sections: map[byte][]string{wasmtest.Memories: {"00 01"}}}.Bytes()
		return append(append(file, 0, byte(size)|0x80, byte(size>>7)|0x80, byte(size>>14)|0x80, byte(size>>21)), make([]byte, size)...)
	}
	programs := make([]*program, 20)
	var importers sync.WaitGroup
	for i := range programs {
		importers.Go(func() { programs[i], _ = programFor(padded(1), nil, unmeasured) })
	}
	importers.Wait()
	for _, p := range programs {
		if p == nil || p != programs[0] {
			t.Fatalf("got %v", programs)
		}
	}
	first := weak.Make(programs[0])
	clear(programs)
	if runtime.GC(); first.Value() == nil {
		t.Error("a recent program was not kept")
	}
	if _, err := programFor(padded(keptSize), nil, unmeasured); err != nil {
		t.Fatal(err)
	}
	if runtime.GC(); first.Value() != nil {
		t.Error("an old program was kept")
	}
}

func FuzzAnyFileCompilesOrIsRefused(f *testing.F) {
	f.Add(wasmtest.Module{
		Functions: []wasmtest.Function{
			{From: "m", Name: "f", Type: "i:i"},
			{Name: "g", Type: "i:i", Locals: "IF", Code: "0340 2000 1000 0d00 0b 4100 4100 2000 fc0b00 2000 4100 110100 fd11 fd1b00"},
		},
		Sections: map[byte][]string{
			wasmtest.Tables: {"70 00 02"}, wasmtest.Memories: {"00 01"}, wasmtest.Globals: {"7f 01 418008 0b"},
			wasmtest.Elements: {"00 4100 0b 01 01"}, wasmtest.Data: {"00 4110 0b 01 ff"},
		},
	}.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := compile(data); err == nil && len(p.functions) != len(p.Exports) {
			t.Error("an export was lost")
		}
	})
}
