package wasmfile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/subpy/subpy/internal/algo/wasmfile"
	"github.com/subpy/subpy/internal/algo/wasmfile/wasmtest"
)

type sections = map[byte][]string

func withCode(code string) []byte {
	return wasmtest.Module{Functions: []wasmtest.Function{{Type: ":", Code: code}}}.Bytes()
}

func TestFaultIsNamed(t *testing.T) {
	const head = "0061736d 01000000"
	for want, file := range map[string][]byte{
		"does not start as":               []byte("(module)"),
		"it is a component":               wasmtest.Hex("0061736d 0d000100"),
		"cut short":                       wasmtest.Hex(head + "01 05 01"),
		"more than 1000000 types":         wasmtest.Hex(head + "01 05 ffffffff0f"),
		"out of order":                    wasmtest.Hex(head + "03 01 00  01 01 00"),
		"longer than its contents":        wasmtest.Hex(head + "01 02 00 00"),
		"a function has no code":          wasmtest.Hex(head + "01 04 01 600000  03 02 01 00"),
		"more than 50000 locals":          wasmtest.Hex(head + "01 04 01 600000  03 02 01 00  0a 08 01 06 01 d18603 7f 0b"),
		"only functions can be imported":  wasmtest.Module{Sections: sections{wasmtest.Imports: {"01 65 01 6d 02 00 01"}}}.Bytes(),
		"shared or has 64-bit":            wasmtest.Module{Sections: sections{wasmtest.Memories: {"03 01 01"}}}.Bytes(),
		"may have at most 1048576":        wasmtest.Module{Sections: sections{wasmtest.Tables: {"70 00 818040"}}}.Bytes(),
		"does not fit in its memory":      wasmtest.Module{Sections: sections{wasmtest.Memories: {"00 01"}, wasmtest.Data: {"00 41ffff03 0b 02 0000"}}}.Bytes(),
		"there is no global 0":            withCode("41 00 24 00"), // which would be the fuel
		"there is no local 0":             withCode("41 00 21 00"), // and this the depth
		"there is no function 1":          withCode("10 01"),
		"instruction 0x12 is not":         withCode("12 00"),
		"no vector instruction 384":       withCode("fd 8003 40 0b"),
		"too many blocks and locals":      withCode(strings.Repeat("0240 0b", 100_001)),
		"a number is too large":           withCode("41 ffffffff1f 1a"),
		"it is larger than 64 MiB":        make([]byte, wasmfile.MaxSize+1),
		"a function is larger than 76543": withCode(strings.Repeat("01", 7_654_320)),
	} {
		if _, err := wasmfile.Read(file); !errors.As(err, new(*wasmfile.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, file := range [][]byte{withCode(strings.Repeat("0240 0b", 100_000)), withCode(strings.Repeat("01", 7_654_319))} {
		if _, err := wasmfile.Read(file); err != nil {
			t.Errorf("at a limit, got %v", err)
		}
	}
}

func TestImportsLeaveOutWASI(t *testing.T) {
	file := wasmtest.Module{Functions: []wasmtest.Function{{From: "b", Name: "f"}, {From: wasmfile.WASI, Name: "g"}, {From: "a.x", Name: "h"}, {From: "b", Name: "i"}}}
	if got, err := wasmfile.Imports(file.Bytes()); !slices.Equal(got, []string{"a.x", "b"}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
